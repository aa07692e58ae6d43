//! Grabbing and letting go, and drawing what has a target with no delay.

use b3d_physics::{BodyId, BodyRef, JointDef, JointFrame};
use glam::{DVec3, Quat};
use rustc_hash::FxHashSet;

use super::{Simulation, entity_of};
use crate::error::{Fault, Outcome};
use crate::handle::{Body, Joint};
use crate::scene::Scene;

/// The most bodies that are drawn with no delay because of another's target. It bounds the cost of a hand in a heap.
const MAX_FOLLOWERS: usize = 256;
/// How long a thing takes to reach a grip pose (s). At once, it would jerk the hand most of the way to itself.
const CLOSING_TIME: f32 = 0.3;

#[derive(Clone, Copy)]
pub(super) struct ClosingGrip {
    /// The weld's last frame on the thing.
    grip: JointFrame,
    /// From 0 to 1.
    progress: f32,
}

impl Simulation {
    /// Welds a hand to a thing, in place of what it held. `grip` is in the thing's space.
    pub fn grab(
        &mut self,
        scene: &mut Scene,
        hand: Body,
        thing: Body,
        grip: Option<JointFrame>,
    ) -> Outcome<Joint> {
        self.bodies().id("hand", hand)?;
        (thing != Body::WORLD).then(|| self.bodies().id("thing", thing)).transpose()?;
        if hand == thing {
            return Err(Fault::argument("thing", format!("body {} cannot grab itself", hand.0)));
        }
        let joint = self.create_joint(scene, [thing, hand], |thing, hand| {
            let weld = JointDef::weld(thing, hand);
            Ok(match grip {
                Some(grip) => weld.frames(grip, JointFrame::new(DVec3::ZERO, Quat::IDENTITY)),
                None => weld,
            })
        })?;
        self.let_go(hand)?;
        self.state.grips.retain(|_, &mut joint| self.state.joints.contains(joint));
        self.state.grips.insert(hand, joint);
        self.state.closing_grips.extend(grip.map(|grip| (joint, ClosingGrip { grip, progress: 0.0 })));
        Ok(joint)
    }

    /// Eases the frame of each new weld on its thing, from where the hand is to the grip pose.
    pub(super) fn close_grips(&mut self, seconds: f32) -> Outcome {
        let smoothstep = |x: f32| x * x * (3.0 - 2.0 * x);
        for (joint, ClosingGrip { grip, progress }) in std::mem::take(&mut self.state.closing_grips) {
            let Some(weld) = self.joint(joint).ok().filter(|weld| !weld.is_broken()) else { continue };
            let [on_thing, on_hand] = weld.frames()?;
            let from = if progress > 0.0 { on_thing } else { self.pose_in_thing(weld.bodies())? };
            let next = progress + seconds / CLOSING_TIME;
            // The smoothstep is symmetric, so this is the share of the remaining way that will still remain.
            let remains = smoothstep((1.0 - next).max(0.0)) / smoothstep(1.0 - progress);
            let frame = JointFrame::new(
                grip.position.lerp(from.position, remains.into()),
                grip.rotation.slerp(from.rotation, remains),
            );
            // A hand that is too far for an anchor keeps the frames that it was given.
            if self.joint_mut(joint)?.set_frames(frame, on_hand).is_ok() && next < 1.0 {
                self.state.closing_grips.insert(joint, ClosingGrip { grip, progress: next });
            }
        }
        Ok(())
    }

    fn pose_in_thing(&self, (thing, hand): (Option<BodyId>, BodyId)) -> Outcome<JointFrame> {
        let pose = |id| self.world.body(id).map(|body| JointFrame::new(body.position(), body.rotation()));
        let (thing, hand) = (thing.map(pose).transpose()?.unwrap_or_default(), pose(hand)?);
        let inverse = thing.rotation.conjugate();
        Ok(JointFrame::new(inverse.as_dquat() * (hand.position - thing.position), inverse * hand.rotation))
    }

    pub fn let_go(&mut self, hand: Body) -> Outcome {
        let grip = self.grip(hand)?;
        self.state.grips.remove(&hand);
        grip.map_or(Ok(()), |joint| self.remove_joint(joint))
    }

    /// It is null if the hand holds nothing.
    pub fn grabbed(&self, scene: &Scene, hand: Body) -> Outcome<Body> {
        match self.grip(hand)? {
            Some(joint) if !self.joint(joint)?.is_broken() => {
                Ok(self.joints().bodies(&self.world, scene, joint)?.0)
            }
            _ => Ok(Body::NULL),
        }
    }

    fn grip(&self, hand: Body) -> Outcome<Option<Joint>> {
        self.bodies().id("hand", hand)?;
        Ok(self.state.grips.get(&hand).copied().filter(|&joint| self.joints().contains(joint)))
    }

    /// Has the bodies with targets drawn at the frame's time, and not a step behind it. So is what they hold or touch, nearest first,
    /// or it would be drawn apart from them.
    pub(super) fn draw_ahead(&self, scene: &mut Scene) {
        let moves = |id| self.world.body(id).ok().filter(|body| body.is_dynamic() && !body.is_sleeping());
        let mut found = Vec::from_iter(self.bodies().driven().filter_map(moves));
        let mut known = FxHashSet::from_iter(found.iter().map(BodyRef::id));
        let (most, mut next) = (found.len() + MAX_FOLLOWERS, 0);
        while let Some(&body) = found.get(next) {
            let rides = |id: BodyId| {
                let character = self.world.character(id).ok()?;
                (character.ground()?.body == body.id()).then(|| character.body())
            };
            let joined = body.joints().filter(|joint| !joint.is_broken()).map(|joint| joint.bodies());
            let touching =
                body.contacts().filter(|touch| !touch.sensor).map(|touch| (Some(touch.a), touch.b));
            let others = joined.chain(touching).flat_map(|(a, b)| a.into_iter().chain([b]));
            let others = others
                .filter_map(|id| moves(id).or_else(|| rides(id)))
                .filter(|other| known.insert(other.id()));
            found.extend(others.take(most - found.len()));

            let own = scene.graph.node_of(entity_of(body.user_data()));
            own.into_iter()
                .chain(self.vehicles().nodes_on(body.id()))
                .for_each(|node| scene.draw_ahead(node));
            next += 1;
        }
    }
}
