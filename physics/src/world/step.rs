//! A step: the only place that knows the order of the stages.

use std::time::Duration;

use super::{State, StepScratch, World};
use crate::base::clock::Stopwatch;
use crate::base::error::Result;
use crate::base::limits::{MAX_STEP, MIN_STEP};
use crate::base::parallel::parallel_time;
use crate::base::validate::within;
use crate::ccd::{self, Scope};
use crate::contacts::modify;
use crate::fluids;
use crate::solver::sleep;
use crate::stores::Stores;

/// A world's present counts, and the timings of its last step, from [`World::stats`].
///
/// The times are wall-clock times, and are zero before the first step. On `wasm32-unknown-unknown`, which has no
/// clock, they are always zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// All bodies, those of characters too.
    pub bodies: usize,
    /// The dynamic bodies that are not asleep, and the kinematic ones that move.
    pub awake_bodies: usize,
    /// The pairs of bodies that touch, or nearly do.
    pub contacts: usize,
    /// All joints, broken ones too.
    pub joints: usize,
    /// All characters.
    pub characters: usize,
    /// The whole step.
    pub step_time: Duration,
    /// The part of it in which only the calling thread had work. More threads cannot shorten this.
    pub serial_time: Duration,
    /// Moving the characters.
    pub character_time: Duration,
    /// Finding new pairs.
    pub broad_phase_time: Duration,
    /// Casting the wheels of vehicles.
    pub vehicle_time: Duration,
    /// Updating the manifolds, sweeping the fast pairs, and finding what is in fluids.
    pub narrow_phase_time: Duration,
    /// Finding islands and scheduling the constraints.
    pub island_time: Duration,
    /// The sub-steps.
    pub solver_time: Duration,
    /// Stepping the bodies that turn too fast for one set of contacts, and sweeping again those that were deflected.
    pub ccd_time: Duration,
    /// AABBs, events, breaking joints and sleep.
    pub finish_time: Duration,
}

impl World {
    /// Advances the world by `dt` seconds. Keep it the same from step to step; 0 changes nothing.
    ///
    /// # Errors
    /// If `dt` is neither 0 nor from [`MIN_STEP`] to [`MAX_STEP`].
    pub fn step(&mut self, dt: f32) -> Result<()> {
        if dt == 0.0 {
            return Ok(());
        }
        within("the step", dt, MIN_STEP..=MAX_STEP)?;
        let (start, shared_before) = (Stopwatch::start(), parallel_time());
        let mut stats = Stats::default();
        self.state.stores.bodies.begin_step();
        self.update_releases(dt);

        stats.character_time = timed(|| self.move_characters(dt));
        stats.broad_phase_time = timed(|| self.find_pairs(dt));
        stats.vehicle_time = timed(|| self.update_vehicles(dt));
        stats.narrow_phase_time = timed(|| {
            self.wake_in_changed_fluids();
            self.update_pairs(dt);
            self.update_fluids(dt);
        });
        stats.ccd_time = timed(|| self.step_divided_islands(dt));
        stats.island_time = timed(|| self.plan(dt));
        stats.solver_time = timed(|| self.solve(dt, dt));
        self.rejoin_divided_islands();
        stats.ccd_time += timed(|| self.resweep(dt, Scope::Step));
        stats.finish_time = timed(|| self.finish(dt));

        let step_time = start.elapsed();
        let serial_time = step_time.saturating_sub(parallel_time() - shared_before);
        self.last_step = Stats { step_time, serial_time, ..stats };
        Ok(())
    }

    /// Its present counts, and how long the stages of the last step took.
    pub fn stats(&self) -> Stats {
        let State { stores, characters, .. } = &self.state;
        Stats {
            bodies: stores.bodies.all.len(),
            awake_bodies: stores.bodies.count_awake(),
            contacts: stores.contacts.count_with_manifolds(),
            joints: stores.joints.count(),
            characters: characters.all.len(),
            ..self.last_step
        }
    }

    fn move_characters(&mut self, dt: f32) {
        let step = self.state.step_context(dt, &self.workers);
        let State { stores, characters, kinematics, .. } = &mut self.state;
        if characters.all.len() > 0 {
            kinematics.set_velocities(stores, dt);
            stores.broad_phase.mark_kinematic_dirty(&stores.bodies);
            stores.broad_phase.update_dirty(&mut stores.bodies, &step, &mut self.scratch.broad_phase);
            characters.compute_moves(stores, &step);
            characters.apply_moves(kinematics, stores);
        }
    }

    pub(super) fn find_pairs(&mut self, dt: f32) {
        let step = self.state.step_context(dt, &self.workers);
        let State { stores, kinematics, .. } = &mut self.state;
        stores.broad_phase.mark_kinematic_dirty(&stores.bodies);
        kinematics.start(stores, dt);
        let Stores { bodies, broad_phase, contacts, .. } = stores;
        broad_phase.update_dirty(bodies, &step, &mut self.scratch.broad_phase);
        for &pair in broad_phase.find_new_pairs(bodies, step.workers, &mut self.scratch.broad_phase) {
            contacts.add_found(pair, bodies);
        }
    }

