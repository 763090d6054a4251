//! Grundy values.

use std::fmt;
use std::ops::{BitXor, BitXorAssign};

/// The Grundy (Sprague-Grundy) value of a position. Independent positions combine by xor.
///
/// ```
/// use grundy::Nimber;
///
/// assert!(Nimber(3).is_win());
/// assert!(!(Nimber(3) ^ Nimber(3)).is_win());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(pub u32);

impl Nimber {
    /// The value of a position that the player to move loses.
    pub const ZERO: Self = Self(0);

    /// Whether the player to move wins.
    pub const fn is_win(self) -> bool {
        self.0 != 0
    }
}

impl BitXor for Nimber {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Nimber {
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
