//! The two configurations: 16-bit words for the brick, 64-bit words for the host.

use core::fmt::Debug;
use core::hash::Hash;
use core::ops::{BitAnd, BitOr, Shl, Shr};

use crate::brick;

/// The unit of memory, and the configuration that goes with its width.
///
/// Addresses are negative words, and neighbouring words lie two apart.
pub trait Word:
    Copy
    + Debug
    + Hash
    + Ord
    + From<i16>
    + Into<i64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The word that is no address and no symbol.
    const ZERO: Self;
    /// The greatest word.
    const MAX: Self;
    /// The address just above the kernel's memory.
    const TOP: Self;
    /// Whether lists have back links, memories are hashed and joins are unlinked. All of these
    /// pay only when lists are long. They change neither what happens nor its order.
    const INDEXED: bool;
    /// The words in a cell. Every record takes one cell.
    const CELL_WORDS: i16 = if Self::INDEXED { 16 } else { 8 };
    /// The words that the hash tables take together, as a distance between addresses.
    const TABLES: Self;
    /// Whether this is the host, whose [`Machine`](crate::Machine) adds floats, numeric
    /// preferences and functions, and for which code size does not count.
    const HOST: bool;

    /// The low bits of `value`.
    fn truncate(value: i64) -> Self;
    /// The low 16 bits.
    fn low(self) -> i16;
    /// The wrapping sum.
    fn plus(self, other: Self) -> Self;
    /// The wrapping difference.
    fn minus(self, other: Self) -> Self;
    /// The wrapping product.
    fn times(self, other: Self) -> Self;
    /// The quotient and the remainder, where this is not negative and `other` is positive.
    fn divide(self, other: Self) -> (Self, Self);
    /// Where in a hash table a key belongs, as a distance from its start. A table that can grow
    /// leaves `unused_bits` of the hash out.
    fn bucket(_key: [Self; 3], _unused_bits: i16) -> Self {
        unreachable!("only indexed words have these tables")
    }

    /// The wrapping sum with a small number.
    #[inline(always)]
    fn offset(self, distance: i16) -> Self {
        self.plus(distance.into())
    }
}

macro_rules! arithmetic {
    () => {
        const ZERO: Self = 0;
        const MAX: Self = Self::MAX;

        #[inline(always)]
        fn truncate(value: i64) -> Self {
            value as Self
        }
        #[inline(always)]
        fn low(self) -> i16 {
            i64::from(self) as i16
        }
        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            self.wrapping_add(other)
        }
        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            self.wrapping_sub(other)
        }
        #[inline(always)]
        fn times(self, other: Self) -> Self {
            self.wrapping_mul(other)
        }
        #[inline(always)]
        fn divide(self, other: Self) -> (Self, Self) {
            let (a, b) = (self.cast_unsigned(), other.cast_unsigned());
            ((a / b).cast_signed(), (a % b).cast_signed())
        }
    };
}

impl Word for i16 {
    const TOP: Self = brick::TOP.cast_signed();
    const INDEXED: bool = false;
    const TABLES: Self = 0;
    const HOST: bool = false;
    arithmetic!();
}

pub(crate) const MOST_BUCKET_BITS: i16 = 17;

impl Word for i64 {
    const TOP: Self = 0;
    const INDEXED: bool = true;
    const TABLES: Self = (2 * crate::heap::TABLE_COUNT as i64) << MOST_BUCKET_BITS;
    const HOST: bool = true;
    arithmetic!();

    /// The high bits of a sum of products, since every bit of the key bears on those.
    #[inline(always)]
    fn bucket([a, b, c]: [Self; 3], unused_bits: i16) -> Self {
        let hash = (a.times(0x2545_f491_4f6c_dd1d))
            .plus(b.times(0x5851_f42d_4c95_7f2d))
            .plus(c.times(0x1405_7b7e_f767_814f));
        2 * (hash.cast_unsigned() >> unused_bits).cast_signed()
    }
}
