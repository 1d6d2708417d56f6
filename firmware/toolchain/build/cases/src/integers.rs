//! Every integer operation, at each width.

use core::hint::cold_path;

use crate::Sum;

macro_rules! operations {
    ($module:ident, $int:ty, $add:ident, $as:ty) => {
        // The 32-bit copies are large, so not all of them are run.
        #[allow(dead_code)]
        pub mod $module {
            use crate::Sum;

            #[inline(never)]
            pub fn arithmetic(a: u32, b: u32) -> u32 {
                let (a, b, mut sum) = (a as $int, b as $int, Sum::default());
                let mut add = |value: $int| sum.$add(value as $as);
                add(a.wrapping_add(b));
                add(a.wrapping_sub(b));
                add(a.wrapping_mul(b));
                add(a.wrapping_mul(10));
                add(a.wrapping_neg());
                add(a & b);
                add(a | b);
                add(a ^ !b);
                add(a & 0x7f0f_ff00_u32 as $int);
                add(a | 0xff00_00f1_u32 as $int);
                add(a.wrapping_add(3));
                add(b.wrapping_sub(2));
                add(a.wrapping_add(0x0123_4500_u32 as $int));
                add(b.wrapping_sub(100));
                add(a.checked_div(b).unwrap_or(5));
                add(a.checked_rem(b).unwrap_or(6));
                add(a / 10);
                add(b % 8);
                sum.0
            }

            #[inline(never)]
            pub fn shifts(a: u32, b: u32) -> u32 {
                let (a, mut sum) = (a as $int, Sum::default());
                let mut add = |value: $int| sum.$add(value as $as);
                add(a.wrapping_shl(b));
                add(a.wrapping_shr(b));
                add(a << 1);
                add(a >> 2);
                add(a << 6);
                add(a >> 5);
                add(a.wrapping_shl(8));
                add(a.wrapping_shr(9));
                add(a.wrapping_shl(13));
                add(a.wrapping_shr(22));
                add(a.wrapping_shr(31));
                add(a.rotate_left(3));
                add(a.rotate_right(b));
                sum.0
            }

            #[inline(never)]
            pub fn comparisons(a: u32, b: u32) -> u32 {
                let (a, b, mut sum) = (a as $int, b as $int, Sum::default());
                let mut add = |truth: bool| sum.word(truth.into());
                add(a == b);
                add(a < b);
                add(a <= b);
                add(a != 0);
                add(a == 0x7f);
                add(a > 1);
                add(b >= 0x0100_0100_u32 as $int | 2);
                add(a < 0xffff_ff80_u32 as $int);
                add(a.leading_zeros() == 0);
                add(a & 0x40 == 0);
                add(b & 3 == 2);
                add((3..100).contains(&b));
                sum.0
            }

            #[inline(never)]
            pub fn intrinsics(a: u32, b: u32) -> u32 {
                let (a, b, mut sum) = (a as $int, b as $int, Sum::default());
                let mut add = |value: $int| sum.$add(value as $as);
                add(a.checked_add(b).unwrap_or(1));
                add(a.checked_sub(b).unwrap_or(2));
                add(a.checked_mul(b).unwrap_or(3));
                add(a.saturating_add(b));
                add(a.saturating_sub(b));
                add(a.min(b));
                add(a.max(b));
                add(a.abs_diff(b) as $int);
                add(a.cmp(&b) as $int);
                sum.0
            }
        }
    };
}

operations!(unsigned8, u8, word, u16);
operations!(signed8, i8, word, u16);
operations!(unsigned16, u16, word, u16);
operations!(signed16, i16, word, u16);
operations!(unsigned32, u32, long, u32);
operations!(signed32, i32, long, u32);

#[inline(never)]
pub fn wide(a: u32, b: u32) -> u32 {
    let (joined, product) = (
        u64::from(a) << 32 | u64::from(b),
        i64::from(a as i16) * i64::from(b as i32),
    );
    let mut mixed = joined.wrapping_sub(product as u64) >> (a & 15);
    if (joined as i64) < product {
        cold_path();
        mixed = !mixed;
    }
    (mixed >> 32) as u32
        ^ mixed as u32
        ^ (a as i32)
            .checked_add(b as i32)
            .map_or(7, i32::unsigned_abs)
}

#[inline(never)]
pub fn bits(a: u32, b: u32) -> u32 {
    let mut sum = Sum::default();
    sum.long(a.swap_bytes());
    sum.word((b as u16).swap_bytes());
    sum.word((b as u8).reverse_bits().into());
    sum.long(a.count_ones());
    sum.long((a as u16).leading_zeros());
    sum.long((b as u16).trailing_zeros());
    sum.0
}

/// Tests of tags and signs, as the kernel makes them.
#[inline(never)]
pub fn masks(a: u32, b: u32) -> u32 {
    let (word, mut sum) = (a as i16, Sum::default());
    let mut add = |truth: bool| sum.word(truth.into());
    add(word < 0 && word & 1 == 0);
    add(word & 0x0204 == 0x0200);
    add(b & 0x8000_0100 != 0x100);
    add(word <= 0);
    add(word > 0x7f);
    sum.word((word as u16 >> 2) & 6);
    sum.word((word >> 7) as u8 as u16);
    sum.word(match b as i16 {
        -1 => word.wrapping_abs() as u16,
        -2 | -128 => word as u16,
        -3 => return 1,
        _ => 9,
    });
    let (total, carry) = (a as u16).overflowing_add(b as u16);
    let (difference, borrow) = (a as u16).overflowing_sub(b as u16);
    sum.word(total ^ u16::from(carry));
    sum.word(difference ^ u16::from(borrow));
    sum.0
}
