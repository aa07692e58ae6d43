//! Arithmetic with the same bits on every platform, in place of those operations of std and glam that differ.
//!
//! | Not | But | Since |
//! |---|---|---|
//! | `min`, `max`, `min_element`, `max_element` | [`MinMax`], [`Reduce`] | processors choose differently between +0 and −0, and on NaN |
//! | `Vec3A::cross`, `Quat * Vec3` | [`Direction::crossed`], [`Rotation::rotate`] | glam fuses a multiply-add on NEON, and on x86 with FMA |
//! | `Quat * Quat`, sums of four lanes | [`Rotation::compose`], [`Lanes4`] | each of glam's back ends adds in its own order |
//! | `normalize` | [`Direction::normalized`], [`Rotation::normalized`] | some back ends divide, and others multiply by a reciprocal |
//! | `powi`, `sin` and the like | [`Square`], `libm` | they call the system's library |
//!
//! `clippy.toml` refuses the methods. It cannot see the two operators, so `scripts/check-operators` looks for them
//! in the compiler's MIR. glam's `Vec2`, `Vec3`, `Mat3` and `f64` types are scalar code, and need none of this.

use glam::{DQuat, DVec3, Mat3A, Quat, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

/// The smaller and the larger of two. Of two that are equal, such as +0 and −0, both give `other`.
///
/// A scalar ignores a NaN on either side, as std's does. A vector's lane is `other` if either is NaN.
pub(crate) trait MinMax {
    fn fmin(self, other: Self) -> Self;
    fn fmax(self, other: Self) -> Self;
}

pub(crate) trait Square {
    fn squared(self) -> Self;
}

macro_rules! scalar {
    ($($type:ty),*) => {$(
        impl MinMax for $type {
            #[inline(always)]
            fn fmin(self, other: Self) -> Self {
                let smaller = if self < other { self } else { other };
                if other.is_nan() { self } else { smaller }
            }

            #[inline(always)]
            fn fmax(self, other: Self) -> Self {
                let larger = if self > other { self } else { other };
                if other.is_nan() { self } else { larger }
            }
        }

        impl Square for $type {
            #[inline(always)]
            fn squared(self) -> Self {
                self * self
            }
        }
    )*};
}
scalar!(f32, f64);

macro_rules! vector {
    ($($type:ty),*) => {$(
        #[allow(clippy::disallowed_methods, reason = "the x86 instructions equal these selects")]
        impl MinMax for $type {
            #[inline(always)]
            fn fmin(self, other: Self) -> Self {
                if cfg!(target_arch = "x86_64") {
                    self.min(other)
                } else {
                    Self::select(self.cmplt(other), self, other)
                }
            }

            #[inline(always)]
            fn fmax(self, other: Self) -> Self {
                if cfg!(target_arch = "x86_64") {
                    self.max(other)
                } else {
                    Self::select(self.cmpgt(other), self, other)
                }
            }
        }
    )*};
}
vector!(Vec3A, Vec4);

/// The smallest and the largest component.
pub(crate) trait Reduce {
    fn fmin_element(self) -> f32;
    fn fmax_element(self) -> f32;
}

impl Reduce for Vec3A {
    #[inline(always)]
    fn fmin_element(self) -> f32 {
        let pairs = self.fmin(self.zzz());
        pairs.fmin(pairs.yyy()).x
    }

    #[inline(always)]
    fn fmax_element(self) -> f32 {
        let pairs = self.fmax(self.zzz());
        pairs.fmax(pairs.yyy()).x
    }
}

impl Reduce for Vec4 {
    #[inline(always)]
    fn fmin_element(self) -> f32 {
        let pairs = self.fmin(self.zwxy());
        pairs.fmin(pairs.yxwz()).x
    }

    #[inline(always)]
    fn fmax_element(self) -> f32 {
        let pairs = self.fmax(self.zwxy());
        pairs.fmax(pairs.yxwz()).x
    }
}

/// Sums over four lanes, in a fixed order.
pub(crate) trait Lanes4: Copy + Into<Vec4> {
    #[inline(always)]
    fn sum_lanes(self) -> f32 {
        let lanes: Vec4 = self.into();
        (lanes.x + lanes.y) + (lanes.z + lanes.w)
    }

    #[inline(always)]
    fn dot4(self, other: Self) -> f32 {
        let products = self.into() * other.into();
        let pairs = products + products.zwxy();
        pairs.x + pairs.y
    }

    #[inline(always)]
    fn norm(self) -> f32 {
        self.dot4(self).sqrt()
    }
}

impl Lanes4 for Vec4 {}
impl Lanes4 for Quat {}

pub(crate) trait Direction {
    /// The cross product.
    fn crossed(self, other: Self) -> Self;
    fn normalized(self) -> Self;
}

impl Direction for Vec3A {
    #[inline(always)]
    fn crossed(self, other: Self) -> Self {
        (self.zxy() * other - other.zxy() * self).zxy()
    }

    #[inline(always)]
    fn normalized(self) -> Self {
        self / self.length()
    }
}

pub(crate) trait Rotation {
    /// `self * vector`.
    fn rotate<V: Into<Vec3A> + From<Vec3A>>(self, vector: V) -> V;
    /// `self * first`: the rotation by `first`, and then by `self`.
    fn compose(self, first: Self) -> Self;
    fn normalized(self) -> Self;
    /// Interpolates linearly by the shorter way, and normalises.
    fn nlerp(self, end: Self, fraction: f32) -> Self;
}

impl Rotation for Quat {
    #[inline]
    fn rotate<V: Into<Vec3A> + From<Vec3A>>(self, vector: V) -> V {
        let (vector, axis, w) = (vector.into(), Vec3A::from_vec4(self.into()), Vec3A::splat(self.w));
        let along = vector * (w * w - axis.length_squared()) + axis * (vector.dot(axis) * 2.0);
        V::from(along + axis.crossed(vector) * (w * 2.0))
    }

    #[inline]
    fn compose(self, first: Self) -> Self {
        let (a, b) = (Vec4::from(self), Vec4::from(first));
        let x = a.xxxx() * b.wzyx() * Vec4::new(1.0, -1.0, 1.0, -1.0);
        let y = a.yyyy() * b.zwxy() * Vec4::new(1.0, 1.0, -1.0, -1.0);
        let z = a.zzzz() * b.yxwz() * Vec4::new(-1.0, 1.0, 1.0, -1.0);
        Self::from_vec4((a.wwww() * b + x) + (y + z))
    }

    #[inline]
    fn normalized(self) -> Self {
        self / self.norm()
    }

    #[inline]
    fn nlerp(self, end: Self, fraction: f32) -> Self {
        (self * (1.0 - fraction) + end * (fraction * self.dot4(end).signum())).normalized()
    }
}

/// The inverse of a matrix.
#[inline]
pub(crate) fn inverse(&Mat3A { x_axis: x, y_axis: y, z_axis: z }: &Mat3A) -> Mat3A {
    let cofactors = Mat3A::from_cols(y.crossed(z), z.crossed(x), x.crossed(y));
    (cofactors * z.dot(cofactors.z_axis).recip()).transpose()
}

/// The shortest rotation from one unit vector to another.
pub(crate) fn rotation_between(from: DVec3, to: DVec3) -> Quat {
    const PARALLEL: f64 = 1.0 - 2.0 * f64::EPSILON;
    // The dot product of exact opposites can round to several units above −1, and their cross product is zero.
    const OPPOSITE: f64 = 16.0 * f64::EPSILON - 1.0;
    let (axis, w) = match from.dot(to) {
        cosine if cosine > PARALLEL => return Quat::IDENTITY,
        cosine if cosine < OPPOSITE => (from.any_orthonormal_vector(), 0.0),
        cosine => (from.cross(to), 1.0 + cosine),
    };
    DQuat::from_vec4(axis.extend(w)).normalize().as_quat()
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn zeros_and_nan_are_chosen_by_position() {
        let bits = |numbers: [f32; 2]| numbers.map(f32::to_bits);
        for (a, b) in black_box([(0.0f32, -0.0f32), (-0.0, 0.0), (f32::NAN, 1.0)]) {
            assert_eq!(bits([a.fmin(b), a.fmax(b)]), bits([b, b]));
            let (wide_a, wide_b) = (Vec4::splat(a), Vec4::splat(b));
            assert_eq!(bits([wide_a.fmin(wide_b).x, wide_a.fmax(wide_b).w]), bits([b, b]));
        }
        let nan = black_box(f32::NAN);
        assert_eq!([1.0.fmin(nan), 1.0.fmax(nan)], [1.0, 1.0]);
        assert!(Vec3A::ONE.fmin(Vec3A::splat(nan)).is_nan() && Vec3A::ONE.fmax(Vec3A::splat(nan)).is_nan());
    }

    #[test]
    fn each_agrees_with_glam_to_rounding() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let [a, b] = [(); 2].map(|()| Vec4::from_array([(); 4].map(|()| 2.0 * random.f32() - 1.0)));
            let [u, v] = [a, b].map(Vec3A::from_vec4);
            let [p, q] = [a, b].map(|lanes| Quat::from_vec4(lanes).normalized());
            assert_eq!([a.fmin_element(), a.fmax_element()], [a.min_element(), a.max_element()]);
            assert_eq!([u.fmin_element(), u.fmax_element()], [u.min_element(), u.max_element()]);
            assert!((a.sum_lanes() - a.element_sum()).abs() < 1e-6 && (a.dot4(b) - a.dot(b)).abs() < 1e-6);
            assert!(u.crossed(v).abs_diff_eq(u.cross(v), 1e-6));
            assert!(u.normalized().abs_diff_eq(u.normalize(), 1e-6));
            assert!(p.is_normalized() && p.rotate(v).abs_diff_eq(p * v, 1e-6));
            assert!(p.compose(q).abs_diff_eq(p * q, 1e-6));
            assert!(p.nlerp(q, 0.3).abs_diff_eq(p.lerp(q, 0.3), 1e-6));
            let matrix = Mat3A::from_quat(p) + Mat3A::IDENTITY * 2.0;
            assert!(inverse(&matrix).abs_diff_eq(matrix.inverse(), 1e-6));
            let from = u.as_dvec3().normalize();
            for to in [v.as_dvec3().normalize(), from, -from] {
                assert!((rotation_between(from, to).as_dquat() * from).abs_diff_eq(to, 1e-6));
            }
        }
    }
}
