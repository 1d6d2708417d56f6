//! Arithmetic, logic and changes of width.

use super::Selector;
use super::value::{Word, ZERO, bytes_of, halves, words_of};
use crate::h8::{Alu, Inst, Part, Source, Unary, add_number};
use crate::ir::{Binary, Type, Value, ones};

impl Selector<'_> {
    pub fn binary(&mut self, local: usize, op: Binary, a: &Value, b: &Value) -> Vec<Word> {
        let commutes = matches!(op, Binary::Add | Binary::And | Binary::Or | Binary::Xor);
        let swap = commutes
            && b.as_int().is_none()
            && self.uses.gain_of_overwriting(local, b) > self.uses.gain_of_overwriting(local, a);
        let (a, b) = if swap { (b, a) } else { (a, b) };
        if let (Binary::Add, Value::Local(base), Some(offset)) = (op, a, b.as_int())
            && let [Word::Frame(start)] = self.homes[*base][..]
        {
            return vec![Word::Frame(start.wrapping_add(offset as u16))];
        }
        let result = match (op, b.as_int()) {
            (Binary::Add, Some(number)) => self.add_number(a, number),
            (Binary::Add | Binary::Sub, _) => self.add_or_subtract(op, a, b),
            (Binary::Mul, _) => self.multiply(a, b),
            (Binary::And, _) => self.bitwise(Alu::And, a, b),
            (Binary::Or, _) => self.bitwise(Alu::Or, a, b),
            (Binary::Xor, _) => self.bitwise(Alu::Xor, a, b),
            (Binary::Shl | Binary::Lshr | Binary::Ashr, _) => {
                self.shift(op, a, b, self.uses.demanded(local))
            }
        };
        self.clear_spare_bits(&result, self.bits(a))
    }

    fn clear_spare_bits(&mut self, parts: &[Part], bits: u32) -> Vec<Word> {
        if !bits.is_multiple_of(8) {
            self.emit(Inst::Alu(
                Alu::And,
                bytes_of(parts)[bits as usize / 8],
                Source::Immediate(ones(bits % 8) as u8),
            ));
        }
        words_of(parts)
    }

    fn add_number(&mut self, a: &Value, number: u64) -> Vec<Part> {
        let sum = self.copy(a);
        if let [word] = sum[..]
            && word.is_word()
        {
            add_number(word.reg, number as u16)
                .into_iter()
                .for_each(|inst| self.emit(inst));
            return sum;
        }
        let bytes = bytes_of(&sum)
            .into_iter()
            .zip(number.to_le_bytes())
            .skip_while(|&(_, addend)| addend == 0);
        for (index, (byte, addend)) in bytes.enumerate() {
            self.emit(Inst::Alu(
                if index == 0 { Alu::Add } else { Alu::Addx },
                byte,
                Source::Immediate(addend),
            ));
        }
        sum
    }

    /// Leaves the V flag right for the whole operation.
    pub fn add_or_subtract(&mut self, op: Binary, a: &Value, b: &Value) -> Vec<Part> {
        let (first, carrying) = if op == Binary::Add {
            (Alu::Add, Alu::Addx)
        } else {
            (Alu::Sub, Alu::Subx)
        };
        let (operand, result) = (self.registers(b), self.copy(a));
        self.emit(Inst::Alu(first, result[0], Source::Reg(operand[0])));
        for (to, from) in bytes_of(&result[1..])
            .into_iter()
            .zip(bytes_of(&operand[1..]))
        {
            self.emit(Inst::Alu(carrying, to, Source::Reg(from)));
        }
        result
    }

    /// Long multiplication, a byte by a byte.
    fn multiply(&mut self, a: &Value, b: &Value) -> Vec<Part> {
        let (a, b) = (self.bytes(a), self.bytes(b));
        let mut product: Option<Vec<Part>> = None;
        let terms = (0..a.len()).flat_map(|i| (0..a.len() - i).map(move |j| (i, j)));
        for (i, j) in terms.filter(|&(i, j)| a[i] != ZERO && b[j] != ZERO) {
            let (factor, term) = (self.byte_register(a[i]), self.assemble(&[b[j]])[0].reg);
            self.emit(Inst::Mulxu(term, factor));
            let mut placed = vec![ZERO; i + j];
            placed.extend([term.low(), term.high()].map(Source::Reg));
            placed.resize(a.len(), ZERO);
            let Some(product) = &product else {
                product = Some(self.assemble(&placed));
                continue;
            };
            for (index, (to, from)) in bytes_of(product)
                .into_iter()
                .zip(placed)
                .skip(i + j)
                .enumerate()
            {
                self.emit(Inst::Alu(
                    if index == 0 { Alu::Add } else { Alu::Addx },
                    to,
                    from,
                ));
            }
        }
        product.unwrap_or_else(|| self.assemble(&vec![ZERO; a.len()]))
    }

    fn bitwise(&mut self, op: Alu, a: &Value, b: &Value) -> Vec<Part> {
        const ONES: Source = Source::Immediate(0xff);
        let (identity, absorbing) = match op {
            Alu::And => (ONES, Some(ZERO)),
            Alu::Or => (ZERO, Some(ONES)),
            _ => (ZERO, None),
        };
        let pairs = self.bytes(a).into_iter().zip(self.bytes(b));
        let (starts, operands): (Vec<_>, Vec<_>) = pairs
            .map(|(a, b)| match absorbing {
                Some(absorbing) if a == absorbing || b == absorbing => (absorbing, None),
                _ if a == identity => (b, None),
                _ => (a, (b != identity).then_some(b)),
            })
            .unzip();
        let result = self.assemble(&starts);
        for (byte, operand) in bytes_of(&result).into_iter().zip(operands) {
            operand
                .into_iter()
                .for_each(|operand| self.emit(Inst::Alu(op, byte, operand)));
        }
        result
    }

    /// The bytes of an integer, with the spare bits of the last one made copies of the sign.
    pub fn signed_bytes(&mut self, value: &Value) -> Vec<Source> {
        let (bits, mut bytes) = (self.bits(value), self.bytes(value));
        if !bits.is_multiple_of(8) {
            let (last, sign) = (bits as usize / 8, 1u8 << (bits % 8 - 1));
            let top = self.assemble(&bytes[last..])[0];
            self.emit(Inst::Alu(Alu::Xor, top, Source::Immediate(sign)));
            self.emit(Inst::Alu(
                Alu::Add,
                top,
                Source::Immediate(sign.wrapping_neg()),
            ));
            bytes[last] = Source::Reg(top);
        }
        bytes
    }

    /// Fills the bytes from `first` on with the sign of what `first` holds.
    pub fn spread_sign(&mut self, bytes: &[Part]) {
        let [first, rest @ ..] = bytes else { return };
        self.emit(Inst::Unary(Unary::Shll, *first));
        self.emit(Inst::Alu(Alu::Subx, *first, Source::Reg(*first)));
        rest.iter()
            .for_each(|&byte| self.emit(Inst::Move(byte, *first)));
    }

    pub fn resize(&mut self, signed: bool, value: &Value, bits: u32) -> Vec<Word> {
        let is_in_registers = matches!(value, Value::Local(local) if !matches!(self.homes[*local][..], [Word::Frame(_)]));
        if bits < self.bits(value) && bits.is_multiple_of(8) && is_in_registers {
            return self.words(value)[..halves(&Type::Int(bits)).len()].to_vec();
        }
        let mut bytes = if signed {
            self.signed_bytes(value)
        } else {
            self.bytes(value)
        };
        let known = bytes.len();
        bytes.resize(
            bits.div_ceil(8) as usize,
            if signed { bytes[known - 1] } else { ZERO },
        );
        let result = self.assemble(&bytes);
        if signed {
            self.spread_sign(&bytes_of(&result)[known..]);
        }
        self.clear_spare_bits(&result, bits)
    }
}
