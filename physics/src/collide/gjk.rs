//! The nearest side of any two convex cores, whether they are a little apart or a little overlapped.
//!
//! The cores touch where their difference, every point of A less every point of B, holds the origin.
//! The method of Gilbert, Johnson and Keerthi finds the point of that set nearest to a target outside it.
//! While the cores may overlap, the target is held just outside the best plane so far, and so leads the
//! search downhill. From the last step's normal that takes a few rounds.

use glam::DVec3;

use super::convex::Convex;

/// A distance is found to this share of the smaller shape's size.
const PRECISION: f64 = 2e-6;
/// How far outside the target starts, as a share of that size.
const LIFT: f64 = 0.1;
/// Only curved sides come near this many rounds.
const MOST_ROUNDS: usize = 48;

/// It is worked on in `f64`, which costs no more and keeps thin simplices sound.
pub(super) struct Difference<'a> {
    pub a: &'a Convex<'a>,
    pub b: &'a Convex<'a>,
    /// Of the smaller shape (m).
    pub size: f64,
}

/// A plane that touches the difference.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub normal: DVec3,
    /// How far the cores overlap along the normal, negative for a gap (m).
    pub depth: f64,
}

impl Difference<'_> {
    #[inline]
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let direction = direction.as_vec3();
        self.a.core_support(direction).as_dvec3() - self.b.core_support(-direction).as_dvec3()
    }

    /// The best side that is downhill of `start`, or the first that shows a gap wider than `enough`.
    pub fn descend(&self, start: DVec3, enough: f64) -> Side {
        let (precision, mut lift) = (PRECISION * self.size, LIFT * self.size);
        let first = self.support(start);
        let mut best = Side { normal: start, depth: first.dot(start) };
        let mut simplex = Simplex::of([first]);
        for _ in 0..MOST_ROUNDS {
            if -best.depth > enough {
                break;
            }
            let apart = best.depth < 0.0;
            let target = if apart { DVec3::ZERO } else { best.normal * (best.depth + lift) };
            let offset;
            (simplex, offset) = simplex.nearest(target);
            let distance = offset.length();
            let settled = match apart {
                true => distance + best.depth <= precision,
                false => (offset + best.normal * lift).length_squared() <= 100.0 * precision * precision,
            };
            if settled || distance <= precision {
                break;
            }

            let normal = offset * -distance.recip();
            let point = self.support(normal);
            let depth = point.dot(normal);
            if depth < best.depth {
                best = Side { normal, depth };
            }
            if depth - (target + offset).dot(normal) > 0.5 * precision {
                simplex.points[simplex.count] = point;
                simplex.count += 1;
            } else if apart {
                break;
            } else {
                // The target is over an edge or a corner, which a lower one rounds in fewer steps.
                lift *= 0.25;
            }
        }
        best
    }
}

/// Up to four points of the difference, the newest last.
#[derive(Clone, Copy)]
struct Simplex {
    points: [DVec3; 4],
    count: usize,
}

impl Simplex {
    #[inline]
    fn of<const N: usize>(points: [DVec3; N]) -> Self {
        Self { points: std::array::from_fn(|i| points[i.min(N - 1)]), count: N }
    }

    /// The corner, edge or face that is nearest to `target`, and the offset to it from there.
    #[inline]
    fn nearest(&self, target: DVec3) -> (Self, DVec3) {
        let [a, b, c, d] = self.points;
        match self.count {
            1 => (*self, a - target),
            2 => on_edge(a, b, target),
            3 => on_face(a, b, c, target),
            _ => {
                // Only a face with the newest point can be an advance, and only one that the target sees.
                let volume = (a - d).cross(b - d).dot(c - d);
                let seen = |&(p, q): &(DVec3, DVec3)| (p - d).cross(q - d).dot(target - d) * volume <= 0.0;
                let faces = [(a, b), (b, c), (c, a)].into_iter().filter(seen);
                let nearest = faces.map(|(p, q)| on_face(p, q, d, target)).reduce(nearer);
                nearest.unwrap_or_else(|| on_face(a, b, c, target))
            }
        }
    }
}

#[inline]
fn nearer(a: (Simplex, DVec3), b: (Simplex, DVec3)) -> (Simplex, DVec3) {
    if b.1.length_squared() < a.1.length_squared() { b } else { a }
}

#[inline]
fn on_edge(a: DVec3, b: DVec3, target: DVec3) -> (Simplex, DVec3) {
    let (along, squared) = ((target - a).dot(b - a), (b - a).length_squared());
    if along <= 0.0 {
        (Simplex::of([a]), a - target)
    } else if along >= squared {
        (Simplex::of([b]), b - target)
    } else {
        (Simplex::of([a, b]), a - target + (b - a) * (along / squared))
    }
}

#[inline]
fn on_face(a: DVec3, b: DVec3, c: DVec3, target: DVec3) -> (Simplex, DVec3) {
    let normal = (b - a).cross(c - a);
    let passed = |&(from, to): &(DVec3, DVec3)| (to - from).cross(normal).dot(target - from) >= 0.0;
    let edges = [(a, b), (b, c), (c, a)].into_iter().filter(passed);
    let nearest = edges.map(|(from, to)| on_edge(from, to, target)).reduce(nearer);
    nearest.unwrap_or_else(|| {
        (Simplex::of([a, b, c]), normal * (normal.dot(a - target) / normal.length_squared()))
    })
}
