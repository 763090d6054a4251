//! The choice of vector instructions, made at run time.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use fearless_simd::{Level, Simd};

static IN_USE: OnceLock<SimdLevel> = OnceLock::new();

/// A set of vector instructions that this machine runs. Results are the same on all of them.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    pub(crate) level: Level,
}

impl SimdLevel {
    /// Every level that this machine runs, the best first.
    pub fn available() -> Vec<Self> {
        let candidates = [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", Level::new().as_avx512().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", Level::new().as_avx2().map(Simd::level)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", Level::new().as_sse4_2().map(Simd::level)),
            (BASELINE, Some(Level::baseline())),
        ];
        let present = |(name, level): (_, Option<_>)| Some(Self { name, level: level? });
        candidates.into_iter().filter_map(present).collect()
    }

    /// The level that this process uses: the best one, unless another was [held](Self::hold).
    #[inline]
    pub fn in_use() -> Self {
        *IN_USE.get_or_init(|| Self::available()[0])
    }

    /// Holds this process to this level.
    ///
    /// # Errors
    ///
    /// Gives the level back if one is already in use, so call it before solving anything.
    pub fn hold(self) -> Result<(), Self> {
        IN_USE.set(self)
    }
}

const BASELINE: &str = if cfg!(target_arch = "x86_64") {
    "sse2"
} else if cfg!(target_arch = "aarch64") {
    "neon"
} else {
    "baseline"
};

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for SimdLevel {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let levels = Self::available();
        levels.iter().copied().find(|level| level.name.eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names: Vec<_> = levels.iter().map(|level| level.name).collect();
                format!("this machine runs {}", names.join(", "))
            },
        )
    }
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch<S: Simd>(simd: S, address: *const u8) {
    hint_prefetch(simd, address, true);
}

/// Like [`prefetch`], for data that is read only once, and so need not stay in the cache.
#[inline(always)]
pub(crate) fn prefetch_once<S: Simd>(simd: S, address: *const u8) {
    hint_prefetch(simd, address, false);
}

/// Only x86-64 has a stable way to prefetch.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "it does nothing"))]
fn hint_prefetch<S: Simd>(simd: S, address: *const u8, is_reused: bool) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_NTA, _MM_HINT_T0, _mm_prefetch};

        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(sse2: Sse2, address: *const u8, is_reused: bool) {
                match is_reused {
                    true => _mm_prefetch::<_MM_HINT_T0>(address.cast()),
                    false => _mm_prefetch::<_MM_HINT_NTA>(address.cast()),
                }
            }
        );
        hint(sse2, address, is_reused);
    }
}

/// Whether one instruction shuffles the bytes of a vector by another. SSE2 has none.
#[inline(always)]
pub(crate) fn has_byte_shuffle<S: Simd>(simd: S) -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return simd.level().as_sse4_2().is_some();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    return !simd.level().is_fallback();
}
