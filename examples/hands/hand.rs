//! A hand that is driven to its controller with 90 N, and grabs and climbs.

use b3d_api::*;
use common::props::*;

use crate::figure::{Arm, GRABBABLE, PALM_SIZE, Pose};

const MAX_FORCE: f32 = 90.0;
const MAX_TORQUE: f32 = 10.0;

pub struct Hand {
    pub palm: Entity,
    controller: Entity,
}

impl Hand {
    pub fn new(arm: &Arm, torso: Entity) -> Self {
        let (palm, wrist) = (arm.palm, b3d_get_world_position(arm.palm));
        b3d_create_pin_joint(b3d_get_entity_body(arm.forearm), b3d_get_entity_body(palm), wrist);
        b3d_set_hand_torso(b3d_get_entity_body(palm), b3d_get_entity_body(torso));
        let controller = dress(b3d_create_cube(), PALM_SIZE * 0.8, wrist, [60.0, 140.0, 255.0]);
        b3d_set_entity_alpha(controller, 0.45);
        b3d_set_entity_fx(controller, FX_FULL_BRIGHT);
        Self { palm, controller }
    }

    pub fn chase(&self, Pose { position, orientation }: Pose, grips: bool) {
        let body = b3d_get_entity_body(self.palm);
        b3d_set_physics_body_target(body, position, orientation, MAX_FORCE, MAX_TORQUE);

        place(self.controller, position);
        b3d_set_world_orientation(self.controller, orientation);

        if !grips {
            b3d_let_go(body);
        } else if b3d_get_grabbed(body) == Body::NULL {
            let Vec3 { x, y, z } = b3d_get_world_position(self.palm);
            let near = b3d_overlap_sphere(x, y, z, 0.07, GRABBABLE);
            if let Some(&thing) = near.first() {
                b3d_grab(body, b3d_get_entity_body(thing));
            }
        }
    }
}
