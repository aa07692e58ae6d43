//! Newton's cradle.

use b3d_api::*;
use common::props::*;

use crate::fittings::{STEEL, rope, stretch};

const BALLS: u8 = 5;
const RADIUS: f32 = 0.17;
/// From the bars down to the centres of the balls (m).
const LENGTH: f32 = 1.5;
const HALF_DEPTH: f32 = 0.5;

/// Each rope's entity, the point that it hangs from, and its ball.
pub struct Cradle(Vec<(Entity, Vec3, Entity)>);

impl Cradle {
    /// `top` is midway between its two bars.
    pub fn new(top: Vec3) -> Self {
        let sides = [-HALF_DEPTH, HALF_DEPTH].map(|z| Vec3::Z * z);
        for bar in sides.map(|side| top + side) {
            let ends = [-1.0, 1.0].map(|x| bar + Vec3::X * x);
            stretch(rope(0.07, SLATE), ends[0], ends[1]);
            ends.into_iter()
                .for_each(|end| stretch(rope(0.07, SLATE), end.with_y(0.0), end + Vec3::Y * 0.035));
        }
        let mut ropes = Vec::new();
        for nth in 0..BALLS {
            let pivot = top + Vec3::X * RADIUS * (2.0 * f32::from(nth) + 1.0 - f32::from(BALLS));
            let swing = Quat::from_rotation_z(if nth == 0 { -0.7 } else { 0.0 });
            let ball =
                dress(b3d_create_sphere(24), [2.0 * RADIUS; 3], pivot - swing * Vec3::Y * LENGTH, STEEL);
            b3d_set_entity_surface(ball, 0.4, 0.25);
            let body = b3d_create_physics_body(ball, BODY_SPHERE, 8.0, 2.0, 0.0, 0.0);
            b3d_set_physics_body_restitution(body, 1.0);
            b3d_set_physics_body_friction(body, 0.0);
            b3d_set_physics_body_damping(body, 0.0, 0.0);
            b3d_create_hinge_joint(Body::WORLD, body, pivot, Vec3::Z);
            ropes.extend(sides.map(|side| (rope(0.015, STONE), pivot + side, ball)));
        }
        Self(ropes)
    }

    pub fn follow_bodies(&self) {
        self.0.iter().for_each(|&(rope, knot, ball)| stretch(rope, knot, b3d_get_drawn_position(ball)));
    }
}
