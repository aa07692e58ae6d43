//! The pairs of parts that may meet while one shape moves and turns.

use glam::{Mat3A, Vec3A, Vec4};

use super::boxes::Projection;
use super::{BoxPairs, PairVisitor, near, traverse};
use crate::base::math::rotation_by;
use crate::base::portable::{Direction, MinMax, Reduce};
use crate::base::tuning::{MAX_SEGMENTS, SEGMENT_ANGLE, SLOP_FRACTION};
use crate::geometry::convex::Triangle;
use crate::geometry::{ConvexPart, PlacedShape, triangles};

/// Gives `each` the pairs of parts that may meet while B turns about the origin by the rotation vector `rotation`, and
/// moves by `translation`. `each` returns the fraction of the first impact so far, and later pairs are left out. A pair
/// may be given more than once. `inner_radius` is the smaller shape's.
pub(crate) fn cast(
    shapes @ [a, b]: &[PlacedShape; 2],
    translation: Vec3A,
    rotation: Vec3A,
    inner_radius: f32,
    each: impl FnMut([u32; 2]) -> f32,
) {
    // Over a small angle each point of B stays near a straight line, so its boxes can be cast.
    let count = (rotation.length() / SEGMENT_ANGLE).ceil().clamp(1.0, MAX_SEGMENTS);
    let skin = near::skin(shapes);
    let mut cast = PairCast {
        translation: translation / count,
        rotation: Mat3A::from_quat(rotation_by(rotation / count)),
        spin: rotation / count,
        angle: rotation.length() / count,
        to_b: Mat3A::IDENTITY,
        margin: 0.5 * skin,
        depth: skin + SLOP_FRACTION * inner_radius,
        sunk_depth: if skin > 0.0 && near::is_tangled(shapes) { inner_radius } else { 0.0 },
        count,
        piece: 0.0,
        first: 1.0,
        each,
    };
    while cast.end() > 0.0 {
        let fraction = cast.piece / count;
        let turn = Mat3A::from_quat(rotation_by(rotation * fraction));
        let a = PlacedShape { origin: a.origin - translation * fraction, ..*a };
        let b = PlacedShape { axes: turn * b.axes, origin: turn * b.origin, ..*b };
        cast.to_b = b.axes.transpose();
        traverse(&[a, b], &mut cast);
        cast.piece += 1.0;
    }
}

/// One of the equal pieces of a motion. Its bounds are fractions of the piece.
struct PairCast<F> {
    translation: Vec3A,
    rotation: Mat3A,
    /// The same as a rotation vector, and its length (rad).
    spin: Vec3A,
    angle: f32,
    /// To B's axes at the start of the piece.
    to_b: Mat3A,
    /// Parts that stay this far apart do not hit. It is less than their skin, so that the first hit of a flat face prunes
    /// the rest of that face (m).
    margin: f32,
    /// Two meshes that sink no further than this into each other are left to their contacts (m).
    depth: f32,
    /// If they cross at the start, so are triangles that start within this of each other, or no further through each
    /// other's planes. Their hits would be ghosts, or would keep the meshes from coming apart (m).
    sunk_depth: f32,
    /// The number of pieces, and the index of this one.
    count: f32,
    piece: f32,
    /// The fraction of the whole motion at the first impact so far.
    first: f32,
    each: F,
}

impl<F> PairCast<F> {
    /// The most that an arc leaves its chord, for each metre of radius.
    #[inline]
    fn sagitta(&self) -> f32 {
        0.125 * self.angle * self.angle
    }

    /// Dotted with a point, it gives how far the point's arc leaves its chord along `axis`, to first order.
    #[inline]
    fn bend(&self, axis: Vec3A) -> Vec3A {
        0.125 * self.spin.crossed(axis).crossed(self.spin)
    }

    /// The fraction of this piece at the first impact so far.
    #[inline]
    fn end(&self) -> f32 {
        self.first * self.count - self.piece
    }

