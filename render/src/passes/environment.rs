//! Image-based lighting: keeps an array of prefiltered cube maps up to date. The sky has the first, and each reflection probe another.

use ash::vk;
use b3d_shaders::{BACKGROUND_FRAGMENT, PREFILTER_FRAGMENT, PROBE_FACE_FRAGMENT, SKY_FACE_FRAGMENT};
use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec3, Vec4};

use super::full_screen::FullScreenDraw;
use super::{FullScreenCall, FullScreenPass};
use crate::error::Result;
use crate::features::when;
use crate::gpu::{Access, AttachmentFormats, GpuImage, GpuQueue, ImageDesc};
use crate::plan::{CameraView, EyeView};
use crate::sky::CUBE_FACES;
use crate::target::{Framebuffer, FramebufferDesc, filtered};
use crate::texture_store::TextureStore;
use crate::{Camera, Lighting, MAX_PROBES, Probe, SkySource, TextureId, TextureKind, ToneMap};

/// The texels along the side of a face.
const SIDE: u32 = 256;
/// How many samples each level takes. The levels' roughnesses rise evenly from 0 to 1.
const SAMPLES: [u32; 6] = [1, 32, 64, 128, 256, 512];
/// A sky's light is made again once it or its sun has turned by this, in radians, which is half a texel, or a colour has changed by this share.
const TOLERANCE: f32 = 0.004;
/// The direction towards the sun of an atmosphere that has no directional light.
const DEFAULT_SUN: Vec3 = Vec3::new(-0.36, 0.8, -0.48);
// The variant bits of `sky.wgsl`.
const TONE_MAPPED: u32 = 4;
const FILMIC: u32 = 8;

/// `SkyParams` in `sky.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SkyParams {
    axes: [[Vec4; 3]; 2],
    zenith: Vec3,
    exposure: f32,
    horizon: Vec3,
    taps: u32,
    ground: Vec4,
}

/// `PrefilterParams` in `prefilter.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PrefilterParams {
    axes: [Vec4; 3],
    roughness: f32,
    samples: u32,
    padding: [u32; 2],
}

/// All that a sky's picture depends on.
#[derive(Clone, Copy)]
struct SkyPicture {
    variant: u32,
    params: SkyParams,
    intensity: f32,
    /// From the world's directions to the picture's.
    rotation: Mat3,
    /// Its texture, with its view and revision.
    texture: Option<(TextureId, vk::ImageView, u64)>,
}

pub struct EnvironmentPass {
    cubes: GpuImage,
    /// The cube map that is filtered, with plain mipmaps. There is one while there is a sky or a probe.
    source: Option<GpuImage>,
    /// What the first cube holds.
    sky: Option<SkyPicture>,
    /// The sky as it is now. Its sun may be a little further on.
    background: Option<SkyPicture>,
    /// The probes whose pictures have been taken, each with its cube.
    taken: Vec<(usize, Probe)>,
    /// Whether a draw of this frame has had a sky, and the probes of all its draws. There is none before the first.
    used: Option<(bool, Vec<Probe>)>,
}

impl EnvironmentPass {
    pub fn new(queue: &GpuQueue) -> Result<Self> {
        // Shaders need something bound even when there is no sky.
        let cubes = GpuImage::new(queue.device(), cubes(1, 1))?;
        Ok(Self { cubes, source: None, sky: None, background: None, taken: Vec::new(), used: None })
    }

    /// What the faces of a probe are drawn to.
    pub fn probe_framebuffer() -> FramebufferDesc {
        FramebufferDesc::unscaled(
            vk::Extent2D { width: SIDE, height: SIDE },
            Framebuffer::attachments(false, true),
        )
    }

    pub fn view(&self, queue: &mut GpuQueue) -> Result<vk::ImageView> {
        Ok(self.cubes.sampled(queue.record()?))
    }

