//! A tray and a counterweight on a pulley. Once its load is the heavier, the tray sinks onto a spring.

use b3d_api::*;
use common::props::*;

use crate::fittings::{coil, rope, stretch, wheel};

const TRAY: Vec3 = Vec3::new(2.2, 0.1, 1.9);
const WHEEL_RADIUS: f32 = 0.4;
const WHEEL_HEIGHT: f32 = 5.5;
/// From the tray's rope to the counterweight's (m).
const SPAN: f32 = 2.6;
/// The tray's height when it meets the spring (m).
const SPRING_HEIGHT: f32 = 1.0;
/// How long the tray lies on the spring before it is cleared (s).
const FUSE: f32 = 0.7;

pub struct Hoist {
    tray: Entity,
    weight: Entity,
    ropes: [Entity; 2],
    coil: Entity,
    time_down: f32,
    pub loads: u32,
}

impl Hoist {
    /// The tray starts at the `top` of its travel.
    pub fn new(top: Vec3) -> Self {
        let tray = b3d_create_pivot();
        place(tray, top);
        let body = b3d_create_physics_body(tray, BODY_COMPOUND, 20.0, 0.0, 0.0, 0.0);
        let parts = [
            (TRAY, Vec3::ZERO),
            (Vec3::new(0.1, 0.9, TRAY.z), Vec3::new(0.5 * TRAY.x, 0.4, 0.0)),
            (Vec3::new(0.1, 0.3, TRAY.z), Vec3::new(-0.5 * TRAY.x, 0.1, 0.0)),
            (Vec3::new(TRAY.x, 0.3, 0.1), Vec3::new(0.0, 0.1, -0.5 * TRAY.z)),
        ];
        for (size, offset) in parts {
            b3d_add_physics_body_shape(body, BODY_BOX, size, offset, Vec3::ZERO);
            b3d_set_parent(dress(b3d_create_cube(), size, top + offset, TEAL), tray);
        }
        let guide = b3d_create_slider_joint(Body::WORLD, body, Vec3::NEG_Y);
        b3d_set_joint_limits(guide, 0.0, top.y - SPRING_HEIGHT);
        b3d_set_joint_limit_spring(guide, 2500.0, 60.0);
        // A damper alone, for the drag of the guide.
        b3d_set_joint_spring(guide, 0.0, 0.0, 45.0);

        let hook = hook_of(tray).with_y(WHEEL_HEIGHT);
        let far = hook + Vec3::X * SPAN;
        let weight = dress(b3d_create_cylinder(32), [0.7, 0.8, 0.7], far.with_y(1.0), CORAL);
        let weight_body = b3d_create_physics_body(weight, BODY_CYLINDER, 36.0, 2.0, 2.0, 0.0);
        let fall = b3d_create_distance_joint(Body::WORLD, weight_body, far, far.with_y(1.4));
        b3d_create_pulley_joint(guide, fall, 1.0);

        let inset = Vec3::X * WHEEL_RADIUS;
        for center in [hook + inset, far - inset] {
            let (_, hinge) = wheel(center, WHEEL_RADIUS, GOLD);
            b3d_create_gear_joint(hinge, guide, WHEEL_RADIUS.to_radians());
        }
        let above = Vec3::Y * WHEEL_RADIUS;
        stretch(rope(0.04, SLATE), hook + inset + above, far - inset + above);
        let middle = hook.midpoint(far) + Vec3::Z * 0.3;
        block([SPAN, 0.25, 0.25], middle, STONE, 0.0);
        block([0.3, WHEEL_HEIGHT, 0.24], middle.with_y(0.5 * WHEEL_HEIGHT), STONE, 0.0);
        Self {
            tray,
            weight,
            ropes: [(); 2].map(|()| rope(0.04, SLATE)),
            coil: coil(0.35),
            time_down: 0.0,
            loads: 0,
        }
    }

    /// Returns where to set off a blast, when one is due.
    pub fn update(&mut self) -> Option<Vec3> {
        let tray = b3d_get_position(self.tray);
        self.time_down = if tray.y < SPRING_HEIGHT + 0.2 { self.time_down + b3d_delta_time() } else { 0.0 };
        (self.time_down > FUSE).then(|| {
            (self.time_down, self.loads) = (0.0, self.loads + 1);
            tray + Vec3::new(0.0, -0.7, -0.6)
        })
    }

    pub fn follow_bodies(&self) {
        let hook = hook_of(self.tray);
        stretch(self.ropes[0], hook, hook.with_y(WHEEL_HEIGHT));
        stretch(
            self.ropes[1],
            b3d_get_drawn_position(self.weight),
            hook.with_y(WHEEL_HEIGHT) + Vec3::X * SPAN,
        );
        let tray = b3d_get_drawn_position(self.tray);
        stretch(self.coil, tray.with_y(0.0), tray.with_y(tray.y.min(SPRING_HEIGHT) - 0.5 * TRAY.y));
    }
}

/// Where its rope is tied.
fn hook_of(tray: Entity) -> Vec3 {
    b3d_get_drawn_position(tray) + Vec3::new(0.5 * TRAY.x, 0.8, 0.0)
}
