//! The attachments that a frame or a texture is drawn to, and the images that they are resolved into.

use std::sync::Arc;

use ash::vk::{self, ImageUsageFlags as Usage};

use crate::error::Result;
use crate::gpu::{
    Access, AttachmentFormats, CommandBuffer, Device, GpuImage, GpuQueue, ImageDesc, Owned, RenderPass,
    RenderPassDesc, Views,
};
use crate::{Color, Viewport};

/// The bloom pyramid ends before its longer side is shorter than this, so a glow is as wide at any resolution.
const MIN_PYRAMID_SIDE: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub struct FramebufferDesc {
    /// The size of the finished picture.
    pub output: vk::Extent2D,
    /// The size of the attachments, relative to that.
    pub scale: f32,
    pub attachments: AttachmentFormats,
}

impl FramebufferDesc {
    pub fn unscaled(output: vk::Extent2D, attachments: AttachmentFormats) -> Self {
        Self { output, scale: 1.0, attachments }
    }

    pub fn extent(&self) -> vk::Extent2D {
        let [width, height] = [self.output.width, self.output.height]
            .map(|side| (f64::from(side) * f64::from(self.scale)).round().max(1.0) as u32);
        vk::Extent2D { width, height }
    }
}

/// A frame in images that shaders can read.
pub struct ResolvedFrame {
    /// The frame is in the first. Effects go back and forth between them.
    pub colors: [GpuImage; 2],
    /// The excess light, if that is kept, and then the ever smaller images that bloom needs.
    pub pyramid: Vec<GpuImage>,
}

struct DepthCopy {
    /// For each eye, its layer of the depth buffer and of the copy. SwiftShader resolves only one layer at a time, and lavapipe,
    /// which has none of these, only all together.
    layers: Vec<[Owned<vk::ImageView>; 2]>,
    image: GpuImage,
}

pub struct Framebuffer {
    pub desc: FramebufferDesc,
    color: GpuImage,
    excess: Option<GpuImage>,
    depth: GpuImage,
    /// Whether the attachments hold a part of the current frame.
    pub is_started: bool,
    // These are made when they are first needed.
    backdrop: Option<GpuImage>,
    backdrop_depth: Option<DepthCopy>,
    resolved: Option<ResolvedFrame>,
}

impl Framebuffer {
    /// Shaders write linear light, which the GPU encodes.
    pub const COLOR_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
    /// The same bytes with no decoding, so that they are blended and copied as sRGB values.
    pub const ENCODED_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
    pub const HDR_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

    pub fn attachments(multisampling: bool, keeps_excess: bool) -> AttachmentFormats {
        // Four is the one count besides 1 that Vulkan requires of every adapter.
        let samples = if multisampling { vk::SampleCountFlags::TYPE_4 } else { vk::SampleCountFlags::TYPE_1 };
        let excess = if keeps_excess { Self::HDR_FORMAT } else { vk::Format::UNDEFINED };
        // Reversed depth gains its precision only with floats.
        AttachmentFormats {
            color: Self::COLOR_FORMAT,
            excess,
            depth: vk::Format::D32_SFLOAT,
            samples,
            views: Views::Mono,
        }
    }

    pub fn new(device: &Arc<Device>, desc: FramebufferDesc) -> Result<Self> {
        let AttachmentFormats { color, excess, depth, samples, views } = desc.attachments;
        let layers = (views == Views::Stereo).then_some(views.count());
        let image = |format, usage| {
            GpuImage::new(
                device,
                ImageDesc { samples, layers, ..ImageDesc::new(desc.extent(), format, usage) },
            )
        };
        let drawn = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
        Ok(Self {
            desc,
            color: image(color, drawn)?,
            excess: desc.attachments.has_excess().then(|| image(excess, drawn)).transpose()?,
            depth: image(depth, Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSFER_SRC)?,
            is_started: false,
            backdrop: None,
            backdrop_depth: None,
            resolved: None,
        })
    }

