//! Making a ragdoll track its clip.
//!
//! Each body has a target in world space, which holds the model up and keeps it in time with the clip. Each joint has a
//! servo, which keeps the model's shape when the targets are too weak to hold it up. Strength sets the force limits
//! of both.

use std::f32::consts::TAU;

use b3d_physics::{BodyRef, Servo, Target};
use glam::{Quat, Vec3};

use super::limbs::bone_transforms;
use super::{Ragdoll, RagdollLimb};
use crate::error::Outcome;
use crate::handle::Actor;
use crate::limits::MAX_COORDINATE;
use crate::motion;
use crate::scene::{AnimatorId, NodeId, Scene, Transform, WorldTransform};
use crate::simulate::pose::RigidPose;
use crate::simulate::{BodiesMut, CharacterBindings, JointBindings};

/// The maximum acceleration of a body at full strength (m/s²). It scales with the cube of the strength, so that a
/// strength of 0.25 just carries the weight.
const FULL_ACCELERATION: f32 = 640.0;
/// A joint's servo is a critically damped spring of this frequency (Hz).
const SERVO_HERTZ: f32 = 8.0;
/// A target that moves faster than this has jumped (m/s and rad/s).
const MAX_SPEED: f32 = 100.0;

/// The clip's pose at one time.
#[derive(Clone)]
struct ClipPose {
    root: RigidPose,
    /// By limb, in the root's space.
    limbs: Vec<RigidPose>,
}

#[derive(Clone)]
pub(super) struct ClipTracker {
    root: NodeId,
    /// At the start of the frame, and at its end.
    from: ClipPose,
    to: ClipPose,
    /// By limb, its target in the last step.
    last_targets: Vec<RigidPose>,
}

/// The linear and angular velocities that take one pose to another.
pub(super) fn velocities(from: RigidPose, to: RigidPose, seconds: f32) -> (Vec3, Vec3) {
    let linear = clamp_speed((to.position - from.position) / seconds);
    (linear, angular_velocity(from.rotation, to.rotation, seconds))
}

fn angular_velocity(from: Quat, to: Quat, seconds: f32) -> Vec3 {
    clamp_speed(motion::angular_velocity(from, to, seconds))
}

pub(super) fn clamp_speed(velocity: Vec3) -> Vec3 {
    motion::limited(velocity, MAX_SPEED)
}

/// Where the velocities of a carrier take a pose in `seconds`.
fn carried(pose: RigidPose, carrier: BodyRef<'_>, seconds: f32) -> RigidPose {
    let turn = Quat::from_vec4((0.5 * seconds * carrier.angular_velocity()).extend(1.0)).normalize();
    let arm = (pose.position.as_dvec3() - carrier.center_of_mass()).as_vec3();
    let translation = carrier.velocity() * seconds + (turn * arm - arm);
    RigidPose { position: pose.position + translation, rotation: turn * pose.rotation }
}

impl ClipTracker {
    /// Where each limb should be at the fraction `progress` of the frame, when the root is at `root`.
    fn targets(
        &self,
        scene: &mut Scene,
        limbs: &[RagdollLimb],
        root: RigidPose,
        progress: f32,
    ) -> Vec<RigidPose> {
        let root = WorldTransform::from(Transform {
            position: root.position,
            rotation: root.rotation,
            scale: scene.world_transform(self.root).scale,
        });
        let limit = Vec3::splat(MAX_COORDINATE);
        let mut targets: Vec<RigidPose> = Vec::with_capacity(limbs.len());
        for (limb, (&from, &to)) in limbs.iter().zip(self.from.limbs.iter().zip(&self.to.limbs)) {
            let pose = from.lerp(to, progress);
            // A clip may pull a joint apart, which the ragdoll cannot do. Such targets would work against each other.
            let position = match &limb.joint {
                Some(joint) => targets[joint.parent].position + targets[joint.parent].rotation * joint.anchor,
                None => root.matrix.transform_point3(pose.position),
            };
            let rotation = root.rotation_to_world(pose.rotation);
            targets.push(RigidPose { position: position.max(-limit).min(limit), rotation });
        }
        targets
    }
}

