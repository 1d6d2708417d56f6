//! Loads and stores.
//!
//! The IR is little-endian and the H8/300 is big-endian. Aligned words are accessed as they are,
//! and a byte is accessed with bit 0 of its address flipped, so memory is little-endian to Rust.

use super::Selector;
use super::value::{Word, bytes_of, words_of};
use crate::h8::{Address, Alu, Half, Inst, Part, SP, Source};
use crate::ir::{Access, Binary, Op, Type, Value};
use crate::symbol::Constant;

impl Selector<'_> {
    /// The addressing mode that reaches an address.
    pub fn address(&mut self, address: &Value, volatile: bool) -> Address {
        let (base, offset) = match (address, self.source.op_of(address)) {
            (Value::Local(local), Some(Op::Binary(Binary::Add, base, offset)))
                if self.uses.is_only_an_address(*local) =>
            {
                offset
                    .as_constant()
                    .map_or((address, Constant::ZERO), |offset| (base, offset))
            }
            _ => (address, Constant::ZERO),
        };
        let (base, offset) = match self.words(base)[0] {
            Word::Frame(start) if offset.symbol.is_none() => (Some(SP), offset.plus(start)),
            Word::Constant(start) if offset.symbol.is_none() => (None, start.plus(offset.offset)),
            word => (Some(self.register(word, Half::Both)), offset),
        };
        Address {
            base,
            offset,
            volatile,
        }
    }

    /// Where the byte is that Rust sees at an address.
    fn flipped(&mut self, address: Address, is_even: bool) -> Address {
        let is_odd_offset = address.offset.offset % 2 == 1;
        match address.base {
            _ if is_even => address.plus(1),
            None | Some(SP) => address.plus(if is_odd_offset { u16::MAX } else { 1 }),
            Some(base) => {
                let flipped = self.copy_word(Word::Reg(base), Half::Both);
                if is_odd_offset {
                    self.emit(Inst::Step(flipped, 1));
                }
                self.emit(Inst::Alu(Alu::Xor, flipped.low(), Source::Immediate(1)));
                Address {
                    base: Some(flipped),
                    ..address.plus(if is_odd_offset { u16::MAX } else { 0 })
                }
            }
        }
    }

    /// Emits one access for each word of a value, or for each byte where it may be unaligned.
    fn transfer(&mut self, access: &Access, parts: &[Part], make: impl Fn(Part, Address) -> Inst) {
        let mut address = self.address(&access.address, access.volatile);
        let aligned = access.aligned
            || matches!(address.base, None | Some(SP)) && address.offset.offset.is_multiple_of(2);
        for part in if aligned {
            parts.to_vec()
        } else {
            bytes_of(parts)
        } {
            let place = if part.is_word() {
                address
            } else {
                self.flipped(address, aligned)
            };
            self.emit(make(part, place));
            address = address.plus(if part.is_word() { 2 } else { 1 });
        }
    }

    pub fn load(&mut self, access: &Access, ty: &Type) -> Vec<Word> {
        let parts = self.new_parts(ty);
        self.transfer(access, &parts, Inst::Load);
        words_of(&parts)
    }

    pub fn store(&mut self, access: &Access, value: &Value) {
        if !matches!(value, Value::Undefined(_)) {
            let parts = self.registers(value);
            self.transfer(access, &parts, |part, address| Inst::Store(address, part));
        }
    }
}
