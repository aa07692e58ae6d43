//! The three widths, and the exchange between one record a lane and one vector a field.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16};

use super::Wide;

/// A vector width, together with the proof that the processor can run it.
pub(crate) trait Lanes: Copy + Send + Sync + 'static {
    const COUNT: usize;
    type Simd: Simd;
    type Vector: SimdFloat<Self::Simd, Element = f32>;
    /// An index for each lane.
    type Indices: Copy + Default + Send + Sync + AsRef<[u32]> + AsMut<[u32]>;

    fn new(simd: Self::Simd) -> Self;
    fn simd(self) -> Self::Simd;
    /// Lays the records `first`, `first + 4`, ... side by side.
    fn join(self, first: usize, record: &impl Fn(usize) -> [f32; 4]) -> Self::Vector;
    /// The inverse of [`Self::join`].
    fn split(vector: Self::Vector, first: usize, record: &mut impl FnMut(usize, [f32; 4]));

    /// Runs `kernel` with this width's instructions enabled.
    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.simd().vectorize(kernel)
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Wide<Self> {
        Wide(Self::Vector::splat(self.simd(), value))
    }

    /// Loads one number for each lane.
    #[inline(always)]
    fn each(self, value: impl Fn(usize) -> f32) -> Wide<Self> {
        Wide(Self::Vector::from_fn(self.simd(), value))
    }

    /// Loads a record of four numbers for each lane, and returns a vector for each of the four.
    #[inline(always)]
    fn gather(self, record: impl Fn(usize) -> [f32; 4]) -> [Wide<Self>; 4] {
        let rows =
            [self.join(0, &record), self.join(1, &record), self.join(2, &record), self.join(3, &record)];
        let [x, y, z, w] = transpose(self, rows);
        [Wide(x), Wide(y), Wide(z), Wide(w)]
    }

    /// The inverse of [`Self::gather`].
    #[inline(always)]
    fn scatter(self, [x, y, z, w]: [Wide<Self>; 4], mut record: impl FnMut(usize, [f32; 4])) {
        let rows = transpose(self, [x.0, y.0, z.0, w.0]);
        Self::split(rows[0], 0, &mut record);
        Self::split(rows[1], 1, &mut record);
        Self::split(rows[2], 2, &mut record);
        Self::split(rows[3], 3, &mut record);
    }
}

/// Transposes each 4 × 4 block of four vectors.
#[inline(always)]
fn transpose<L: Lanes>(lanes: L, [a, b, c, d]: [L::Vector; 4]) -> [L::Vector; 4] {
    let (ac_low, ac_high) = (zip_blocks::<L, 0>(lanes, a, c), zip_blocks::<L, 2>(lanes, a, c));
    let (bd_low, bd_high) = (zip_blocks::<L, 0>(lanes, b, d), zip_blocks::<L, 2>(lanes, b, d));
    [
        zip_blocks::<L, 0>(lanes, ac_low, bd_low),
        zip_blocks::<L, 2>(lanes, ac_low, bd_low),
        zip_blocks::<L, 0>(lanes, ac_high, bd_high),
        zip_blocks::<L, 2>(lanes, ac_high, bd_high),
    ]
}

/// Interleaves elements `FROM` and `FROM + 1` of each block of four. It compiles to one unpack instruction.
#[inline(always)]
fn zip_blocks<L: Lanes, const FROM: usize>(lanes: L, a: L::Vector, b: L::Vector) -> L::Vector {
    L::Vector::from_fn(
        lanes.simd(),
        #[inline(always)]
        |i| (if i % 2 == 0 { a } else { b })[i / 4 * 4 + FROM + i % 4 / 2],
    )
}

macro_rules! width {
    ($count:literal, $vector:ident) => {
        const COUNT: usize = $count;
        type Simd = S;
        type Vector = $vector<S>;
        type Indices = [u32; $count];

        #[inline(always)]
        fn new(simd: S) -> Self {
            Self(simd)
        }

        #[inline(always)]
        fn simd(self) -> S {
            self.0
        }
    };
}

#[derive(Clone, Copy)]
pub(crate) struct X4<S>(pub S);

impl<S: Simd> Lanes for X4<S> {
    width!(4, f32x4);

    #[inline(always)]
    fn join(self, first: usize, record: &impl Fn(usize) -> [f32; 4]) -> f32x4<S> {
        record(first).simd_into(self.0)
    }

    #[inline(always)]
    fn split(vector: f32x4<S>, first: usize, record: &mut impl FnMut(usize, [f32; 4])) {
        record(first, *vector);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct X8<S>(pub S);

impl<S: Simd> Lanes for X8<S> {
    width!(8, f32x8);

    #[inline(always)]
    fn join(self, first: usize, record: &impl Fn(usize) -> [f32; 4]) -> f32x8<S> {
        X4(self.0).join(first, record).combine(X4(self.0).join(first + 4, record))
    }

    #[inline(always)]
    fn split(vector: f32x8<S>, first: usize, record: &mut impl FnMut(usize, [f32; 4])) {
        let (low, high) = vector.split();
        X4::split(low, first, record);
        X4::split(high, first + 4, record);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct X16<S>(pub S);

impl<S: Simd> Lanes for X16<S> {
    width!(16, f32x16);

    #[inline(always)]
    fn join(self, first: usize, record: &impl Fn(usize) -> [f32; 4]) -> f32x16<S> {
        X8(self.0).join(first, record).combine(X8(self.0).join(first + 8, record))
    }

    #[inline(always)]
    fn split(vector: f32x16<S>, first: usize, record: &mut impl FnMut(usize, [f32; 4])) {
        let (low, high) = vector.split();
        X8::split(low, first, record);
        X8::split(high, first + 8, record);
    }
}
