//! Restitution, as a series of impacts within a sub-step (Smith et al. 2012).
//!
//! The sub-step is first solved without the points that are about to bounce. Then time advances to the earliest
//! impact, and only the points that are closing then are solved: inelastically with friction, and again to their
//! rebound speeds without. Neither step can add energy. That may set other points closing, which are solved next, so
//! an impact passes along a row of touching balls. Joints, inelastic contacts and the ground hold throughout.

use super::Cluster;
use super::block::Vec6;
use super::newton::Start;
use super::row::{Row, RowState};
use super::system::{Constraint, Node};
use super::vector_limit::VectorLimit;
use crate::base::portable::MinMax;
use crate::base::simd::Lanes;
use crate::solver::Timing;

/// An impact that has begun is passed on down to this fraction of the bounce threshold.
const PROPAGATION_FRACTION: f64 = 0.05;
/// Inelastic collapse takes endless impacts. After this many in a sub-step, and one more for each body, the last
/// treats all touching points as one.
const MAX_IMPACTS: usize = 32;

/// The compression falls a little short of the whole impulse by the rows' compliance, for which this allows.
const POISSON_MARGIN: f64 = 1.01;

/// A point with restitution that is closing.
#[derive(Clone, Copy, Debug)]
struct Closing {
    row: usize,
    restitution: f64,
    /// The closing speed, and later the rebound speed (m/s).
    speed: f64,
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct Impacts {
    /// The rows that the sub-step's solve leaves out, each with its speed before that.
    deferred: Vec<(usize, f64)>,
    closing: Vec<Closing>,
    /// The system as the sub-step's solve left it.
    nodes: Vec<Node>,
    constraints: Vec<Constraint>,
    rows: Vec<Row>,
    vectors: Vec<VectorLimit>,
}

impl<L: Lanes> Cluster<L> {
    /// Switches off the points that are closing fast enough to bounce. Returns whether there are any.
    pub(super) fn defer_impacts(&mut self, timing: &Timing) -> bool {
        let Self { system, impacts, manifolds, .. } = self;
        impacts.deferred.clear();
        if manifolds.iter().all(|manifold| manifold.restitution == 0.0) {
            return false;
        }
        system.update_speeds();
        for manifold in manifolds.iter().filter(|manifold| manifold.restitution > 0.0) {
            let threshold = f64::from(timing.bounce_threshold)
                .fmax(system.constraints[manifold.constraint].tolerance.speed);
            for index in manifold.normal_rows.clone() {
                let row = &mut system.rows[index];
                if row.gain > 0.0 && row.speed < -threshold && row.base_impulse == 0.0 {
                    system.is_factored &= row.state != RowState::Active;
                    row.switch_off();
                    impacts.deferred.push((index, row.speed));
                }
            }
        }
        if impacts.deferred.is_empty() {
            return false;
        }
        // An impact would turn the speed of pushing out into real motion, which the relax pass could not take back.
        for index in manifolds.iter().flat_map(|manifold| manifold.normal_rows.clone()) {
            let row = &mut system.rows[index];
            if row.bias < 0.0 {
                (row.bias, row.offset) = (0.0, 0.0);
            }
        }
        true
    }

    pub(super) fn switch_on_deferred(&mut self) {
        self.impacts.deferred.iter().for_each(|&(index, _)| self.system.rows[index].switch_on());
    }

    /// After the sub-step's solve: resolves its impacts, and advances the contacts to its end.
    pub(super) fn resolve_impacts(&mut self, timing: &Timing) {
        let h = self.scale.substep;
        self.switch_on_deferred();
        let min_speed = PROPAGATION_FRACTION * f64::from(timing.bounce_threshold);
        let max_impacts = MAX_IMPACTS + self.bodies.len();
        let mut time = 0.0;
        let mut count = 0;
        while let Some(delay) =
            self.next_impact(min_speed).filter(|delay| time + delay < h && count < max_impacts)
        {
            self.advance_contacts(delay);
            time += delay;
            if count == 0 {
                self.save_system();
            }
            count += 1;
            self.solve_impact(time, min_speed, count == max_impacts, timing);
        }
        self.advance_contacts(h - time);
        if count > 0 {
            self.restore_system();
        }
    }

    /// The time until the next point with restitution lands.
    fn next_impact(&self, min_speed: f64) -> Option<f64> {
        let elastic = self.manifolds.iter().filter(|manifold| manifold.restitution > 0.0);
        let times = elastic.flat_map(|manifold| {
            let min_speed = min_speed.fmax(self.system.constraints[manifold.constraint].tolerance.speed);
            let rows = self.system.rows[manifold.normal_rows.clone()].iter();
            rows.filter(move |row| row.gain > 0.0 && row.speed < -min_speed)
                .map(|row| row.position.fmax(0.0) / -row.speed)
        });
        times.min_by(f64::total_cmp)
    }

