//! A torso that is driven to a headset, with two arms of hinge motors that follow the angles of an IK solution.

use b3d_api::*;
use common::props::*;

use crate::art::rounded_cube;

pub const PALM_SIZE: Vec3 = Vec3::new(0.1, 0.08, 0.1);
/// From the headset down to the middle of the torso (m).
const NECK: f32 = 0.4;
const BONE: f32 = 0.31;
/// The layer of arms, which pass through each other and through what the hands hold, and so cannot tangle.
const ARMS: u32 = 2;
/// The layer of what a hand may pick up.
pub const GRABBABLE: u32 = 4;
/// A motor's speed for each degree of error (1/s), and its top speed (degrees a second).
const GAIN: f32 = 30.0;
const TOP_SPEED: f32 = 720.0;

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub orientation: Quat,
}

impl Pose {
    pub fn of(entity: Entity) -> Self {
        Self { position: b3d_get_world_position(entity), orientation: b3d_get_world_orientation(entity) }
    }
}

pub struct Figure {
    pub torso: Entity,
    /// It is hidden from a player who looks out of it.
    pub head: Entity,
    /// Left and right.
    pub arms: [Arm; 2],
}

impl Figure {
    pub fn new(head: Pose, color: Color) -> Self {
        // It is built at the origin, facing +Z, and then moved as a whole.
        let torso = weightless([0.36, 0.46, 0.2], color, 30.0);
        let skull = upright_child(torso);
        for (size, position, color) in [
            ([0.08, 0.08, 0.08], [0.0, 0.26, -0.03], SLATE),
            ([0.2, 0.22, 0.18], [0.0, NECK, -0.04], STONE),
            ([0.22, 0.08, 0.1], [0.0, NECK + 0.02, 0.03], SLATE),
            ([0.28, 0.1, 0.16], [0.0, -0.29, 0.0], SLATE),
            ([0.18, 0.08, 0.12], [0.0, -0.4, 0.0], color),
        ] {
            b3d_set_parent(
                dress(rounded_cube(), size, position, color),
                if position[1] > 0.0 { skull } else { torso },
            );
        }
        let origin = Pose { position: head.position - NECK * Vec3::Y, ..head };
        put(torso, origin);
        Self { torso, head: skull, arms: [-1.0, 1.0].map(|side| Arm::new(torso, side, color)) }
    }

    /// Drives the torso towards a headset, and the wrists towards two points with `torque` at each hinge (N·m).
    pub fn steer(&self, head: Pose, wrists: [Vec3; 2], torque: f32) {
        let (body, position) = (b3d_get_entity_body(self.torso), head.position - NECK * Vec3::Y);
        b3d_set_physics_body_target(body, position, head.orientation, 400.0, 200.0);
        self.arms.iter().zip(wrists).for_each(|(arm, wrist)| arm.steer(wrist, torque));
    }
}

pub struct Arm {
    pub forearm: Entity,
    /// It is not yet joined to the forearm.
    pub palm: Entity,
    /// The shoulder's yaw, pitch and roll, and the elbow.
    hinges: [Joint; 4],
    /// Pivots for the IK to pose: the shoulder, the elbow and the wrist.
    model: [Entity; 3],
    pole: Entity,
}

