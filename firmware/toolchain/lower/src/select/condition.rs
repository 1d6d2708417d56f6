//! Conditions, computed by branching: each function here ends the current block with code that
//! goes on to block `yes` or to block `no`.

use super::Selector;
use super::value::{Word, ZERO, words_of};
use crate::h8::{Alu, Condition, End, Half, Inst, Part, Source};
use crate::ir::{Binary, Op, Predicate, Type, Value, ones};
use crate::symbol::Constant;

const ONE: Source = Source::Immediate(1);

/// The word register whose bytes these are.
fn as_word(bytes: &[Source]) -> Option<Part> {
    match *bytes {
        [Source::Reg(low), Source::Reg(high)]
            if low.half == Half::Low && high == low.reg.high() =>
        {
            Some(low.reg.word())
        }
        _ => None,
    }
}

impl Selector<'_> {
    fn test(&mut self, inst: Inst, condition: Condition, yes: usize, no: usize) {
        self.emit(inst);
        self.finish(End::Branch(condition, yes, no));
    }

    pub fn branch(&mut self, condition: &Value, yes: usize, no: usize) {
        match condition {
            Value::Int { value, .. } => self.finish(End::Jump(if *value == 0 { no } else { yes })),
            Value::Local(local) if self.uses.is_deferred(*local) => self.evaluate(*local, yes, no),
            _ => {
                let byte = self.registers(condition)[0];
                self.test(Inst::Test(byte), Condition::EQUAL, no, yes);
            }
        }
    }

    fn evaluate(&mut self, local: usize, yes: usize, no: usize) {
        match &self.source.locals[local].op {
            Op::Compare(Predicate::Equal, a, b) => self.equal(a, b, yes, no),
            Op::Compare(Predicate::NotEqual, a, b) => self.equal(a, b, no, yes),
            Op::Compare(Predicate::Less { signed }, a, b) => self.less(*signed, a, b, yes, no),
            Op::Compare(Predicate::AtLeast { signed }, a, b) => self.less(*signed, a, b, no, yes),
            Op::Overflows(op, a, b) => {
                self.add_or_subtract(*op, a, b);
                self.finish(End::Branch(Condition::OVERFLOW, yes, no));
            }
            Op::Resize { value, .. } => self.bit(value, 0, yes, no),
            Op::Binary(Binary::Xor, a, Value::Int { value: 1, .. }) => self.branch(a, no, yes),
            Op::Binary(Binary::Xor, a, b) => self.equal(a, b, no, yes),
            Op::Binary(Binary::And, a, b) => self.either(a, b, &Value::int(1, 0), yes, no),
            Op::Binary(Binary::Or, a, b) => self.either(a, &Value::int(1, 1), b, yes, no),
            Op::Select(condition, a, b) => self.either(condition, a, b, yes, no),
            op => unreachable!("{op:?} is no condition"),
        }
    }

    /// Branches on `a` if the condition holds, and on `b` if not.
    fn either(&mut self, condition: &Value, a: &Value, b: &Value, yes: usize, no: usize) {
        let (on_a, on_b) = (self.new_block(), self.new_block());
        self.branch(condition, on_a, on_b);
        for (block, value) in [(on_a, a), (on_b, b)] {
            self.block = block;
            self.branch(value, yes, no);
        }
    }

    /// Puts a condition in a register.
    pub fn materialize(&mut self, local: usize) -> Vec<Word> {
        let (truth, done) = (self.new_parts(&Type::BOOL), self.new_block());
        let [no, yes] = [0, 1].map(|value| {
            self.output.new_block(
                vec![Inst::Set(truth[0], Constant::number(value))],
                End::Jump(done),
            )
        });
        self.evaluate(local, yes, no);
        self.block = done;
        words_of(&truth)
    }

    /// Selects `a` if the condition holds, and `b` if not.
    pub fn choose(&mut self, local: usize, condition: &Value, a: &Value, b: &Value) -> Vec<Word> {
        let result = self.new_parts(&self.source.locals[local].ty);
        let (on_a, on_b, done) = (self.new_block(), self.new_block(), self.new_block());
        self.branch(condition, on_a, on_b);
        for (block, value) in [(on_a, a), (on_b, b)] {
            self.block = block;
            let words = self.words(value);
            self.assign(&result, &words);
            self.finish(End::Jump(done));
        }
        self.block = done;
        words_of(&result)
    }

    /// Whether a bit of a value is set.
    fn bit(&mut self, value: &Value, bit: u32, yes: usize, no: usize) {
        if let Some(Op::Binary(Binary::Lshr, whole, Value::Int { value: count, .. })) =
            self.source.op_of(value)
            && u64::from(bit) + count < self.bits(value).into()
        {
            return self.bit(whole, bit + *count as u32, yes, no);
        }
        let bytes = self.bytes(value);
        // The N flag often tells the sign already.
        if let (15, Some(word)) = (bit, as_word(&bytes)) {
            return self.test(Inst::Test(word), Condition::MINUS, yes, no);
        }
        let byte = self.byte_register(bytes[bit as usize / 8]);
        self.test(Inst::Btst(byte, bit as u8 % 8), Condition::EQUAL, no, yes);
    }

    fn equal(&mut self, a: &Value, b: &Value, yes: usize, no: usize) {
        if let (
            Some(Op::Binary(Binary::And, whole, Value::Int { value: mask, .. })),
            Some(expected),
        ) = (self.source.op_of(a), b.as_int())
            && mask.to_le_bytes().iter().all(|byte| byte.count_ones() < 2)
            && expected & !mask == 0
        {
            for bit in (0..64).rev().filter(|bit| mask >> bit & 1 == 1) {
                let next = self.new_block();
                let (set, clear) = if expected >> bit & 1 == 0 {
                    (no, next)
                } else {
                    (next, no)
                };
                self.bit(whole, bit, set, clear);
                self.block = next;
            }
            return self.finish(End::Jump(yes));
        }
        let (a, b) = (self.bytes(a), self.bytes(b));
        self.equal_bytes(&a, &b, yes, no);
    }

    fn equal_bytes(&mut self, a: &[Source], b: &[Source], yes: usize, no: usize) {
        for (a, b) in a.chunks(2).zip(b.chunks(2)) {
            let differing: Vec<_> = a.iter().zip(b).filter(|(a, b)| a != b).collect();
            let inst = match (&differing[..], as_word(a)) {
                ([], _) => continue,
                (&[(&Source::Reg(byte), &ZERO)], _) => Inst::Test(byte),
                (&[(&a, &b)], _) => Inst::Alu(Alu::Cmp, self.byte_register(a), b),
                (_, Some(word)) if b == [ZERO; 2] => Inst::Test(word),
                _ => self.compare_words(a, b),
            };
            let next = self.new_block();
            self.test(inst, Condition::EQUAL, next, no);
            self.block = next;
        }
        self.finish(End::Jump(yes));
    }

    fn compare_words(&mut self, a: &[Source], b: &[Source]) -> Inst {
        if let [Source::Immediate(low), Source::Immediate(high)] = *b {
            return Inst::Compare(self.assemble(a)[0].reg, u16::from_le_bytes([low, high]));
        }
        let [a, b] = [a, b].map(|bytes| as_word(bytes).unwrap_or_else(|| self.assemble(bytes)[0]));
        Inst::Alu(Alu::Cmp, a, Source::Reg(b))
    }

    fn less(&mut self, mut signed: bool, a: &Value, b: &Value, yes: usize, no: usize) {
        let bits = self.bits(a);
        // Only the second operand can be an immediate, and `k < b` is `!(b < k + 1)`.
        if let Some(number) = a
            .as_int()
            .filter(|&number| number != ones(bits - u32::from(signed)) && b.as_int().is_none())
        {
            return self.less(
                signed,
                b,
                &Value::int(bits, number.wrapping_add(1)),
                no,
                yes,
            );
        }
        let [mut a, mut b] = [a, b].map(|value| {
            if signed {
                self.signed_bytes(value)
            } else {
                self.bytes(value)
            }
        });
        while a.len() > 1 && a.last() == Some(&ZERO) && b.last() == Some(&ZERO) {
            (_, _, signed) = (a.pop(), b.pop(), false);
        }
        if let (true, Some(word), [ZERO | ONE, ZERO]) = (signed, as_word(&a), &b[..]) {
            let condition = if b[0] == ZERO {
                Condition::MINUS
            } else {
                Condition::AT_MOST
            };
            return self.test(Inst::Test(word), condition, yes, no);
        }
        // Subtracting zeros borrows nothing.
        let zeros = b[..b.len() - 1]
            .iter()
            .take_while(|&&byte| byte == ZERO)
            .count();
        let (a, b) = (&a[zeros..], &b[zeros..]);
        if signed && b == [ZERO] {
            let top = self.byte_register(a[0]);
            return self.test(Inst::Test(top), Condition::MINUS, yes, no);
        }
        let (first, compared) = match (a.get(..2).and_then(as_word), b.get(..2)) {
            (Some(_), Some(b))
                if as_word(b).is_some()
                    || matches!(b, [Source::Immediate(_), Source::Immediate(_)]) =>
            {
                (self.compare_words(&a[..2], b), 2)
            }
            _ => (Inst::Alu(Alu::Cmp, self.byte_register(a[0]), b[0]), 1),
        };
        self.emit(first);
        for (&a, &b) in a.iter().zip(b).skip(compared) {
            let scratch = self.output.new_reg().part(if let Source::Reg(byte) = a {
                byte.half
            } else {
                Half::Low
            });
            self.emit(match a {
                Source::Reg(byte) => Inst::Move(scratch, byte),
                Source::Immediate(number) => Inst::Set(scratch, Constant::number(number.into())),
            });
            self.emit(Inst::Alu(Alu::Subx, scratch, b));
        }
        self.finish(End::Branch(
            if signed {
                Condition::LESS
            } else {
                Condition::CARRY
            },
            yes,
            no,
        ));
    }

    /// Goes to the block of the case that a value equals. Without a default there is such a case.
    pub fn switch(&mut self, value: &Value, cases: &[(u64, usize)], default: Option<usize>) {
        let mut bytes = self.bytes(value);
        if let [(first, _), rest @ ..] = cases
            && rest.iter().all(|(case, _)| case >> 8 == first >> 8)
        {
            let expected = &first.to_le_bytes().map(Source::Immediate)[1..bytes.len()];
            let upper = bytes.split_off(1);
            if let Some(default) = default {
                let next = self.new_block();
                self.equal_bytes(&upper, expected, next, default);
                self.block = next;
            }
        }
        let (tested, last) = match (default, cases) {
            (Some(default), _) => (cases, default),
            (None, [tested @ .., last]) => (tested, last.1),
            (None, []) => return,
        };
        for &(case, target) in tested {
            let next = self.new_block();
            self.equal_bytes(
                &bytes,
                &case.to_le_bytes().map(Source::Immediate)[..bytes.len()],
                target,
                next,
            );
            self.block = next;
        }
        self.finish(End::Jump(last));
    }
}
