//! Arithmetic and its effect on the condition codes.

use crate::decode::{Binary, Bit, Unary};

/// The condition code register, which converts to and from its byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ccr {
    /// The interrupt mask and the two user bits, in their places.
    system: u8,
    h: bool,
    n: bool,
    z: bool,
    v: bool,
    c: bool,
}

const I: u8 = 0x80;
const USER: u8 = 0x50;

impl From<u8> for Ccr {
    #[inline]
    fn from(byte: u8) -> Self {
        Self {
            system: byte & (I | USER),
            h: byte & 0x20 != 0,
            n: byte & 8 != 0,
            z: byte & 4 != 0,
            v: byte & 2 != 0,
            c: byte & 1 != 0,
        }
    }
}

impl From<Ccr> for u8 {
    #[inline]
    fn from(ccr: Ccr) -> Self {
        let [h, n, z, v, c] = [ccr.h, ccr.n, ccr.z, ccr.v, ccr.c].map(u8::from);
        ccr.system | h << 5 | n << 3 | z << 2 | v << 1 | c
    }
}

/// Operand sizes, in bits.
pub const BYTE: u32 = 8;
pub const WORD: u32 = 16;

impl Ccr {
    /// Whether the I bit holds off every interrupt but NMI.
    #[inline]
    pub fn masked(&self) -> bool {
        self.system & I != 0
    }

    /// Sets or clears the I bit.
    #[inline]
    pub fn set_masked(&mut self, masked: bool) {
        self.system = self.system & USER | if masked { I } else { 0 };
    }

    /// Whether a branch with this condition is taken. Each odd one follows its opposite.
    #[inline(always)]
    pub(crate) fn holds(&self, condition: u8) -> bool {
        let odd = match condition | 1 {
            1 => false,
            3 => self.c | self.z,
            5 => self.c,
            7 => self.z,
            9 => self.v,
            11 => self.n,
            13 => self.n ^ self.v,
            _ => self.z | (self.n ^ self.v),
        };
        odd == (condition & 1 == 1)
    }

    /// Moves and logic: N and Z from the value, V cleared.
    #[inline(always)]
    pub(crate) fn moved<const BITS: u32>(&mut self, value: u16) -> u16 {
        self.n = value >> (BITS - 1) != 0;
        self.z = value == 0;
        self.v = false;
        value
    }

    #[inline(always)]
    pub(crate) fn add<const BITS: u32>(&mut self, a: u16, b: u16, carry: bool) -> u16 {
        self.arithmetic::<BITS>(a, b, u32::from(a) + u32::from(b) + u32::from(carry))
    }

    #[inline(always)]
    pub(crate) fn subtract<const BITS: u32>(&mut self, a: u16, b: u16, borrow: bool) -> u16 {
        let difference = u32::from(a).wrapping_sub(u32::from(b) + u32::from(borrow));
        self.arithmetic::<BITS>(a, b, difference)
    }

    /// Sets H, N, Z, V and C from the untruncated sum or difference of `a` and `b`.
    #[inline(always)]
    fn arithmetic<const BITS: u32>(&mut self, a: u16, b: u16, wide: u32) -> u16 {
        let carries = u32::from(a ^ b) ^ wide;
        let carry_into = |bit: u32| carries >> bit & 1 != 0;
        let result = self.moved::<BITS>((wide & ((1 << BITS) - 1)) as u16);
        self.h = carry_into(BITS - 4);
        self.c = carry_into(BITS);
        self.v = carry_into(BITS) != carry_into(BITS - 1);
        result
    }

