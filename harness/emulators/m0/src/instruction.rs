//! What an ARMv6-M instruction costs, and what it does to the PC and the stack pointer.
//!
//! The cycles are those of table 3-1 in the Cortex-M0 Technical Reference Manual (ARM DDI 0432C),
//! with the single-cycle multiplier.

use crate::Cause;

/// What a conditional branch costs on top when it is taken.
pub const TAKEN_CYCLES: u32 = 2;

const SP: u16 = 13;
const LR: u16 = 14;
const PC: u16 = 15;

/// Where control goes after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Next,
    Conditional,
    Call,
    Return,
    /// `wfi`.
    Sleep,
}

/// What an instruction does to the stack pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stack {
    Moves(i32),
    /// It gets a value that only running the instruction tells.
    Set,
}

pub struct Instruction {
    pub bytes: u32,
    pub cycles: u32,
    pub exit: Exit,
    pub stack: Stack,
}

impl Instruction {
    fn taking(cycles: u32) -> Self {
        Self {
            bytes: 2,
            cycles,
            exit: Exit::Next,
            stack: Stack::Moves(0),
        }
    }

    fn wide(cycles: u32) -> Self {
        Self {
            bytes: 4,
            ..Self::taking(cycles)
        }
    }

    fn exit(self, exit: Exit) -> Self {
        Self { exit, ..self }
    }

    fn stack(self, stack: Stack) -> Self {
        Self { stack, ..self }
    }

    /// Decodes the instruction that starts with `first`, or says why the board stops at it.
    /// Unicorn cannot be left to judge that: its Cortex-M0 runs `cbz` and `it`.
    pub fn decode(first: u16, second: u16) -> Result<Self, Cause> {
        let listed = (first & 0x1ff).count_ones();
        let low_listed = (first & 0xff).count_ones();
        let words = |count: i32| Stack::Moves(4 * count);
        let immediate = i32::from(first & 0x7f);
        let (destination, source) = (first >> 4 & 8 | first & 7, first >> 3 & 15);
        Ok(match first {
            // Shifts, arithmetic, logic, `muls`, moves and comparisons.
            0x0000..=0x43ff | 0x4500..=0x45ff => Self::taking(1),
            // `add` and `mov` with any register.
            0x4400..=0x44ff | 0x4600..=0x46ff => match destination {
                PC if source == LR && first >= 0x4600 => Self::taking(3).exit(Exit::Return),
                PC => Self::taking(3),
                SP => Self::taking(1).stack(Stack::Set),
                _ => Self::taking(1),
            },
            // `bx` and `blx`.
            0x4700..=0x477f if source == LR => Self::taking(3).exit(Exit::Return),
            0x4700..=0x477f => Self::taking(3),
            0x4780..=0x47ff => Self::taking(3).exit(Exit::Call),
            // Loads and stores.
            0x4800..=0x9fff => Self::taking(2),
            // `adr`, and `add` to and from the stack pointer.
            0xa000..=0xafff => Self::taking(1),
            0xb000..=0xb07f => Self::taking(1).stack(words(immediate)),
            0xb080..=0xb0ff => Self::taking(1).stack(words(-immediate)),
            // Extensions, `cps`, reversals, `nop`, `yield` and `sev`.
            0xb200..=0xb2ff | 0xb662 | 0xb672 | 0xba00..=0xba7f | 0xbac0..=0xbaff => {
                Self::taking(1)
            }
            0xbf00 | 0xbf10 | 0xbf40 => Self::taking(1),
            // `push` and `pop`. The manual's N counts the PC.
            0xb401..=0xb5ff => Self::taking(1 + listed).stack(words(-listed.cast_signed())),
            0xbc01..=0xbcff => Self::taking(1 + listed).stack(words(listed.cast_signed())),
            0xbd00..=0xbdff => Self::taking(4 + listed)
                .stack(words(listed.cast_signed()))
                .exit(Exit::Return),
            // `wfe`, which does not wait here, and `wfi`.
            0xbf20 => Self::taking(2),
            0xbf30 => Self::taking(2).exit(Exit::Sleep),
            // `stm` and `ldm`.
            0xc000..=0xcfff if low_listed > 0 => Self::taking(1 + low_listed),
            // Branches. No handler here ends one to itself.
            0xd000..=0xddff => Self::taking(1).exit(Exit::Conditional),
            0xe7fe => return Err(Cause::Hang),
            0xe000..=0xe7ff => Self::taking(3),
            0xf000..=0xf7ff if second & 0xd000 == 0xd000 => Self::wide(4).exit(Exit::Call),
            // `msr`, `mrs` and the barriers.
            0xf380..=0xf38f if second >> 8 == 0x88 => Self::wide(4).stack(Stack::Set),
            0xf3ef if second >> 12 == 8 => Self::wide(4),
            0xf3bf if matches!(second, 0x8f40..=0x8f6f) => Self::wide(4),
            // `bkpt` and `svc`.
            0xbe00..=0xbeff | 0xdf00..=0xdfff => return Err(Cause::Exception(first)),
            _ => return Err(Cause::IllegalInstruction(first)),
        })
    }
}