    /// Brings the sky up to date. Returns the probes whose pictures are yet to be taken, each with its cube.
    pub fn update(
        &mut self,
        queue: &mut GpuQueue,
        pass: &mut FullScreenPass,
        textures: &TextureStore,
        lighting: &Lighting,
    ) -> Result<Vec<(usize, Probe)>> {
        let wanted = Vec::from_iter(
            lighting.probes.iter().copied().filter(|probe| probe.transform.inverse().is_finite()),
        );
        self.background = SkyPicture::of(lighting, textures)?;
        // Room for all probes at once, so that a new one does not cost the others their pictures.
        self.reserve(
            queue,
            if wanted.is_empty() { self.background.is_some().into() } else { 1 + MAX_PROBES as u32 },
        )?;
        let (has_sky, used) = self.used.get_or_insert_default();
        *has_sky |= self.background.is_some();
        used.extend(&wanted);
        if let Some(sky) = self.background.filter(|sky| self.sky.is_none_or(|old| !sky.looks_like(old))) {
            self.sky = None;
            for (face, axes) in (0..).zip(CUBE_FACES) {
                let params = SkyParams { axes: [columns(sky.rotation * axes); 2], ..sky.params };
                self.draw_source(queue, pass, face, sky.draw(SKY_FACE_FRAGMENT, &params, None))?;
            }
            self.prefilter(queue, pass, 0)?;
            self.sky = Some(sky);
        }

        let is_new = |&(index, probe): &(usize, &Probe)| {
            !wanted[..index].contains(probe) && self.taken.iter().all(|(_, taken)| taken != probe)
        };
        let new = Vec::from_iter(wanted.iter().enumerate().filter(is_new).map(|(_, &probe)| probe));
        if self.taken.len() + new.len() > MAX_PROBES {
            self.taken.retain(|(_, probe)| wanted.contains(probe));
        }
        Ok((1..).filter(|cube| self.taken.iter().all(|(used, _)| used != cube)).zip(new).collect())
    }

    /// The probes of a draw that have their pictures, each with its cube.
    pub fn probes(&self, lighting: &Lighting) -> Vec<(usize, Probe)> {
        self.taken.iter().copied().filter(|(_, probe)| lighting.probes.contains(probe)).collect()
    }

    /// Frees what no draw of this frame has used.
    pub fn end_frame(&mut self, queue: &mut GpuQueue) -> Result<()> {
        let Some((has_sky, used)) = self.used.take() else { return Ok(()) };
        self.taken.retain(|(_, probe)| used.contains(probe));
        if !has_sky && used.is_empty() && self.source.is_some() {
            let empty = Self::new(queue)?;
            queue.defer_delete(std::mem::replace(self, empty));
        }
        Ok(())
    }

    /// Takes one face of a probe from a framebuffer. The last face completes the probe.
    pub fn add_probe_face(
        &mut self,
        queue: &mut GpuQueue,
        pass: &mut FullScreenPass,
        framebuffer: &mut Framebuffer,
        (cube, probe): (usize, Probe),
        face: usize,
    ) -> Result<()> {
        let resolved = framebuffer.resolve(queue, 0)?;
        let commands = queue.record()?;
        let images = [&resolved.colors[0], &resolved.pyramid[0]].map(|image| Some(image.sampled(commands)));
        self.draw_source(
            queue,
            pass,
            face as u32,
            FullScreenDraw::new(PROBE_FACE_FRAGMENT, &Vec4::ZERO, images),
        )?;
        if face + 1 == CUBE_FACES.len() {
            self.prefilter(queue, pass, cube as u32)?;
            self.taken.push((cube, probe));
        }
        Ok(())
    }

    /// The call that draws the sky behind a camera's view, if there is to be one. A probe's picture is light, and so has the sky's intensity.
    pub fn background(
        &self,
        queue: &mut GpuQueue,
        pass: &mut FullScreenPass,
        camera_view: &CameraView,
        is_for_probe: bool,
        attachments: AttachmentFormats,
    ) -> Result<Option<FullScreenCall>> {
        let camera = camera_view.camera;
        let Some(sky) = self.background.filter(|_| camera.clears_color) else { return Ok(None) };
        // Parallel rays would all see one colour.
        let eyes = camera_view.eyes_of(&Camera { orthographic_height: None, ..camera });
        let axes = eyes.map(|EyeView { projection, axes, .. }| {
            let (right, up) = (Vec3::X / projection.x_axis.x, Vec3::NEG_Y / projection.y_axis.y);
            let edges =
                Mat3::from_cols(right, up, Vec3::Z - right * projection.z_axis.x + up * projection.z_axis.y);
            columns(sky.rotation * axes * edges)
        });
        let params = SkyParams {
            axes,
            exposure: if is_for_probe { sky.intensity } else { camera.exposure },
            ..sky.params
        };
        let mut draw = sky.draw(
            BACKGROUND_FRAGMENT[usize::from(attachments.has_excess())],
            &params,
            Some(self.view(queue)?),
        );
        draw.variant |= when(camera.tone_map == ToneMap::Filmic, FILMIC) | when(is_for_probe, TONE_MAPPED);
        pass.prepare(queue, draw, attachments).map(Some)
    }

    /// Makes room for this many cubes.
    fn reserve(&mut self, queue: &mut GpuQueue, count: u32) -> Result<()> {
        if count > self.source.as_ref().and(self.cubes.desc().layers).map_or(0, |layers| layers / 6) {
            let larger = GpuImage::new(
                queue.device(),
                ImageDesc { levels: SAMPLES.len() as u32, ..cubes(SIDE, count) },
            )?;
            if self.source.is_none() {
                self.source = Some(GpuImage::new(queue.device(), cubes(SIDE, 1).with_mipmaps())?);
            }
            queue.defer_delete(std::mem::replace(&mut self.cubes, larger));
            self.sky = None;
        }
        Ok(())
    }

