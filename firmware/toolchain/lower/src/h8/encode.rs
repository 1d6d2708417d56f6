//! Machine code.

use super::{Address, Alu, Half, Inst, Part, Reg, SP, Source, Unary};
use crate::symbol::Constant;

/// A register's field: words and high bytes count from 0, low bytes from 8.
fn field(part: Part) -> u16 {
    part.reg.0 as u16 + if part.half == Half::Low { 8 } else { 0 }
}

fn two_registers(opcode: u16, to: Part, from: Part) -> u16 {
    opcode | u16::from(to.is_word()) << 8 | field(from) << 4 | field(to)
}

fn immediate(opcode: u16, to: Part, value: u8) -> u16 {
    opcode | field(to) << 8 | u16::from(value)
}

/// The `aa` of `@aa:8`, if that reaches the address.
fn short(address: Address) -> Option<u16> {
    address
        .offset
        .as_number()
        .filter(|&number| address.base.is_none() && number >= 0xff00)
        .map(|number| number & 0xff)
}

fn access(store: bool, part: Part, address: Address) -> (u16, Option<Constant>) {
    let operands = u16::from(part.is_word()) << 8 | u16::from(store) << 7 | field(part);
    match (address.base, short(address)) {
        (_, Some(aa)) if !part.is_word() => (
            if store { 0x3000 } else { 0x2000 } | field(part) << 8 | aa,
            None,
        ),
        (None, _) => (0x6a00 | operands, Some(address.offset)),
        (Some(base), _) if address.offset == Constant::ZERO => {
            (0x6800 | operands | field(base.word()) << 4, None)
        }
        (Some(base), _) => (
            0x6e00 | operands | field(base.word()) << 4,
            Some(address.offset),
        ),
    }
}

fn alu(op: Alu, to: Part, source: Source) -> u16 {
    let (with_register, with_immediate) = match op {
        Alu::Add => (0x0800, 0x8000),
        Alu::Addx => (0x0e00, 0x9000),
        Alu::Sub => (0x1800, 0),
        Alu::Subx => (0x1e00, 0xb000),
        Alu::Cmp => (0x1c00, 0xa000),
        Alu::Or => (0x1400, 0xc000),
        Alu::Xor => (0x1500, 0xd000),
        Alu::And => (0x1600, 0xe000),
    };
    match source {
        Source::Reg(from) => two_registers(with_register, to, from),
        Source::Immediate(value) => {
            assert!(
                with_immediate != 0 && !to.is_word(),
                "no {op:?} of {to:?} takes an immediate"
            );
            immediate(with_immediate, to, value)
        }
    }
}

fn unary(op: Unary) -> u16 {
    match op {
        Unary::Shll => 0x1000,
        Unary::Shlr => 0x1100,
        Unary::Shar => 0x1180,
        Unary::Rotxl => 0x1200,
        Unary::Rotl => 0x1280,
        Unary::Rotxr => 0x1300,
        Unary::Rotr => 0x1380,
    }
}

impl Inst {
    /// The first word, and the second if there is one. A call has its long form.
    pub fn encode(&self) -> (u16, Option<Constant>) {
        let word = |reg: Reg| field(reg.word());
        let first = match *self {
            Self::Move(to, from) => two_registers(0x0c00, to, from),
            Self::Test(part) => two_registers(0x0c00, part, part),
            Self::Set(to, value) if !to.is_word() => immediate(0xf000, to, value.offset as u8),
            Self::Set(to, Constant::ZERO) => alu(Alu::Sub, to, Source::Reg(to)),
            Self::Set(to, value) => return (0x7900 | field(to), Some(value)),
            Self::Load(to, address) => return access(false, to, address),
            Self::Store(address, from) => return access(true, from, address),
            Self::Alu(op, to, source) => alu(op, to, source),
            Self::Unary(op, part) => unary(op) | field(part),
            Self::Step(reg, step) => {
                (if step > 0 { 0x0b00 } else { 0x1b00 })
                    | u16::from(step.abs() == 2) << 7
                    | word(reg)
            }
            Self::Compare(reg, number) => {
                let [low, high] = number.to_le_bytes().map(Source::Immediate);
                return (
                    alu(Alu::Cmp, reg.low(), low),
                    Some(Constant::number(alu(Alu::Subx, reg.high(), high))),
                );
            }
            Self::Btst(part, bit) => 0x7300 | u16::from(bit) << 4 | field(part),
            Self::WriteBit {
                address,
                bit,
                value,
            } => {
                let first = address
                    .base
                    .map_or(0x7f00 | address.offset.offset & 0xff, |base| {
                        0x7d00 | word(base) << 4
                    });
                return (
                    first,
                    Some(Constant::number(
                        if value { 0x7000 } else { 0x7200 } | u16::from(bit) << 4,
                    )),
                );
            }
            Self::Mulxu(reg, factor) => 0x5000 | field(factor) << 4 | word(reg),
            Self::Divxu(reg, divisor) => 0x5100 | field(divisor) << 4 | word(reg),
            Self::Push(reg) => 0x6d80 | word(SP) << 4 | word(reg),
            Self::Pop(reg) => 0x6d00 | word(SP) << 4 | word(reg),
            Self::Call(ref call) => return (0x5e00, Some(call.target)),
            Self::Sleep { unmasks: false } => 0x0180,
            Self::Sleep { unmasks: true } => return (0x067f, Some(Constant::number(0x0180))),
            Self::MaskInterrupts(true) => 0x0480,
            Self::MaskInterrupts(false) => 0x067f,
            Self::Undefined(_) | Self::Invoke { .. } | Self::InvokeRom { .. } => {
                unreachable!("allocation replaces {self:?}")
            }
        };
        (first, None)
    }

    /// Its length in bytes.
    pub fn size(&self) -> usize {
        if self.encode().1.is_some() { 4 } else { 2 }
    }
}
