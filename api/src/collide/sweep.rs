//! The time of impact of a moving sphere with a sphere, a triangle or a box. A ray is a sphere of no radius.
//!
//! Everything is in world space, so any scale or shear of a target is exact, and in `f64`, because the
//! quadratics square their coordinates.

use glam::{DAffine3, DVec3};

/// An approach at less than this angle, in radians, is treated as rounding error.
const GRAZING_ANGLE: f64 = 1e-9;

#[derive(Clone, Copy)]
pub(super) struct SweptSphere {
    pub start: DVec3,
    pub delta: DVec3,
    pub radius: f64,
}

#[derive(Clone, Copy)]
pub(super) struct SweepHit {
    /// The time of impact, as a fraction of the path. For a sphere that starts inside the target, minus the penetration
    /// depth, so that the deepest overlap sorts first.
    pub toi: f64,
    /// On the target's surface.
    pub point: DVec3,
    /// A unit vector from the target to the sphere.
    pub normal: DVec3,
    /// The triangle of a mesh, or 0.
    pub part: u32,
}

impl SweepHit {
    pub fn fraction(&self) -> f64 {
        self.toi.max(0.0)
    }
}

fn earlier(first: Option<SweepHit>, second: Option<SweepHit>) -> Option<SweepHit> {
    second.filter(|second| first.is_none_or(|first| second.toi < first.toi)).or(first)
}

impl SweptSphere {
    pub fn at(&self, fraction: f64) -> DVec3 {
        self.start + self.delta * fraction
    }

    pub fn sphere(&self, center: DVec3, radius: f64) -> Option<SweepHit> {
        let offset = self.start - center;
        let distance = self.radius + radius;
        if offset.length_squared() < distance * distance {
            let normal = offset.try_normalize()?;
            return self.overlap(center + normal * radius, normal, distance - offset.length());
        }
        let fraction = first_within(offset, self.delta, distance)?;
        let normal = (self.at(fraction) - center).try_normalize()?;
        Some(SweepHit { toi: fraction, point: center + normal * radius, normal, part: 0 })
    }