    /// Solves the points that land at `time`. For the `last` impact, all other points hold.
    fn solve_impact(&mut self, time: f64, min_speed: f64, last: bool, timing: &Timing) {
        let Self { system, impacts, manifolds, scale, .. } = self;
        let h = scale.substep;
        impacts.closing.clear();
        for manifold in &*manifolds {
            let [a, b] = system.constraints[manifold.constraint].nodes;
            for index in manifold.normal_rows.clone() {
                let row = &mut system.rows[index];
                let touches = row.position <= manifold.touch_distance;
                let lands = touches && row.speed < -min_speed;
                let holds = last || manifold.restitution == 0.0 || touches && a == b;
                row.switch_on();
                if lands && manifold.restitution > 0.0 && row.gain > 0.0 {
                    row.state = RowState::Active;
                    impacts.closing.push(Closing {
                        row: index,
                        restitution: manifold.restitution,
                        speed: -row.speed,
                    });
                } else if !holds {
                    row.switch_off();
                }
            }
        }
        // The speed over a sub-step is that at its middle, so gravity's part is corrected to the time of impact.
        let max_change = f64::from(timing.gravity.length()) * h;
        for Closing { row, restitution, speed } in &mut impacts.closing {
            let deferred = impacts.deferred.iter().position(|deferred| deferred.0 == *row);
            let change = deferred.map_or(0.0, |nth| impacts.deferred.swap_remove(nth).1 + *speed);
            let correction = (1.0 + *restitution) * change.clamp(-max_change, max_change) * (time / h - 0.5);
            *speed = (*restitution * *speed + correction).fmax(0.0);
        }

        for rebound in [false, true] {
            self.begin_impact(rebound);
            self.system.solve(Start::Guess, self.width);
            // A second solve from these impulses removes the little that the rows' compliance absorbs.
            for &Closing { row, .. } in &self.impacts.closing {
                self.system.rows[row].offset = self.system.rows[row].impulse;
            }
            self.system.solve(Start::Guess, self.width);
            self.manifolds.iter_mut().for_each(|manifold| manifold.add_impulses(&self.system));
            self.joints.add_impulses(&mut self.system);
            for (body, node) in self.bodies.iter_mut().zip(&self.system.nodes) {
                let change = node.velocity - node.base_velocity;
                let [velocity, displacement] = body.rebound.get_or_insert([Vec6::ZERO; 2]);
                *velocity += change;
                *displacement -= change * time;
            }
        }
    }

    /// Sets up one of the two solves of an impact, in which only the impact's own impulses act.
    fn begin_impact(&mut self, rebound: bool) {
        let Self { system, impacts, manifolds, joints, riders, scale, .. } = self;
        for node in &mut system.nodes {
            node.rebase();
        }
        // The rebound has Newton's speed, but no more than Poisson's impulse, since a support may stiffen it.
        for closing in impacts.closing.iter().filter(|_| rebound) {
            let row = &mut system.rows[closing.row];
            row.high = closing.restitution * row.impulse.fmax(0.0) * POISSON_MARGIN;
            row.state = if row.high > 0.0 { RowState::Active } else { RowState::AtLow };
        }
        for row in &mut system.rows {
            row.impulse = 0.0;
            row.base_impulse = 0.0;
        }
        for manifold in &*manifolds {
            for row in &mut system.rows[manifold.normal_rows.clone()] {
                row.offset = 0.0;
                row.bias = (-row.speed).fmax(row.position.fmax(0.0) / scale.substep);
            }
            manifold.hold_friction(system);
            let saved = impacts.constraints[manifold.constraint].manifold;
            if let Some((law, saved)) = system.constraints[manifold.constraint].manifold.as_mut().zip(saved) {
                (law.friction, law.rolling) =
                    if rebound { (0.0, 0.0) } else { (saved.friction, saved.rolling) };
            }
            manifold.release_friction(system);
        }
        for closing in &impacts.closing {
            let row = &mut system.rows[closing.row];
            row.bias = if rebound { -closing.speed } else { 0.0 };
        }
        joints.begin_impact(system, scale.substep);
        riders.iter().for_each(|rider| rider.begin_impact(system));
        system.is_factored = false;
    }

    fn save_system(&mut self) {
        let Self { system, impacts, .. } = self;
        impacts.nodes.clone_from(&system.nodes);
        impacts.constraints.clone_from(&system.constraints);
        impacts.rows.clone_from(&system.rows);
        impacts.vectors.clone_from(&system.vectors);
    }

    /// Restores all but the velocities, the speeds and the positions.
    fn restore_system(&mut self) {
        let Self { system, impacts, .. } = self;
        for (node, saved) in system.nodes.iter_mut().zip(&impacts.nodes) {
            *node = Node { velocity: node.velocity, ..*saved };
        }
        for (row, saved) in system.rows.iter_mut().zip(&impacts.rows) {
            *row = Row { speed: row.speed, position: row.position, ..*saved };
        }
        system.constraints.clone_from(&impacts.constraints);
        system.vectors.clone_from(&impacts.vectors);
        system.is_factored = false;
    }
}
