//! Kinematic bodies on their way to where their entities have been put.

use std::collections::{BTreeMap, BTreeSet};

use b3d_physics::{BodyDef, BodyId, Error, World};
use rustc_hash::FxHashMap;

use super::link::{Pace, Pose};

/// Where a body should be at the start of the frame, and at its end.
#[derive(Clone)]
struct Journey {
    from: Pose,
    to: Pose,
}

/// A world of its own with a copy of each traveller at its goal, which is where queries must see it.
#[derive(Default)]
struct StandIns {
    world: World,
    /// By the id of the traveller.
    ids: FxHashMap<BodyId, BodyId>,
    stale: BTreeSet<BodyId>,
}

#[derive(Default)]
pub(super) struct Journeys {
    all: BTreeMap<BodyId, Journey>,
    /// Made by the first query that needs them, and dropped by the next step.
    stand_ins: Option<Box<StandIns>>,
}

impl Clone for Journeys {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), stand_ins: None }
    }
}

impl Journeys {
    /// Sends a body on. `from` counts only if it is not under way already.
    pub fn send(&mut self, body: BodyId, from: Pose, to: Pose, pace: Pace) {
        let journey = self.all.entry(body).or_insert(Journey { from, to });
        *journey = Journey { from: if pace == Pace::Frame { journey.from } else { to }, to };
        self.revise(body);
    }

    /// Says whether the body was under way.
    pub fn cancel(&mut self, body: BodyId) -> bool {
        self.revise(body);
        self.all.remove(&body).is_some()
    }

    pub fn contains(&self, body: BodyId) -> bool {
        self.all.contains_key(&body)
    }

    /// Notes that a body may no longer be like its stand-in.
    pub fn revise(&mut self, body: BodyId) {
        if let Some(stand_ins) = &mut self.stand_ins
            && self.all.contains_key(&body)
        {
            stand_ins.stale.insert(body);
        }
    }

    /// Gives each body its target for a step that ends `progress` of the way through the frame.
    pub fn steer(&mut self, world: &mut World, progress: f64) -> Result<(), Error> {
        self.stand_ins = None;
        for (&body, &Journey { from, to }) in &self.all {
            let (mut position, mut rotation) = (to.0.as_dvec3(), to.1);
            if progress < 1.0 && from.0 != to.0 {
                position = from.0.as_dvec3().lerp(position, progress);
            }
            if progress < 1.0 && from.1 != to.1 {
                rotation = from.1.as_dquat().slerp(rotation.as_dquat(), progress).as_quat();
            }
            world.body_mut(body)?.move_to(position, rotation)?;
        }
        self.all.retain(|_, journey| progress < 1.0 && journey.from != journey.to);
        Ok(())
    }

    /// A body that is still short of its goal makes that up in the step that the frame has begun.
    pub fn end_frame(&mut self) {
        self.all.values_mut().for_each(|journey| journey.from = journey.to);
    }

    /// Brings the stand-ins up to date with the bodies of `world`.
    pub fn prepare_stand_ins(&mut self, world: &World) -> Result<(), Error> {
        if self.all.is_empty() {
            self.stand_ins = None;
            return Ok(());
        }
        let all_stale =
            || Box::new(StandIns { stale: self.all.keys().copied().collect(), ..StandIns::default() });
        let stand_ins = self.stand_ins.get_or_insert_with(all_stale);
        while let Some(id) = stand_ins.stale.pop_first() {
            if let Some(old) = stand_ins.ids.remove(&id) {
                stand_ins.world.remove_body(old)?;
            }
            if let Some(Journey { to, .. }) = self.all.get(&id) {
                let body = world.body(id)?;
                let copy = BodyDef::fixed(body.shape().clone())
                    .position(to.0.as_dvec3())
                    .rotation(to.1)
                    .sensor(body.is_sensor())
                    .layers(body.layers(), body.mask())
                    .user_data(body.user_data());
                stand_ins.ids.insert(id, stand_ins.world.add_body(copy)?);
            }
        }
        Ok(())
    }

    pub fn stand_ins(&self) -> Option<&World> {
        self.stand_ins.as_ref().map(|stand_ins| &stand_ins.world)
    }
}
