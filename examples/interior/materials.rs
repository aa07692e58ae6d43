//! Brick, boards and metal, from maps that are made in code.

use b3d_api::*;
use common::art::{blend, noise, paint};
use common::props::{Color, dress};

/// The maps of a material that repeats.
pub struct Pattern {
    color: Texture,
    normals: Texture,
    roughness: f32,
    /// The side of one repeat (m).
    size: f32,
}

impl Pattern {
    /// `texel` gives the colour and the height, as a fraction of `size`.
    fn new(size: f32, roughness: f32, texel: impl Fn(f32, f32) -> (Vec3, f32)) -> Self {
        const STEP: f32 = 1.0 / 512.0;
        let height = |u: f32, v: f32| texel(u.rem_euclid(1.0), v.rem_euclid(1.0)).1;
        let normal = |u, v| {
            Vec3::new(
                height(u - STEP, v) - height(u + STEP, v),
                height(u, v + STEP) - height(u, v - STEP),
                2.0 * STEP,
            )
        };
        let normals = paint(512, |u, v| (127.5 + 127.5 * normal(u, v).normalize()).extend(1.0));
        Self { color: paint(512, |u, v| texel(u, v).0.extend(1.0)), normals, roughness, size }
    }

    pub fn bricks() -> Self {
        Self::new(1.6, 0.85, |u, v| {
            let (brick, edge) = course(u, v, 7.0, 20.0, 0.5);
            let grain = noise(160.0 * u, 160.0 * v);
            let clay = blend(Vec3::new(128.0, 66.0, 50.0), Vec3::new(178.0, 108.0, 78.0), brick)
                * (0.85 + 0.25 * grain);
            let face = (edge / 0.0035 - 0.6).clamp(0.0, 1.0);
            (blend(Vec3::new(150.0, 140.0, 128.0), clay, face), 0.003 * face + 0.0012 * grain)
        })
    }

    pub fn boards() -> Self {
        Self::new(2.4, 0.3, |u, v| {
            let (board, edge) = course(v, u, 2.0, 14.0, 0.37);
            let grain =
                noise(260.0 * u, 7.0 * v + 40.0 * board) + 0.5 * noise(70.0 * u, 3.0 * v + 90.0 * board);
            let wood = blend(Vec3::new(126.0, 86.0, 54.0), Vec3::new(168.0, 122.0, 78.0), board)
                * (0.8 + 0.25 * grain);
            let face = (edge / 0.002).min(1.0);
            (wood * (0.45 + 0.55 * face), 0.0006 * face + 0.00006 * grain)
        })
    }

    /// Covers the two largest faces of a box.
    pub fn cover(&self, slab: Entity) {
        let Vec3 { x, y, z } = 2.0 * b3d_get_scale(slab) / self.size;
        b3d_set_entity_texture(slab, self.color);
        b3d_set_entity_map(slab, MAP_NORMAL, self.normals);
        b3d_set_entity_uv(slab, x, y.max(z), 0.0, 0.0);
        b3d_set_entity_surface(slab, 0.0, self.roughness);
    }
}

/// For a point among staggered rows of blocks: a number from 0 to 1 for its block, and its distance from that block's edge.
fn course(along: f32, across: f32, columns: f32, rows: f32, stagger: f32) -> (f32, f32) {
    let (x, y) = (along * columns + stagger * (across * rows).floor(), across * rows);
    let from_edge = |at: f32| 0.5 - (at.fract() - 0.5).abs();
    (noise(7.0 * (x.floor() % columns), 13.0 * y.floor()), (from_edge(x) / columns).min(from_edge(y) / rows))
}

pub fn plain(
    primitive: Entity,
    size: impl Into<Vec3>,
    position: impl Into<Vec3>,
    color: Color,
    roughness: f32,
) -> Entity {
    b3d_set_entity_surface(primitive, 0.0, roughness);
    dress(primitive, size, position, color)
}

pub fn metal(
    primitive: Entity,
    size: impl Into<Vec3>,
    position: impl Into<Vec3>,
    color: Color,
    roughness: f32,
) -> Entity {
    b3d_set_entity_surface(primitive, 1.0, roughness);
    dress(primitive, size, position, color)
}