impl Arm {
    /// It starts straight ahead. `side` is -1 for the left.
    fn new(torso: Entity, side: f32, color: Color) -> Self {
        let (centre, facing) = (b3d_get_world_position(torso), b3d_get_world_orientation(torso));
        let shoulder = centre + facing * Vec3::new(0.24 * side, 0.17, 0.0);
        // The three hinges reach gimbal lock when the arm lies along the first. This tilt points that axis
        // into the ribs, where the arm cannot go.
        let orientation = facing * Quat::from_rotation_z(-side * 50_f32.to_radians());
        let along = |distance: f32| Pose { position: shoulder + facing * Vec3::Z * distance, orientation };
        let part = |size: [f32; 3], distance: f32, color: Color, mass: f32| {
            let part = put(weightless(size, color, mass), along(distance));
            b3d_set_physics_body_layers(b3d_get_entity_body(part), ARMS, !(ARMS | GRABBABLE));
            b3d_ignore_collision(part, torso, true);
            part
        };
        let forearm = part([0.06, 0.06, BONE - 0.06], 1.5 * BONE - 0.03, STONE, 0.5);
        let chain = [
            torso,
            part([0.06; 3], 0.0, SLATE, 0.8),
            part([0.1; 3], 0.0, SLATE, 0.8),
            part([0.075, 0.075, BONE - 0.02], BONE / 2.0 + 0.03, color, 0.8),
            forearm,
        ];
        let axes = [(0.0, Vec3::NEG_Y), (0.0, Vec3::X), (0.0, Vec3::Z), (BONE, Vec3::NEG_X)];
        let hinges = std::array::from_fn(|link| {
            let ([a, b], (distance, axis)) =
                ([link, link + 1].map(|at| b3d_get_entity_body(chain[at])), axes[link]);
            b3d_create_hinge_joint(a, b, along(distance).position, orientation * axis)
        });
        // A straighter elbow would lock, and hold the hand out against its strength.
        b3d_set_joint_limits(hinges[3], 20.0, 155.0);
        let palm = weightless(PALM_SIZE.into(), [255.0; 3], 0.4);
        put(palm, Pose { orientation: facing, ..along(2.0 * BONE) });

        let mut parent = upright_child(torso);
        let [_mount, model @ ..] = [0.0, 0.0, BONE, 2.0 * BONE].map(|distance| {
            let pivot = put(b3d_create_pivot(), along(distance));
            b3d_set_parent(pivot, parent);
            parent = pivot;
            pivot
        });
        let pole = upright_child(torso);
        place(pole, shoulder + facing * Vec3::new(0.8 * side, -0.7, -0.2));
        Self { forearm, palm, hinges, model, pole }
    }

    fn steer(&self, target: Vec3, torque: f32) {
        let [shoulder, elbow, wrist] = self.model;
        // A bent elbow tells the IK which way it hinges.
        b3d_set_rotation(elbow, -45.0, 0.0, 0.0);
        b3d_solve_two_bone_ik(shoulder, elbow, wrist, target, b3d_get_world_position(self.pole));
        let bend = b3d_transform_vector(0.0, 0.0, 1.0, elbow, shoulder).angle_between(Vec3::Z).to_degrees();
        let angles = [b3d_entity_yaw(shoulder), b3d_entity_pitch(shoulder), b3d_entity_roll(shoulder), bend];
        for (hinge, angle) in self.hinges.into_iter().zip(angles) {
            let error = (angle - b3d_get_joint_position(hinge) + 180.0).rem_euclid(360.0) - 180.0;
            b3d_set_joint_motor(hinge, (GAIN * error).clamp(-TOP_SPEED, TOP_SPEED), torque);
        }
    }
}

fn weightless(size: [f32; 3], color: Color, mass: f32) -> Entity {
    let entity = dress(rounded_cube(), size, Vec3::ZERO, color);
    let body = b3d_create_physics_body(entity, BODY_BOX, mass, 2.0, 2.0, 2.0);
    b3d_set_physics_body_friction(body, 0.6);
    b3d_set_physics_body_gravity_scale(body, 0.0);
    entity
}

fn put(entity: Entity, pose: Pose) -> Entity {
    place(entity, pose.position);
    b3d_set_world_orientation(entity, pose.orientation);
    entity
}

/// A pivot that moves with `parent`, and cancels its scale.
fn upright_child(parent: Entity) -> Entity {
    let pivot = put(b3d_create_pivot(), Pose::of(parent));
    b3d_set_parent(pivot, parent);
    pivot
}
