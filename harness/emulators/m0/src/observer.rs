//! Watching a board from outside, which changes no count.

/// Told of what the processor does. `()` is the observer that takes no notice.
pub trait Observer: 'static {
    /// Where a step that starts at `pc` must end, if its basic block does not end sooner.
    fn stretch_end(&self, _pc: u32) -> u32 {
        u32::MAX
    }

    /// Called after each step.
    fn step(&mut self, step: &Step);

    /// Whether [`Observer::read`] and [`Observer::wrote`] are to be called, which is slow. It is
    /// asked once, as the board boots.
    fn watches(&self) -> [bool; 2] {
        [false; 2]
    }

    /// Called for each read of RAM, before the steps of its basic block.
    fn read(&mut self, _address: u32) {}

    /// Called for each write to RAM, with the address of the instruction.
    fn wrote(&mut self, _address: u32, _pc: u32) {}
}

impl Observer for () {
    fn step(&mut self, _: &Step) {}
}

/// A run of instructions of which only the last may branch. Time asleep belongs to no step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// How the last instruction moved control.
    pub flow: Flow,
    /// Where control went: for a call the function, for a return the caller.
    pub next_pc: u32,
    /// The lowest value of the stack pointer during the step.
    pub lowest_sp: u32,
    /// The cycles that the step took.
    pub cycles: u32,
}

/// How a [`Step`] moved control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// On to the next instruction, or by a branch or a jump.
    Next,
    /// `bl` or `blx`. A `bl` into the middle of a function is a long branch, and no call.
    Call,
    /// `pop` with the PC, `bx lr` or `mov pc, lr`.
    Return,
}