    /// Whether `b` may go through `a` before the first impact. Triangles that slide over each other, or lie in one
    /// plane, do not.
    fn may_cross(&self, a: &Triangle, b: &Triangle) -> bool {
        let stays_on_one_side = |plane: &Triangle, start: [Vec3A; 3], end: [Vec3A; 3], bulge: f32| {
            let heights = |[p, q, r]: [Vec3A; 3]| {
                let height = |point: Vec3A| plane.normal.dot(point - plane.corners[0]);
                Vec3A::new(height(p), height(q), height(r))
            };
            let (start, end) = (heights(start), heights(end));
            let clearance =
                |end: Vec3A| start.fmin(end).fmin_element().fmax(-start.fmax(end).fmax_element()) - bulge;
            clearance(end) > -self.depth
                || clearance(start.lerp(end, self.end().fmin(1.0))) > self.margin
                || start.abs().fmax_element() < self.depth.fmax(self.sunk_depth)
                || (-self.sunk_depth..0.0).contains(&(clearance(start) + bulge))
        };
        let most = |[p, q, r]: [Vec3A; 3], of: &dyn Fn(Vec3A) -> f32| of(p).fmax(of(q)).fmax(of(r));
        let bend = self.bend(a.normal);
        let bulge = most(b.corners, &|it| it.dot(bend).abs() + self.sagitta() * self.angle * it.length());
        if stays_on_one_side(a, b.corners, b.corners.map(|it| self.rotation * it + self.translation), bulge) {
            return false;
        }
        // Seen from B, the translation turns too.
        let length = self.translation.length();
        let bulge = self.sagitta() * (most(a.corners, &Vec3A::length) + length) + 0.25 * self.angle * length;
        let end = a.corners.map(|it| self.rotation.transpose() * (it - self.translation));
        let starts_clear =
            || triangles::distance(a, b, self.sunk_depth).is_some_and(|it| it.separation > self.sunk_depth);
        !stays_on_one_side(b, a.corners, end, bulge) && (self.sunk_depth == 0.0 || starts_clear())
    }
}

impl<F: FnMut([u32; 2]) -> f32> PairVisitor for PairCast<F> {
    /// When the boxes first overlap on every axis, by the slab test.
    #[inline(always)]
    fn bounds(&self, pairs: &BoxPairs) -> Vec4 {
        let b = &pairs.sides[1];
        let motion = b.center.transformed(&(self.rotation - Mat3A::IDENTITY), self.translation);
        let margin = b.center.length() * (self.sagitta() * self.angle) + self.margin;
        let swelling = b.half.length() * (4.0 * self.sagitta());
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::ONE);
        for &Projection { axis, offset, radius } in
            pairs.on_axes().as_flattened().iter().chain(&pairs.on_normal)
        {
            // The box's shadow moves with its centre, and grows as it turns.
            let speed = motion.dot(axis);
            let growth = b.half.dot((self.to_b * axis.crossed(self.spin)).abs()) + swelling;
            let radius = radius + margin + b.center.dot(self.bend(axis)).abs();
            for (gap, closing) in [(offset, growth - speed), (-offset, growth + speed)] {
                // Kept finite, so that no motion along an axis gives no NaN.
                let time = (gap - radius) / closing.abs().fmax(Vec4::splat(1e-20));
                let is_closing = closing.cmpge(Vec4::ZERO);
                entry = Vec4::select(is_closing, entry.fmax(time), entry);
                exit = Vec4::select(is_closing, exit, exit.fmin(-time));
            }
        }
        Vec4::select(entry.cmple(exit), entry, Vec4::INFINITY)
    }

    fn limit(&self) -> f32 {
        self.end()
    }

    fn visit(&mut self, indices: [u32; 2], [a, b]: [&ConvexPart; 2]) {
        let start = b.aabb();
        let bulge = self.sagitta() * start.min.abs().fmax(start.max.abs()).length();
        let swept = start.merged(b.transformed(&self.rotation, self.translation).aabb());
        let may_hit = match (a, b) {
            _ if !swept.loosened(bulge + self.margin).intersects(&a.aabb()) => false,
            (ConvexPart::Triangle(a), ConvexPart::Triangle(b)) => self.may_cross(a, b),
            _ => true,
        };
        if may_hit {
            self.first = (self.each)(indices);
        }
    }
}