    fn update_vehicles(&mut self, dt: f32) {
        let step = self.state.step_context(dt, &self.workers);
        let (stores, vehicles) = (&mut self.state.stores, &mut self.scratch.vehicles);
        vehicles.update_sleeping(stores, &step);
        vehicles.reached.drain(..).for_each(|body| sleep::wake_island(stores, body));
        vehicles.update(stores, &step);
        vehicles.reached.drain(..).for_each(|body| sleep::wake_island(stores, body));
    }

    fn wake_in_changed_fluids(&mut self) {
        let stores = &mut self.state.stores;
        while let Some(fluid) = { stores.bodies.changed_fluids.iter().next() } {
            stores.bodies.changed_fluids.remove(fluid);
            sleep::wake_immersed(stores, fluid);
        }
    }

    fn update_fluids(&mut self, dt: f32) {
        let step = self.state.step_context(dt, &self.workers);
        fluids::update(&mut self.state.stores, &step, &mut self.scratch.fluids);
    }

    pub(super) fn update_pairs(&mut self, dt: f32) {
        self.scratch.narrow_phase.update_near_pairs(&mut self.state.stores, dt, &self.workers);
        self.update_contacts(dt);
        self.state.stores.bodies.put_to_sleep.clear();
        self.scratch.narrow_phase.demote_distant(&mut self.state.stores.contacts);
    }

    pub(super) fn update_contacts(&mut self, dt: f32) {
        let step = self.state.step_context(dt, &self.workers);
        let State { stores, characters, .. } = &mut self.state;
        let StepScratch { narrow_phase, internal_edges, reporter, .. } = &mut self.scratch;
        narrow_phase.update(stores, dt, step.workers);
        while let Some((a, b)) = narrow_phase.apply_changes(stores, reporter, dt) {
            sleep::wake_island(stores, a);
            sleep::wake_island(stores, b);
        }
        narrow_phase.keep_driven_awake(&mut stores.bodies);
        internal_edges.disable_ghosts(stores, step.workers);
        ccd::disable_later_impacts(stores, narrow_phase.suspect_contacts(), dt);
        modify::disable_pairs(&mut stores.contacts, characters.underfoot_pairs());
    }

    pub(super) fn plan(&mut self, dt: f32) {
        let step = self.state.step_context(dt, &self.workers);
        let State { stores, islands, .. } = &mut self.state;
        let graph_changed = std::mem::take(&mut stores.graph.changed);
        if graph_changed {
            islands.find(&stores.bodies, &stores.graph);
        }
        self.solver.plan(graph_changed, islands, stores, &step);
    }

    /// `until_end` is more than `dt` in a collision step that is not the last of its step.
    pub(super) fn solve(&mut self, dt: f32, until_end: f32) {
        let step = self.state.step_context(dt, &self.workers);
        let State { stores, kinematics, .. } = &mut self.state;
        let fast = self.scratch.resweep.fast_bodies(&stores.bodies);
        stores.joints.prepare_target_drives(&stores.bodies, until_end, &step);
        stores.joints.prepare_couplings(&stores.bodies);
        self.scratch.servo_loads.update(stores, &step);
        self.solver.solve(stores, &step, fast, &self.scratch.out_of_range);
        kinematics.finish(&mut stores.bodies, fast, &self.scratch.out_of_range, dt);
        stores.joints.count_idle_turns(kinematics.moving(), &stores.bodies);
    }

    pub(super) fn resweep(&mut self, dt: f32, scope: Scope) {
        self.follow_parents(dt);
        let step = self.state.step_context(dt, &self.workers);
        let StepScratch { resweep, narrow_phase, collision_steps, .. } = &mut self.scratch;
        let State { stores, kinematics, .. } = &mut self.state;
        resweep.run(stores, &step, narrow_phase.suspect_contacts(), scope, &mut collision_steps.islands);
        let is_asleep =
            |&body: &u32| stores.bodies.all[body].is_dynamic() && !stores.bodies.awake.contains(body);
        resweep.struck_bodies().filter(is_asleep).for_each(|body| kinematics.list_moved(body));
        for body in resweep.struck_bodies() {
            stores.bodies.all[body].rest_time = 0.0;
            sleep::wake_island(stores, body);
        }
    }

    fn finish(&mut self, dt: f32) {
        self.finish_attachments(dt);
        self.finish_joints();
        let step = self.state.step_context(dt, &self.workers);
        let State { stores, characters, islands, .. } = &mut self.state;
        stores.broad_phase.update_awake(&mut stores.bodies, step.workers, &mut self.scratch.broad_phase);
        let StepScratch { reporter, resweep, push_out, .. } = &mut self.scratch;
        reporter.after_solve(stores, resweep.take_contacts().chain(push_out.contacts.drain(..)));
        reporter.report_sensor_parts(stores, dt);
        characters.dismount(&mut stores.bodies);
        characters.report(stores, &mut self.scratch.characters);
        sleep::sleep_resting_islands(stores, islands, &step);
        self.isolate_out_of_range();
    }
}

fn timed(stage: impl FnOnce()) -> Duration {
    let start = Stopwatch::start();
    stage();
    start.elapsed()
}
