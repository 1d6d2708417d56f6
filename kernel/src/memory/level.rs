//! Goal levels.

use crate::{Stored, Word};

/// The place of a state on the goal stack. Higher states have smaller levels, and the three low
/// bits are free for other uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(pub(crate) u16);

impl Level {
    /// The level of the top state.
    pub const TOP: Self = Self(Self::STEP);
    /// The level of an identifier that no state is known to reach. It lies below all others.
    pub const UNKNOWN: Self = Self(Self::STEP.wrapping_neg());
    /// The deepest goal stack that a level can express.
    pub const MAX_DEPTH: i16 = 4000;
    const STEP: u16 = 8;

    pub(crate) const fn at_depth(depth: i16) -> Self {
        Self(depth.cast_unsigned() * Self::STEP)
    }

    /// The level in a word whose low bits hold something else.
    #[inline(always)]
    pub const fn in_word(word: i16) -> Self {
        Self(word.cast_unsigned() & Self::UNKNOWN.0)
    }

    /// The word that has this level, and `bits` for its low ones.
    #[inline(always)]
    pub(crate) const fn with(self, bits: i16) -> i16 {
        self.0.cast_signed() | bits
    }

    /// Only that level has the highest bit, which is the quickest to test.
    #[inline(always)]
    pub(crate) const fn is_unknown(self) -> bool {
        self.0.cast_signed() < 0
    }

    /// The number of the state, from 1 at the top.
    pub const fn depth(self) -> i16 {
        (self.0 / Self::STEP).cast_signed()
    }

    pub(crate) const fn above(self) -> Self {
        Self(self.0 - Self::STEP)
    }

    pub(crate) const fn below(self) -> Self {
        Self(self.0 + Self::STEP)
    }
}

impl<W: Word> Stored<W> for Level {
    #[inline(always)]
    fn from_word(word: W) -> Self {
        Self(word.low().cast_unsigned())
    }

    #[inline(always)]
    fn word(self) -> W {
        self.0.cast_signed().into()
    }
}
