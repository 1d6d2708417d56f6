//! The Hitachi H8/300 CPU.
//!
//! A [`Cpu`] holds the registers and reaches everything else through a [`Bus`]. The CPU keeps no
//! time: it makes each fetch, data access and internal operation that the programming manual
//! counts, and the bus charges for them. So one core gives the right number of states for any
//! memory map.
//!
//! `decode` turns a first word into an instruction, `execute` gives it its behaviour, `alu` holds
//! the flag rules, and [`disassemble`] prints what the decoder saw.

mod alu;
mod decode;
mod disassemble;
mod execute;

pub use alu::Ccr;
pub use disassemble::disassemble;

use std::fmt;

/// Memory, devices and time, as the CPU sees them. Word addresses are always even.
pub trait Bus {
    /// Reads a byte, and charges for it.
    fn read_byte(&mut self, address: u16) -> u8;
    /// Reads a big-endian word of data, and charges for it.
    fn read_word(&mut self, address: u16) -> u16;
    /// Writes a byte, and charges for it.
    fn write_byte(&mut self, address: u16, value: u8);
    /// Writes a big-endian word, and charges for it.
    fn write_word(&mut self, address: u16, value: u16);
    /// Reads a word of code that has been fetched ahead, and so is paid for.
    fn peek_word(&self, address: u16) -> u16;
    /// Charges for a word of code that the CPU fetches ahead, whether or not it will run it.
    fn prefetch(&mut self, address: u16);
    /// Charges for states in which the CPU leaves the bus alone.
    fn internal(&mut self, states: u8);
}

/// What an instruction did that the machine around the CPU may have to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Nothing of note. Branches and jumps are among these.
    Next,
    /// `bsr` or `jsr`.
    Call,
    /// `rts`.
    Return,
    /// `rte`.
    ExceptionReturn,
    /// `ldc`, `andc`, `orc` or `xorc`. No interrupt may be taken until one more instruction has run.
    CcrWritten,
    /// `sleep`. The CPU must not be stepped until an interrupt has been taken.
    Sleep,
    /// Not an H8/300 instruction. The registers, `pc` included, are as they were.
    Illegal,
}

/// The registers of an H8/300.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cpu {
    /// The general registers. `r[7]` is the stack pointer.
    pub r: [u16; 8],
    /// The address of the next instruction.
    pub pc: u16,
    /// The condition codes.
    pub ccr: Ccr,
}

impl Cpu {
    /// The stack pointer.
    #[inline]
    pub fn sp(&self) -> u16 {
        self.r[7]
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, value) in self.r[..7].iter().enumerate() {
            write!(f, "r{number}={value:04x} ")?;
        }
        let (sp, pc, ccr) = (self.sp(), self.pc, u8::from(self.ccr));
        write!(f, "sp={sp:04x} pc={pc:04x} ccr={ccr:02x}")
    }
}