    /// Begins a render pass on `area`, which is within the framebuffer. It clears the colour if there is a `background`.
    pub fn begin_pass<'a>(
        &mut self,
        commands: &'a CommandBuffer,
        area: Viewport,
        background: Option<Color>,
        clears_depth: bool,
    ) -> RenderPass<'a> {
        if area != self.whole() || background.is_none() || !clears_depth {
            self.start(commands);
        }
        let prepare =
            if std::mem::replace(&mut self.is_started, true) { GpuImage::prepare } else { GpuImage::discard };
        prepare(&self.depth, commands, 0, Access::DEPTH_TARGET);
        let clears = [background, background.and(Some(Color::BLACK))]
            .map(|clear| clear.map(|it| Color { a: 1.0, ..it }.to_array()));
        let mut colors = Vec::new();
        for (image, clear) in [&self.color].into_iter().chain(&self.excess).zip(clears) {
            prepare(image, commands, 0, Access::COLOR_TARGET);
            colors.push((image.view(), clear));
        }
        commands.begin_pass(&RenderPassDesc {
            area,
            colors: &colors,
            depth: Some((self.depth.view(), clears_depth)),
            views: self.desc.attachments.views,
        })
    }

    /// The view of the image that [`copy_backdrop`](Self::copy_backdrop) fills.
    pub fn backdrop(&mut self, queue: &mut GpuQueue) -> Result<vk::ImageView> {
        let backdrop = match self.backdrop.take() {
            Some(backdrop) => backdrop,
            None => GpuImage::new(
                queue.device(),
                self.layered(filtered(self.color.extent(), Self::COLOR_FORMAT).with_mipmaps()),
            )?,
        };
        Ok(self.backdrop.insert(backdrop).sampled(queue.record()?))
    }

    /// Keeps what has been drawn so far, for glass to refract.
    pub fn copy_backdrop(&self, commands: &CommandBuffer) {
        if let Some(backdrop) = &self.backdrop {
            resolve(commands, &self.color, None, backdrop);
            backdrop.build_mipmaps(commands);
        }
    }

    /// The view of the image that [`copy_backdrop_depth`](Self::copy_backdrop_depth) fills.
    pub fn backdrop_depth(&mut self, queue: &mut GpuQueue) -> Result<vk::ImageView> {
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSFER_DST | Usage::SAMPLED;
        let copy = match self.backdrop_depth.take() {
            Some(copy) => copy,
            None => {
                let image = GpuImage::new(
                    queue.device(),
                    self.layered(ImageDesc::new(self.depth.extent(), self.desc.attachments.depth, usage)),
                )?;
                let views = |eye| Ok([self.depth.layer_view(0, eye)?, image.layer_view(0, eye)?]);
                let count =
                    if queue.device().adapter.is_lavapipe { 0 } else { self.desc.attachments.views.count() };
                DepthCopy { layers: (0..count).map(views).collect::<Result<_>>()?, image }
            }
        };
        Ok(self.backdrop_depth.insert(copy).image.sampled(queue.record()?))
    }

    /// Keeps the depths so far, from which water finds how deep it is.
    pub fn copy_backdrop_depth(&self, commands: &CommandBuffer) {
        let Some(DepthCopy { layers, image: copy }) = &self.backdrop_depth else { return };
        if self.desc.attachments.samples == vk::SampleCountFlags::TYPE_1 {
            commands.copy(
                self.depth.prepare(commands, 0, Access::COPY_FROM),
                copy.discard(commands, 0, Access::COPY_TO),
            );
        } else {
            self.depth.prepare(commands, 0, Access::DEPTH_RESOLVE);
            copy.discard(commands, 0, Access::DEPTH_RESOLVE);
            if layers.is_empty() {
                commands.resolve_depth(
                    self.depth.view(),
                    copy.view(),
                    copy.extent(),
                    self.desc.attachments.views,
                );
            }
            layers
                .iter()
                .for_each(|[from, to]| commands.resolve_depth(**from, **to, copy.extent(), Views::Mono));
        }
        copy.sampled(commands);
    }

    /// With a layer for each eye.
    fn layered(&self, desc: ImageDesc) -> ImageDesc {
        ImageDesc { layers: Some(self.desc.attachments.views.count()), ..desc }
    }

    /// Resolves the colour of an eye into the first level of an image of the same size.
    pub fn resolve_into(&mut self, commands: &CommandBuffer, eye: u32, to: &GpuImage) {
        self.start(commands);
        resolve(commands, &self.color, Some(eye), to);
    }

    pub fn resolve(&mut self, queue: &mut GpuQueue, eye: u32) -> Result<&ResolvedFrame> {
        self.start(queue.record()?);
        let resolved = match self.resolved.take() {
            Some(resolved) => resolved,
            None => ResolvedFrame::new(queue.device(), self.color.extent(), self.excess.is_some())?,
        };
        let (resolved, commands) = (self.resolved.insert(resolved), queue.record()?);
        resolve(commands, &self.color, Some(eye), &resolved.colors[0]);
        self.excess
            .iter()
            .zip(&resolved.pyramid)
            .for_each(|(excess, to)| resolve(commands, excess, Some(eye), to));
        Ok(resolved)
    }

    /// A frame starts black.
    fn start(&mut self, commands: &CommandBuffer) {
        if !self.is_started {
            self.begin_pass(commands, self.whole(), Some(Color::BLACK), true).finish();
        }
    }

    pub fn whole(&self) -> Viewport {
        Viewport::whole(self.color.extent().width, self.color.extent().height)
    }
}

impl ResolvedFrame {
    fn new(device: &Arc<Device>, extent: vk::Extent2D, has_excess: bool) -> Result<Self> {
        let color = || GpuImage::new(device, filtered(extent, Framebuffer::COLOR_FORMAT));
        let halved = |larger: &vk::Extent2D| {
            let half = vk::Extent2D { width: larger.width.div_ceil(2), height: larger.height.div_ceil(2) };
            Some(half).filter(|_| half.width.max(half.height) >= MIN_PYRAMID_SIDE)
        };
        let sizes = std::iter::successors(has_excess.then_some(extent), halved);
        let pyramid = sizes
            .map(|size| GpuImage::new(device, filtered(size, Framebuffer::HDR_FORMAT)))
            .collect::<Result<_>>()?;
        Ok(Self { colors: [color()?, color()?], pyramid })
    }
}

/// An image that is copied, drawn on and sampled.
pub fn filtered(extent: vk::Extent2D, format: vk::Format) -> ImageDesc {
    ImageDesc::new(
        extent,
        format,
        Usage::TRANSFER_SRC | Usage::TRANSFER_DST | Usage::COLOR_ATTACHMENT | Usage::SAMPLED,
    )
}

/// One `layer`, or all.
fn resolve(commands: &CommandBuffer, from: &GpuImage, layer: Option<u32>, to: &GpuImage) {
    let transfer = if from.desc().samples == vk::SampleCountFlags::TYPE_1 {
        CommandBuffer::blit
    } else {
        CommandBuffer::resolve
    };
    let from = from.prepare(commands, 0, Access::COPY_FROM);
    transfer(
        commands,
        layer.map_or(from, |layer| from.layer(layer)),
        to.discard(commands, 0, Access::COPY_TO),
    );
}
