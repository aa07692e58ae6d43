//! The texels that the leaves of a terrain have in its textures.

use ash::vk;
use glam::{UVec2, Vec2};

use crate::error::Result;
use crate::gpu::{Access, GpuImage, GpuQueue};
use crate::quadtree::{PATCH_QUADS, PatchHeights};

/// The last mipmap has one texel for each leaf.
pub const GRADIENT_LEVELS: usize = PATCH_QUADS.ilog2() as usize + 1;
const SIDE: usize = PATCH_QUADS as usize;

/// Areas of one mip level, and the bytes of each in turn.
#[derive(Default)]
pub struct TexelAreas {
    areas: Vec<vk::Rect2D>,
    bytes: Vec<u8>,
}

#[derive(Default)]
pub struct LeafTexels {
    pub heights: TexelAreas,
    pub gradients: [TexelAreas; GRADIENT_LEVELS],
    pub holes: TexelAreas,
    pub has_holes: bool,
}

impl TexelAreas {
    fn begin(&mut self, corner: UVec2, size: UVec2) {
        let offset = vk::Offset2D { x: corner.x as i32, y: corner.y as i32 };
        self.areas.push(vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } });
    }

    pub fn upload(&self, queue: &mut GpuQueue, image: &GpuImage, level: u32) -> Result<()> {
        let commands = queue.record_upload()?;
        let to = image.prepare(commands, level, Access::COPY_TO);
        let outcome = commands.upload_areas(&self.bytes, &self.areas, to);
        image.sampled(commands);
        outcome
    }
}

impl LeafTexels {
    /// Adds a leaf of a terrain of `cells`.
    pub fn add(
        &mut self,
        cells: UVec2,
        leaf: UVec2,
        heights: &PatchHeights,
        is_hole: &impl Fn(u32, u32) -> bool,
    ) {
        let first = leaf * PATCH_QUADS;
        let size = (cells - first).min(UVec2::splat(PATCH_QUADS));

        // The corners on a leaf's far sides belong to the next one, if there is any.
        let corners = size + UVec2::from((first + size).cmpeq(cells));
        self.heights.begin(first, corners);
        for row in &heights.rows[..corners.y as usize] {
            self.heights.bytes.extend_from_slice(bytemuck::cast_slice(&row[..corners.x as usize]));
        }

        self.holes.begin(first, size);
        for row in first.y..first.y + size.y {
            for column in first.x..first.x + size.x {
                let is_hole = is_hole(column, row);
                self.has_holes |= is_hole;
                self.holes.bytes.push(if is_hole { u8::MAX } else { 0 });
            }
        }
        self.add_gradients(leaf, size, heights);
    }

    fn add_gradients(&mut self, leaf: UVec2, size: UVec2, heights: &PatchHeights) {
        // The padding repeats the last cell.
        let mut gradients: [[Vec2; SIDE]; SIDE] = std::array::from_fn(|row| {
            let row = row.min(size.y as usize - 1);
            let (near, far) = (&heights.rows[row], &heights.rows[row + 1]);
            std::array::from_fn(|column| {
                let column = column.min(size.x as usize - 1);
                let (along, across) = (far[column + 1] - near[column], near[column + 1] - far[column]);
                Vec2::new(0.5 * (along + across), 0.5 * (along - across))
            })
        });
        for (level, texels) in self.gradients.iter_mut().enumerate() {
            let side = SIDE >> level;
            texels.begin(leaf * side as u32, UVec2::splat(side as u32));
            for row in &gradients[..side] {
                let halves = row[..side].iter().map(|gradient| [to_half(gradient.x), to_half(gradient.y)]);
                texels.bytes.extend_from_slice(bytemuck::cast_slice(&Vec::from_iter(halves)));
            }
            for row in 0..side / 2 {
                for column in 0..side / 2 {
                    let pair = |row: usize| gradients[row][2 * column] + gradients[row][2 * column + 1];
                    gradients[row][column] = 0.25 * (pair(2 * row) + pair(2 * row + 1));
                }
            }
        }
    }
}

/// The nearest finite 16-bit float.
fn to_half(value: f32) -> u16 {
    const MAX: f32 = 65_504.0;
    const MIN_NORMAL: f32 = 1.0 / 16_384.0;
    let (sign, magnitude) = (value.to_bits() >> 16 & 0x8000, value.abs().min(MAX));
    let bits = if magnitude < MIN_NORMAL {
        (magnitude / MIN_NORMAL * 1024.0 + 0.5) as u32
    } else {
        // The exponents' biases differ by 112, and 13 bits of the fraction are rounded off.
        (magnitude.to_bits() - (112 << 23) + (1 << 12)) >> 13
    };
    (sign | bits) as u16
}

#[cfg(test)]
mod tests {
    use super::to_half;

    #[test]
    fn halves_are_rounded_and_clamped() {
        let values = [0.0, 1.0, -2.0, 1.0 / 3.0, 6e-8, 6.1e-5, 1e9, f32::NEG_INFINITY];
        assert_eq!(values.map(to_half), [0, 0x3c00, 0xc000, 0x3555, 1, 0x03ff, 0x7bff, 0xfbff]);
    }
}
