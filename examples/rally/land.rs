//! The shape and the physics of the ground: hills, the track that is cut into them, and the river.

use b3d_api::*;
use common::art::noise;
use common::props::place;

use super::track::{HALF_WIDTH, SPACING, Track};

/// Along each side.
pub const CELLS: i32 = 160;
/// The width of a cell, and of the whole terrain (m).
pub const CELL: f32 = 2.0;
pub const SIDE: f32 = CELL * CELLS as f32;
/// The river winds within a strip of this width, which runs along X through the middle (m).
pub const RIVER_STRIP: f32 = 60.0;
/// The terrain's physics materials, which are also the parts of its body.
const GRASS: i32 = 0;
pub const DIRT: i32 = 1;
/// The ground is level with the track to the first distance from its centre line, and is all hills from the second (m).
const VERGE: (f32, f32) = (HALF_WIDTH + 2.0, 22.0);

pub struct Land {
    pub terrain: Entity,
    /// For each height, row by row: how far it is to the right of the track's centre line, up to the end of the verge (m).
    offsets: Vec<f32>,
}

impl Land {
    pub fn new(track: &Track) -> Self {
        let (offsets, mut heights) = nearest_on(track);
        for (index, (height, offset)) in (0..).zip(heights.iter_mut().zip(&offsets)) {
            let hill = hills(CELL * (index % (CELLS + 1)) as f32, CELL * (index / (CELLS + 1)) as f32);
            *height += (hill - *height) * smoothstep(VERGE.0, VERGE.1, offset.abs());
        }
        let terrain = b3d_create_terrain(CELLS, CELLS);
        b3d_set_scale(terrain, CELL, 1.0, CELL);
        b3d_set_terrain_heights(terrain, 0, 0, CELLS + 1, &heights);

        let land = Self { terrain, offsets };
        for (column, row) in (0..CELLS * CELLS).map(|cell| (cell % CELLS, cell / CELLS)) {
            if land.track_distance(CELL * (column as f32 + 0.5), CELL * (row as f32 + 0.5)) < HALF_WIDTH + 0.5
            {
                b3d_set_terrain_material(terrain, column, row, DIRT);
            }
        }
        // A tyre's friction is the square root of these: 0.7 and 1.1.
        let body = b3d_create_physics_body(terrain, BODY_TERRAIN, 0.0, 0.0, 0.0, 0.0);
        b3d_set_physics_part_friction(body, GRASS, 0.5);
        b3d_set_physics_part_friction(body, DIRT, 1.2);

        let river = b3d_create_pivot();
        place(river, [SIDE / 2.0, -1.5, SIDE / 2.0]);
        let water = b3d_create_physics_body(river, BODY_BOX, 0.0, SIDE, 3.0, RIVER_STRIP);
        b3d_set_physics_body_sensor(water, true);
        b3d_set_physics_body_fluid(water, 1000.0, 1.0);
        land
    }

    /// The point of the ground that is above or below another.
    pub fn under(&self, point: Vec3) -> Vec3 {
        point.with_y(b3d_terrain_y(self.terrain, point.x, point.z))
    }

    /// From a point of the terrain to the track's centre line, up to the end of the verge (m).
    pub fn track_distance(&self, x: f32, z: f32) -> f32 {
        let (column, row, stride) = (x / CELL, z / CELL, CELLS as usize + 1);
        let first = row as usize * stride + column as usize;
        let (a, b) = (self.offsets[first], self.offsets[first + 1]);
        let (c, d) = (self.offsets[first + stride], self.offsets[first + stride + 1]);
        // Far from the line, neighbours may differ in sign.
        if a.abs() > 2.0 * HALF_WIDTH {
            return a.abs();
        }
        let (near, far) = (a + (b - a) * column.fract(), c + (d - c) * column.fract());
        (near + (far - near) * row.fract()).abs()
    }
}

/// For each of the terrain's heights: its offset to the right of the track, and the track's height abeam of it.
fn nearest_on(track: &Track) -> (Vec<f32>, Vec<f32>) {
    let count = (CELLS as usize + 1).pow(2);
    let (mut offsets, mut heights) = (vec![VERGE.1; count], vec![0.0; count]);
    // Each segment visits only the heights near it.
    for (index, &from) in track.points.iter().enumerate() {
        let step = track.point(SPACING * (index + 1) as f32) - from;
        let squared_length = step.x * step.x + step.z * step.z;
        let around = |at: f32| ((at - VERGE.1) / CELL) as usize..((at + VERGE.1) / CELL) as usize + 2;
        for row in around(from.z) {
            for column in around(from.x) {
                let (x, z) = (CELL * column as f32 - from.x, CELL * row as f32 - from.z);
                let fraction = ((x * step.x + z * step.z) / squared_length).clamp(0.0, 1.0);
                let distance = (x - fraction * step.x).hypot(z - fraction * step.z);
                let at = row * (CELLS as usize + 1) + column;
                if distance < offsets[at].abs() {
                    offsets[at] = distance.copysign(x * step.z - z * step.x);
                    heights[at] = from.y + fraction * step.y;
                }
            }
        }
    }
    (offsets, heights)
}

/// The height of the ground without the track.
fn hills(x: f32, z: f32) -> f32 {
    let (broad, fine) = (noise(x / 52.0 + 3.0, z / 52.0), noise(x / 15.0, z / 15.0 + 7.0));
    // The rim hides the edge of the terrain.
    let rim = smoothstep(108.0, 165.0, (x - SIDE / 2.0).abs().max((z - SIDE / 2.0).abs()));
    let hill = 2.0 + 15.0 * broad + 2.0 * fine + rim * (12.0 + 20.0 * broad + 7.0 * fine);
    // The river is wide at the ford and narrow at the jump, and ends at the rim.
    let half_width = 13.0 - x / 32.0 + 2.0 * fine;
    let inland = (z - SIDE / 2.0 - 10.0 * (x / 38.0).sin()).abs() - half_width;
    let valley = (0.22 * inland).clamp(-1.0, 0.6) + hill * smoothstep(0.0, 48.0, inland);
    valley + (hill - valley) * smoothstep(0.1, 0.9, rim)
}

/// 0 up to `from`, and 1 beyond `to`.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
