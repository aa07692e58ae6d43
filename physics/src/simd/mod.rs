//! Arithmetic on 4, 8 or 16 lanes, chosen at run time.
//!
//! A lane's result never depends on the width: there is only `+ - * /`, square root, compare and
//! select, with no fused multiply-add and no sum across lanes.
//!
//! Everything between [`Lanes::run`] and the arithmetic must be `#[inline(always)]`. A function
//! that is not inlined is compiled without the wide instructions, and runs many times slower.

mod float;
mod lanes;
mod memory;
mod rotation;
mod vector;

use fearless_simd::Level;

pub(crate) use float::Wide;
pub(crate) use lanes::{Lanes, X4};
#[cfg(target_arch = "x86_64")]
pub(crate) use lanes::{X8, X16};
pub(crate) use memory::{make_room, prefetch};
pub(crate) use rotation::WideQuat;
pub(crate) use vector::{WideMat3, WideVec3};

/// The most lanes of any width.
pub(crate) const MAX_LANES: usize = 16;

/// Makes a short piece of arithmetic a function of its own, which the compiler boils down once and
/// then inlines. Left to `#[inline(always)]`, every use is boiled down afresh, and a build takes minutes.
macro_rules! compiled_once {
    ($lanes:expr, $body:expr) => {
        $lanes.run(
            #[inline(always)]
            || $body,
        )
    };
}
use compiled_once;

/// How many constraints the solver works on at once. Every level gives the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SimdLevel {
    /// Four lanes: SSE2, or what the processor has in its place.
    Sse2,
    /// Eight lanes.
    Avx2,
    /// Sixteen lanes.
    Avx512,
}

impl SimdLevel {
    /// The widest level that this processor has.
    pub fn detect() -> Self {
        match Level::new() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => Self::Avx512,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => Self::Avx2,
            _ => Self::Sse2,
        }
    }

    /// The widest level that both the processor and `B3D_SIMD` allow.
    pub(crate) fn from_environment() -> Self {
        let name = std::env::var("B3D_SIMD").unwrap_or_default();
        let limit = match name.trim().to_ascii_lowercase().as_str() {
            "sse2" => Self::Sse2,
            "avx2" => Self::Avx2,
            "avx512" | "" => Self::Avx512,
            _ => {
                log::warn!("B3D_SIMD={name} is ignored: it must be sse2, avx2 or avx512");
                Self::Avx512
            }
        };
        limit.min(Self::detect())
    }

    /// Calls `user` with the lanes of this level, or the widest below it that the processor has.
    pub(crate) fn dispatch<U: WithLanes>(self, user: U) -> U::Output {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some(simd), ..) if self >= Self::Avx512 => user.with(X16(simd)),
            (_, Some(simd), _) if self >= Self::Avx2 => user.with(X8(simd)),
            (.., simd) => user.with(X4(simd.expect("every x86-64 processor has SSE2"))),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, simd => user.with(X4(simd)))
    }
}

/// A closure that is generic over the lanes.
pub(crate) trait WithLanes {
    type Output;
    fn with<L: Lanes>(self, lanes: L) -> Self::Output;
}