impl Ragdoll {
    /// Samples the pose for the end of this frame. The previous sample becomes its start.
    pub(super) fn sample_clip(&mut self, scene: &mut Scene, animator: AnimatorId) {
        let rig = scene.animation[animator].rig().clone();
        let root = scene.animation[animator].root();
        let bones = bone_transforms(&rig, &WorldTransform::IDENTITY, scene.animation.pose(animator));
        let limbs = self.limbs.iter().map(|limb| bones[limb.bone].into()).collect();
        let to = ClipPose { root: scene.world_transform(root).into(), limbs };
        self.tracker = Some(match self.tracker.take() {
            Some(ClipTracker { to: from, last_targets, .. }) => ClipTracker { root, from, to, last_targets },
            None => ClipTracker { root, from: to.clone(), to, last_targets: Vec::new() },
        });
    }

    pub(super) fn drive(
        &mut self,
        bodies: &mut BodiesMut<'_>,
        joints: &JointBindings,
        characters: &CharacterBindings,
        scene: &mut Scene,
        progress: f32,
        seconds: f32,
    ) -> Outcome {
        let Some(tracker) = &mut self.tracker else { return Ok(()) };
        let present = RigidPose::from(scene.world_transform(tracker.root));
        // A root that physics moves is updated in every step, and needs no interpolation over the frame.
        let root = match scene.carrier(tracker.root) {
            Some(Actor::Body(body)) => carried(present, bodies.body(body)?, seconds),
            Some(Actor::Character(character)) => {
                carried(present, bodies.world.body(characters.id(character)?)?, seconds)
            }
            Some(Actor::Wheel(..)) | None => tracker.from.root.lerp(present, progress),
        };
        let next = tracker.targets(scene, &self.limbs, root, progress);
        let last = if tracker.last_targets.is_empty() { &next } else { &tracker.last_targets };
        let acceleration = FULL_ACCELERATION * self.strength * self.strength * self.strength;
        for (index, limb) in self.limbs.iter().enumerate() {
            let Some(body) =
                bodies.body(limb.body).ok().filter(|body| body.is_dynamic() && body.is_enabled())
            else {
                continue;
            };
            let max_force = body.mass() * acceleration;
            let max_torque = max_force * limb.lever_arm;
            let (linear, angular) = velocities(last[index], next[index], seconds);
            let target =
                Target::new(next[index].position.as_dvec3(), next[index].rotation, max_force, max_torque);
            bodies.body_mut(limb.body)?.set_target(target.moving(linear, angular))?;

            let Some(joint) = limb.joint.as_ref().filter(|joint| joints.contains(joint.handle)) else {
                continue;
            };
            let bend_in =
                |poses: &[RigidPose]| poses[joint.parent].rotation.conjugate() * poses[index].rotation;
            let bend = bend_in(&next);
            // A critically damped spring lags a moving target by 2/ω seconds, so its target leads by as much.
            let bend_rate = angular_velocity(bend_in(last), bend, seconds);
            let lead = Quat::from_vec4((bend_rate / (TAU * SERVO_HERTZ)).extend(1.0)).normalize();
            let servo = Servo::new(SERVO_HERTZ, 1.0, max_torque);
            let mut state = bodies.world.joint_mut(joints.id("joint", joint.handle)?)?;
            state.set_target_orientation(lead * bend * joint.neutral.conjugate(), servo)?;
        }
        tracker.last_targets = next;
        Ok(())
    }
}

impl RagdollLimb {
    /// Turns off its target and its servo.
    pub(super) fn disable_drives(&self, bodies: &mut BodiesMut<'_>, joints: &JointBindings) -> Outcome {
        if bodies.bindings().contains(self.body) {
            bodies.clear_target(self.body)?;
        }
        if let Some(id) = self.joint.as_ref().and_then(|joint| joints.id("joint", joint.handle).ok()) {
            bodies.world.joint_mut(id)?.set_target_orientation(Quat::IDENTITY, Servo::OFF)?;
        }
        Ok(())
    }
}