    /// Both sides are solid.
    pub fn triangle(&self, corners: [DVec3; 3]) -> Option<SweepHit> {
        let [a, b, c] = corners;
        let front = (b - a).cross(c - a).try_normalize()?;
        let normal = front * front.dot(self.start - a).signum();
        let height = normal.dot(self.start - a);
        let approach = -normal.dot(self.delta);
        if height - approach.max(0.0) > self.radius {
            return None;
        }
        let edges = [(a, b), (b, c), (c, a)];
        let beyond = |(from, to): (DVec3, DVec3), point: DVec3| (to - from).cross(front).dot(point - from);
        // The tolerance keeps a ray from slipping between two triangles.
        let tolerance = |(from, to): (DVec3, DVec3)| GRAZING_ANGLE * from.distance_squared(to);
        let passes_by = |&edge: &(DVec3, DVec3)| {
            beyond(edge, self.start).min(beyond(edge, self.at(1.0)))
                > self.radius * edge.0.distance(edge.1) + tolerance(edge)
        };
        if edges.iter().any(passes_by) {
            return None;
        }
        let is_over = |point| edges.iter().all(|&edge| beyond(edge, point) <= tolerance(edge));

        if height < self.radius {
            let on_edges = edges.map(|(from, to)| nearest_on_edge(from, to, self.start));
            let gap = |point: &DVec3| point.distance_squared(self.start);
            let point = match is_over(self.start) {
                true => self.start - normal * height,
                false => on_edges.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))?,
            };
            let depth = self.radius - point.distance(self.start);
            if depth > 0.0 {
                return self.overlap(point, (self.start - point).normalize_or(normal), depth);
            }
        } else if approach > 0.0 {
            let fraction = (height - self.radius) / approach;
            let point = self.at(fraction) - normal * self.radius;
            if is_over(point) {
                return Some(SweepHit { toi: fraction, point, normal, part: 0 });
            }
        }
        if self.radius == 0.0 {
            return None;
        }
        edges.iter().fold(None, |first, &(from, to)| {
            earlier(earlier(first, self.edge(from, to)), self.sphere(from, 0.0))
        })
    }

    /// The solid that `matrix` makes of the cube from -1 to 1.
    pub fn cuboid(&self, matrix: DAffine3) -> Option<SweepHit> {
        let inverse = matrix.matrix3.inverse();
        let local = inverse * (self.start - matrix.translation);
        // A flat box has no inverse, and so nothing is inside it.
        if local.abs().cmplt(DVec3::ONE).all() {
            let faces = [0, 1, 2].map(|axis| {
                let gradient = inverse.row(axis) * local[axis].signum();
                ((1.0 - local[axis].abs()) / gradient.length(), gradient.normalize())
            });
            let (depth, normal) = faces.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
            return self.overlap(self.start + normal * depth, normal, depth + self.radius);
        }
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        let hits = (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).flat_map(|(axis, side)| {
            let middle = matrix.translation + axes[axis] * side;
            let (u, v) = (axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
            [u - v, v - u].map(|corner| self.triangle([middle - u - v, middle + corner, middle + u + v]))
        });
        hits.fold(None, earlier)
    }

    /// The side of an edge, without its ends.
    fn edge(&self, from: DVec3, to: DVec3) -> Option<SweepHit> {
        let along = to - from;
        let across = |vector: DVec3| vector.reject_from(along);
        let fraction = first_within(across(self.start - from), across(self.delta), self.radius)?;
        let along_edge = (self.at(fraction) - from).dot(along) / along.length_squared();
        let point = (0.0..=1.0).contains(&along_edge).then(|| from + along * along_edge)?;
        Some(SweepHit { toi: fraction, point, normal: (self.at(fraction) - point).try_normalize()?, part: 0 })
    }

    /// A sphere that starts in a target hits it only by going deeper, so that it can always leave.
    /// A ray that starts inside never hits.
    fn overlap(&self, point: DVec3, normal: DVec3, depth: f64) -> Option<SweepHit> {
        let goes_deeper = normal.dot(self.delta) < -GRAZING_ANGLE * self.delta.length();
        (self.radius > 0.0 && goes_deeper).then_some(SweepHit { toi: -depth, point, normal, part: 0 })
    }
}

/// The fraction of `delta` after which a point at `offset` comes within `distance` of the origin, from outside.
fn first_within(offset: DVec3, delta: DVec3, distance: f64) -> Option<f64> {
    let length_squared = delta.length_squared();
    let closing = -offset.dot(delta);
    // Measured from the closest approach, which keeps precision for a small target on a long path.
    let middle = closing / length_squared;
    let slack = distance * distance - (offset + delta * middle).length_squared();
    let fraction = middle - (slack / length_squared).sqrt();
    (closing > 0.0 && (-GRAZING_ANGLE..=1.0).contains(&fraction)).then(|| fraction.max(0.0))
}

fn nearest_on_edge(from: DVec3, to: DVec3, point: DVec3) -> DVec3 {
    from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use parry3d::query::PointQuery;
    use parry3d::shape::Triangle;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_sphere_keeps_clear_of_a_triangle_until_it_touches(
            points in prop::array::uniform5(prop::array::uniform3(-2.0..2.0_f64)),
            radius in 0.05..1.0_f64,
        ) {
            let [a, b, c, start, end] = points.map(DVec3::from);
            let reference = Triangle::new(a.as_vec3(), b.as_vec3(), c.as_vec3());
            let sweep = SweptSphere { start, delta: end - start, radius };
            let gap = |fraction| f64::from(reference.distance_to_local_point(sweep.at(fraction).as_vec3(), true)) - radius;
            let hit = sweep.triangle([a, b, c]);
            let clear_until = hit.map_or(1.0, |hit| hit.fraction());
            let least = gap(0.0).min(0.0) - 1e-4;
            prop_assert!((0..=50).all(|step| gap(clear_until * f64::from(step) / 50.0) > least));
            if let Some(hit) = hit {
                prop_assert!((gap(hit.fraction()) - hit.toi.min(0.0)).abs() < 1e-4);
                let center = hit.point + hit.normal * (radius + hit.toi.min(0.0));
                prop_assert!(center.abs_diff_eq(sweep.at(hit.fraction()), 1e-6));
            }
        }
    }
}
