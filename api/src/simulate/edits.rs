//! When the edits of entities reach the world. That depends only on the calls that change something, never on a read.
//!
//! | Edit | Reaches the world |
//! |---|---|
//! | a teleport, a new scale, a new parent or an edit of a terrain | before its call returns |
//! | a kinematic body's destination, or a compound's new part | at the next step, or call that changes the world |
//!
//! Queries see the second kind through proxies.

use super::Simulation;
use super::bodies::MoveTiming;
use crate::error::{Fault, Outcome, Site};
use crate::handle::{Actor, Body};
use crate::scene::{NodeId, Scene};

impl Simulation {
    /// Applies every pending edit. It must come before any change to the world, and never before a read.
    pub fn flush_edits(&mut self, scene: &mut Scene, site: Site) {
        if let Err(fault) = self.bodies_mut().rebuild_compounds(scene) {
            site.report(fault);
        }
        self.flush_moves(scene, site);
    }

    /// Gives kinematic bodies their new destinations.
    #[inline]
    pub(super) fn flush_moves(&mut self, scene: &mut Scene, site: Site) {
        scene.graph.changes.expedite_kinematics();
        self.apply_edits(scene, site);
    }

    /// Applies the edits that may not wait.
    #[inline]
    pub fn apply_edits(&mut self, scene: &mut Scene, site: Site) {
        // A body that ceases to drive its entity lists those that it carried.
        while scene.graph.changes.has_edited_actors() {
            self.sync_edited(scene, site);
        }
    }

    #[inline(never)]
    fn sync_edited(&mut self, scene: &mut Scene, site: Site) {
        let edited = scene.graph.changes.take_edited_actors();
        let mut edited: Vec<(Actor, NodeId)> =
            edited.filter_map(|node| Some((scene.graph.get(node)?.actor()?, node))).collect();
        // Carriers go first, since a teleport takes along what they carry. The rest is by age, because the list's order
        // depends on which node slots were free, and no snapshot holds that.
        edited.sort_unstable_by_key(|&(actor, node)| (!scene[node].is_driven(), actor));
        for (actor, node) in edited {
            let entity = scene[node].handle.0;
            let report = |noun: &str, handle: i32, outcome: Outcome| {
                if let Err(fault) = outcome {
                    site.report(Fault::new(format!(
                        "{noun} {handle} cannot follow entity {entity}: {fault}"
                    )));
                }
            };
            match actor {
                Actor::Body(body) => {
                    report("body", body.0, self.sync_body_pose(scene, node, body));
                    report("body", body.0, self.bodies_mut().sync_scale(scene, body, site));
                }
                Actor::Character(character) => {
                    let synced = self.state.characters.sync(&mut self.world, scene, character);
                    report("character", character.0, synced);
                }
                // The program cannot move a wheel.
                Actor::Wheel(vehicle, _) => {
                    let teleport = scene[node].take_teleport();
                    if teleport.position || teleport.rotation {
                        report(
                            "vehicle",
                            vehicle.0,
                            self.state.vehicles.place_wheels(&self.world, scene, vehicle),
                        );
                    }
                    // This cleans the node, so that its next edit is listed.
                    scene.world_transform(node);
                }
            }
        }
    }

    fn sync_body_pose(&mut self, scene: &mut Scene, node: NodeId, body: Body) -> Outcome {
        let carrier = scene.carrier(node).filter(|&carrier| carrier != Actor::Body(body));
        let carrier = carrier.map(|carrier| self.actor(carrier)).transpose()?.map(|carrier| carrier.id());
        self.bodies_mut().sync_carrier(scene, body, carrier)?;
        let pose = |simulation: &Self| simulation.body(body).map(|body| (body.position(), body.rotation()));
        let vehicle = self.state.vehicles.of(self.state.bodies.id("body", body)?);
        let before = vehicle.map(|_| pose(self)).transpose()?;
        self.bodies_mut().sync_pose(scene, body, MoveTiming::OverFrame)?;
        match vehicle {
            Some(vehicle) if before != Some(pose(self)?) => {
                self.state.vehicles.place_wheels(&self.world, scene, vehicle)
            }
            _ => Ok(()),
        }
    }
}
