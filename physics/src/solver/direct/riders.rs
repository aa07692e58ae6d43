//! The weight of a character, as a point mass M that rests on a body and moves only vertically.
//!
//! With its upward velocity w, the rider's own balance of momentum gives one row on the body, pushing down:
//! λ = max(0, M (g h − w − u)). So the body is never driven down faster than the character could fall.

use glam::DVec3;

use super::block::Vec6;
use super::bodies::ClusterBody;
use super::row::Row;
use super::scale::{ClusterScale, conditioned, inverse_mass};
use super::system::{Constraint, System};
use crate::base::portable::Square;
use crate::bodies::Rider;

#[derive(Clone, Copy, Debug)]
pub(super) struct RiderRow {
    row: usize,
    /// g h (m/s).
    fall: f64,
    /// w (m/s).
    pub velocity: f64,
}

impl RiderRow {
    pub fn new(
        system: &mut System,
        rider: &Rider,
        node: u32,
        body: &ClusterBody,
        scale: &ClusterScale,
    ) -> Self {
        let down = DVec3::ZERO - rider.up.as_dvec3();
        let jacobian = [Vec6::ZERO, body.wrench_jacobian(down, rider.arm.as_dvec3().cross(down))];
        let mass = conditioned(rider.mass.into(), inverse_mass(&jacobian));
        let fall = f64::from(rider.gravity) * scale.substep;
        let row = system.add_row(jacobian, Row::unilateral(mass, mass * fall));
        system.constraints.push(Constraint {
            nodes: [node; 2],
            scalar_rows: row..row + 1,
            end: row + 1,
            tolerance: scale.tolerance([body; 2]),
            in_pattern: true,
            ..Constraint::default()
        });
        Self { row, fall, velocity: rider.velocity.into() }
    }

    /// The relax pass keeps this equation.
    pub fn begin_solve(&self, system: &mut System) {
        let row = &mut system.rows[self.row];
        row.offset = row.gain * (self.fall - self.velocity);
    }

    /// At the end of the sub-step, if it fell freely (J).
    pub fn kinetic_energy(&self, system: &System) -> f64 {
        0.5 * system.rows[self.row].gain * (self.velocity - self.fall).squared()
    }

    /// In an impact it is only inertia.
    pub fn begin_impact(&self, system: &mut System) {
        let row = &mut system.rows[self.row];
        row.offset = row.gain * row.speed;
    }

    pub fn end_substep(&mut self, system: &System) {
        let row = &system.rows[self.row];
        self.velocity += row.impulse / row.gain - self.fall;
    }
}
