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
mod width;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use float::{Mask, Wide};
pub(crate) use lanes::{Lanes, X4};
pub(crate) use memory::{prefetch, reserve_huge};
pub(crate) use rotation::WideQuat;
pub(crate) use vector::{WideMat3, WideVec3};
pub(crate) use width::{Width, WithLanes};

/// The most lanes of any width.
pub(crate) const MAX_LANES: usize = 16;

/// Wraps a short expression in its own function, which the compiler optimises once and then inlines.
/// With `#[inline(always)]` alone, every use is optimised separately, and a build takes minutes.
macro_rules! compiled_once {
    ($lanes:expr, $body:expr) => {
        $lanes.run(
            #[inline(always)]
            || $body,
        )
    };
}
use compiled_once;
