//! Watching a brick from outside, which changes no count.

use std::any::Any;
use std::ops::Range;

/// Told of what the CPU does, once given to [`Brick::observe`](crate::Brick::observe).
pub trait Observer: Any + Send {
    /// The code that a step which starts at `pc` may run through, such as the function there.
    /// By default it is none, so that each instruction is a step, which is several times slower.
    fn stretch(&self, pc: u16) -> Range<u16> {
        pc..pc
    }

    /// Called after each step.
    fn step(&mut self, step: &Step);
}

/// The entry to an interrupt, or a run of instructions. A run ends with a call or a return, on
/// leaving its [stretch](Observer::stretch), or sooner. Time spent asleep belongs to no step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// How control moved at its end.
    pub flow: Flow,
    /// The address of the last instruction, or of the one that the interrupt put off.
    pub pc: u16,
    /// Where control went: for a call the function, for a return the caller.
    pub next_pc: u16,
    /// The stack pointer afterwards. A return leaves it 2 above where its call left it.
    pub sp: u16,
    /// The lowest value that an instruction left in the stack pointer.
    pub lowest_sp: u16,
    /// The addresses of its last four reads of data, the oldest first. Zero stands for none.
    pub reads: [u16; 4],
    /// The address of its last write, or zero.
    pub written: u16,
    /// The states that this step took.
    pub states: u32,
    /// The brick's state counter afterwards.
    pub now: u64,
}

/// How a [`Step`] moved control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Any other instruction, branches and `jmp` included.
    Next,
    /// `bsr` or `jsr`.
    Call,
    /// `rts`.
    Return,
    /// The CPU took an interrupt. The ROM's dispatcher then calls the handler.
    Interrupt,
    /// `rte`.
    InterruptReturn,
}
