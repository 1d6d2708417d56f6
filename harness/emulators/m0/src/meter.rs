//! Counts cycles and watches the stack, a basic block at a time.

use soarlet_elf::Firmware;

use crate::block::Block;
use crate::instruction::{Exit, Stack, TAKEN_CYCLES};
use crate::{Cause, Flow, Observer, Step};

/// What unprogrammed flash holds. It is no instruction.
pub const ERASED: u16 = 0xffff;

/// Of entering a handler, from the Technical Reference Manual. The way back is taken to be as long.
const LATENCY_CYCLES: u64 = 16;

pub struct Meter<O> {
    flash: Vec<u16>,
    /// For each halfword of flash: the block that last started there, and whether it lies in a
    /// function past its entry.
    blocks: Vec<Block>,
    mid_function: Vec<bool>,
    /// For each halfword of the blocks that have run: the cycles of the instruction that starts there.
    costs: Vec<u8>,
    /// The block that has begun and has not been charged. Between blocks it is an empty one.
    pub running: Block,
    start: u32,
    /// The address of the last instruction that was charged.
    pub came_from: u32,
    sp: u32,
    floor: u32,
    pub lowest_sp: u32,
    pub cycles: u64,
    /// The observer is not told of an interrupt handler's steps.
    pub in_handler: bool,
    pub observer: O,
}

impl<O: Observer> Meter<O> {
    pub fn new(firmware: &Firmware, sp: u32, observer: O) -> Self {
        let programmed = firmware
            .image
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u16::from_le_bytes);
        let flash = Vec::from_iter(programmed.chain([ERASED]));
        let mid_function = (0..).step_by(2).take(flash.len()).map(|address| {
            let function = firmware.function_at(address);
            function.is_some_and(|function| function.address != address)
        });
        Self {
            blocks: vec![Block::empty(0); flash.len()],
            costs: vec![0; flash.len()],
            mid_function: mid_function.collect(),
            flash,
            running: Block::empty(0),
            start: 0,
            came_from: 0,
            sp,
            floor: firmware.stack.start,
            lowest_sp: sp,
            cycles: 0,
            in_handler: false,
            observer,
        }
    }

    /// Starts the block at `start..end` in flash, unless one of its instructions stops the board.
    #[inline(always)]
    pub fn begin(&mut self, start: u32, end: u32) -> Result<(), (Cause, u32)> {
        let erased = (Cause::IllegalInstruction(ERASED), start);
        let known = self.blocks.get_mut(start as usize / 2).ok_or(erased)?;
        if known.end != end {
            let note = |address: u32, cycles| self.costs[address as usize / 2] = cycles as u8;
            *known = Block::decode(&self.flash, start..end, note)?;
        }
        (self.running, self.start) = (*known, start);
        Ok(())
    }

    /// The stack pointer after the running block, if its instructions tell it.
    #[inline(always)]
    pub fn sp_at_end(&self) -> Option<u32> {
        match self.running.stack {
            Stack::Moves(distance) => Some(self.sp.wrapping_add_signed(distance)),
            Stack::Set => None,
        }
    }

    /// Charges the running block, which has gone on to `next_pc` and left `sp`.
    #[inline(always)]
    pub fn end(&mut self, next_pc: u32, sp: u32) -> Result<(), Cause> {
        let block = self.running;
        if block.cycles == 0 {
            return Ok(());
        }
        (self.running, self.came_from) = (Block::empty(0), block.last);
        let deepest = self.sp.wrapping_add_signed(block.deepest);
        self.sp = sp;
        let taken = block.exit == Exit::Conditional && next_pc != block.end;
        let step = Step {
            flow: match block.exit {
                Exit::Call if self.mid_function.get(next_pc as usize / 2) != Some(&true) => {
                    Flow::Call
                }
                Exit::Return => Flow::Return,
                _ => Flow::Next,
            },
            next_pc,
            lowest_sp: deepest.min(sp),
            cycles: block.cycles + TAKEN_CYCLES * u32::from(taken),
        };
        self.cycles += u64::from(step.cycles);
        self.lowest_sp = self.lowest_sp.min(step.lowest_sp);
        if !self.in_handler {
            self.report(step, block.last);
        }
        if step.lowest_sp < self.floor {
            return Err(Cause::StackBelowFloor(self.floor));
        }
        Ok(())
    }

    /// Charges the way into or out of a handler, which has left `sp`.
    pub fn cross(&mut self, sp: u32) {
        self.in_handler = !self.in_handler;
        self.cycles += LATENCY_CYCLES;
        self.sp = sp;
    }

    /// Tells the observer of a block whose last instruction is at `last`, a stretch at a time.
    #[inline(always)]
    fn report(&mut self, mut step: Step, last: u32) {
        let mut pc = self.start;
        loop {
            let next_pc = self.observer.stretch_end(pc);
            if next_pc <= pc || next_pc > last {
                return self.observer.step(&step);
            }
            let costs = &self.costs[pc as usize / 2..next_pc as usize / 2];
            let cycles = costs.iter().copied().map(u32::from).sum();
            self.observer.step(&Step {
                flow: Flow::Next,
                next_pc,
                cycles,
                ..step
            });
            (pc, step.cycles) = (next_pc, step.cycles - cycles);
        }
    }

    pub fn halfword(&self, address: u32) -> u16 {
        self.flash
            .get(address as usize / 2)
            .copied()
            .unwrap_or(ERASED)
    }

    /// Charges what the running block did before the instruction at `address` failed.
    pub fn break_off(&mut self, address: u32) {
        let done = Block::decode(
            &self.flash,
            self.start..address.min(self.running.end),
            |_, _| {},
        );
        self.cycles += done.map_or(0, |block| u64::from(block.cycles));
    }
}
