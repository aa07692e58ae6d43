//! One `f32` for each lane.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub, SubAssign};

use fearless_simd::prelude::*;

use super::Lanes;

/// One number for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Wide<L: Lanes>(pub(super) L::Vector);

/// One truth value for each lane.
#[derive(Clone, Copy)]
pub(crate) struct Mask<L: Lanes>(<L::Vector as SimdBase<L::Simd>>::Mask);

impl<L: Lanes> Wide<L> {
    #[inline(always)]
    pub fn lanes(self) -> L {
        L::new(self.0.token())
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> f32 {
        self.0[lane]
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: f32) {
        self.0[lane] = value;
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// The reciprocal, or zero in the lanes that are not above `threshold`.
    #[inline(always)]
    pub fn recip_above(self, threshold: Self) -> Self {
        self.above(threshold).select(self.lanes().splat(1.0) / self, self.lanes().splat(0.0))
    }

    #[inline(always)]
    pub fn above(self, other: Self) -> Mask<L> {
        Mask(self.0.simd_gt(other.0))
    }

    /// Native instructions differ between processors on signed zeros and NaN. The x86 one equals this select.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        if cfg!(target_arch = "x86_64") {
            Self(self.0.max(other.0))
        } else {
            self.above(other).select(self, other)
        }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        if cfg!(target_arch = "x86_64") {
            Self(self.0.min(other.0))
        } else {
            other.above(self).select(self, other)
        }
    }

    #[inline(always)]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        self.lanes().splat(1.0) / self
    }

    #[inline(always)]
    pub fn is_positive(self) -> Mask<L> {
        self.above(self.lanes().splat(0.0))
    }

    /// −1 where it is negative, and otherwise 1.
    #[inline(always)]
    pub fn sign(self) -> Self {
        let lanes = self.lanes();
        lanes.splat(0.0).above(self).select(lanes.splat(-1.0), lanes.splat(1.0))
    }
}

impl<L: Lanes> Mask<L> {
    #[inline(always)]
    pub fn select(self, yes: Wide<L>, no: Wide<L>) -> Wide<L> {
        Wide(self.0.select(yes.0, no.0))
    }

    /// Zero in the other lanes.
    #[inline(always)]
    pub fn keep(self, value: Wide<L>) -> Wide<L> {
        self.select(value, value.lanes().splat(0.0))
    }

    /// Only for skipping work that would change no lane.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }
}

impl<L: Lanes> BitAnd for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<L: Lanes> BitOr for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<L: Lanes> Not for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident) => {
        impl<L: Lanes> $trait for Wide<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<L: Lanes> $trait<f32> for Wide<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(self.lanes().splat(other))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl<L: Lanes> Neg for Wide<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<L: Lanes> AddAssign for Wide<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Lanes> SubAssign for Wide<L> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

#[cfg(test)]
mod tests {
    use crate::base::simd::{Lanes, Width, WithLanes};

    struct Check;

    impl WithLanes for Check {
        type Output = ();

        fn with<L: Lanes>(self, lanes: L) {
            let numbers = std::hint::black_box([0.0, -0.0, 1.0, f32::NAN]);
            for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
                let (x, y) = (lanes.splat(a), lanes.splat(b));
                assert_eq!(x.max(y).lane(0).to_bits(), if a > b { a } else { b }.to_bits());
                assert_eq!(x.min(y).lane(0).to_bits(), if a < b { a } else { b }.to_bits());
            }
        }
    }

    #[test]
    fn the_larger_and_the_smaller_are_chosen_alike_at_every_width() {
        Width::ALL.into_iter().for_each(|width| width.dispatch(Check));
    }
}
