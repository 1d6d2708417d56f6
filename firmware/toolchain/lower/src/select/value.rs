//! Gets at values as words and as bytes.

use super::Selector;
use crate::h8::{Half, Inst, Part, Reg, SP, Source, add_number};
use crate::ir::{Type, Value, ones};
use crate::symbol::Constant;

/// Where one word of a value is.
#[derive(Clone, Copy, PartialEq)]
pub enum Word {
    Reg(Reg),
    Constant(Constant),
    /// The address at this offset in the frame.
    Frame(u16),
    Undefined,
}

pub const ZERO: Source = Source::Immediate(0);

/// What each word of a type takes of its register.
pub fn halves(ty: &Type) -> Vec<Half> {
    match *ty {
        Type::Int(bits) => (0..bits)
            .step_by(16)
            .map(|at| if bits - at > 8 { Half::Both } else { Half::Low })
            .collect(),
        _ => ty.members().iter().flat_map(halves).collect(),
    }
}

/// The bytes of some words, the least significant first.
pub fn bytes_of(parts: &[Part]) -> Vec<Part> {
    parts.iter().flat_map(|part| part.bytes()).collect()
}

pub fn words_of(parts: &[Part]) -> Vec<Word> {
    parts.iter().map(|part| Word::Reg(part.reg)).collect()
}

impl Selector<'_> {
    pub fn bits(&self, value: &Value) -> u32 {
        self.source.type_of(value).bits()
    }

    pub fn new_parts(&mut self, ty: &Type) -> Vec<Part> {
        halves(ty)
            .into_iter()
            .map(|half| self.output.new_reg().part(half))
            .collect()
    }

    pub fn words(&mut self, value: &Value) -> Vec<Word> {
        match value {
            Value::Local(local) if self.uses.is_deferred(*local) => self.materialize(*local),
            Value::Local(local) => self.homes[*local].clone(),
            Value::Int { bits, value } => (0..*bits)
                .step_by(16)
                .map(|at| Word::Constant(Constant::number((value >> at) as u16)))
                .collect(),
            Value::Address(address) => vec![Word::Constant(*address)],
            Value::Undefined(ty) => vec![Word::Undefined; halves(ty).len()],
            Value::Aggregate(_, members) => members
                .iter()
                .flat_map(|member| self.words(member))
                .collect(),
        }
    }

    pub fn assign(&mut self, parts: &[Part], words: &[Word]) {
        for (&to, &word) in parts.iter().zip(words) {
            match word {
                Word::Reg(from) => self.emit(Inst::Move(to, from.part(to.half))),
                Word::Constant(value) if to.is_word() => self.emit(Inst::Set(to, value)),
                Word::Constant(value) => {
                    self.emit(Inst::Set(to, Constant::number(value.offset & 0xff)))
                }
                Word::Frame(offset) => {
                    self.emit(Inst::Move(to, SP.word()));
                    add_number(to.reg, offset)
                        .into_iter()
                        .for_each(|inst| self.emit(inst));
                }
                Word::Undefined => self.emit(Inst::Undefined(to)),
            }
        }
    }

    pub fn copy_word(&mut self, word: Word, half: Half) -> Reg {
        let reg = self.output.new_reg();
        self.assign(&[reg.part(half)], &[word]);
        reg
    }

    /// A register to read a word from.
    pub fn register(&mut self, word: Word, half: Half) -> Reg {
        if let Word::Reg(reg) = word {
            reg
        } else {
            self.copy_word(word, half)
        }
    }

    /// Registers to read a value from.
    pub fn registers(&mut self, value: &Value) -> Vec<Part> {
        let halves = halves(&self.source.type_of(value));
        self.words(value)
            .into_iter()
            .zip(halves)
            .map(|(word, half)| self.register(word, half).part(half))
            .collect()
    }

    /// New registers that hold a value, and may be changed.
    pub fn copy(&mut self, value: &Value) -> Vec<Part> {
        let (words, parts) = (
            self.words(value),
            self.new_parts(&self.source.type_of(value)),
        );
        self.assign(&parts, &words);
        parts
    }

    /// The bytes of an integer, with those that are known as immediates.
    pub fn bytes(&mut self, value: &Value) -> Vec<Source> {
        let count = self.bits(value).div_ceil(8) as usize;
        if let Some(number) = value.as_int() {
            return number.to_le_bytes()[..count]
                .iter()
                .copied()
                .map(Source::Immediate)
                .collect();
        }
        let possible = self.possible_ones(value).to_le_bytes();
        let bytes = bytes_of(&self.registers(value)).into_iter().zip(possible);
        bytes
            .map(|(byte, possible)| {
                if possible == 0 {
                    ZERO
                } else {
                    Source::Reg(byte)
                }
            })
            .collect()
    }

    /// New registers that hold these bytes.
    pub fn assemble(&mut self, bytes: &[Source]) -> Vec<Part> {
        let parts = self.new_parts(&Type::Int(bytes.len() as u32 * 8));
        for (&to, pair) in parts.iter().zip(bytes.chunks(2)) {
            match *pair {
                [ZERO, ZERO] => self.emit(Inst::Set(to, Constant::ZERO)),
                [Source::Reg(low), Source::Reg(high)]
                    if low == low.reg.low() && high == low.reg.high() =>
                {
                    self.emit(Inst::Move(to, low.reg.word()))
                }
                _ => {
                    // Moves come first: their source may be the very byte that a constant replaces.
                    let mut insts: Vec<_> = bytes_of(&[to])
                        .into_iter()
                        .zip(pair)
                        .map(|(to, from)| match *from {
                            Source::Reg(from) => Inst::Move(to, from),
                            Source::Immediate(number) => {
                                Inst::Set(to, Constant::number(number.into()))
                            }
                        })
                        .collect();
                    insts.sort_by_key(|inst| matches!(inst, Inst::Set(..)));
                    insts.into_iter().for_each(|inst| self.emit(inst));
                }
            }
        }
        parts
    }

    /// A register to read a byte from.
    pub fn byte_register(&mut self, byte: Source) -> Part {
        if let Source::Reg(part) = byte {
            part
        } else {
            self.assemble(&[byte])[0]
        }
    }

    /// The bits of an integer that are not known to be zero.
    pub fn possible_ones(&self, value: &Value) -> u64 {
        match value {
            Value::Local(local) => self.source.possible_ones[*local],
            _ => value.as_int().unwrap_or(ones(self.bits(value))),
        }
    }
}
