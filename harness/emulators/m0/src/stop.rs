//! Why a board stopped, and where.

use std::fmt;

/// What stops a board. For most of these a real one would take a HardFault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// This halfword starts no ARMv6-M instruction, or is `udf`, which a panic compiles to.
    #[error("illegal instruction {0:04x}")]
    IllegalInstruction(u16),
    /// This `svc` or `bkpt`.
    #[error("instruction {0:04x} raises an exception, for which the firmware has no handler")]
    Exception(u16),
    /// A read or write at this address, where there is no memory or register for it.
    #[error("access to the hole in the memory map at {0:08x}")]
    Hole(u32),
    /// A write at this address in flash.
    #[error("write to flash at {0:08x}")]
    WriteToFlash(u32),
    /// A word or halfword at an address that is no multiple of its size.
    #[error("unaligned access")]
    Unaligned,
    /// Control went to this address, outside flash.
    #[error("jump to {0:08x}, outside flash")]
    OutsideFlash(u32),
    /// Control went to this address with bit 0 clear, which asks for the ARM instruction set.
    #[error("jump to {0:08x} without the Thumb bit")]
    NotThumb(u32),
    /// The stack pointer went below this floor.
    #[error("the stack went below its floor of {0:08x}")]
    StackBelowFloor(u32),
    /// The program branches to itself, or passed the caller's limit of emulated time.
    #[error("hang")]
    Hang,
}

/// The processor's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    /// r0 to r12.
    pub r: [u32; 13],
    /// The stack pointer.
    pub sp: u32,
    /// The link register.
    pub lr: u32,
    /// The program counter.
    pub pc: u32,
    /// The flags in bits 31 to 28, and the Thumb bit in bit 24.
    pub xpsr: u32,
}

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, value) in self.r.iter().enumerate() {
            write!(f, "r{number}={value:08x} ")?;
        }
        let Self {
            sp, lr, pc, xpsr, ..
        } = self;
        write!(f, "sp={sp:08x} lr={lr:08x} pc={pc:08x} xpsr={xpsr:08x}")
    }
}

/// A board that has stopped stays stopped, and gives the same answer each time it is run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    /// What went wrong.
    pub cause: Cause,
    /// The address of the instruction at fault. For the stack, that of the last in its basic block.
    pub address: u32,
    /// The function that holds the address.
    pub function: Option<String>,
    /// The registers when it stopped.
    pub registers: Registers,
    /// The board's cycle counter.
    pub cycles: u64,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: stopped at {:08x}", self.cause, self.address)?;
        if let Some(function) = &self.function {
            write!(f, " in {function}")?;
        }
        write!(f, " after {} cycles; {}", self.cycles, self.registers)
    }
}

impl std::error::Error for Stop {}
