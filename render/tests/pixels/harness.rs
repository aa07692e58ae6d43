//! A validated renderer, and the few meshes and lights that the tests share.

use std::ops::{Deref, DerefMut};

use b3d_render::*;
use glam::{Affine3A, Vec2, Vec3, vec3};

pub use crate::shapes::*;

/// The width and height of a frame, in pixels.
pub const SIZE: u32 = 64;
pub const MIDDLE: u32 = SIZE / 2;
/// At this distance, [`camera`] shows one metre as one pixel.
pub const DISTANCE: f32 = MIDDLE as f32;

pub type Rgb = [u8; 3];
pub const BLACK: Rgb = [0, 0, 0];
pub const WHITE: Rgb = [255, 255, 255];
pub const RED: Rgb = [255, 0, 0];
pub const GREEN: Rgb = [0, 255, 0];
pub const BLUE: Rgb = [0, 0, 255];
pub const YELLOW: Rgb = [255, 255, 0];

pub const QUAD_INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

pub struct Harness {
    // Dropped before the validation check, so that shutting down is validated too.
    renderer: Renderer,
    _validation: ValidationCheck,
}

struct ValidationCheck(ValidationLog);

impl Drop for ValidationCheck {
    fn drop(&mut self) {
        let messages = self.0.take().join("\n\n");
        if std::thread::panicking() {
            eprintln!("{messages}");
        } else {
            assert!(messages.is_empty(), "validation reported:\n{messages}");
        }
    }
}

impl Deref for Harness {
    type Target = Renderer;

    fn deref(&self) -> &Renderer {
        &self.renderer
    }
}

impl DerefMut for Harness {
    fn deref_mut(&mut self) -> &mut Renderer {
        &mut self.renderer
    }
}

impl Harness {
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    pub fn with_options(mut options: Options) -> Self {
        options.validation = true;
        let renderer = Renderer::offscreen(SIZE, SIZE, &options).unwrap_or_else(|error| panic!("{error}"));
        Self { _validation: ValidationCheck(renderer.validation_log()), renderer }
    }

    pub fn cube(&mut self, material: Material) -> MeshId {
        cube().add_to(self, material)
    }

    pub fn ball(&mut self, material: Material) -> MeshId {
        sphere(48).add_to(self, material)
    }

    /// A texture of any kind, which is filtered.
    pub fn smooth_texture(&mut self, kind: TextureKind, width: u32, texels: &[[u8; 4]]) -> TextureId {
        let texture = Texture::new(
            width,
            texels.len() as u32 / width,
            texels.as_flattened(),
            Sampler::new(Wrap::Clamp, Wrap::Clamp, Filter::Linear),
        );
        self.add_texture(with(texture, |it| it.kind = kind)).unwrap()
    }

    pub fn texture(&mut self, width: u32, texels: &[[u8; 4]]) -> TextureId {
        let sampler = Sampler::new(Wrap::Clamp, Wrap::Clamp, Filter::Nearest);
        self.add_texture(Texture::new(width, texels.len() as u32 / width, texels.as_flattened(), sampler))
            .unwrap()
    }

    pub fn quad(&mut self, material: Material) -> MeshId {
        self.quad_of(&quad_vertices(), material)
    }

    pub fn quad_of(&mut self, vertices: &[Vertex], material: Material) -> MeshId {
        let parts = &[Part::new(0..6, material)];
        self.add_mesh(Mesh::new(vertices, &QUAD_INDICES, parts)).unwrap()
    }

    pub fn add(&mut self, instance: Instance) -> InstanceId {
        self.add_instance(&instance).unwrap()
    }

    pub fn render(&mut self) -> Screenshot {
        self.render_with(&[camera()], &Lighting::default())
    }

    pub fn render_with(&mut self, cameras: &[Camera], lighting: &Lighting) -> Screenshot {
        self.draw(cameras, lighting).unwrap();
        self.flip()
    }

    pub fn flip(&mut self) -> Screenshot {
        self.present().unwrap();
        self.screenshot().unwrap().clone()
    }
}

pub fn with<T>(mut value: T, edit: impl FnOnce(&mut T)) -> T {
    edit(&mut value);
    value
}

/// A white surface with next to no highlight, so that its brightness is the cosine of the light.
pub fn matte_white() -> Material {
    with(Material::default(), |it| it.finish.roughness = 1.0)
}

