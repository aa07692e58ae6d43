//! The player in a headset: walking, turning, climbing, and feeling what the hands strike.

use b3d_api::*;

use crate::figure::Pose;
use crate::{Controls, Room};

const HANDS: [i32; 2] = [VR_LEFT, VR_RIGHT];
/// In metres a second.
const WALK_SPEED: f32 = 1.5;
const SINK_SPEED: f32 = 2.0;
/// A turn is made in one jump, which is easier on the stomach (degrees).
const TURN: f32 = 30.0;
/// From the eyes back to the neck (m).
const EYES_AHEAD: f32 = 0.1;

pub struct Headset {
    last: Controls,
    now: Controls,
    is_turning: bool,
}

impl Headset {
    /// The view keeps the settings of the `camera`.
    pub fn new(camera: Entity) -> Self {
        println!("Drawing to {}", b3d_vr_name().unwrap_or_default());
        b3d_set_parent(camera, b3d_vr_head());
        b3d_set_camera_range(camera, 0.03, 200.0);
        b3d_set_rotation(b3d_vr_rig(), 0.0, 180.0, 0.0);
        Self { last: read(), now: read(), is_turning: false }
    }

    /// Moves the rig, and reads the poses for the end of this frame.
    pub fn begin_frame(&mut self) {
        let (rig, head) = (b3d_vr_rig(), b3d_vr_head());
        let turn = b3d_vr_axis(VR_RIGHT, VR_AXIS_X);
        if !std::mem::replace(&mut self.is_turning, turn.abs() > 0.5) && self.is_turning {
            let before = b3d_get_world_position(head);
            b3d_turn_entity(rig, 0.0, -TURN * turn.signum(), 0.0);
            shift_rig(before - b3d_get_world_position(head));
        }
        let walk = Vec3::new(b3d_vr_axis(VR_LEFT, VR_AXIS_X), 0.0, b3d_vr_axis(VR_LEFT, VR_AXIS_Y));
        shift_rig(self.now.head.orientation * walk * WALK_SPEED * b3d_delta_time());
        self.last = std::mem::replace(&mut self.now, read());
    }

    /// For a step that ends when this `share` of the frame has passed.
    pub fn controls(&self, share: f32) -> Controls {
        let mix = |from: Pose, to: Pose| Pose {
            position: from.position.lerp(to.position, share),
            orientation: from.orientation.slerp(to.orientation, share),
        };
        let hands = [0, 1].map(|side| mix(self.last.hands[side], self.now.hands[side]));
        Controls { head: mix(self.last.head, self.now.head), hands, ..self.now }
    }

    /// The rig goes with a torso that climbs, and otherwise sinks to the ground.
    pub fn end_frame(&self, room: &Room) {
        let torso = b3d_get_entity_body(room.player.torso);
        match b3d_get_physics_body_target(torso).filter(|_| b3d_is_climbing(torso)) {
            Some((target, ..)) => shift_rig(b3d_get_physics_body_position(torso) - target),
            None => shift_rig(Vec3::NEG_Y * b3d_entity_y(b3d_vr_rig()).min(SINK_SPEED * b3d_delta_time())),
        }
        for touch in b3d_contact_events().into_iter().filter(|touch| touch.began) {
            for (side, _) in
                HANDS.into_iter().zip(&room.hands).filter(|(_, hand)| [touch.a, touch.b].contains(&hand.palm))
            {
                b3d_vr_vibrate(side, (0.5 * touch.speed).clamp(0.1, 1.0), 0.03);
            }
        }
    }
}

fn shift_rig(Vec3 { x, y, z }: Vec3) {
    b3d_translate_entity(b3d_vr_rig(), x, y, z);
}

fn read() -> Controls {
    let eyes = Pose::of(b3d_vr_head());
    // The torso stays upright.
    let right = eyes.orientation * Vec3::X;
    let orientation = Quat::from_rotation_y((-right.z).atan2(right.x));
    Controls {
        head: Pose { position: eyes.position - eyes.orientation * Vec3::Z * EYES_AHEAD, orientation },
        hands: HANDS.map(|side| Pose::of(b3d_vr_hand(side))),
        grips: HANDS.map(|side| b3d_vr_down(side, VR_GRIP) || b3d_vr_down(side, VR_TRIGGER)),
    }
}
