//! The joints that the program has made.

use std::rc::Rc;

use b3d_physics::{BodyDef, BodyId, BodyRef, JointDef, JointId, JointRef, World};
use rustc_hash::FxHashMap;

use super::BodiesMut;
use super::user_data::{entity_of, joint_of, joint_user_data};
use crate::error::{Fault, Outcome};
use crate::handle::{Body, Joint};
use crate::scene::Scene;

/// The map is copied on write, so snapshots mostly share it.
#[derive(Clone, Default)]
pub(crate) struct JointBindings(Rc<FxHashMap<Joint, JointId>>);

impl JointBindings {
    pub fn contains(&self, joint: Joint) -> bool {
        self.0.contains_key(&joint)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The world's id for a joint that was passed as `argument`.
    pub fn id(&self, argument: &'static str, joint: Joint) -> Outcome<JointId> {
        self.0.get(&joint).copied().ok_or_else(|| joint.unknown(argument))
    }

    /// The two bodies of a joint, of which the first may be [`Body::WORLD`].
    pub fn bodies(&self, world: &World, scene: &Scene, joint: Joint) -> Outcome<(Body, Body)> {
        let handle = |id| -> Outcome<Body> {
            let node = scene.graph.node_of(entity_of(world.body(id)?.user_data()));
            Ok(node.and_then(|node| scene[node].body()).unwrap_or_default())
        };
        let (a, b) = world.joint(self.id("joint", joint)?)?.bodies();
        Ok((a.map_or(Ok(Body::WORLD), handle)?, handle(b)?))
    }

    pub(super) fn add(
        &mut self,
        bodies: &mut BodiesMut<'_>,
        scene: &mut Scene,
        [a, b]: [Body; 2],
        define: impl Fn(Option<BodyId>, BodyId) -> Outcome<JointDef>,
    ) -> Outcome<Joint> {
        let first = (a != Body::WORLD).then(|| bodies.bindings().id("a", a)).transpose()?;
        let second = bodies.bindings().id("b", b)?;
        if a == b {
            return Err(Fault::argument("b", format!("body {} cannot be joined to itself", b.0)));
        }
        let definition = define(first, second)?;
        let moves = bodies.bindings().kinematic_moves();
        let is_moving = [first.is_some_and(|id| moves.contains(id)), moves.contains(second)];
        if is_moving.contains(&true) {
            dry_run(bodies, scene, [a, b], &define)?;
        }
        for (body, is_moving) in [a, b].into_iter().zip(is_moving) {
            // A kinematic body that reached its entity later would take the anchor with it.
            if is_moving {
                bodies.finish_move(scene, body);
            }
        }
        let id = bodies.world.add_joint(definition)?;
        self.register(bodies.world, id)
    }

    /// Gives a new joint of the world a handle.
    pub(super) fn register(&mut self, world: &mut World, id: JointId) -> Outcome<Joint> {
        let joint = Joint::next().inspect_err(|_| _ = world.remove_joint(id))?;
        world.joint_mut(id)?.set_user_data(joint_user_data(joint));
        Rc::make_mut(&mut self.0).insert(joint, id);
        Ok(joint)
    }

    pub(super) fn remove(&mut self, world: &mut World, joint: Joint) -> Outcome {
        let id = self.id("joint", joint)?;
        self.forget(world.joint(id)?);
        Ok(world.remove_joint(id)?)
    }

    /// For a body that is about to be removed. The world removes its joints with it.
    pub(super) fn forget_joints_of(&mut self, body: BodyRef<'_>) {
        body.joints().for_each(|joint| self.forget(joint));
    }

    /// Its gears and pulleys go with it.
    fn forget(&mut self, joint: JointRef<'_>) {
        for joint in joint.couplings().chain([joint]) {
            Rc::make_mut(&mut self.0).remove(&joint_of(joint.user_data()));
        }
    }
}

/// Makes the joint in a scratch world, so that an invalid one fails before any kinematic move is cut short for it.
fn dry_run(
    bodies: &BodiesMut<'_>,
    scene: &mut Scene,
    [a, b]: [Body; 2],
    define: impl Fn(Option<BodyId>, BodyId) -> Outcome<JointDef>,
) -> Outcome {
    let mut world = World::new();
    let mut add_copy = |body: Body| -> Outcome<BodyId> {
        let state = bodies.body(body)?;
        let destination = scene.world_transform(bodies.bindings().node(body)?);
        let copy = BodyDef::fixed(state.shape().clone())
            .local_center_of_mass(state.local_center_of_mass())
            .position(destination.position().as_dvec3())
            .rotation(destination.rotation);
        Ok(world.add_body(copy)?)
    };
    let definition = define((a != Body::WORLD).then(|| add_copy(a)).transpose()?, add_copy(b)?)?;
    Ok(world.add_joint(definition).map(drop)?)
}
