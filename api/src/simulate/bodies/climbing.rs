//! Hands that hold the world, and so pull their torso.
//!
//! Such a hand cannot reach its target, so the torso is driven by as much the other way, with the hand's force. That is the same
//! whether or not the program moves both targets along with the torso.

use std::collections::BTreeMap;

use b3d_physics::{BodyId, BodyRef, JointKind, JointRef, Target, World};
use glam::{DVec3, Quat};

use super::moving_target::MovingTarget;
use super::targets::Drives;
use super::{BodiesMut, BodyBindings};
use crate::error::{Fault, Outcome};
use crate::handle::Body;

impl BodyBindings {
    /// It is null if the hand has none, or that has been freed.
    pub fn torso(&self, hand: Body) -> Outcome<Body> {
        let torso = self.drives.0.get(&self.id("hand", hand)?).and_then(|drive| drive.torso);
        Ok(torso.map(|(torso, ..)| torso).filter(|&torso| self.contains(torso)).unwrap_or_default())
    }

    /// As of the last frame or step.
    pub fn is_climbing(&self, torso: Body) -> Outcome<bool> {
        Ok(self.drive(torso)?.is_some_and(|drive| drive.pull.is_some()))
    }
}

impl BodiesMut<'_> {
    pub fn set_torso(&mut self, hand: Body, torso: Option<Body>) -> Outcome {
        let id = self.bindings.id("hand", hand)?;
        let torso = torso
            .map(|torso| -> Outcome<_> {
                let state = self.world.body(self.bindings.id("torso", torso)?)?;
                if torso == hand {
                    return Err(Fault::argument("torso", format!("body {} cannot be its own torso", hand.0)));
                }
                Ok((torso, state.id(), state.position()))
            })
            .transpose()?;
        self.bindings.drives.0.entry(id).or_default().torso = torso;
        Ok(())
    }

    /// For the end of a frame that lasts `seconds`.
    pub(super) fn update_pulls(&mut self, seconds: f32) -> Outcome {
        let drives = &mut self.bindings.drives;
        let pulls = drives.pulls(self.world, seconds);
        for (id, drive) in
            drives.0.iter_mut().filter(|(id, drive)| drive.pull.is_some() && !pulls.contains_key(id))
        {
            drive.pull = None;
            match &mut drive.own {
                Some(own) => own.is_pending = true,
                None => self.world.body_mut(*id)?.clear_target(),
            }
        }
        for (torso, (weighted, force)) in pulls {
            let target = Target::new(weighted / force, Quat::IDENTITY, force as f32, 0.0);
            MovingTarget::set(&mut drives.0.entry(torso).or_default().pull, target, None);
        }
        Ok(())
    }
}

impl Drives {
    /// For each torso that climbs, the sums over its hands of where each pulls it times its force, and of that force.
    fn pulls(&self, world: &World, seconds: f32) -> BTreeMap<BodyId, (DVec3, f64)> {
        let mut pulls = BTreeMap::<_, (DVec3, f64)>::new();
        let goal = |body| Some(self.0.get(&body)?.own.as_ref()?.goal).filter(|goal| goal.max_force > 0.0);
        for (&id, drive) in &self.0 {
            if let Some((_, torso, was_at)) = drive.torso
                && let (Some(reach), Ok(hand)) = (goal(id), world.body(id))
                && world.body(torso).is_ok_and(|torso| torso.is_dynamic())
                && holds_the_world(world, hand)
            {
                let hold = hand.position() + (hand.velocity() * seconds).as_dvec3();
                let position = goal(torso).map_or(was_at, |own| own.position) + hold - reach.position;
                let (sum, force) =
                    (pulls.entry(torso).or_default(), f64::from(reach.max_force.min(f32::MAX)));
                *sum = (sum.0 + position * force, sum.1 + force);
            }
        }
        pulls
    }
}

/// Whether it is welded or pinned to something that it cannot move.
fn holds_the_world(world: &World, hand: BodyRef<'_>) -> bool {
    let is_fixed = |body: Option<BodyId>| {
        body.is_none_or(|id| world.body(id).is_ok_and(|body| !body.is_dynamic() && body.is_enabled()))
    };
    let holds = |joint: JointRef<'_>| {
        let (a, b) = joint.bodies();
        matches!(joint.kind(), JointKind::Weld | JointKind::Pin)
            && !joint.is_broken()
            && (is_fixed(a) || is_fixed(Some(b)))
    };
    hand.is_dynamic() && hand.is_enabled() && hand.joints().any(holds)
}
