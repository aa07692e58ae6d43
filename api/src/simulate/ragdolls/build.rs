//! Making the bodies and joints of a ragdoll from its plan.

use b3d_physics::{BodyId, JointDef};
use glam::Vec3;

use super::drive::{clamp_speed, velocities};
use super::joint_limits::ConeLimits;
use super::limbs::{FittedLimb, bone_transforms};
use super::plan::{LimbPlan, RagdollPlan, root_at_origin};
use super::{ParentJoint, Ragdoll, RagdollLimb};
use crate::error::Outcome;
use crate::handle::Body;

use crate::scene::{AnimatorId, Scene};
use crate::simulate::pose::RigidPose;
use crate::simulate::{ShapeSource, Simulation};

/// It brings a limp ragdoll to rest (1/s).
const ANGULAR_DAMPING: f32 = 2.0;

/// Makes bodies and joints through the same operations as a program does.
pub(in crate::simulate) struct RagdollBuilder<'a> {
    simulation: &'a mut Simulation,
    scene: &'a mut Scene,
    animator: AnimatorId,
    plan: &'a RagdollPlan,
    /// By limb, the linear and angular velocities from before any body was replaced.
    velocities: Vec<(Vec3, Vec3)>,
    limbs: Vec<RagdollLimb>,
}

impl<'a> RagdollBuilder<'a> {
    pub fn new(
        simulation: &'a mut Simulation,
        scene: &'a mut Scene,
        animator: AnimatorId,
        plan: &'a RagdollPlan,
    ) -> Outcome<Self> {
        let mut builder =
            Self { simulation, scene, animator, plan, velocities: Vec::new(), limbs: Vec::new() };
        builder.velocities = builder.limb_velocities()?;
        Ok(builder)
    }

    pub fn build(&mut self, mass: f32) -> Outcome {
        for (fitted, planned) in self.plan.fitted.iter().zip(&self.plan.limbs) {
            self.add_limb(fitted, planned, mass)?;
        }
        for (limb, &(linear, angular)) in self.limbs.iter().zip(&self.velocities) {
            let mut body = self.simulation.body_mut(limb.body)?;
            body.set_velocity(linear)?;
            body.set_angular_velocity(angular)?;
        }
        self.filter_collisions()
    }

    /// A limp ragdoll. After a failed [`build`](Self::build) it has the limbs that were made, so that they can be
    /// freed.
    pub fn finish(self) -> Ragdoll {
        Ragdoll { limbs: self.limbs, strength: 0.0, tracker: None }
    }

    fn add_limb(&mut self, fitted: &FittedLimb, planned: &LimbPlan, total_mass: f32) -> Outcome {
        let source = ShapeSource::Compound(vec![planned.part.clone()].into());
        let mass = total_mass * fitted.mass_fraction;
        let body = self.simulation.create_body(self.scene, planned.node, source, mass)?;
        let linear_damping = self.simulation.body(body)?.linear_damping();
        let index = self.limbs.len();
        self.limbs.push(RagdollLimb { bone: fitted.bone, body, lever_arm: planned.lever_arm, joint: None });
        self.simulation.body_mut(body)?.set_damping(linear_damping, ANGULAR_DAMPING)?;
        if let Some((parent, limits)) = fitted.parent.zip(planned.limits.as_ref()) {
            self.limbs[index].joint = Some(self.add_joint(body, parent, limits)?);
        }
        Ok(())
    }

    /// A cone is centred on the poses that its bodies have when it is made, so the limb is turned to its neutral
    /// rotation for that moment.
    fn add_joint(&mut self, body: Body, parent: usize, limits: &ConeLimits) -> Outcome<ParentJoint> {
        let simulation = &mut *self.simulation;
        let parent_body = self.limbs[parent].body;
        let position = simulation.body(body)?.position();
        let rotation = simulation.body(body)?.rotation();
        let centred = (simulation.body(parent_body)?.rotation() * limits.neutral).normalize();
        simulation.body_mut(body)?.set_pose(position, centred)?;
        let handle = simulation.create_joint(self.scene, [parent_body, body], |a, b| {
            Ok(JointDef::cone_twist(a, b, position, centred * limits.axis, limits.swing, limits.twist))
        })?;
        simulation.body_mut(body)?.set_pose(position, rotation)?;
        let parent_body = simulation.body(parent_body)?;
        let anchor = parent_body.rotation().conjugate() * (position - parent_body.position()).as_vec3();
        Ok(ParentJoint { parent, handle, anchor, neutral: limits.neutral })
    }

    /// The bodies and characters of the model's root and its ancestors, nearest first.
    fn ancestor_bodies(&self) -> Outcome<Vec<BodyId>> {
        let root = self.scene.animation[self.animator].root();
        let actors =
            self.scene.graph.self_and_ancestors(root).filter_map(|node| self.scene[node].colliding_actor());
        actors.map(|actor| Ok(self.simulation.actor(actor)?.id())).collect()
    }

    /// Disables collisions with the model's ancestors, and between limbs that overlap in any clip.
    fn filter_collisions(&mut self) -> Outcome {
        let ancestors = self.ancestor_bodies()?;
        let ids = self.limbs.iter().map(|limb| self.simulation.bodies().id("body", limb.body));
        let ids = ids.collect::<Outcome<Vec<_>>>()?;
        for (limb, &id) in ids.iter().enumerate() {
            let overlaps = |&other: &usize| {
                self.plan.fitted[limb].parent != Some(other) && self.plan.samples.overlap(limb, other)
            };
            let overlapping = (0..limb).filter(overlaps).map(|other| ids[other]);
            for other in overlapping.chain(ancestors.iter().copied().filter(|&other| other != id)) {
                self.simulation.world.set_ignored(id, other, true)?;
            }
        }
        Ok(())
    }

    /// A limb takes the velocities of its bone's dynamic body, or else those of its clip plus the nearest ancestor
    /// body's.
    fn limb_velocities(&mut self) -> Outcome<Vec<(Vec3, Vec3)>> {
        let seconds = 1.0 / self.simulation.clock.hertz;
        let inherited = match self.ancestor_bodies()?.first() {
            Some(&ancestor) => self.simulation.world.body(ancestor)?.velocity(),
            None => root_at_origin(self.scene, self.animator)
                .matrix
                .transform_vector3(self.scene.animation[self.animator].root_velocity(seconds)),
        };
        let rig = self.scene.animation[self.animator].rig().clone();
        let root = root_at_origin(self.scene, self.animator);
        let next = bone_transforms(&rig, &root, &self.scene.animation[self.animator].pose_after(seconds));
        let now = bone_transforms(&rig, &root, self.scene.animation.pose(self.animator));
        let of_limb = |(fitted, planned): (&FittedLimb, &LimbPlan)| {
            let body = self.scene[planned.node].body().and_then(|body| self.simulation.body(body).ok());
            if let Some(body) = body.filter(|body| body.is_dynamic()) {
                return (clamp_speed(body.velocity()), clamp_speed(body.angular_velocity()));
            }
            let [from, to] = [now[fitted.bone], next[fitted.bone]].map(|bone| RigidPose {
                position: bone.matrix.transform_point3(planned.part.position),
                rotation: bone.rotation,
            });
            let (linear, angular) = velocities(from, to, seconds);
            (clamp_speed(linear + inherited), clamp_speed(angular))
        };
        Ok(self.plan.fitted.iter().zip(&self.plan.limbs).map(of_limb).collect())
    }
}
