//! The glyph atlas. Each glyph is rasterised into it on first use.

use std::collections::HashMap;

use ab_glyph::OutlinedGlyph;
use ash::vk;
use glam::{UVec2, Vec2, uvec2, vec2};

use crate::error::Result;
use crate::gpu::{Access, GpuImage, GpuQueue, ImageDesc};
use crate::text::PlacedGlyph;

/// The side of the atlas, in texels. It starts at the minimum and doubles up to the maximum, which every
/// adapter supports.
const SIDES: std::ops::RangeInclusive<u32> = 256..=4096;
/// Each glyph is rasterised at this many horizontal subpixel offsets, so that text is both sharp and evenly
/// spaced.
const SUBPIXEL_POSITIONS: f32 = 4.0;

/// A glyph's position on the screen and in the atlas, in pixels.
#[derive(Clone, Copy)]
pub struct AtlasGlyph {
    pub corner: Vec2,
    pub in_atlas: Vec2,
    pub size: Vec2,
}

pub struct GlyphAtlas {
    /// Keyed by face, glyph, size and subpixel offset. Corners are relative to the pen position. `None` is a
    /// blank, such as a space.
    glyphs: HashMap<(u64, u16, u32, u8), Option<AtlasGlyph>>,
    side: u32,
    coverage: Vec<u8>,
    /// Glyphs are packed in rows from the top left. This is the next free position, and `next_row` is the top
    /// of the next row.
    next: UVec2,
    next_row: u32,
    has_overflowed: bool,
    image: Option<GpuImage>,
    is_image_stale: bool,
}

impl Default for GlyphAtlas {
    fn default() -> Self {
        Self::empty(*SIDES.start(), None)
    }
}

impl GlyphAtlas {
    fn empty(side: u32, image: Option<GpuImage>) -> Self {
        Self {
            glyphs: HashMap::new(),
            side,
            coverage: vec![0; (side * side) as usize],
            next: UVec2::ZERO,
            next_row: 0,
            has_overflowed: false,
            image,
            is_image_stale: true,
        }
    }

    pub fn side(&self) -> f32 {
        self.side as f32
    }

    /// Repeats `layout` until all the glyphs that it asks for are in the atlas together, or no atlas could hold
    /// them. A full atlas is first emptied of earlier frames' glyphs, and then enlarged.
    pub fn fit<T>(&mut self, mut layout: impl FnMut(&mut Self) -> T) -> T {
        let mut side = self.side;
        loop {
            self.has_overflowed = false;
            let result = layout(self);
            if !self.has_overflowed || side > *SIDES.end() {
                return result;
            }
            *self = Self::empty(side, self.image.take());
            side *= 2;
        }
    }

    /// A glyph whose baseline starts at `pen`, unless it is blank or there is no room for it.
    pub fn atlas_glyph(&mut self, glyph: &PlacedGlyph, pen: Vec2) -> Option<AtlasGlyph> {
        let x = (pen.x * SUBPIXEL_POSITIONS).round() / SUBPIXEL_POSITIONS;
        let whole = vec2(x.floor(), pen.y.round());
        let phase = x - x.floor();
        let key = (glyph.face.serial, glyph.id, glyph.em.to_bits(), (phase * SUBPIXEL_POSITIONS) as u8);
        let atlas_glyph = match self.glyphs.get(&key) {
            Some(&atlas_glyph) => atlas_glyph,
            None if self.has_overflowed => None,
            None => {
                let atlas_glyph = glyph.outline(phase).and_then(|outline| self.rasterise(&outline));
                if !self.has_overflowed {
                    self.glyphs.insert(key, atlas_glyph);
                }
                atlas_glyph
            }
        }?;
        Some(AtlasGlyph { corner: whole + atlas_glyph.corner, ..atlas_glyph })
    }

    fn rasterise(&mut self, outline: &OutlinedGlyph) -> Option<AtlasGlyph> {
        let bounds = outline.px_bounds();
        let size = vec2(bounds.width(), bounds.height());
        // Only a damaged font has a glyph that no atlas could hold.
        if size.max_element() > *SIDES.end() as f32 {
            return None;
        }
        let Some(position) = self.reserve(size.as_uvec2()) else {
            self.has_overflowed = true;
            return None;
        };
        outline.draw(|x, y, covered| {
            self.coverage[((position.y + y) * self.side + position.x + x) as usize] =
                (255.0 * covered).round() as u8;
        });
        self.is_image_stale = true;
        Some(AtlasGlyph { corner: vec2(bounds.min.x, bounds.min.y), in_atlas: position.as_vec2(), size })
    }

    fn reserve(&mut self, size: UVec2) -> Option<UVec2> {
        let position = if self.next.x + size.x > self.side { uvec2(0, self.next_row) } else { self.next };
        let end = position + size;
        (end.max_element() <= self.side).then(|| {
            self.next = uvec2(end.x + 1, position.y);
            self.next_row = self.next_row.max(end.y + 1);
            position
        })
    }

    /// The atlas on the GPU. A change makes a new image, so that frames in flight can still read the old one.
    pub fn upload(&mut self, queue: &mut GpuQueue) -> Result<vk::ImageView> {
        if let Some(image) = self.image.as_ref().filter(|_| !self.is_image_stale) {
            return Ok(image.view());
        }
        let extent = vk::Extent2D { width: self.side, height: self.side };
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let image = GpuImage::new(queue.device(), ImageDesc::new(extent, vk::Format::R8_UNORM, usage))?;
        queue.defer_delete(self.image.take());
        let image = self.image.insert(image);
        let commands = queue.record()?;
        let level = image.discard(commands, 0, Access::COPY_TO);
        commands.upload_image(&self.coverage, level)?;
        self.is_image_stale = false;
        Ok(image.sampled(commands))
    }
}
