//! For occlusion culling: draws the depths of a view's occluders, and finds the farthest in each tile.
//!
//! They are drawn at full size, since a smaller picture would close the gaps between them.

use ash::vk::{self, ImageUsageFlags as Usage};
use b3d_shaders::REDUCE_DEPTHS;
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use crate::Viewport;
use crate::error::Result;
use crate::gpu::{
    Access, DescriptorAllocator, DescriptorBinding, GpuImage, GpuQueue, ImageDesc, Owned, RenderPass,
    RenderPassDesc, ScratchBuffer, Views, compute_pipeline, pipeline_layout,
};
use crate::target::ShadowMaps;

/// The most tiles along a side, which bounds the work of testing one instance.
const MAX_TILES: u32 = 160;
/// The side of a workgroup in `depth_tiles.wgsl`.
const WORKGROUP: u32 = 8;

/// `TileParams` in `depth_tiles.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TileParams {
    pixels: UVec2,
    tiles: UVec2,
    side: u32,
    padding: [u32; 3],
}

/// The farthest depth in each tile, row by row. It is valid until the next view's.
#[derive(Clone, Copy)]
pub struct DepthTiles {
    pub buffer: vk::Buffer,
    /// The size of the view, in tiles. The last of a row or a column may be partial.
    pub view_size: Vec2,
    pub columns: u32,
}

pub struct DepthTilePass {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    descriptors: DescriptorAllocator,
    tiles: ScratchBuffer,
    /// As large as the largest view so far.
    depths: Option<GpuImage>,
}

impl DepthTilePass {
    pub fn new(queue: &GpuQueue) -> Result<Self> {
        use vk::DescriptorType as Kind;
        let kinds = &[Kind::UNIFORM_BUFFER, Kind::SAMPLED_IMAGE, Kind::STORAGE_BUFFER];
        let descriptors = DescriptorAllocator::new(queue.device(), kinds, vk::ShaderStageFlags::COMPUTE)?;
        let layout = pipeline_layout(queue.device(), &[&descriptors])?;
        let tiles = ScratchBuffer::new(queue, vk::BufferUsageFlags::empty())?;
        Ok(Self {
            pipeline: compute_pipeline(&layout, REDUCE_DEPTHS, 0)?,
            layout,
            descriptors,
            tiles,
            depths: None,
        })
    }

    /// `draw_depth` draws the occluders of a view that covers `area`. Also returns the number of its draw calls.
    pub fn record(
        &mut self,
        queue: &mut GpuQueue,
        area: Viewport,
        draw_depth: impl FnOnce(&mut RenderPass<'_>),
    ) -> Result<(DepthTiles, u64)> {
        let pixels = UVec2::new(area.width, area.height);
        let side = pixels.max_element().div_ceil(MAX_TILES);
        let tiles = pixels.map(|length| length.div_ceil(side));
        self.tiles.reserve(queue, tiles.element_product() as usize * size_of::<f32>())?;
        let had = self
            .depths
            .as_ref()
            .map_or(UVec2::ZERO, |image| UVec2::new(image.extent().width, image.extent().height));
        let depths = match &mut self.depths {
            Some(image) if had.cmpge(pixels).all() => image,
            slot => {
                queue.defer_delete(slot.take());
                let extent = vk::Extent2D { width: had.x.max(pixels.x), height: had.y.max(pixels.y) };
                let desc = ImageDesc::new(
                    extent,
                    ShadowMaps::ATTACHMENTS.depth,
                    Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
                );
                slot.insert(GpuImage::new(queue.device(), desc)?)
            }
        };
        let params = queue.stage(&[TileParams { pixels, tiles, side, padding: [0; 3] }])?;
        let bindings = [
            DescriptorBinding::staged(params),
            DescriptorBinding::texture(depths.view()),
            self.tiles.binding(),
        ];
        let set = self.descriptors.create_transient(queue, &bindings)?;

        let commands = queue.record()?;
        depths.discard(commands, 0, Access::DEPTH_TARGET);
        let mut pass = commands.begin_pass(&RenderPassDesc {
            area: Viewport::whole(pixels.x, pixels.y),
            colors: &[],
            depth: Some((depths.view(), true)),
            views: Views::Mono,
        });
        draw_depth(&mut pass);
        let draw_calls = pass.finish();
        depths.prepare(commands, 0, Access::COMPUTE_TEXTURE);
        // The last view's cull may still be reading the tiles.
        commands.barrier(Access::COMPUTE, Access::COMPUTE);
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the pipeline and the set have this layout, the buffer has every tile, and the shader skips spare threads.
        unsafe {
            commands.device.cmd_bind_pipeline(commands.raw, point, *self.pipeline);
            commands.device.cmd_bind_descriptor_sets(commands.raw, point, *self.layout, 0, &[set], &[]);
            commands.device.cmd_dispatch(
                commands.raw,
                tiles.x.div_ceil(WORKGROUP),
                tiles.y.div_ceil(WORKGROUP),
                1,
            );
        }
        Ok((
            DepthTiles {
                buffer: self.tiles.buffer().raw(),
                view_size: pixels.as_vec2() / side as f32,
                columns: tiles.x,
            },
            draw_calls,
        ))
    }
}