    /// Returns the destination's new value.
    #[inline(always)]
    pub(crate) fn binary(&mut self, operation: Binary, source: u8, destination: u8) -> u8 {
        let (s, d) = (u16::from(source), u16::from(destination));
        let result = match operation {
            Binary::Add => self.add::<BYTE>(d, s, false),
            Binary::Sub => self.subtract::<BYTE>(d, s, false),
            // With carry, Z can only be cleared, so that it speaks for a whole multi-byte value.
            Binary::Addx => {
                let (z, sum) = (self.z, self.add::<BYTE>(d, s, self.c));
                self.z &= z;
                sum
            }
            Binary::Subx => {
                let (z, difference) = (self.z, self.subtract::<BYTE>(d, s, self.c));
                self.z &= z;
                difference
            }
            Binary::Cmp => {
                self.subtract::<BYTE>(d, s, false);
                d
            }
            Binary::Or => self.moved::<BYTE>(d | s),
            Binary::Xor => self.moved::<BYTE>(d ^ s),
            Binary::And => self.moved::<BYTE>(d & s),
            Binary::Mov => self.moved::<BYTE>(s),
        };
        result as u8
    }

    #[inline(always)]
    pub(crate) fn unary(&mut self, operation: Unary, x: u8) -> u8 {
        let (top, bottom, carry) = (x & 0x80 != 0, x & 1 != 0, u8::from(self.c));
        let (result, v, c) = match operation {
            Unary::Neg => return self.subtract::<BYTE>(0, x.into(), false) as u8,
            Unary::Inc => (x.wrapping_add(1), x == 0x7f, self.c),
            Unary::Dec => (x.wrapping_sub(1), x == 0x80, self.c),
            Unary::Not => (!x, false, self.c),
            Unary::Shll => (x << 1, false, top),
            Unary::Shal => (x << 1, top != (x & 0x40 != 0), top),
            Unary::Shlr => (x >> 1, false, bottom),
            Unary::Shar => (x >> 1 | x & 0x80, false, bottom),
            Unary::Rotxl => (x << 1 | carry, false, top),
            Unary::Rotl => (x.rotate_left(1), false, top),
            Unary::Rotxr => (x >> 1 | carry << 7, false, bottom),
            Unary::Rotr => (x.rotate_right(1), false, bottom),
            // The manual leaves H and V undefined after a decimal adjustment. They stay.
            Unary::Daa => {
                let (units, tens) = (self.h || x & 15 > 9, self.c || x > 0x99);
                let adjustment = 0x06 * u8::from(units) + 0x60 * u8::from(tens);
                (x.wrapping_add(adjustment), self.v, tens)
            }
            Unary::Das => {
                let adjustment = 0x06 * u8::from(self.h) + 0x60 * carry;
                (x.wrapping_sub(adjustment), self.v, self.c)
            }
        };
        self.moved::<BYTE>(result.into());
        (self.v, self.c) = (v, c);
        result
    }

    /// Returns the operand's new value.
    #[inline(always)]
    pub(crate) fn bit(&mut self, operation: Bit, number: u8, x: u8) -> u8 {
        let mask = 1 << (number & 7);
        let bit = x & mask != 0;
        let with = |set: bool| if set { x | mask } else { x & !mask };
        match operation {
            Bit::Bset => return with(true),
            Bit::Bnot => return with(!bit),
            Bit::Bclr => return with(false),
            Bit::Bst => return with(self.c),
            Bit::Bist => return with(!self.c),
            Bit::Btst => self.z = !bit,
            Bit::Bor => self.c |= bit,
            Bit::Bior => self.c |= !bit,
            Bit::Bxor => self.c ^= bit,
            Bit::Bixor => self.c ^= !bit,
            Bit::Band => self.c &= bit,
            Bit::Biand => self.c &= !bit,
            Bit::Bld => self.c = bit,
            Bit::Bild => self.c = !bit,
        }
        x
    }

    /// Remainder in the high byte, quotient in the low. The manual leaves the result undefined
    /// when the quotient does not fit: it is truncated, and division by zero keeps the dividend.
    #[inline(always)]
    pub(crate) fn divide(&mut self, dividend: u16, divisor: u8) -> u16 {
        self.n = divisor & 0x80 != 0;
        self.z = divisor == 0;
        match u16::from(divisor) {
            0 => dividend,
            divisor => (dividend % divisor) << 8 | (dividend / divisor) & 0xff,
        }
    }
}
