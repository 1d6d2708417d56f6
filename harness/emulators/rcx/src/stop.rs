//! Why a brick stopped, and where.

use soarlet_h8::Cpu;
use std::fmt;

/// Something that a real brick would have done silently, and most likely not survived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The word at the stop's address starts no H8/300 instruction.
    #[error("illegal instruction {0:04x}")]
    IllegalInstruction(u16),
    /// A read, write or fetch at this address, where there is no memory.
    #[error("access to the hole in the memory map at {0:04x}")]
    Hole(u16),
    /// An access to external RAM at this address, while port 5 holds it in power save.
    #[error("access to {0:04x} while external RAM is in power save")]
    RamAsleep(u16),
    /// The on-chip stack grew down into the interrupt vectors.
    #[error("the stack ran into the interrupt vectors")]
    StackInVectors,
    /// The stack pointer went below this floor, set by the caller.
    #[error("the stack went below its floor of {0:04x}")]
    StackBelowFloor(u16),
    /// The program can never wake, or passed the caller's limit of emulated time.
    #[error("hang")]
    Hang,
    /// Control reached a place in the ROM for which the stand-in has no routine.
    #[error(
        "jump to a ROM routine that the stand-in ROM lacks. leJOS, TinyVM, QuiteC and Asterix need \
         a whole ROM: give `soarlet brick --rom` your own dump, or a build of BrickBot/FOSS-RCX-ROM"
    )]
    UnknownRomRoutine,
    /// A download went past ee5d, into the loader's own variables.
    #[error("the download overwrote the ROM loader's variables")]
    LoaderOverrun,
}

/// A brick that has stopped stays stopped, and gives the same answer each time it is run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    /// What went wrong.
    pub cause: Cause,
    /// The address of the instruction at fault. For a fetch from a hole, that which jumped there.
    pub address: u16,
    /// The function that holds the address, if the brick was given a symbol for it.
    pub function: Option<String>,
    /// The instruction at the address, as text.
    pub instruction: Option<String>,
    /// The registers afterwards.
    pub cpu: Cpu,
    /// The brick's state counter.
    pub states: u64,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: stopped at {:04x}", self.cause, self.address)?;
        if let Some(function) = &self.function {
            write!(f, " in {function}")?;
        }
        if let Some(instruction) = &self.instruction {
            write!(f, " (`{instruction}`)")?;
        }
        write!(f, " after {} states; {}", self.states, self.cpu)
    }
}

impl std::error::Error for Stop {}
