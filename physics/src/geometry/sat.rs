//! The separating axis test (SAT): the penetration of two polyhedra is least along a face normal, or along the cross
//! product of an edge of each.
//!
//! Faces win ties, and A's win over B's, so that a resting pair keeps its normal from step to step.

use std::ops::ControlFlow;

use glam::{Mat3A, Vec3A, Vec3Swizzles};

use super::Tolerance;
use super::axis::SeparatingAxis;
use super::convex::{Cuboid, Triangle};
use crate::base::portable::{Direction, MinMax, Reduce};

/// Edges are parallel, and give no axis, when the squared sine of their angle is below this.
const PARALLEL: f32 = 1e-5;
/// The fraction of the slop by which a face of B must beat one of A.
const FACE_BIAS: f32 = 0.1;

/// The best axis so far, as candidates are offered from the most to the least preferred.
struct BestAxis {
    best: SeparatingAxis,
    /// What a candidate must beat, apart from its own bias (m).
    to_beat: f32,
    max_separation: f32,
}

impl BestAxis {
    fn new(max_separation: f32) -> Self {
        Self {
            best: SeparatingAxis { normal: Vec3A::Y, separation: f32::MIN },
            to_beat: f32::MIN,
            max_separation,
        }
    }

    /// Breaks with an axis once the shapes are known to be apart.
    #[inline]
    fn offer(
        &mut self,
        separation: f32,
        bias: f32,
        normal: impl FnOnce() -> Vec3A,
    ) -> ControlFlow<SeparatingAxis> {
        if separation > self.max_separation {
            return ControlFlow::Break(SeparatingAxis { normal: normal(), separation });
        }
        if separation - bias > self.to_beat {
            self.best = SeparatingAxis { normal: normal(), separation };
            self.to_beat = separation - bias;
        }
        ControlFlow::Continue(())
    }
}

pub(super) fn cuboids(a: &Cuboid, b: &Cuboid, tolerance: Tolerance) -> SeparatingAxis {
    let (ControlFlow::Break(axis) | ControlFlow::Continue(axis)) = search_cuboids(a, b, tolerance);
    axis
}

pub(super) fn triangle_cuboid(a: &Triangle, b: &Cuboid, tolerance: Tolerance) -> SeparatingAxis {
    let (ControlFlow::Break(axis) | ControlFlow::Continue(axis)) = search_triangle(a, b, tolerance);
    axis
}

fn search_cuboids(
    a: &Cuboid,
    b: &Cuboid,
    Tolerance { max_separation, slop }: Tolerance,
) -> ControlFlow<SeparatingAxis, SeparatingAxis> {
    let rotation = a.axes.transpose() * b.axes;
    let (in_a, in_b) = (a.local(b.center - a.center), b.local(b.center - a.center));
    let mut search = BestAxis::new(max_separation);

    let faces_a = in_a.abs() - a.half - rotation.abs() * b.half;
    let i = faces_a.max_position();
    search.offer(faces_a[i], 0.0, || a.axes.col(i) * 1f32.copysign(in_a[i]))?;

    let faces_b = in_b.abs() - b.half - rotation.abs().transpose() * a.half;
    let j = faces_b.max_position();
    search.offer(faces_b[j], FACE_BIAS * slop, || b.axes.col(j) * 1f32.copysign(in_b[j]))?;

    // One edge of A against all three of B at once.
    let rows = [0, 1, 2].map(|row| rotation.transpose().col(row));
    for (i, next, last) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        let (row, sine_squared) = (rows[i].abs(), rows[next] * rows[next] + rows[last] * rows[last]);
        let distance = rows[next] * in_a[last] - rows[last] * in_a[next];
        let radius_a = rows[last].abs() * a.half[next] + rows[next].abs() * a.half[last];
        let radius_b = b.half.yzx() * row.zxy() + b.half.zxy() * row.yzx();
        let separations = (distance.abs() - radius_a - radius_b) / sine_squared.sqrt();
        let separations = Vec3A::select(sine_squared.cmpgt(Vec3A::splat(PARALLEL)), separations, Vec3A::MIN);
        let j = separations.max_position();
        let normal = || a.axes.col(i).crossed(b.axes.col(j)).normalized() * 1f32.copysign(distance[j]);
        search.offer(separations[j], slop, normal)?;
    }
    ControlFlow::Continue(search.best)
}

fn search_triangle(
    a: &Triangle,
    b: &Cuboid,
    Tolerance { max_separation, slop }: Tolerance,
) -> ControlFlow<SeparatingAxis, SeparatingAxis> {
    let corners = a.corners.map(|corner| b.local(corner - b.center));
    let to_heights = Mat3A::from_cols(corners[0], corners[1], corners[2]).transpose();
    let mut search = BestAxis::new(max_separation);
    let mut offer = |direction: Vec3A, bias: f32| {
        let heights = to_heights * direction;
        let (ahead, behind) = (-heights.fmax_element(), heights.fmin_element());
        let normal = || b.axes * if ahead >= behind { direction } else { -direction };
        search.offer(ahead.fmax(behind) - direction.abs().dot(b.half), bias, normal)
    };

    offer(b.local(a.normal), 0.0)?;
    for axis in Vec3A::AXES {
        offer(axis, slop)?;
    }
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let edge = (corners[to] - corners[from]).normalize_or_zero();
        for direction in Vec3A::AXES.map(|axis| axis.crossed(edge)) {
            if direction.length_squared() > PARALLEL {
                offer(direction.normalized(), (1.0 + FACE_BIAS) * slop)?;
            }
        }
    }
    ControlFlow::Continue(search.best)
}
