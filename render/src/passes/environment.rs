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
use crate::plan::CameraView;
use crate::sky::CUBE_FACES;
use crate::target::{Framebuffer, FramebufferDesc, filtered};
use crate::texture_store::TextureStore;
use crate::{Camera, Lighting, Probe, SkySource, TextureKind, ToneMap};

/// The texels along the side of a face.
const SIDE: u32 = 256;
/// How many samples each level takes. The levels' roughnesses rise evenly from 0 to 1.
const SAMPLES: [u32; 6] = [1, 32, 64, 128, 256, 512];
/// An atmosphere is made again once its sun has moved by this, in radians, which is half a texel.
const SUN_TOLERANCE: f32 = 0.004;
/// The direction towards the sun of an atmosphere that has no directional light.
const DEFAULT_SUN: Vec3 = Vec3::new(-0.36, 0.8, -0.48);
// The variant bits of `sky.wgsl`.
const TONE_MAPPED: u32 = 4;
const FILMIC: u32 = 8;

/// `SkyParams` in `sky.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct SkyParams {
    axes: [Vec4; 3],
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
#[derive(Clone, Copy, PartialEq)]
struct SkyPicture {
    source: SkySource,
    variant: u32,
    params: SkyParams,
    /// From the world's directions to the picture's.
    rotation: Mat3,
    /// Its texture's view and revision.
    texture: Option<(vk::ImageView, u64)>,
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
    pub probes: Vec<(usize, Probe)>,
}

impl EnvironmentPass {
    pub fn new(queue: &GpuQueue) -> Result<Self> {
        // Shaders need something bound even when there is no sky.
        let cubes = GpuImage::new(queue.device(), cubes(1, 1))?;
        Ok(Self { cubes, source: None, sky: None, background: None, probes: Vec::new() })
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
        self.reserve(
            queue,
            if self.background.is_some() || !wanted.is_empty() { 1 + wanted.len() as u32 } else { 0 },
        )?;
        if let Some(sky) = self.background.filter(|sky| self.sky.is_none_or(|old| !sky.looks_like(old))) {
            self.sky = None;
            for (face, axes) in (0..).zip(CUBE_FACES) {
                let params = SkyParams { axes: columns(sky.rotation * axes), ..sky.params };
                self.draw_source(queue, pass, face, sky.draw(SKY_FACE_FRAGMENT, &params, None))?;
            }
            self.prefilter(queue, pass, 0)?;
            self.sky = Some(sky);
        }

        self.probes.retain(|(_, probe)| wanted.contains(probe));
        let free = (1..).filter(|cube| self.probes.iter().all(|(used, _)| used != cube));
        let is_new = |&(index, probe): &(usize, &Probe)| {
            !wanted[..index].contains(probe) && self.probes.iter().all(|(_, taken)| taken != probe)
        };
        Ok(free.zip(wanted.iter().enumerate().filter(is_new).map(|(_, &probe)| probe)).collect())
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
        let resolved = framebuffer.resolve(queue)?;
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
            self.probes.push((cube, probe));
        }
        Ok(())
    }

    /// The call that draws the sky behind a camera's view, if there is to be one.
    pub fn background(
        &self,
        queue: &mut GpuQueue,
        pass: &mut FullScreenPass,
        camera_view: &CameraView,
        attachments: AttachmentFormats,
    ) -> Result<Option<FullScreenCall>> {
        let camera = camera_view.camera;
        let Some(sky) = self.background.filter(|_| camera.clears_color) else { return Ok(None) };
        // Parallel rays would all see one colour.
        let projection =
            Camera { orthographic_height: None, ..camera }.projection(camera_view.viewport, camera_view.area);
        let (right, up) = (Vec3::X / projection.x_axis.x, Vec3::NEG_Y / projection.y_axis.y);
        let edges =
            Mat3::from_cols(right, up, Vec3::Z - right * projection.z_axis.x + up * projection.z_axis.y);
        let params = SkyParams {
            axes: columns(sky.rotation * camera_view.view.axes * edges),
            exposure: camera.exposure,
            ..sky.params
        };
        let mut draw = sky.draw(
            BACKGROUND_FRAGMENT[usize::from(attachments.has_excess())],
            &params,
            Some(self.view(queue)?),
        );
        draw.variant |= when(camera.tone_map == ToneMap::Filmic, FILMIC);
        pass.prepare(queue, draw, attachments).map(Some)
    }

    /// Makes room for this many cubes, and frees them all if none is needed.
    fn reserve(&mut self, queue: &mut GpuQueue, count: u32) -> Result<()> {
        let held = self.source.as_ref().and(self.cubes.desc().layers).map_or(0, |layers| layers / 6);
        if count > held || (count == 0 && held > 0) {
            let mut new = Self { background: self.background, ..Self::new(queue)? };
            if count > 0 {
                new.cubes = GpuImage::new(
                    queue.device(),
                    ImageDesc { levels: SAMPLES.len() as u32, ..cubes(SIDE, count) },
                )?;
                new.source = Some(GpuImage::new(queue.device(), cubes(SIDE, 1).with_mipmaps())?);
            }
            queue.defer_delete(std::mem::replace(self, new));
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
            source: sky.source,
            variant: kind | when(texture.is_some_and(|it| it.kind == TextureKind::Hdr), TONE_MAPPED),
            params: SkyParams { zenith, horizon, ground: ground.extend(0.0), taps, ..Zeroable::zeroed() },
            rotation: texture.map_or(Mat3::IDENTITY, |_| Mat3::from_rotation_y(-sky.rotation)),
            texture: texture.map(|it| (it.image.view(), it.revision.get())),
        }))
    }

    fn looks_like(&self, mut other: Self) -> bool {
        if self.source == SkySource::Atmosphere
            && self.params.zenith.distance(other.params.zenith) < SUN_TOLERANCE
        {
            other.params.zenith = self.params.zenith;
        }
        *self == other
    }

    fn draw<'a>(
        &self,
        fragment: &'a [u32],
        params: &'a SkyParams,
        cubes: Option<vk::ImageView>,
    ) -> FullScreenDraw<'a> {
        let draw = FullScreenDraw::new(fragment, params, [cubes, self.texture.map(|(view, _)| view)]);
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
