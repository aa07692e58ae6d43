//! Choosing how many lanes to use, by the processor and `B3D_SIMD`.

use fearless_simd::Level;

use super::lanes::{Lanes, X4};
#[cfg(target_arch = "x86_64")]
use super::x86::{X8, X16};

/// How many constraints the solver works on at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    /// SSE2, NEON, WebAssembly's SIMD, or scalar arithmetic where there is none of those.
    Four = 4,
    /// AVX2.
    Eight = 8,
    /// AVX-512.
    Sixteen = 16,
}

/// A closure that is generic over the lanes.
pub(crate) trait WithLanes {
    type Output;
    fn with<L: Lanes>(self, lanes: L) -> Self::Output;
}

impl Width {
    pub const ALL: [Self; 3] = [Self::Four, Self::Eight, Self::Sixteen];

    /// The widest that this processor has.
    pub fn detect() -> Self {
        match Level::new() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => Self::Sixteen,
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => Self::Eight,
            _ => Self::Four,
        }
    }

    /// The widest that both the processor and `B3D_SIMD` allow.
    pub fn allowed() -> Self {
        let name = std::env::var("B3D_SIMD").unwrap_or_default();
        let cap = Self::named(&name).unwrap_or_else(|| {
            log::warn!("B3D_SIMD={name} is ignored: it must be sse2, neon, avx2 or avx512");
            Self::Sixteen
        });
        cap.min(Self::detect())
    }

    /// The widest that has no more than `lanes`, or else the narrowest.
    pub fn at_most(lanes: usize) -> Self {
        Self::ALL.into_iter().rfind(|&width| width as usize <= lanes).unwrap_or(Self::Four)
    }

    /// A name stands for its width on any processor, so one setting serves both x86 and Arm.
    fn named(name: &str) -> Option<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "sse2" | "neon" => Some(Self::Four),
            "avx2" => Some(Self::Eight),
            "avx512" | "" => Some(Self::Sixteen),
            _ => None,
        }
    }

    /// Calls `kernel` with the lanes of this width, or the widest below it that the processor has.
    pub fn dispatch<U: WithLanes>(self, kernel: U) -> U::Output {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some(simd), ..) if self >= Self::Sixteen => kernel.with(X16(simd)),
            (_, Some(simd), _) if self >= Self::Eight => kernel.with(X8(simd)),
            (.., simd) => kernel.with(X4(simd.expect("every x86-64 processor has SSE2"))),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, simd => kernel.with(X4(simd)))
    }

    /// Calls `kernel` with sixteen lanes made of narrower instructions, to test that width on any x86-64 processor.
    #[cfg(test)]
    pub fn emulate_sixteen<U: WithLanes>(kernel: U) -> Option<U::Output> {
        cfg_select! {
            target_arch = "x86_64" => Level::new().as_sse2().map(|simd| kernel.with(X16(simd))),
            _ => {
                drop(kernel);
                None
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Scalar arithmetic gives the same bits, so no other test would notice a fall back to it.
    #[test]
    #[cfg(target_arch = "aarch64")]
    fn arm_runs_on_neon() {
        struct IsNeon;
        impl WithLanes for IsNeon {
            type Output = bool;

            fn with<L: Lanes>(self, lanes: L) -> bool {
                fearless_simd::Simd::level(lanes.simd()).as_neon().is_some()
            }
        }
        assert!(Width::detect().dispatch(IsNeon));
    }

    #[test]
    fn names_and_counts_choose_a_width_on_any_processor() {
        let named =
            ["sse2", " NEON", "avx2", "avx512", "", "sve"].map(|name| Some(Width::named(name)? as u8));
        assert_eq!(named, [Some(4), Some(4), Some(8), Some(16), Some(16), None]);
        assert_eq!(
            [0, 4, 7, 8, 16, usize::MAX].map(|lanes| Width::at_most(lanes) as u8),
            [4, 4, 4, 8, 16, 16]
        );
    }
}
