//! Screen-space ambient occlusion, at half the size of a viewport. It comes before shading, so that it darkens ambient light alone.

use ash::vk::{self, ImageUsageFlags as Usage};
use b3d_shaders::{BLUR_FRAGMENT, OCCLUSION_FRAGMENT};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

use super::FullScreenPass;
use super::full_screen::FullScreenDraw;
use crate::Viewport;
use crate::error::Result;
use crate::gpu::{Access, GpuImage, GpuQueue, ImageDesc, RenderPass, RenderPassDesc, Views};
use crate::plan::CameraView;
use crate::target::ShadowMaps;

/// The share of light that arrives, and the view-space depth.
const FORMAT: vk::Format = vk::Format::R32G32_SFLOAT;
/// The radius, if the camera gives none, as a fraction of the viewport's height.
const DEFAULT_RADIUS: f32 = 1.0 / 3.0;

/// `OcclusionParams` in `occlusion.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct OcclusionParams {
    to_view: [[Vec2; 2]; 2],
    to_depth: Vec4,
    size: Vec2,
    orthographic: f32,
    strength: f32,
    radius: [f32; 4],
}

#[derive(Default)]
pub struct OcclusionPass {
    /// The depth, the result, and room to blur it. They are as large as the largest view so far, and have a layer for each eye.
    images: Option<[GpuImage; 3]>,
}

impl OcclusionPass {
    /// `draw_depth` draws a view's opaque surfaces. Returns the result, and the number of its draw calls.
    pub fn record(
        &mut self,
        queue: &mut GpuQueue,
        pass: &mut FullScreenPass,
        camera_view: &CameraView,
        draw_depth: impl FnOnce(&mut RenderPass<'_>),
    ) -> Result<(vk::ImageView, u64)> {
        let size = vk::Extent2D {
            width: camera_view.area.width.div_ceil(2),
            height: camera_view.area.height.div_ceil(2),
        };
        let views = camera_view.views();
        let [depth, noisy, spare] = self.reserve(queue, size, views)?;
        let commands = queue.record()?;
        depth.discard(commands, 0, Access::DEPTH_TARGET);
        let mut depth_pass = commands.begin_pass(&RenderPassDesc {
            area: Viewport::whole(size.width, size.height),
            colors: &[],
            depth: Some((depth.view(), true)),
            views,
        });
        draw_depth(&mut depth_pass);
        let draw_calls = depth_pass.finish();

        let params = params(camera_view, Vec2::new(size.width as f32, size.height as f32));
        let depths = Some(depth.sampled(commands));
        noisy.discard(commands, 0, Access::COLOR_TARGET);

        pass.draw(
            queue,
            FullScreenDraw { views, ..FullScreenDraw::new(OCCLUSION_FRAGMENT, &params, [depths, None]) },
            noisy.view(),
            FORMAT,
            size,
        )?;
        for (variant, (from, to)) in (0..).zip([(noisy, spare), (spare, noisy)]) {
            let commands = queue.record()?;
            let draw = FullScreenDraw::new(BLUR_FRAGMENT, &params, [None, Some(from.sampled(commands))]);
            to.discard(commands, 0, Access::COLOR_TARGET);
            pass.draw(queue, FullScreenDraw { variant, views, ..draw }, to.view(), FORMAT, size)?;
        }
        Ok((noisy.sampled(queue.record()?), draw_calls))
    }

    fn reserve(&mut self, queue: &mut GpuQueue, size: vk::Extent2D, views: Views) -> Result<&[GpuImage; 3]> {
        let had_layers = self.images.as_ref().and_then(|images| images[0].desc().layers);
        let layers = had_layers.max(Some(views.count()));
        let had = self.images.as_ref().map_or(size, |images| images[0].extent());
        let extent = vk::Extent2D { width: had.width.max(size.width), height: had.height.max(size.height) };
        let images = match self.images.take() {
            Some(images) if (extent, layers) == (had, had_layers) => images,
            smaller => {
                queue.defer_delete(smaller);
                let image = |format, usage| {
                    GpuImage::new(
                        queue.device(),
                        ImageDesc { layers, ..ImageDesc::new(extent, format, usage | Usage::SAMPLED) },
                    )
                };
                [
                    image(ShadowMaps::ATTACHMENTS.depth, Usage::DEPTH_STENCIL_ATTACHMENT)?,
                    image(FORMAT, Usage::COLOR_ATTACHMENT)?,
                    image(FORMAT, Usage::COLOR_ATTACHMENT)?,
                ]
            }
        };
        Ok(self.images.insert(images))
    }
}

fn params(
    camera_view @ CameraView { camera, viewport, view, .. }: &CameraView,
    size: Vec2,
) -> OcclusionParams {
    let projections = camera_view.eyes_of(camera).map(|eye| eye.projection);
    let to_view = |projection: Mat4| {
        let scale = Vec2::new(projection.x_axis.x, projection.y_axis.y);
        [2.0 / (size * scale), (-1.0 - (projection.z_axis.xy() + projection.w_axis.xy())) / scale]
    };
    let Mat4 { z_axis, w_axis, .. } = projections[0];
    OcclusionParams {
        to_view: projections.map(to_view),
        to_depth: Vec4::new(w_axis.z, -w_axis.w, -z_axis.z, z_axis.w),
        size,
        orthographic: view.is_orthographic.into(),
        strength: camera.occlusion.strength,
        radius: [
            camera.occlusion.radius.unwrap_or(0.0),
            0.5 * DEFAULT_RADIUS * viewport.height as f32,
            0.0,
            0.0,
        ],
    }
}
