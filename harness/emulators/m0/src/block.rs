//! The sum of a basic block's instructions, worked out once.

use std::ops::Range;

use crate::Cause;
use crate::instruction::{Exit, Instruction, Stack};

#[derive(Clone, Copy)]
pub struct Block {
    /// The address of its last instruction, and the one after that.
    pub last: u32,
    pub end: u32,
    /// With its conditional branch not taken.
    pub cycles: u32,
    pub exit: Exit,
    /// From the stack pointer at its start to that at its end, and to the lowest on the way.
    pub stack: Stack,
    pub deepest: i32,
}

impl Block {
    /// No instructions, before `address`.
    pub const fn empty(address: u32) -> Self {
        Self {
            last: address,
            end: address,
            cycles: 0,
            exit: Exit::Next,
            stack: Stack::Moves(0),
            deepest: 0,
        }
    }

    /// Sums the instructions at `addresses`, or finds the first that stops the board. `note` hears
    /// the address and the cycles of each.
    pub fn decode(
        flash: &[u16],
        addresses: Range<u32>,
        mut note: impl FnMut(u32, u32),
    ) -> Result<Self, (Cause, u32)> {
        let halfword = |address: u32| flash.get(address as usize / 2).copied().unwrap_or(0);
        let mut block = Self::empty(addresses.start);
        while block.end < addresses.end {
            let instruction = Instruction::decode(halfword(block.end), halfword(block.end + 2));
            let instruction = instruction.map_err(|cause| (cause, block.end))?;
            note(block.end, instruction.cycles);
            block.push(&instruction);
        }
        Ok(block)
    }

    fn push(&mut self, instruction: &Instruction) {
        self.last = self.end;
        self.end += instruction.bytes;
        self.cycles += instruction.cycles;
        self.exit = instruction.exit;
        self.stack = match (self.stack, instruction.stack) {
            (Stack::Moves(so_far), Stack::Moves(more)) => {
                self.deepest = self.deepest.min(so_far + more);
                Stack::Moves(so_far + more)
            }
            _ => Stack::Set,
        };
    }
}
