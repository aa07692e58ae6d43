//! A chase camera that trails the player, and comes in closer when a wall is in the way.

use b3d_api::*;
use common::props::place;
use common::{key_axis, stick};

use super::level::SCENERY;

const DISTANCE: f32 = 8.0;
/// The gap that it keeps from a wall (m).
const CLEARANCE: f32 = 0.3;
/// Degrees for each pixel that the mouse moves.
const SENSITIVITY: f32 = 0.15;

pub struct ChaseCamera {
    camera: Entity,
    focus: Vec3,
    pitch: f32,
    yaw: f32,
    distance: f32,
}

impl ChaseCamera {
    pub fn new(camera: Entity) -> Self {
        Self { camera, focus: Vec3::Y, pitch: 22.0, yaw: 0.0, distance: DISTANCE }
    }

    /// The horizontal direction in which it looks.
    pub fn facing(&self) -> Quat {
        Quat::from_rotation_y(-self.yaw.to_radians())
    }

    pub fn follow(&mut self, player: Entity) {
        let seconds = b3d_delta_time();
        let ease = |rate: f32| 1.0 - (-rate * seconds).exp();
        let keys = glam::vec2(key_axis(KEY_LEFT, KEY_RIGHT), key_axis(KEY_DOWN, KEY_UP));
        let turn = (keys + stick(PAD_AXIS_RIGHT_X)) * 120.0 * seconds;

        // The height lags, so that a jump does not jolt the view.
        let chest = b3d_get_drawn_position(player) + 0.7 * Vec3::Y;
        let focus = chest.with_y(self.focus.y + (chest.y - self.focus.y) * ease(6.0));
        let sideways = (focus - self.focus).dot(self.facing() * Vec3::X);
        if sideways.abs() < 2.0 {
            self.yaw -= (sideways / DISTANCE).to_degrees();
        }
        self.focus = focus;
        self.yaw -= turn.x + SENSITIVITY * b3d_mouse_x_speed();
        self.pitch = (self.pitch - turn.y + SENSITIVITY * b3d_mouse_y_speed()).clamp(-10.0, 75.0);
        b3d_set_rotation(self.camera, self.pitch, self.yaw, 0.0);

        let back = b3d_get_world_orientation(self.camera) * Vec3::NEG_Z;
        let arm = focus + 0.8 * Vec3::Y + back * DISTANCE - chest;
        let room = b3d_sphere_cast(chest, arm, CLEARANCE, SCENERY).map_or(arm.length(), |hit| hit.distance);
        self.distance = room.min(self.distance + (room - self.distance) * ease(3.0));
        place(self.camera, chest + arm.normalize_or_zero() * self.distance);
    }
}
