//! Ragdolls: a body for each larger bone of an animated model, joints between them, and drives that track its clip.

mod build;
mod capsule;
mod drive;
mod joint_limits;
mod limbs;
mod plan;

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

pub(super) use self::build::RagdollBuilder;
use self::drive::ClipTracker;
pub(super) use self::plan::RagdollPlan;
use super::{BodiesMut, BodyBindings, CharacterBindings, JointBindings};
use crate::error::{Fault, Outcome};
use crate::handle::{Body, Entity, Joint};
use crate::scene::Scene;

/// A limb that has been built. The program may since have freed its body or its joint.
#[derive(Clone)]
struct RagdollLimb {
    bone: usize,
    body: Body,
    /// From its joint to its far end (m).
    lever_arm: f32,
    joint: Option<ParentJoint>,
}

/// The joint between a limb and its parent.
#[derive(Clone)]
struct ParentJoint {
    parent: usize,
    handle: Joint,
    /// In the parent's frame (m).
    anchor: Vec3,
    /// The limb's rotation in its parent's frame at which the joint's angles are zero.
    neutral: Quat,
}

#[derive(Clone)]
pub(super) struct Ragdoll {
    /// Each comes after its parent.
    limbs: Vec<RagdollLimb>,
    /// From 0 to 1.
    strength: f32,
    /// Present from the first frame in which the strength is above 0.
    tracker: Option<ClipTracker>,
}

/// By the root of the animated model.
#[derive(Clone, Default)]
pub(crate) struct Ragdolls(BTreeMap<Entity, Ragdoll>);

fn no_ragdoll(entity: Entity) -> Fault {
    Fault::argument("entity", format!("entity {} has no ragdoll: call b3d_create_ragdoll first", entity.0))
}

impl Ragdolls {
    /// The bodies of a ragdoll that still exist, or none if there is no ragdoll.
    pub fn bodies(&self, bodies: &BodyBindings, entity: Entity) -> Vec<Body> {
        let limbs = self.0.get(&entity).into_iter().flat_map(|ragdoll| &ragdoll.limbs);
        limbs.map(|limb| limb.body).filter(|&body| bodies.contains(body)).collect()
    }

    pub fn strength(&self, entity: Entity) -> Outcome<f32> {
        Ok(self.0.get(&entity).ok_or_else(|| no_ragdoll(entity))?.strength)
    }

    pub(super) fn set_strength(
        &mut self,
        bodies: &mut BodiesMut<'_>,
        joints: &JointBindings,
        entity: Entity,
        strength: f32,
    ) -> Outcome {
        let ragdoll = self.0.get_mut(&entity).ok_or_else(|| no_ragdoll(entity))?;
        ragdoll.strength = strength;
        if strength == 0.0 && ragdoll.tracker.take().is_some() {
            ragdoll.limbs.iter().try_for_each(|limb| limb.disable_drives(bodies, joints))?;
        }
        Ok(())
    }

    pub(super) fn insert(&mut self, entity: Entity, ragdoll: Ragdoll) {
        self.0.insert(entity, ragdoll);
    }

    /// The caller must free its bodies.
    pub(super) fn remove(&mut self, entity: Entity) -> Outcome {
        self.0.remove(&entity).map(drop).ok_or_else(|| no_ragdoll(entity))
    }

    /// Samples the clips for this frame, and drops the ragdolls whose models have been freed.
    pub(super) fn begin_frame(&mut self, scene: &mut Scene) {
        self.0.retain(|&entity, ragdoll| {
            let Some(animator) =
                scene.graph.node_of(entity).and_then(|root| scene.animation.animator_of(root))
            else {
                return false;
            };
            if ragdoll.strength > 0.0 {
                ragdoll.sample_clip(scene, animator);
            }
            true
        });
    }

    /// Sets the drives for a step of `seconds` that ends at the fraction `progress` of the frame.
    pub(super) fn drive(
        &mut self,
        bodies: &mut BodiesMut<'_>,
        joints: &JointBindings,
        characters: &CharacterBindings,
        scene: &mut Scene,
        progress: f64,
        seconds: f32,
    ) -> Outcome {
        self.0.values_mut().try_for_each(|ragdoll| {
            ragdoll.drive(bodies, joints, characters, scene, progress as f32, seconds)
        })
    }
}
