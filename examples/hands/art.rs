//! The look of the figures and their yard, none of which takes part in the physics.

use std::f32::consts::{PI, TAU};

use b3d_api::*;
use common::art::{grid, noise, paint};
use common::props::*;

/// A cube with soft edges. It is 2 m across, as the primitives are.
pub fn rounded_cube() -> Entity {
    grid(32, |u, v| {
        let ((across, along), (ring, up)) = ((TAU * u).sin_cos(), (PI * (1.0 - v)).sin_cos());
        let way = Vec3::new(-ring * across, up, ring * along);
        way / way.abs().powf(6.0).element_sum().powf(1.0 / 6.0)
    })
}

/// Bricks on a wall that is so many metres long and high.
pub fn lay_bricks(wall: Entity, length: f32, height: f32) {
    let bricks = paint(128, |u, v| {
        let (row, along) = (8.0 * v, 4.0 * u + 0.5 * (8.0 * v).floor());
        let shade = 0.82 + 0.22 * noise(along.floor() % 4.0, row.floor());
        let is_mortar = row.fract() < 0.1 || along.fract() < 0.05;
        (if is_mortar { Vec3::from(STONE) } else { shade * Vec3::new(214.0, 132.0, 100.0) }).extend(1.0)
    });
    tint(wall, [255.0; 3]);
    b3d_set_entity_texture(wall, bricks);
    b3d_set_entity_uv(wall, length, height, 0.0, 0.0);
}

/// A round mat under the figures, and a low wall with shrubs behind them.
pub fn furnish() {
    dress(b3d_create_cylinder(64), [4.6, 0.004, 4.6], [0.0, 0.002, 0.3], GOLD);
    dress(b3d_create_cylinder(64), [4.4, 0.008, 4.4], [0.0, 0.004, 0.3], STONE);
    lay_bricks(dress(b3d_create_cube(), [14.0, 0.5, 0.3], [-1.0, 0.25, 4.0], STONE), 14.0, 0.5);
    dress(b3d_create_cube(), [14.0, 0.06, 0.4], [-1.0, 0.53, 4.0], STONE);
    for shrub in 0..16 {
        let (x, vigour) = (0.75 * shrub as f32 - 6.5, noise(shrub as f32, 7.0));
        let leaves = [84.0 + 40.0 * vigour, 150.0 + 30.0 * vigour, 84.0];
        dress(b3d_create_sphere(16), [0.9 + 0.5 * vigour; 3], [x, 0.45, 4.9], leaves);
    }
}
