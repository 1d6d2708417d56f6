//! Instructions as text, in the GNU assembler's syntax.

use crate::decode::{
    Binary, BitNumber, EEPMOV_TAIL, Instruction, Mode, Rb, Rw, Target, decode, decode_memory_bit,
};
use std::fmt;

const BRANCHES: [&str; 16] = [
    "bra", "brn", "bhi", "bls", "bcc", "bcs", "bne", "beq", "bvc", "bvs", "bpl", "bmi", "bge",
    "blt", "bgt", "ble",
];

/// The text and the length in bytes of the instruction that starts with these two words, or `None`
/// if [`Cpu::step`](crate::Cpu::step) would find it illegal.
///
/// ```
/// let (text, length) = soarlet_h8::disassemble([0x6f70, 0x0004]).unwrap();
/// assert_eq!((text.as_str(), length), ("mov.w @(0x4:16,r7),r0", 4));
/// ```
pub fn disassemble([first, second]: [u16; 2]) -> Option<(String, u16)> {
    use Instruction::*;

    let memory = |mode, store| match mode {
        Mode::Indirect(rn) => format!("@{rn}"),
        Mode::Displaced(rn) => format!("@({second:#x}:16,{rn})"),
        Mode::Stepped(rn) if store => format!("@-{rn}"),
        Mode::Stepped(rn) => format!("@{rn}+"),
        Mode::Short(low) => format!("@{low:#x}:8"),
        Mode::Absolute => format!("@{second:#x}:16"),
    };
    let place = |target| match target {
        Target::Register(rn) => format!("@{rn}"),
        Target::Absolute => format!("@{second:#x}:16"),
        Target::Vector(at) => format!("@@{at:#x}:8"),
    };
    let instruction = decode(first.to_be_bytes());
    let text = match instruction {
        Illegal => return None,
        Nop => "nop".into(),
        Sleep => "sleep".into(),
        Rts => "rts".into(),
        Rte => "rte".into(),
        Eepmov => (second == EEPMOV_TAIL).then_some("eepmov")?.into(),
        Stc(rd) => format!("stc ccr,{rd}"),
        Ldc(rs) => format!("ldc {rs},ccr"),
        Control(operation, value) => format!("{operation:?} #{value:#x},ccr"),
        Binary(operation, rs, rd) => format!("{operation} {rs},{rd}"),
        BinaryImmediate(operation, value, rd) => format!("{operation} #{value:#x},{rd}"),
        Unary(operation, rd) => format!("{operation:?} {rd}"),
        MovW(rs, rd) => format!("mov.w {rs},{rd}"),
        MovWImmediate(rd) => format!("mov.w #{second:#x},{rd}"),
        AddW(rs, rd) => format!("add.w {rs},{rd}"),
        SubW(rs, rd) => format!("sub.w {rs},{rd}"),
        CmpW(rs, rd) => format!("cmp.w {rs},{rd}"),
        Adds(n, rd) => format!("adds #{n},{rd}"),
        Subs(n, rd) => format!("subs #{n},{rd}"),
        Mulxu(rs, rd) => format!("mulxu {rs},{rd}"),
        Divxu(rs, rd) => format!("divxu {rs},{rd}"),
        LoadB(mode, rd) => format!("mov.b {},{rd}", memory(mode, false)),
        StoreB(rs, mode) => format!("mov.b {rs},{}", memory(mode, true)),
        LoadW(mode, rd) => format!("mov.w {},{rd}", memory(mode, false)),
        StoreW(rs, mode) => format!("mov.w {rs},{}", memory(mode, true)),
        Branch {
            condition,
            displacement,
        } => format!("{} .{displacement:+}", BRANCHES[usize::from(condition)]),
        Bsr(displacement) => format!("bsr .{displacement:+}"),
        Jmp(target) => format!("jmp {}", place(target)),
        Jsr(target) => format!("jsr {}", place(target)),
        BitImmediate(operation, number, rd) => format!("{operation:?} #{number},{rd}"),
        BitRegister(operation, rn, rd) => format!("{operation:?} {rn},{rd}"),
        BitMemory { mode, writes } => {
            let operand = memory(mode, false);
            match decode_memory_bit(second, writes)? {
                (operation, BitNumber::Immediate(n)) => format!("{operation:?} #{n},{operand}"),
                (operation, BitNumber::Register(rn)) => format!("{operation:?} {rn},{operand}"),
            }
        }
    };
    let length = match instruction {
        Eepmov | MovWImmediate(_) | BitMemory { .. } => 4,
        Jmp(Target::Absolute) | Jsr(Target::Absolute) => 4,
        LoadB(mode, _) | StoreB(_, mode) | LoadW(mode, _) | StoreW(_, mode) => match mode {
            Mode::Displaced(_) | Mode::Absolute => 4,
            _ => 2,
        },
        _ => 2,
    };
    Some((text.to_lowercase(), length))
}

impl fmt::Display for Rb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}{}", self.0 & 7, if self.0 < 8 { 'h' } else { 'l' })
    }
}

impl fmt::Display for Rw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}", self.0)
    }
}

impl fmt::Display for Binary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Add => "add.b",
            Self::Addx => "addx",
            Self::Sub => "sub.b",
            Self::Subx => "subx",
            Self::Cmp => "cmp.b",
            Self::Or => "or",
            Self::Xor => "xor",
            Self::And => "and",
            Self::Mov => "mov.b",
        })
    }
}