pub fn textured(texture: TextureId) -> Material {
    with(matte_white(), |it| it.color_map = Some(Map::new(texture)))
}

pub fn darkness() -> Lighting {
    with(Lighting::default(), |it| it.ambient = Ambient::uniform(Color::BLACK))
}

/// One light of half intensity, and no other.
pub fn sun(direction: Vec3) -> Lighting {
    with(darkness(), |it| {
        it.directional.push(with(DirectionalLight::new(direction), |sun| sun.intensity = 0.5))
    })
}

pub fn camera() -> Camera {
    with(Camera::default(), |camera| camera.vertical_fov = 90f32.to_radians())
}

pub fn backdrop(rgb: Rgb, viewport: Option<Viewport>) -> Camera {
    with(camera(), |camera| (camera.clear_color, camera.viewport) = (color(rgb), viewport))
}

pub fn color([r, g, b]: Rgb) -> Color {
    Color::from_srgb(r.into(), g.into(), b.into())
}

/// A square from -1 to 1 that faces -Z, clockwise from the top left.
pub fn quad_vertices() -> [Vertex; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
        .map(|uv| Vertex::new(vec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0), Vec3::NEG_Z, uv))
}

/// Makes a quad cover `side` pixels each way, with its top left corner at pixel (`x`, `y`).
pub fn covering(x: u32, y: u32, side: u32) -> Affine3A {
    let half = side as f32 / 2.0;
    let centre = vec3(x as f32 + half - DISTANCE, DISTANCE - y as f32 - half, DISTANCE);
    Affine3A::from_translation(centre) * Affine3A::from_scale(Vec3::splat(half))
}

pub fn full_frame() -> Affine3A {
    covering(0, 0, SIZE)
}

pub fn bright(mesh: MeshId, transform: Affine3A, rgb: Rgb) -> Instance {
    with(Instance::new(mesh, transform), |it| (it.color, it.unlit) = (color(rgb), true))
}

/// Allows 2 of 255 for rounding.
#[track_caller]
pub fn assert_pixel(frame: &Screenshot, x: u32, y: u32, expected: Rgb) {
    let [found @ .., alpha] = frame.pixel(x, y).unwrap();
    let is_near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2);
    assert!(is_near && alpha == 255, "pixel ({x}, {y}) is {found:?} with alpha {alpha}, not {expected:?}");
}

#[track_caller]
pub fn assert_middle(frame: &Screenshot, expected: Rgb) {
    assert_pixel(frame, MIDDLE, MIDDLE, expected);
}

/// The linear brightness of a pixel's red.
pub fn brightness(frame: &Screenshot, x: u32, y: u32) -> f32 {
    color([frame.pixel(x, y).unwrap()[0]; 3]).r
}

/// The sRGB value of a linear brightness.
pub fn grey(linear: f32) -> Rgb {
    let encoded = if linear <= 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    [(255.0 * encoded).round() as u8; 3]
}

/// Makes a cube or a ball of this centre and half size.
pub fn placed(center: Vec3, half_size: Vec3) -> Affine3A {
    Affine3A::from_translation(center) * Affine3A::from_scale(half_size)
}

pub fn finished(metallic: f32, roughness: f32) -> Material {
    with(Material::default(), |it| it.finish = Finish::new(metallic, roughness))
}

/// The same light from every side, and no other.
pub fn ambient(level: f32) -> Lighting {
    with(Lighting::default(), |it| it.ambient = Ambient::uniform(Color::linear(level, level, level)))
}

/// One that sees `height` metres, so that every pixel has the same direction.
pub fn orthographic(height: f32) -> Camera {
    with(camera(), |it| it.orthographic_height = Some(height))
}

pub fn looking(from: Vec3, at: Vec3) -> Camera {
    let along = (at - from).normalize();
    let orientation =
        glam::Quat::from_euler(glam::EulerRot::YXZ, along.x.atan2(along.z), -along.y.asin(), 0.0);
    with(camera(), |it| (it.position, it.orientation) = (from, orientation))
}

pub fn pixels() -> impl Iterator<Item = (u32, u32)> {
    (0..SIZE * SIZE).map(|index| (index % SIZE, index / SIZE))
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
