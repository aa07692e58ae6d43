//! A joint's coordinates and their gradients, from which its Jacobians are built. [`LinearMode`] and [`AngularMode`]
//! define them.

use super::{ColdData, uses_frames};
use crate::base::simd::{Lanes, Wide, WideQuat, WideVec3};
use crate::joints::{AngularMode, JointLayout, LinearMode, SLOTS, SWING, Slots, TWIST};

/// At a singularity, such as gimbal lock, an angle's gradient is unbounded. Its divisor is clamped to this.
const MIN_DIVISOR: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Coordinate<L: Lanes> {
    /// Its dot product with B's velocity relative to A, linear or angular, is the coordinate's rate.
    pub direction: WideVec3<L>,
    pub value: Wide<L>,
}

/// By slot. Only those that the layout has rows for are measured.
pub(super) struct Coordinates<L: Lanes>(pub [Coordinate<L>; SLOTS]);

impl<L: Lanes> Coordinates<L> {
    /// `filler` is any value. Zeroing would compile to a call, which spills every vector register.
    #[inline(always)]
    pub fn new(filler: Wide<L>) -> Self {
        Self([Coordinate { direction: WideVec3 { x: filler, y: filler, z: filler }, value: filler }; SLOTS])
    }

    /// `separation` is from A's anchor to B's.
    #[inline(always)]
    pub fn measure(
        &mut self,
        layout: &JointLayout,
        separation: WideVec3<L>,
        rotations: [&WideQuat<L>; 2],
        ColdData { frames, inverse_target, inverse_swings, .. }: &ColdData<L>,
    ) {
        let world = WideVec3::axes(separation.x.lanes());
        match layout.linear {
            LinearMode::World => self.along(0, &world, separation),
            LinearMode::Distance => self.0[0] = length_of(separation, world[1]),
            LinearMode::Local => (),
        }
        if !uses_frames(layout) {
            return;
        }
        let (a, b) = (*rotations[0] * frames[0], *rotations[1] * frames[1]);
        let axes_a = a.axes();
        let axes_b = b.axes();
        let relative = a.conjugate() * b;
        if layout.linear == LinearMode::Local {
            self.along(0, &axes_a, a.conjugate().rotate(separation));
        }
        match layout.angular {
            _ if layout.rows_in(Slots::ANGULAR) == 0 => (),
            AngularMode::RotationVector => self.along(TWIST, &axes_a, relative.to_rotation_vector()),
            AngularMode::Gimbal { outer, middle, inner } => {
                self.gimbal(&axes_a, &axes_b, [usize::from(outer), usize::from(middle), usize::from(inner)]);
            }
            AngularMode::SwingTwist { twist } => self.swing_twist(&axes_a, &axes_b, relative, twist.into()),
            AngularMode::Cone => self.cone(&axes_a, axes_b[0], relative),
            AngularMode::Oval => {
                self.swing_twist(&axes_a, &axes_b, relative, 0);
                self.oval(inverse_swings);
            }
        }
        if layout.rows_in(Slots::ORIENTATION) > 0 {
            self.along(6, &axes_a, (relative * *inverse_target).to_rotation_vector());
        }
    }

    #[inline(always)]
    fn along(&mut self, first: usize, axes: &[WideVec3<L>; 3], values: WideVec3<L>) {
        self.0[first] = Coordinate { direction: axes[0], value: values.x };
        self.0[first + 1] = Coordinate { direction: axes[1], value: values.y };
        self.0[first + 2] = Coordinate { direction: axes[2], value: values.z };
    }

    #[inline(always)]
    fn gimbal(&mut self, a: &[WideVec3<L>; 3], b: &[WideVec3<L>; 3], [outer, middle, inner]: [usize; 3]) {
        let lanes = a[0].x.lanes();
        let sign = if (outer + 1) % 3 == middle { 1.0 } else { -1.0 };
        let outer_axis = a[outer];
        let inner_axis = b[inner];
        let sine = outer_axis.dot(inner_axis);
        let normal = inner_axis.cross(outer_axis);
        let cosine = normal.length();
        let scale = lanes.splat(1.0) / (cosine * cosine).max(lanes.splat(MIN_DIVISOR));
        self.0[TWIST + outer] = Coordinate {
            direction: (outer_axis - inner_axis * sine) * scale,
            value: (a[middle].dot(inner_axis) * -sign).atan2(a[inner].dot(inner_axis)),
        };
        self.0[TWIST + middle] =
            Coordinate { direction: normal * (scale.sqrt() * sign), value: (sine * sign).atan2(cosine) };
        self.0[TWIST + inner] = Coordinate {
            direction: (inner_axis - outer_axis * sine) * scale,
            value: (outer_axis.dot(b[middle]) * -sign).atan2(outer_axis.dot(b[outer])),
        };
    }

