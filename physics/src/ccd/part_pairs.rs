//! The pairs of convex parts that a motion may bring together.

use glam::{Mat3A, Quat, Vec3A, Vec4};

use super::time_of_impact::Segment;
use crate::base::aabb::Aabb;
use crate::base::math::rotation_by;
use crate::base::tuning::{MAX_SEGMENTS, SEGMENT_ANGLE, SLOP_FRACTION};
use crate::bodies::Body;
use crate::geometry::convex::Triangle;
use crate::geometry::pairs::{self, BoxPairs, PairVisitor, Projection, Wide, near};
use crate::geometry::{ConvexPart, PlacedShape};

/// Gives `each` the pairs of parts that may touch along `segment`, placed as at its start and relative to B's centre
/// of mass. `each` returns the fraction of the first impact so far, and pairs that cannot touch by then may be left out.
/// A pair may be given more than once.
pub(super) fn visit(
    [a, b]: [&Body; 2],
    segment: &Segment,
    mut each: impl FnMut(&ConvexPart, &ConvexPart) -> f32,
) {
    let origin_a = Vec3A::from(a.shape_offset) - segment.start.position.as_vec3a();
    let placed = |translation: Vec3A, rotation: Quat| {
        let axes = Mat3A::from_quat(rotation);
        [
            PlacedShape::new(&a.shape, Mat3A::IDENTITY, origin_a - translation),
            PlacedShape::new(&b.shape, axes, axes * Vec3A::from(b.shape_offset)),
        ]
    };
    let start @ [shape_a, shape_b] = &placed(Vec3A::ZERO, segment.start.rotation);
    let angle = segment.rotation.length();
    if shape_b.geometry.is_convex() {
        let margin = (angle * b.angular_bound).min(2.0 * b.bounding_radius);
        let part_b = &shape_b.part(0);
        let region = part_b.aabb().loosened(margin).swept(segment.translation);
        return shape_a.visit(&region, |_, part_a| _ = each(part_a, part_b));
    }

    // Over a small angle each point of B stays near a straight line, so its boxes can be cast.
    let count = (angle / SEGMENT_ANGLE).ceil().clamp(1.0, MAX_SEGMENTS);
    let skin = near::skin(start);
    let mut cast = PairCast {
        translation: segment.translation / count,
        rotation: Mat3A::from_quat(rotation_by(segment.rotation / count)),
        spin: segment.rotation / count,
        angle: angle / count,
        to_b: Mat3A::IDENTITY,
        margin: 0.5 * skin,
        depth: skin + SLOP_FRACTION * a.inner_radius.min(b.inner_radius),
        count,
        piece: 0.0,
        first: 1.0,
        each: |[of_a, of_b]: [u32; 2]| each(&shape_a.part(of_a), &shape_b.part(of_b)),
    };
    while cast.piece < cast.first * count {
        let fraction = cast.piece / count;
        let rotation = rotation_by(segment.rotation * fraction) * segment.start.rotation;
        cast.to_b = Mat3A::from_quat(rotation).transpose();
        pairs::traverse(&placed(segment.translation * fraction, rotation), &mut cast);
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
        0.125 * self.spin.cross(axis).cross(self.spin)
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
                |end: Vec3A| start.min(end).min_element().max(-start.max(end).max_element()) - bulge;
            clearance(end) > -self.depth
                || clearance(start.lerp(end, self.end().min(1.0))) > self.margin
                || start.abs().max_element() < self.depth
        };
        let most = |[p, q, r]: [Vec3A; 3], of: &dyn Fn(Vec3A) -> f32| of(p).max(of(q)).max(of(r));
        let bend = self.bend(a.normal);
        let bulge = most(b.corners, &|it| it.dot(bend).abs() + self.sagitta() * self.angle * it.length());
        if stays_on_one_side(a, b.corners, b.corners.map(|it| self.rotation * it + self.translation), bulge) {
            return false;
        }
        // Seen from B, the translation turns too.
        let length = self.translation.length();
        let bulge = self.sagitta() * (most(a.corners, &Vec3A::length) + length) + 0.25 * self.angle * length;
        !stays_on_one_side(
            b,
            a.corners,
            a.corners.map(|it| self.rotation.transpose() * (it - self.translation)),
            bulge,
        )
    }
}

impl<F: FnMut([u32; 2]) -> f32> PairVisitor for PairCast<F> {
    /// When the boxes first overlap on every axis, by the slab test.
    #[inline(always)]
    fn bounds(&self, pairs: &BoxPairs) -> Vec4 {
        let b = &pairs.sides[1];
        let motion: Wide = b.center.transformed(&(self.rotation - Mat3A::IDENTITY), self.translation);
        let margin = b.center.length() * (self.sagitta() * self.angle) + self.margin;
        let swelling = b.half.length() * (4.0 * self.sagitta());
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::ONE);
        for &Projection { axis, offset, radius } in
            pairs.on_axes().as_flattened().iter().chain(&pairs.on_normal)
        {
            // The box's shadow moves with its centre, and grows as it turns.
            let speed = motion.dot(axis);
            let growth = b.half.dot((self.to_b * axis.cross(self.spin)).abs()) + swelling;
            let radius = radius + margin + b.center.dot(self.bend(axis)).abs();
            for (gap, closing) in [(offset, growth - speed), (-offset, growth + speed)] {
                // Kept finite, so that no motion along an axis gives no NaN.
                let time = (gap - radius) / closing.abs().max(Vec4::splat(1e-20));
                let is_closing = closing.cmpge(Vec4::ZERO);
                entry = Vec4::select(is_closing, entry.max(time), entry);
                exit = Vec4::select(is_closing, exit, exit.min(-time));
            }
        }
        Vec4::select(entry.cmple(exit), entry, Vec4::INFINITY)
    }

    fn limit(&self) -> f32 {
        self.end()
    }

    fn visit(&mut self, indices: [u32; 2], [a, b]: [&ConvexPart; 2]) {
        let start = b.aabb();
        let bulge = self.sagitta() * start.min.abs().max(start.max.abs()).length();
        let swept: Aabb = start.merged(b.transformed(&self.rotation, self.translation).aabb());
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
