//! Reads one lane of a bundle, for the [direct solver](crate::solver::direct), which solves the rows itself.

use glam::{DMat3, DVec3};

use super::coordinates::Coordinates;
use super::rows::{LinearJacobian, RowValues, triangular_index};
use super::{BodyState, JointBundle};
use crate::base::simd::{Lanes, WideVec3};

/// One row of one joint.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct RowGeometry {
    /// The linear part of J for B, which is zero for an angular row.
    pub force: DVec3,
    /// The direction of an angular row, or else zero.
    pub torque: DVec3,
    /// The angular parts of J for A (negated) and for B: in solver space, or in world axes for a static body.
    pub angular: [DVec3; 2],
    /// The coordinate or, for a locked row, its error (m or rad).
    pub position: f64,
    /// For the joint's two bodies alone, while its locked rows hold. 0 if the row cannot move.
    pub effective_mass: f64,
}

#[inline(always)]
fn in_lane<L: Lanes>(vector: &WideVec3<L>, lane: usize) -> DVec3 {
    DVec3::new(vector.x.lane(lane).into(), vector.y.lane(lane).into(), vector.z.lane(lane).into())
}

impl<L: Lanes> JointBundle<'_, L> {
    #[inline(always)]
    pub fn row_geometry(&self, index: usize, lane: usize) -> RowGeometry {
        let row = &self.rows[index];
        let (force, torque) = match LinearJacobian::of(self.layout, index) {
            LinearJacobian::Axis(axis) => (DVec3::AXES[axis], DVec3::ZERO),
            LinearJacobian::Direction => (in_lane(&self.directions[index], lane), DVec3::ZERO),
            LinearJacobian::None => (DVec3::ZERO, in_lane(&self.directions[index], lane)),
        };
        RowGeometry {
            force,
            torque,
            angular: [in_lane(&row.angular_jacobians[0], lane), in_lane(&row.angular_jacobians[1], lane)],
            position: row.position.lane(lane).into(),
            effective_mass: row.effective_mass.lane(lane).into(),
        }
    }

    /// The linear and the angular velocity of its static end.
    #[inline(always)]
    pub fn static_velocity(&self, lane: usize) -> [DVec3; 2] {
        let velocity = &self.cold.static_end.velocity;
        [in_lane(&velocity.linear, lane), in_lane(&velocity.angular, lane)]
    }

    /// The Schur complement of K for the three free rows from `first`.
    pub fn inverse_mass_block(&self, first: usize, lane: usize) -> DMat3 {
        let element = |i: usize, j: usize| {
            f64::from(self.k_matrix[triangular_index(first + i.max(j), first + i.min(j))].lane(lane))
        };
        DMat3::from_cols_array_2d(&[0, 1, 2].map(|i| [0, 1, 2].map(|j| element(i, j))))
    }

    #[inline(always)]
    pub fn position(&self, index: usize, lane: usize) -> f32 {
        self.rows[index].position.lane(lane)
    }

    /// Each row's position at other poses. Angles are given only up to whole turns.
    #[inline(always)]
    pub fn positions_at(&self, [a, b]: &[BodyState<L>; 2]) -> RowValues<L> {
        let hot = &*self.hot;
        let separation = hot.offset + b.translation - a.translation + b.rotation.rotate(hot.local_anchors[1])
            - a.rotation.rotate(hot.local_anchors[0]);
        let mut coordinates = Coordinates::new(separation.x);
        let rotations = [&a.rotation, &b.rotation];
        coordinates.measure(self.layout, separation, rotations, self.cold);
        let mut positions = self.zeros();
        for (index, row) in self.rows.iter().enumerate() {
            positions[index] = coordinates.0[self.layout.slot(index)].value - row.locked_position;
        }
        positions
    }
}
