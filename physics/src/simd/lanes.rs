//! The three widths, and the exchange between one record a lane and one vector a field.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16};
use glam::Vec4;

use super::{Wide, compiled_once};

/// A vector width, together with the proof that the processor can run it.
pub(crate) trait Lanes: Copy + Send + Sync + 'static {
    const COUNT: usize;
    type Simd: Simd;
    type Vector: SimdFloat<Self::Simd, Element = f32>;
    /// An index for each lane.
    type Indices: Copy + Default + Send + Sync + AsRef<[u32]> + AsMut<[u32]>;
    /// Four numbers for each lane.
    type Records: Copy + Default + AsRef<[Vec4]> + AsMut<[Vec4]>;

    fn new(simd: Self::Simd) -> Self;
    fn simd(self) -> Self::Simd;
    /// Lays the records 0, 4, 8, ... side by side.
    fn join(self, records: &[Vec4]) -> Self::Vector;
    /// The inverse of [`Self::join`].
    fn split(vector: Self::Vector, records: &mut [Vec4]);
    /// In each block of four, interleaves the low halves of `a` and `b`, and the high halves.
    fn zip_blocks(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    /// Runs `kernel` with this width's instructions enabled.
    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.simd().vectorize(kernel)
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Wide<Self> {
        Wide(Self::Vector::splat(self.simd(), value))
    }

    /// Loads a record of four numbers for each lane, and returns a vector for each of the four.
    #[inline(always)]
    fn gather(self, record: impl Fn(usize) -> Vec4) -> [Wide<Self>; 4] {
        let mut records = Self::Records::default();
        for lane in 0..Self::COUNT {
            records.as_mut()[lane] = record(lane);
        }
        to_fields(self, &records)
    }

    /// The inverse of [`Self::gather`].
    #[inline(always)]
    fn scatter(self, fields: [Wide<Self>; 4], mut record: impl FnMut(usize, Vec4)) {
        let records = to_records(self, fields);
        for lane in 0..Self::COUNT {
            record(lane, records.as_ref()[lane]);
        }
    }
}

#[inline(always)]
fn to_fields<L: Lanes>(lanes: L, records: &L::Records) -> [Wide<L>; 4] {
    compiled_once!(lanes, {
        let records = records.as_ref();
        let rows = [
            lanes.join(records),
            lanes.join(&records[1..]),
            lanes.join(&records[2..]),
            lanes.join(&records[3..]),
        ];
        let [x, y, z, w] = transpose(lanes, rows);
        [Wide(x), Wide(y), Wide(z), Wide(w)]
    })
}

#[inline(always)]
fn to_records<L: Lanes>(lanes: L, [x, y, z, w]: [Wide<L>; 4]) -> L::Records {
    compiled_once!(lanes, {
        let (rows, mut records) = (transpose(lanes, [x.0, y.0, z.0, w.0]), L::Records::default());
        L::split(rows[0], records.as_mut());
        L::split(rows[1], &mut records.as_mut()[1..]);
        L::split(rows[2], &mut records.as_mut()[2..]);
        L::split(rows[3], &mut records.as_mut()[3..]);
        records
    })
}

/// Transposes each 4 × 4 block of four vectors.
#[inline(always)]
fn transpose<L: Lanes>(lanes: L, [a, b, c, d]: [L::Vector; 4]) -> [L::Vector; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (lanes.zip_blocks(a, c), lanes.zip_blocks(b, d));
    let ([x, y], [z, w]) = (lanes.zip_blocks(ac_low, bd_low), lanes.zip_blocks(ac_high, bd_high));
    [x, y, z, w]
}

macro_rules! width {
    ($count:literal, $vector:ident) => {
        const COUNT: usize = $count;
        type Simd = S;
        type Vector = $vector<S>;
        type Indices = [u32; $count];
        type Records = [Vec4; $count];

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
    fn zip_blocks(self, a: f32x4<S>, b: f32x4<S>) -> [f32x4<S>; 2] {
        [a.zip_low(b), a.zip_high(b)]
    }

    #[inline(always)]
    fn join(self, records: &[Vec4]) -> f32x4<S> {
        f32x4::load_array_ref(self.0, records[0].as_ref())
    }

    #[inline(always)]
    fn split(vector: f32x4<S>, records: &mut [Vec4]) {
        vector.store_array(records[0].as_mut());
    }
}

#[derive(Clone, Copy)]
pub(crate) struct X8<S>(pub S);

impl<S: Simd> Lanes for X8<S> {
    width!(8, f32x8);

    #[inline(always)]
    fn zip_blocks(self, a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.0.level().as_avx2() {
            let (low, high) = x86::unpack_8(avx2, a.into(), b.into());
            return [low.simd_into(self.0), high.simd_into(self.0)];
        }
        let (a, b) = (a.split(), b.split());
        let (first, second) = (X4(self.0).zip_blocks(a.0, b.0), X4(self.0).zip_blocks(a.1, b.1));
        [first[0].combine(second[0]), first[1].combine(second[1])]
    }

    #[inline(always)]
    fn join(self, records: &[Vec4]) -> f32x8<S> {
        X4(self.0).join(records).combine(X4(self.0).join(&records[4..]))
    }

    #[inline(always)]
    fn split(vector: f32x8<S>, records: &mut [Vec4]) {
        let (low, high) = vector.split();
        X4::split(low, records);
        X4::split(high, &mut records[4..]);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct X16<S>(pub S);

impl<S: Simd> Lanes for X16<S> {
    width!(16, f32x16);

    #[inline(always)]
    fn zip_blocks(self, a: f32x16<S>, b: f32x16<S>) -> [f32x16<S>; 2] {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.0.level().as_avx512() {
            let (low, high) = x86::unpack_16(avx512, a.into(), b.into());
            return [low.simd_into(self.0), high.simd_into(self.0)];
        }
        let (a, b) = (a.split(), b.split());
        let (first, second) = (X8(self.0).zip_blocks(a.0, b.0), X8(self.0).zip_blocks(a.1, b.1));
        [first[0].combine(second[0]), first[1].combine(second[1])]
    }

    #[inline(always)]
    fn join(self, records: &[Vec4]) -> f32x16<S> {
        X8(self.0).join(records).combine(X8(self.0).join(&records[8..]))
    }

    #[inline(always)]
    fn split(vector: f32x16<S>, records: &mut [Vec4]) {
        let (low, high) = vector.split();
        X8::split(low, records);
        X8::split(high, &mut records[8..]);
    }
}

/// The portable zips cross blocks, which takes three instructions where these take one.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn unpack_8(_avx2: Avx2, a: __m256, b: __m256) -> (__m256, __m256) {
            (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn unpack_16(_avx512: Avx512, a: __m512, b: __m512) -> (__m512, __m512) {
            (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b))
        }
    );
}
