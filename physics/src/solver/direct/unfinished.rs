//! Bounds on the result of a solve that ran out of iterations, as one of a dense heap under a heavy load often does.
//! They apply only without joints, whose drives could supply any energy.

use glam::DVec3;

use super::Cluster;
use super::block::Vec6;
use super::system::{Node, System};
use crate::base::portable::MinMax;
use crate::base::simd::Lanes;
use crate::solver::Timing;

impl System {
    /// An iterate may have traded the penalty of a stiff row for far more kinetic energy than the solution has. So a
    /// solve that is cut short is scaled down to the most that its bodies, riders and surfaces could supply.
    /// It is the motion about the centre of mass that is scaled first, which keeps the momentum.
    pub fn limit_energy(&mut self) {
        let Some(rider_energy) = self.rider_energy else { return };
        let speed = self.fastest_surface();
        let Self { nodes, root_masses, rows, .. } = self;
        let squared =
            |of: fn(&Node) -> Vec6| nodes.iter().map(|node| (of(node) * of(node)).sum()).sum::<f64>();
        let mass: f64 = root_masses.iter().map(|root| root * root).sum();
        let limit = (squared(|node| node.base_velocity) + 2.0 * rider_energy).sqrt() + mass.sqrt() * speed;
        let present = squared(|node| node.velocity);
        if present <= limit * limit {
            return;
        }
        let momentum: DVec3 =
            nodes.iter().zip(&*root_masses).map(|(node, &root)| node.velocity.linear() * root).sum();
        let mean = momentum / mass;
        let kept = mean.clamp_length_max(limit / mass.sqrt());
        let allowed = (limit * limit - mass * kept.length_squared()).fmax(0.0);
        let factor =
            (allowed / (present - mass * mean.length_squared()).fmax(f64::MIN_POSITIVE)).sqrt().fmin(1.0);
        for (node, &root) in nodes.iter_mut().zip(&*root_masses) {
            node.velocity = node.velocity * factor + Vec6::new((kept - mean * factor) * root, DVec3::ZERO);
        }
        rows.iter_mut().for_each(|row| row.impulse *= factor);
        self.update_speeds();
        self.update_states(0.0);
        self.is_balanced = false;
    }

    /// The most speed that a moving surface, or the correction of an overlap, asks of a contact (m/s).
    fn fastest_surface(&self) -> f64 {
        let contacts = self.constraints.iter().filter(|constraint| constraint.manifold.is_some());
        let rows = contacts.flat_map(|constraint| &self.rows[constraint.rows()]);
        rows.fold(0.0, |max, row| max.fmax(row.static_speed.abs()).fmax(-row.bias))
    }
}

impl<L: Lanes> Cluster<L> {
    /// A solve that is cut short could put all the energy that it is allowed into one light body, and more with each
    /// sub-step. So it may leave none faster than the fastest body or surface could have become by falling.
    pub(super) fn limit_speeds(&mut self, timing: &Timing) {
        let Self { system, bodies, scale, .. } = self;
        if !system.is_cut_short || !self.joints.is_empty() {
            return;
        }
        // Their sum would let the speed climb from step to step.
        let limit =
            scale.speed.fmax(system.fastest_surface()) + scale.load / scale.mass * f64::from(timing.dt);
        for (body, node) in bodies.iter().zip(&mut system.nodes) {
            let speed = body.speed(&node.velocity);
            if speed > limit {
                node.velocity = node.velocity * (limit / speed);
                system.is_balanced = false;
            }
        }
        system.update_speeds();
    }
}