    #[inline(always)]
    fn cone(&mut self, a: &[WideVec3<L>; 3], axis_b: WideVec3<L>, relative: WideQuat<L>) {
        [self.0[TWIST], self.0[SWING]] =
            twist_and_swing([a[0], axis_b], a[1], [relative.vector.x, relative.w]);
    }

    /// Replaces the first of two swings with their distance beyond an ellipse, to first order (Sampson 1982).
    #[inline(always)]
    fn oval(&mut self, [inverse_y, inverse_z]: &[Wide<L>; 2]) {
        let [y, z] = [self.0[SWING], self.0[SWING + 1]];
        // The centre of the ellipse has no normal, so it is stepped off.
        let scaled = [y.value * *inverse_y + 1e-5, z.value * *inverse_z];
        let norm = (scaled[0] * scaled[0] + scaled[1] * scaled[1]).sqrt();
        let normal = [scaled[0] * *inverse_y, scaled[1] * *inverse_z];
        let scale = (normal[0] * normal[0] + normal[1] * normal[1]).sqrt().recip_above(norm * 0.0);
        let direction = (y.direction * normal[0] + z.direction * normal[1]) * scale;
        self.0[SWING] = Coordinate { direction, value: (norm - 1.0) * norm * scale };
    }

    #[inline(always)]
    fn swing_twist(
        &mut self,
        a: &[WideVec3<L>; 3],
        b: &[WideVec3<L>; 3],
        relative: WideQuat<L>,
        axis: usize,
    ) {
        let others = [(axis + 1) % 3, (axis + 2) % 3];
        let WideVec3 { x, y, z } = relative.vector;
        let [twist, Coordinate { direction: pivot, value: angle }] =
            twist_and_swing([a[axis], b[axis]], a[others[0]], [[x, y, z][axis], relative.w]);
        self.0[TWIST + axis] = twist;
        // The swing is `angle` times `pivot`. A rotation about `across` turns `pivot` towards `beside`, by 1 over the sine.
        let (beside, across) = (a[axis].cross(pivot), b[axis].cross(pivot));
        let lanes = angle.lanes();
        let sine = a[axis].cross(b[axis]).length();
        let ratio = angle.max(lanes.splat(MIN_DIVISOR)) / sine.max(lanes.splat(MIN_DIVISOR));
        for other in others {
            let along = pivot.dot(a[other]);
            let direction = pivot * along + across * (beside.dot(a[other]) * ratio);
            self.0[TWIST + other] = Coordinate { direction, value: angle * along };
        }
    }
}

/// The twist about an axis that is `a` in A and `b` in B, and the angle between those. `normal` is perpendicular to `a`.
/// The last argument is the relative quaternion's component along the axis, and its scalar part.
#[inline(always)]
fn twist_and_swing<L: Lanes>(
    [a, b]: [WideVec3<L>; 2],
    normal: WideVec3<L>,
    [along, scalar]: [Wide<L>; 2],
) -> [Coordinate<L>; 2] {
    let (lanes, cosine) = (along.lanes(), a.dot(b));
    let twist = Coordinate {
        direction: (a + b) * (lanes.splat(1.0) / (cosine + 1.0).max(lanes.splat(MIN_DIVISOR))),
        value: along.atan2(scalar) * 2.0,
    };
    let Coordinate { direction, value: sine } = length_of(a.cross(b), normal);
    [twist, Coordinate { direction, value: sine.atan2(cosine) }]
}

/// A vector's length and its direction, which is `otherwise` if it has none.
#[inline(always)]
fn length_of<L: Lanes>(vector: WideVec3<L>, otherwise: WideVec3<L>) -> Coordinate<L> {
    let lanes = vector.x.lanes();
    let value = vector.length();
    let min_length = lanes.splat(1e-6);
    let missing = value.above(min_length).select(lanes.splat(0.0), lanes.splat(1.0));
    Coordinate { direction: vector * value.recip_above(min_length) + otherwise * missing, value }
}
