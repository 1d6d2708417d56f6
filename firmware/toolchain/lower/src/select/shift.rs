//! Shifts. The H8/300 shifts one byte by one bit.

use super::Selector;
use super::value::{ZERO, bytes_of};
use crate::h8::{Alu, Condition, End, Half, Inst, Part, Source, Unary};
use crate::ir::{Binary, Value};

/// A shift by a constant that would take more instructions than this becomes a loop.
const LONGEST_UNROLLED: usize = 10;

/// Shifts some bytes, the least significant first, by one bit.
fn step(op: Binary, bytes: &[Part]) -> Vec<Inst> {
    match (op, bytes) {
        (_, []) => Vec::new(),
        (Binary::Shl, [low, high, rest @ ..])
            if low.half == Half::Low && *high == low.reg.high() =>
        {
            let double = Inst::Alu(Alu::Add, low.reg.word(), Source::Reg(low.reg.word()));
            [double]
                .into_iter()
                .chain(rest.iter().map(|&byte| Inst::Unary(Unary::Rotxl, byte)))
                .collect()
        }
        (Binary::Shl, [low, rest @ ..]) => [Inst::Unary(Unary::Shll, *low)]
            .into_iter()
            .chain(rest.iter().map(|&byte| Inst::Unary(Unary::Rotxl, byte)))
            .collect(),
        (_, [rest @ .., top]) => {
            let first = Inst::Unary(
                if op == Binary::Ashr {
                    Unary::Shar
                } else {
                    Unary::Shlr
                },
                *top,
            );
            [first]
                .into_iter()
                .chain(
                    rest.iter()
                        .rev()
                        .map(|&byte| Inst::Unary(Unary::Rotxr, byte)),
                )
                .collect()
        }
    }
}

impl Selector<'_> {
    /// Only the `demanded` bits of the result need be right.
    pub fn shift(&mut self, op: Binary, value: &Value, count: &Value, demanded: u64) -> Vec<Part> {
        let mut bytes = if op == Binary::Ashr {
            self.signed_bytes(value)
        } else {
            self.bytes(value)
        };
        let length = bytes.len();
        let Some(count) = count
            .as_int()
            .map(|count| (count as usize).min(length * 8 - 1))
        else {
            let (count, result) = (self.bytes(count)[0], self.assemble(&bytes));
            self.repeat(count, step(op, &bytes_of(&result)));
            return result;
        };
        if op == Binary::Lshr {
            let needed = (64 - demanded.leading_zeros() as usize + count).div_ceil(8);
            bytes[needed.min(length)..].fill(ZERO);
        }
        let (whole, bits) = (count / 8, count % 8);
        let moving = if op == Binary::Shl {
            bytes.splice(..0, vec![ZERO; whole]);
            bytes.truncate(length);
            whole..length
        } else {
            bytes.extend(vec![
                if op == Binary::Ashr {
                    bytes[length - 1]
                } else {
                    ZERO
                };
                whole
            ]);
            bytes.drain(..whole);
            let zeros = bytes
                .iter()
                .rev()
                .take_while(|&&byte| op == Binary::Lshr && byte == ZERO)
                .count();
            0..length - whole.max(zeros)
        };
        let result = self.assemble(&bytes);
        let bytes = bytes_of(&result);
        if op == Binary::Ashr {
            self.spread_sign(&bytes[moving.end..]);
        }
        self.shift_bits(op, &bytes[moving], bits);
        result
    }

    fn shift_bits(&mut self, op: Binary, bytes: &[Part], bits: usize) {
        let step = step(op, bytes);
        match (op, bytes) {
            (Binary::Ashr, [_]) if bits == 7 => self.spread_sign(bytes),
            (Binary::Shl | Binary::Lshr, &[byte]) if bits > 4 => {
                let (back, kept) = if op == Binary::Shl {
                    (Unary::Rotr, 0xff << bits)
                } else {
                    (Unary::Rotl, 0xff >> bits)
                };
                (bits..8).for_each(|_| self.emit(Inst::Unary(back, byte)));
                self.emit(Inst::Alu(Alu::And, byte, Source::Immediate(kept)));
            }
            _ if step.len() * bits > LONGEST_UNROLLED => {
                self.repeat(Source::Immediate(bits as u8), step)
            }
            _ => (0..bits)
                .flat_map(|_| &step)
                .for_each(|inst| self.emit(inst.clone())),
        }
    }

    fn repeat(&mut self, count: Source, body: Vec<Inst>) {
        let left = self.assemble(&[count])[0];
        let (test, done) = (self.new_block(), self.new_block());
        let again = self.output.new_block_at(self.origin, body, End::Jump(test));
        self.finish(End::Jump(test));
        self.block = test;
        self.emit(Inst::Alu(Alu::Add, left, Source::Immediate(u8::MAX)));
        self.finish(End::Branch(Condition::CARRY, again, done));
        self.block = done;
    }
}
