//! Saving and restoring the physics world, the state that binds it to entities, and the scene.

use super::{Simulation, SimulationState, StepClock};
use crate::error::Outcome;
use crate::handle::Snapshot;
use crate::limits::{MAX_SNAPSHOTS, room_for};
use crate::scene::Scene;

pub(super) struct SimulationSnapshot {
    world: b3d_physics::Snapshot,
    clock: StepClock,
    state: SimulationState,
}

impl Simulation {
    /// Pending moves and parts are saved as pending and not flushed, so that saving changes no result.
    pub fn save(&mut self, scene: &mut Scene) -> Outcome<Snapshot> {
        self.require_started()?;
        room_for(self.snapshots.len() + 1, MAX_SNAPSHOTS, "snapshots")?;
        let snapshot = Snapshot::next()?;
        scene.save(
            snapshot,
            self.bodies().nodes().chain(self.characters().nodes()).chain(self.vehicles().nodes()),
        );
        let saved =
            SimulationSnapshot { world: self.world.save(), clock: self.clock, state: self.state.clone() };
        self.snapshots.insert(snapshot, Box::new(saved));
        Ok(snapshot)
    }

    pub fn restore(&mut self, scene: &mut Scene, snapshot: Snapshot) -> Outcome {
        let saved = self.snapshots.get(&snapshot).ok_or_else(|| snapshot.unknown("snapshot"))?;
        let bodies = self.bodies().nodes_missing_from(&saved.state.bodies);
        let characters = self.characters().nodes_missing_from(&saved.state.characters);
        let wheels = self.vehicles().nodes_missing_from(&saved.state.vehicles);
        scene.restore(snapshot, bodies.chain(characters).chain(wheels).collect());

        self.world.restore(&saved.world);
        self.clock.restore(&saved.clock);
        self.state.clone_from(&saved.state);
        self.proxies.invalidate();
        Ok(())
    }

    pub fn free_snapshot(&mut self, scene: &mut Scene, snapshot: Snapshot) -> Outcome {
        self.snapshots.remove(&snapshot).ok_or_else(|| snapshot.unknown("snapshot"))?;
        scene.free_snapshot(snapshot);
        Ok(())
    }
}
