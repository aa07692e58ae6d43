//! Stores a bundle's impulses and loads in its joints at the end of a step.

use glam::Vec4;

use super::JointBundle;
use super::rows::JointVelocities;
use crate::base::simd::{Lanes, MAX_LANES};
use crate::joints::{Joint, JointLayout, MAX_ROWS, RowState};
use crate::solver::Timing;

/// A bundle's results, transposed to one record for each lane.
#[derive(Default)]
pub(in crate::solver) struct JointResults {
    rows: [[Vec4; MAX_LANES]; MAX_ROWS],
    /// The force and the torque. Each `w` is 1, or 0 if the joint has broken.
    loads: [[Vec4; MAX_LANES]; 2],
}

impl<L: Lanes> JointBundle<'_, L> {
    /// `velocities` is needed only if it has a drive.
    #[inline(always)]
    pub fn results(
        &self,
        velocities: Option<JointVelocities<L>>,
        timing: &Timing,
        results: &mut JointResults,
    ) {
        let lanes = self.hot.max_error.lanes();
        let locked = self.layout.locked.len();
        let zero = lanes.splat(0.0);
        let inverse_substep = timing.substep.recip();
        let [force, torque] = self.loads(&self.zeros());
        let speeds = if let Some(velocities) = &velocities { self.speeds(velocities) } else { self.zeros() };
        let mut sum = zero;
        for (row, &speed) in self.rows.iter().zip(&speeds) {
            sum += row.impulse * inverse_substep + row.total_impulse * inverse_substep + row.position + speed;
        }
        // A lane with a value that is not finite is zeroed. Adding zero turns −0 into +0, since a contact's padding
        // rows can flip the sign.
        let valid = (sum * 0.0).above(zero - 1.0);
        macro_rules! write_out {
            ($records:expr, $($field:expr),+) => {
                lanes.scatter([$(valid.select($field + zero, zero)),+], |lane, record| $records[lane] = record)
            };
        }
        for (index, (row, records)) in self.rows.iter().zip(&mut results.rows).enumerate() {
            let drive_impulse =
                index.checked_sub(locked).map_or(zero, |index| self.limits_and_drives[index].impulse);
            write_out!(
                records,
                row.impulse * inverse_substep,
                drive_impulse * inverse_substep,
                row.position,
                speeds[index]
            );
        }
        for (load, records) in [force, torque].into_iter().zip(&mut results.loads) {
            let load = load * lanes.splat(timing.dt.recip());
            write_out!(records, load.x, load.y, load.z, self.intact());
        }
    }
}

impl JointResults {
    #[inline]
    pub fn store(&self, lane: usize, joint: &mut Joint, layout: &JointLayout) {
        for (index, records) in self.rows[..layout.rows()].iter().enumerate() {
            let [force, drive_force, position, speed] = records[lane].to_array();
            joint.record(layout.slot(index), RowState { force, drive_force, position, speed });
        }
        let [force, torque] = [self.loads[0][lane], self.loads[1][lane]];
        joint.load = [force.truncate(), torque.truncate()];
        if layout.breakable {
            joint.check_break_limits(force.w == 0.0);
        }
    }
}
