//! Snapshots: the physics world, and all that ties it to the entities.

use std::collections::{BTreeMap, BTreeSet};

use b3d_physics::JointId;
use rustc_hash::FxHashMap;

use super::{Journeys, Links, Loads, Ragdolls, Shapes, Simulation, StepClock, Walker};
use crate::error::Outcome;
use crate::handle::{Body, Character, Joint, Snapshot};
use crate::limits::{MAX_SNAPSHOTS, room_for};
use crate::scene::Scene;

pub(super) struct Saved {
    world: b3d_physics::Snapshot,
    clock: StepClock,
    links: Links,
    joints: FxHashMap<Joint, JointId>,
    walkers: BTreeMap<Character, Walker>,
    shapes: Shapes,
    unassembled: BTreeSet<Body>,
    journeys: Journeys,
    loads: Loads,
    ragdolls: Ragdolls,
}

impl Simulation {
    /// Edits that the bodies have yet to hear of are saved as such, so that saving changes no result.
    pub fn save(&mut self, scene: &mut Scene) -> Outcome<Snapshot> {
        self.require_started()?;
        room_for(self.snapshots.len() + 1, MAX_SNAPSHOTS, "snapshots")?;
        let snapshot = Snapshot::next()?;
        scene.save(snapshot, self.links.nodes().chain(self.walkers.values().map(|walker| walker.node)));
        let saved = Saved {
            world: self.world.save(),
            clock: self.clock,
            links: self.links.clone(),
            joints: self.joints.clone(),
            walkers: self.walkers.clone(),
            shapes: self.shapes.clone(),
            unassembled: self.unassembled.clone(),
            journeys: self.journeys.clone(),
            loads: self.loads.clone(),
            ragdolls: self.ragdolls.clone(),
        };
        self.snapshots.insert(snapshot, Box::new(saved));
        Ok(snapshot)
    }

    pub fn restore(&mut self, scene: &mut Scene, snapshot: Snapshot) -> Outcome {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self {
            world,
            clock,
            links,
            joints,
            walkers,
            shapes,
            unassembled,
            journeys,
            loads,
            ragdolls,
            snapshots,
            started: _,
            threads: _,
        } = self;
        let saved = snapshots.get(&snapshot).ok_or_else(|| snapshot.unknown("snapshot"))?;
        let characters = walkers.iter().filter(|(character, _)| !saved.walkers.contains_key(character));
        let strangers = links.nodes_beyond(&saved.links).chain(characters.map(|(_, walker)| walker.node));
        scene.restore(snapshot, strangers.collect());

        world.restore(&saved.world);
        clock.restore(&saved.clock);
        links.clone_from(&saved.links);
        joints.clone_from(&saved.joints);
        walkers.clone_from(&saved.walkers);
        shapes.clone_from(&saved.shapes);
        unassembled.clone_from(&saved.unassembled);
        journeys.clone_from(&saved.journeys);
        loads.clone_from(&saved.loads);
        ragdolls.clone_from(&saved.ragdolls);
        Ok(())
    }

    pub fn free_snapshot(&mut self, scene: &mut Scene, snapshot: Snapshot) -> Outcome {
        self.snapshots.remove(&snapshot).ok_or_else(|| snapshot.unknown("snapshot"))?;
        scene.free_snapshot(snapshot);
        Ok(())
    }
}
