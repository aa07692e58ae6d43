//! Records the passes of a frame in order, and times them.

mod camera;
mod destinations;
mod present;
mod shadows;
mod warm_up;

use std::time::{Duration, Instant};

use ash::vk;

use crate::error::Result;
use crate::gpu::{Access, GpuQueue, StagingSlice, SubmissionKind};
use crate::instance_store::InstanceStore;
use crate::material::MAP_COUNT;
use crate::mesh_store::MeshStore;
use crate::overlay::OverlayItem;
use crate::packed::PackedLine;
use crate::passes::*;
use crate::plan::DrawList;
use crate::shader_store::ShaderStore;
use crate::statistics::DrawStatistics;
use crate::target::{FramebufferDesc, FramebufferPool, RenderTarget};
use crate::texture_store::TextureStore;
use crate::{Camera, Lighting, Shader, ShaderId, Stats};

/// Everything that there is to draw.
pub struct RenderResources {
    pub meshes: MeshStore,
    pub textures: TextureStore,
    pub shaders: ShaderStore,
    pub instances: InstanceStore,
    /// For the next draw.
    pub lines: Vec<PackedLine>,
    /// For the next present.
    pub overlay: Vec<OverlayItem>,
    pub effects: Vec<ShaderId>,
    pub bloom: f32,
    /// The time that shaders see.
    pub seconds: f32,
}

pub struct FrameRecorder {
    cull: CullPass,
    depth_tiles: DepthTilePass,
    lights: LightPass,
    surfaces: SurfacePass,
    lines: LinePass,
    overlay: OverlayPass,
    full_screen: FullScreenPass,
    occlusion: OcclusionPass,
    environment: EnvironmentPass,
    framebuffers: FramebufferPool,
    pub statistics: DrawStatistics,
    /// The CPU-side statistics of the current frame, or of the last one until the next begins.
    pub stats: Stats,
    in_frame: bool,
}

/// The data that all the views of one `draw` call share.
struct PreparedDraw<'a> {
    list: DrawList<'a>,
    textures: &'a TextureStore,
    lighting: &'a Lighting,
    screen: FramebufferDesc,
    lines: Option<StagingSlice>,
    bloom: f32,
    seconds: f32,
}

impl FrameRecorder {
    pub fn new(queue: &GpuQueue, textures: &mut TextureStore) -> Result<Self> {
        let lights = LightPass::new(queue)?;
        let surfaces = SurfacePass::new(queue, textures, &lights.descriptors)?;
        Ok(Self {
            cull: CullPass::new(queue)?,
            depth_tiles: DepthTilePass::new(queue)?,
            lines: LinePass::new(queue, &surfaces.views)?,
            overlay: OverlayPass::new(queue)?,
            full_screen: FullScreenPass::new(queue, textures)?,
            occlusion: OcclusionPass::default(),
            environment: EnvironmentPass::new(queue)?,
            lights,
            surfaces,
            framebuffers: FramebufferPool::default(),
            statistics: DrawStatistics::default(),
            stats: Stats::default(),
            in_frame: false,
        })
    }

    pub fn draw(
        &mut self,
        queue: &mut GpuQueue,
        target: &mut RenderTarget,
        resources: &mut RenderResources,
        cameras: &[Camera],
        lighting: &Lighting,
    ) -> Result<()> {
        let lines = std::mem::take(&mut resources.lines);
        self.timed(queue, |frame, queue| {
            let desc = target.desc();
            let screen = target.framebuffer(queue);
            if screen.is_none() && cameras.iter().all(|camera| camera.target.is_none()) {
                return Ok(());
            }
            frame.upload_instances(queue, resources)?;
            let RenderResources { meshes, textures, shaders, instances, bloom, seconds, .. } = resources;
            let list = DrawList::new(instances.batches(), instances, meshes, shaders, textures)?;
            frame.cull.upload_batches(queue, instances, &list)?;
            frame.surfaces.stage_materials(queue, &list)?;
            let lines = (!lines.is_empty()).then(|| queue.stage(&lines)).transpose()?;
            let prepared = PreparedDraw {
                list,
                textures,
                lighting,
                screen: desc,
                lines,
                bloom: *bloom,
                seconds: *seconds,
            };
            let drawn = frame.draw_views(queue, screen, &prepared, cameras);
            queue.submit(SubmissionKind::Draw).and(drawn)
        })
    }

    fn upload_instances(&mut self, queue: &mut GpuQueue, resources: &mut RenderResources) -> Result<()> {
        // Earlier draws may still be reading what is about to be overwritten.
        queue.record()?.barrier(Access::COMPUTE.or(Access::GEOMETRY).or(Access::COPY_TO), Access::COPY_TO);
        self.stats.instance_upload_bytes += resources.instances.flush(queue)? as u64;
        self.free_unused(queue, resources);
        Ok(())
    }

    /// Frees what was kept for textures and shaders that are gone.
    fn free_unused(&mut self, queue: &mut GpuQueue, resources: &mut RenderResources) {
        resources.textures.free_stale_sets(queue);
        if let Some(live) = resources.shaders.take_live_code() {
            self.surfaces.pipelines.retain(queue, &live);
            self.full_screen.retain(queue, &live);
        }
    }

    /// Begins a frame if none is open, runs `work`, and adds its time to `cpu_ms`, less any waits for the GPU.
    fn timed(
        &mut self,
        queue: &mut GpuQueue,
        work: impl FnOnce(&mut Self, &mut GpuQueue) -> Result<()>,
    ) -> Result<()> {
        if !std::mem::replace(&mut self.in_frame, true) {
            self.stats = Stats::default();
            self.statistics.begin_frame();
        }
        let start = Instant::now();
        let waited = queue.waited;
        let outcome = work(self, queue);
        self.statistics.collect(queue);
        let busy: Duration = start.elapsed().saturating_sub(queue.waited - waited);
        self.stats.cpu_ms += busy.as_secs_f32() * 1e3;
        outcome
    }
}

/// Lets `upload` overwrite the buffers that each view fills anew. The barriers also cover the instances, and the meshes that have been
/// uploaded since the last draw.
fn between_views(queue: &mut GpuQueue, upload: impl FnOnce(&mut GpuQueue) -> Result<()>) -> Result<()> {
    let readers = Access::COMPUTE.or(Access::GEOMETRY).or(Access::TEXTURE).or(Access::COPY_FROM);
    queue.record()?.barrier(readers.or(Access::COPY_TO), Access::COPY_TO);
    upload(queue)?;
    queue.record()?.barrier(Access::COPY_TO, readers);
    Ok(())
}

fn with_textures<'a>(
    effects: &[ShaderId],
    shaders: &'a ShaderStore,
    textures: &mut TextureStore,
) -> Result<Vec<(&'a Shader, vk::DescriptorSet)>> {
    let shaders = effects.iter().filter_map(|&id| shaders.get(id));
    shaders.map(|shader| Ok((shader, textures.maps([None; MAP_COUNT], Some(shader))?))).collect()
}
