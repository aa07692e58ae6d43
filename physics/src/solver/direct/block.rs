//! Vectors and 6 × 6 blocks of `f64`, for the three linear and three angular degrees of freedom of a body.
//!
//! The loops have a fixed order and length, so they compile to the widest instructions and give the same bits on all.

use std::ops::{Add, AddAssign, Index, Mul, Sub, SubAssign};

use glam::DVec3;

/// Padded with two zeros to fill whole SIMD registers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(super) struct Vec6(pub [f64; 8]);

/// By rows.
pub(super) type Block = [Vec6; 6];

impl Vec6 {
    pub const ZERO: Self = Self([0.0; 8]);

    #[inline(always)]
    pub fn new(linear: DVec3, angular: DVec3) -> Self {
        Self([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z, 0.0, 0.0])
    }

    #[inline(always)]
    pub fn linear(&self) -> DVec3 {
        DVec3::from_slice(&self.0)
    }

    #[inline(always)]
    pub fn angular(&self) -> DVec3 {
        DVec3::from_slice(&self.0[3..])
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        let [a, b, c, d, e, f, ..] = self.0;
        (a + c + e) + (b + d + f)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl $trait for Vec6 {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for i in 0..8 {
                    self.0[i] = self.0[i].$method(other.0[i]);
                }
                self
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);

impl Mul<f64> for Vec6 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self * Self([factor; 8])
    }
}

impl AddAssign for Vec6 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec6 {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Index<usize> for Vec6 {
    type Output = f64;

    #[inline(always)]
    fn index(&self, index: usize) -> &f64 {
        &self.0[index]
    }
}

/// Adds the outer product of each pair of vectors to `block`.
#[inline(always)]
pub(super) fn add_outer_products<'a>(block: &mut Block, pairs: impl Iterator<Item = (&'a Vec6, &'a Vec6)>) {
    let mut sum = *block;
    for (column, &row) in pairs {
        for i in 0..6 {
            sum[i] += row * column[i];
        }
    }
    *block = sum;
}