    fn draw_source(
        &self,
        queue: &mut GpuQueue,
        pass: &mut FullScreenPass,
        face: u32,
        draw: FullScreenDraw<'_>,
    ) -> Result<()> {
        self.source.iter().try_for_each(|source| draw_face(queue, pass, source, 0, face, draw))
    }

    /// Fills every level of a cube from the source.
    fn prefilter(&self, queue: &mut GpuQueue, pass: &mut FullScreenPass, cube: u32) -> Result<()> {
        let Some(source) = &self.source else { return Ok(()) };
        source.build_mipmaps(queue.record()?);
        for (level, samples) in (0..).zip(SAMPLES) {
            let roughness = level as f32 / (SAMPLES.len() - 1) as f32;
            for (layer, axes) in (6 * cube..).zip(CUBE_FACES) {
                let params = PrefilterParams { axes: columns(axes), roughness, samples, padding: [0; 2] };
                draw_face(
                    queue,
                    pass,
                    &self.cubes,
                    level,
                    layer,
                    FullScreenDraw::new(PREFILTER_FRAGMENT, &params, [Some(source.view()), None]),
                )?;
            }
        }
        Ok(())
    }
}

impl SkyPicture {
    fn of(lighting: &Lighting, textures: &TextureStore) -> Result<Option<Self>> {
        let Some(sky) = lighting.sky else { return Ok(None) };
        let texture = sky.texture().map(|id| textures.find(id)).transpose()?;
        let (sun, sunlight) = lighting.directional.first().map_or((DEFAULT_SUN, Vec3::ONE), |sun| {
            (-sun.direction.normalize(), sun.color.rgb() * sun.intensity)
        });
        let (kind, [zenith, horizon, ground], faces_across) = match sky.source {
            SkySource::Gradient { zenith, horizon, ground } => {
                (0, [zenith, horizon, ground].map(|it| it.rgb()), 1)
            }
            SkySource::Atmosphere => (1 | TONE_MAPPED, [sun, sunlight.min(Vec3::splat(1e18)), Vec3::ZERO], 1),
            SkySource::Panorama(_) => (2, [Vec3::ZERO; 3], 4),
            SkySource::CubeMap(_) => (3, [Vec3::ZERO; 3], 3),
        };
        let taps = texture.map_or(1, |it| it.image.extent().width.div_ceil(faces_across * SIDE));
        Ok(Some(Self {
            variant: kind | when(texture.is_some_and(|it| it.kind == TextureKind::Hdr), TONE_MAPPED),
            params: SkyParams { zenith, horizon, ground: ground.extend(0.0), taps, ..Zeroable::zeroed() },
            intensity: sky.intensity.min(1e18),
            rotation: texture.map_or(Mat3::IDENTITY, |_| Mat3::from_rotation_y(-sky.rotation)),
            texture: sky.texture().zip(texture).map(|(id, it)| (id, it.image.view(), it.revision.get())),
        }))
    }

    fn looks_like(&self, other: Self) -> bool {
        let vectors = |it: &Self| {
            [it.params.zenith, it.params.horizon, it.params.ground.truncate(), it.rotation.x_axis]
        };
        let is_near = |(one, other): (Vec3, Vec3)| one.distance(other) <= TOLERANCE * one.length();
        (self.variant, self.texture) == (other.variant, other.texture)
            && vectors(self).into_iter().zip(vectors(&other)).all(is_near)
    }

    fn draw<'a>(
        &self,
        fragment: &'a [u32],
        params: &'a SkyParams,
        cubes: Option<vk::ImageView>,
    ) -> FullScreenDraw<'a> {
        let draw = FullScreenDraw::new(fragment, params, [cubes, self.texture.map(|(_, view, _)| view)]);
        FullScreenDraw { variant: self.variant, wraps: true, ..draw }
    }
}

fn cubes(side: u32, count: u32) -> ImageDesc {
    ImageDesc {
        layers: Some(6 * count),
        is_cube: true,
        ..filtered(vk::Extent2D { width: side, height: side }, Framebuffer::HDR_FORMAT)
    }
}

fn columns(axes: Mat3) -> [Vec4; 3] {
    [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.extend(0.0))
}

fn draw_face(
    queue: &mut GpuQueue,
    pass: &mut FullScreenPass,
    image: &GpuImage,
    level: u32,
    layer: u32,
    draw: FullScreenDraw<'_>,
) -> Result<()> {
    let view = image.layer_view(level, layer)?;
    let raw = *view;
    queue.defer_delete(view);
    let level = image.prepare(queue.record()?, level, Access::COLOR_TARGET);
    pass.draw(queue, draw, raw, level.format, level.extent)
}
