//! Watching a brick from outside, which changes no count.

use std::any::Any;

/// Told of what the CPU does, once given to [`Brick::observe`](crate::Brick::observe).
pub trait Observer: Any + Send {
    /// Whether to be told of [`Flow::Next`] steps too, which are most of them. Asked once.
    fn every_instruction(&self) -> bool {
        true
    }

    /// Called after each instruction, and after each entry to an interrupt.
    fn step(&mut self, step: &Step);
}

/// One instruction, or the entry to an interrupt. Time spent asleep belongs to no step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// How control moved.
    pub flow: Flow,
    /// The address of the instruction, or of the one that the interrupt put off.
    pub pc: u16,
    /// Where control went: for a call the function, for a return the caller.
    pub next_pc: u16,
    /// The stack pointer afterwards. A return leaves it 2 above where its call left it.
    pub sp: u16,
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
