//! Separating-axis tests of four pairs of oriented boxes at once.

use glam::{Mat3A, Vec3A, Vec4};

use crate::base::portable::MinMax;
use crate::geometry::shape::Slabs;
use crate::geometry::{ConvexPart, Vec3x4};

/// A box grows by this fraction of its coordinates, so that rounding never culls what it holds.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// One lane of [`Slabs`].
#[derive(Clone, Copy)]
pub(super) struct Slab {
    pub normal: Vec3A,
    offset: f32,
    half_thickness: f32,
}

impl Slab {
    #[inline(always)]
    pub fn of(slabs: &Slabs, lane: usize) -> Self {
        let [offset, half_thickness] = [slabs.offset.as_ref()[lane], slabs.half_thickness.as_ref()[lane]];
        Self { normal: Vec3x4(slabs.normal).lane(lane), offset, half_thickness }
    }

    #[inline(always)]
    pub fn repeated(self) -> Slabs {
        Slabs {
            normal: Vec3x4::splat(self.normal).0,
            offset: Vec4::splat(self.offset),
            half_thickness: Vec4::splat(self.half_thickness),
        }
    }
}

/// Four boxes of one shape.
pub(super) struct Boxes<'a> {
    pub center: Vec3x4,
    /// Along the axes of the shape.
    pub half: Vec3x4,
    pub slabs: Option<&'a Slabs>,
    /// Set if all four are the box of this part, which is then a tighter bound.
    pub part: Option<&'a ConvexPart<'a>>,
}

impl<'a> Boxes<'a> {
    #[inline(always)]
    pub fn of_children(
        [min, max]: &[[Vec4; 3]; 2],
        slabs: Option<&'a Slabs>,
        axes: Option<&Mat3A>,
        origin: Vec3A,
    ) -> Self {
        let local = Vec3x4::from_fn(|axis| 0.5 * (min[axis] + max[axis]));
        let half = Vec3x4::from_fn(|axis| {
            (max[axis] - min[axis]) * (0.5 + ROUNDING) + local.0[axis].abs() * ROUNDING
        });
        let center = match axes {
            Some(axes) => local.transformed(axes, origin),
            None => Vec3x4::from_fn(|axis| local.0[axis] + origin[axis]),
        };
        Self { center, half, slabs, part: None }
    }
}

/// Four pairs of a box of A, which is axis-aligned, and a box of B.
pub(super) struct BoxPairs<'a> {
    pub sides: [Boxes<'a>; 2],
    axes_b: &'a Mat3A,
    /// On the normal of the side that is repeated, if that is a triangle or has a slab.
    pub on_normal: Option<Projection>,
}

/// The shadows of four pairs on an axis. They overlap where the offset is within the radius.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub axis: Vec3A,
    /// From the middle of A's to the middle of B's (m).
    pub offset: Vec4,
    /// The sum of their half-lengths (m).
    pub radius: Vec4,
}

impl Projection {
    #[inline(always)]
    pub fn gap(&self) -> Vec4 {
        self.offset.abs() - self.radius
    }
}

impl<'a> BoxPairs<'a> {
    #[inline(always)]
    pub fn new(sides: [Boxes<'a>; 2], axes_b: &'a Mat3A, normal: Option<Vec3A>) -> Self {
        let mut pairs = Self { sides, axes_b, on_normal: None };
        if let Some(axis) = normal {
            let ([low_a, high_a], [low_b, high_b]) = (pairs.tight_span(0, axis), pairs.tight_span(1, axis));
            pairs.on_normal = Some(Projection {
                axis,
                offset: 0.5 * ((low_b + high_b) - (low_a + high_a)),
                radius: 0.5 * ((high_a - low_a) + (high_b - low_b)),
            });
        }
        pairs
    }

    /// Bounds on the least and the greatest coordinate of one side along a unit vector.
    #[inline(always)]
    pub fn span(&self, side: usize, axis: Vec3A) -> [Vec4; 2] {
        let boxes = &self.sides[side];
        if let Some(part) = boxes.part {
            let [low, high] = part.span(axis);
            return [Vec4::splat(low), Vec4::splat(high)];
        }
        let (middle, radius) = (boxes.center.dot(axis), boxes.half.dot(self.local(side, axis).abs()));
        [middle - radius, middle + radius]
    }

    /// The same, cut by the slabs, which pays for an axis near their normals.
    #[inline(always)]
    fn tight_span(&self, side: usize, axis: Vec3A) -> [Vec4; 2] {
        let (boxes, [low, high]) = (&self.sides[side], self.span(side, axis));
        let (Some(slabs), None) = (boxes.slabs, boxes.part) else { return [low, high] };
        // The slab bounds the part of the axis that is along its normal, and the box bounds the rest.
        let local = self.local(side, axis);
        let cosine = Vec3x4(slabs.normal).dot(local);
        let across = |i: usize| (local[i] - cosine * slabs.normal[i]).abs() * boxes.half.0[i];
        let radius = cosine.abs() * slabs.half_thickness + across(0) + across(1) + across(2);
        let middle = boxes.center.dot(axis) + cosine * slabs.offset;
        [low.fmax(middle - radius), high.fmin(middle + radius)]
    }

    #[inline(always)]
    fn local(&self, side: usize, axis: Vec3A) -> Vec3A {
        if side == 0 { axis } else { self.axes_b.transpose() * axis }
    }

    /// How far B lies beyond A along a unit vector (m).
    #[inline(always)]
    pub fn gap_along(&self, normal: Vec3A) -> Vec4 {
        self.tight_span(1, normal)[0] - self.tight_span(0, normal)[1]
    }

    /// On the three axes of A, and on those of B.
    #[inline(always)]
    pub fn on_axes(&self) -> [[Projection; 3]; 2] {
        let [a, b] = &self.sides;
        let offset = Vec3x4::from_fn(|axis| b.center.0[axis] - a.center.0[axis]);
        let of_a = |i: usize| Projection {
            axis: Vec3A::AXES[i],
            offset: offset.0[i],
            radius: a.half.0[i] + b.half.dot(self.axes_b.row(i).abs()),
        };
        let of_b = |i: usize| {
            let axis = self.axes_b.col(i);
            Projection { axis, offset: offset.dot(axis), radius: b.half.0[i] + a.half.dot(axis.abs()) }
        };
        [[of_a(0), of_a(1), of_a(2)], [of_b(0), of_b(1), of_b(2)]]
    }

    /// A lower bound on the distance of what they hold, or on its separation if that is negative (m).
    #[inline(always)]
    pub fn separation(&self) -> Vec4 {
        let in_axes = |projections: &[Projection; 3]| {
            let Vec3x4(gaps @ [x, y, z]) = Vec3x4::from_fn(|axis| projections[axis].gap());
            Vec3x4::from_fn(|axis| gaps[axis].fmax(Vec4::ZERO)).length() + x.fmax(y).fmax(z).fmin(Vec4::ZERO)
        };
        let [of_a, of_b] = &self.on_axes();
        let separation = in_axes(of_a).fmax(in_axes(of_b));
        self.on_normal.map_or(separation, |projection| separation.fmax(projection.gap()))
    }

    /// The longest half-extent of the two boxes (m).
    #[inline(always)]
    pub fn size(&self) -> Vec4 {
        let Vec3x4([x, y, z]) =
            Vec3x4::from_fn(|axis| self.sides[0].half.0[axis].fmax(self.sides[1].half.0[axis]));
        x.fmax(y).fmax(z)
    }
}
