//! GJK's simplex: up to four points, and its sub-simplex that is closest to a target.

use glam::DVec3;

use crate::base::portable::MinMax;

/// The vertex of A and the vertex of B whose difference a point is.
pub(super) type VertexIds = [u16; 2];

/// The newest point is last.
#[derive(Default)]
pub(super) struct Simplex {
    points: [DVec3; 4],
    ids: [VertexIds; 4],
    count: usize,
}

/// A vertex, edge or face of a simplex.
#[derive(Clone, Copy)]
struct SubSimplex {
    /// From the target.
    offset: DVec3,
    /// One bit for each of its points.
    members: u32,
}

/// A point relative to the target, and its bit.
type SimplexPoint = (DVec3, u32);

impl Simplex {
    #[inline]
    pub fn push(&mut self, point: DVec3, ids: VertexIds) {
        (self.points[self.count], self.ids[self.count]) = (point, ids);
        self.count += 1;
    }

    #[inline]
    pub fn points(&self) -> &[DVec3] {
        &self.points[..self.count]
    }

    /// With how many are in use.
    #[inline]
    pub fn ids(&self) -> ([VertexIds; 4], usize) {
        (self.ids, self.count)
    }

    /// Keeps only the vertex, edge or face that is nearest to `target`, and gives the offset to it from there.
    #[inline]
    pub fn shrink_towards(&mut self, target: DVec3) -> DVec3 {
        let member = |i: usize| (self.points[i] - target, 1 << i);
        let nearest = match self.count {
            1 => return member(0).0,
            2 => on_edge(member(0), member(1)),
            3 => on_face(member(0), member(1), member(2)),
            _ => on_tetrahedron(member(0), member(1), member(2), member(3)),
        };
        self.count = 0;
        for i in 0..4 {
            (self.points[self.count], self.ids[self.count]) = (self.points[i], self.ids[i]);
            self.count += (nearest.members >> i & 1) as usize;
        }
        nearest.offset
    }
}

impl SubSimplex {
    const NONE: Self = Self { offset: DVec3::INFINITY, members: 0 };

    #[inline(always)]
    fn offer(&mut self, other: Self) {
        if other.offset.length_squared() < self.offset.length_squared() {
            *self = other;
        }
    }
}

#[inline(always)]
fn on_edge((a, of_a): SimplexPoint, (b, of_b): SimplexPoint) -> SubSimplex {
    let fraction = (a.dot(a - b) / (b - a).length_squared().fmax(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    SubSimplex {
        offset: a + (b - a) * fraction,
        members: of_a * u32::from(fraction < 1.0) + of_b * u32::from(fraction > 0.0),
    }
}

#[inline(always)]
fn on_face(a: SimplexPoint, b: SimplexPoint, c: SimplexPoint) -> SubSimplex {
    let normal = (b.0 - a.0).cross(c.0 - a.0);
    let mut nearest = SubSimplex::NONE;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.0.cross(to.0 - from.0).dot(normal) <= 0.0 {
            nearest.offer(on_edge(from, to));
        }
    }
    if nearest.members != 0 {
        return nearest;
    }
    SubSimplex { offset: normal * (normal.dot(a.0) / normal.length_squared()), members: a.1 | b.1 | c.1 }
}

/// Only a face that has the newest point, and is visible from the target, can be closer.
fn on_tetrahedron(a: SimplexPoint, b: SimplexPoint, c: SimplexPoint, newest: SimplexPoint) -> SubSimplex {
    let apex = newest.0;
    let volume = (a.0 - apex).cross(b.0 - apex).dot(c.0 - apex);
    let mut nearest = SubSimplex::NONE;
    for (p, q) in [(a, b), (b, c), (c, a)] {
        if (p.0 - apex).cross(q.0 - apex).dot(apex) * volume >= 0.0 {
            nearest.offer(on_face(p, q, newest));
        }
    }
    if nearest.members != 0 { nearest } else { on_face(a, b, c) }
}
