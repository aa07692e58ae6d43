//! One vector or matrix for each lane.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use glam::{Vec3A, Vec4};

use super::{Lanes, Mask, Wide, compiled_once};

#[derive(Clone, Copy)]
pub(crate) struct WideVec3<L: Lanes> {
    pub x: Wide<L>,
    pub y: Wide<L>,
    pub z: Wide<L>,
}

impl<L: Lanes> WideVec3<L> {
    #[inline(always)]
    pub fn zero(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        Self { x: zero, y: zero, z: zero }
    }

    #[inline(always)]
    pub fn splat(lanes: L, vector: Vec3A) -> Self {
        Self { x: lanes.splat(vector.x), y: lanes.splat(vector.y), z: lanes.splat(vector.z) }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.x.lane(lane), self.y.lane(lane), self.z.lane(lane))
    }

    #[inline(always)]
    pub fn select(mask: Mask<L>, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y), z: mask.select(yes.z, no.z) }
    }

    /// The unit X, Y and Z axes.
    #[inline(always)]
    pub fn axes(lanes: L) -> [Self; 3] {
        let (zero, one) = (Self::zero(lanes), lanes.splat(1.0));
        [Self { x: one, ..zero }, Self { y: one, ..zero }, Self { z: one, ..zero }]
    }

    /// Gathers a record for each lane: a vector from its first three numbers, and its fourth number.
    #[inline(always)]
    pub fn gather(lanes: L, record: impl Fn(usize) -> Vec4) -> (Self, Wide<L>) {
        Self::split(lanes.gather(record))
    }

    /// The inverse of [`Self::extend`].
    #[inline(always)]
    pub fn split([x, y, z, w]: [Wide<L>; 4]) -> (Self, Wide<L>) {
        (Self { x, y, z }, w)
    }

    /// The component along X, Y or Z.
    #[inline(always)]
    pub fn along(&self, axis: usize) -> Wide<L> {
        [self.x, self.y, self.z][axis]
    }

    #[inline(always)]
    pub fn along_mut(&mut self, axis: usize) -> &mut Wide<L> {
        match axis {
            0 => &mut self.x,
            1 => &mut self.y,
            _ => &mut self.z,
        }
    }

    #[inline(always)]
    pub fn extend(self, w: Wide<L>) -> [Wide<L>; 4] {
        [self.x, self.y, self.z, w]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Wide<L> {
        compiled_once!(self.x.lanes(), self.x * other.x + self.y * other.y + self.z * other.z)
    }

    #[inline(always)]
    pub fn length(self) -> Wide<L> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        compiled_once!(
            self.x.lanes(),
            Self {
                x: self.y * other.z - self.z * other.y,
                y: self.z * other.x - self.x * other.z,
                z: self.x * other.y - self.y * other.x,
            }
        )
    }

    /// The component-wise product.
    #[inline(always)]
    pub fn scaled(self, other: Self) -> Self {
        compiled_once!(self.x.lanes(), Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z })
    }

    /// Two vectors that form an orthonormal basis with this unit vector (Duff et al., 2017).
    #[inline(always)]
    pub fn tangents(self) -> [Self; 2] {
        let Self { x, y, z } = self;
        let lanes = x.lanes();
        let sign = z.sign();
        let scale = lanes.splat(-1.0) / (sign + z);
        let mixed = x * y * scale;
        [
            Self { x: sign * x * x * scale + 1.0, y: sign * mixed, z: -(sign * x) },
            Self { x: mixed, y: y * y * scale + sign, z: -y },
        ]
    }
}

impl<L: Lanes> Add for WideVec3<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        compiled_once!(self.x.lanes(), Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z })
    }
}

impl<L: Lanes> Sub for WideVec3<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        compiled_once!(self.x.lanes(), Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z })
    }
}

impl<L: Lanes> Mul<Wide<L>> for WideVec3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Wide<L>) -> Self {
        compiled_once!(self.x.lanes(), Self { x: self.x * scale, y: self.y * scale, z: self.z * scale })
    }
}

impl<L: Lanes> Neg for WideVec3<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl<L: Lanes> AddAssign for WideVec3<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Lanes> SubAssign for WideVec3<L> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

#[derive(Clone, Copy)]
pub(crate) struct WideMat3<L: Lanes> {
    pub rows: [WideVec3<L>; 3],
}

impl<L: Lanes> WideMat3<L> {
    #[inline(always)]
    pub fn from_quat([x, y, z, w]: [Wide<L>; 4]) -> Self {
        let one = x.lanes().splat(1.0);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        Self {
            rows: [
                WideVec3 { x: one - (yy + zz), y: xy - wz, z: xz + wy },
                WideVec3 { x: xy + wz, y: one - (xx + zz), z: yz - wx },
                WideVec3 { x: xz - wy, y: yz + wx, z: one - (xx + yy) },
            ],
        }
    }

    #[inline(always)]
    pub fn column(&self, axis: usize) -> WideVec3<L> {
        WideVec3 { x: self.rows[0].along(axis), y: self.rows[1].along(axis), z: self.rows[2].along(axis) }
    }

    /// `self * (vector × e)`, where `e` is the unit X, Y or Z axis.
    #[inline(always)]
    pub fn times_cross(&self, vector: &WideVec3<L>, axis: usize) -> WideVec3<L> {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        self.column(next) * vector.along(last) - self.column(last) * vector.along(next)
    }

    #[inline(always)]
    pub fn times(&self, vector: WideVec3<L>) -> WideVec3<L> {
        WideVec3 { x: self.rows[0].dot(vector), y: self.rows[1].dot(vector), z: self.rows[2].dot(vector) }
    }

    /// Its transpose times a vector.
    #[inline(always)]
    pub fn transpose_times(&self, vector: WideVec3<L>) -> WideVec3<L> {
        self.rows[0] * vector.x + self.rows[1] * vector.y + self.rows[2] * vector.z
    }
}
