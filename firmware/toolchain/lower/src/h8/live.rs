//! Liveness of flags, and of registers byte by byte.

use super::{End, Flags, Function, Half, Inst, Mask, Part, Reg, SP};

/// What may still be read at some point.
#[derive(Clone, PartialEq)]
pub struct Live {
    /// Two bits for each register.
    halves: Vec<u64>,
    flags: Flags,
}

impl Live {
    fn new(registers: usize) -> Self {
        Self {
            halves: vec![0; registers.div_ceil(32)],
            flags: Flags::NONE,
        }
    }

    fn locate(part: Part) -> (usize, u64) {
        (part.reg.0 / 32, (part.half as u64) << (part.reg.0 % 32 * 2))
    }

    pub fn has(&self, part: Part) -> bool {
        let (index, bits) = Self::locate(part);
        self.halves[index] & bits != 0
    }

    pub fn has_flags(&self, flags: Flags) -> bool {
        self.flags.0 & flags.0 != 0
    }

    /// The live part of a register.
    pub fn part_of(&self, reg: Reg) -> Option<Part> {
        Half::of(self.has(reg.low()), self.has(reg.high())).map(|half| reg.part(half))
    }

    /// The live parts of all registers but the stack pointer.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        let occupied = self
            .halves
            .iter()
            .enumerate()
            .filter(|(_, bits)| **bits != 0);
        let regs = occupied.flat_map(|(index, _)| (index * 32..index * 32 + 32).map(Reg));
        regs.filter(|&reg| reg != SP)
            .filter_map(|reg| self.part_of(reg))
    }

    pub fn mask(&self) -> Mask {
        self.parts().fold(0, |mask, part| mask | part.reg.mask())
    }

    fn insert(&mut self, part: Part) {
        let (index, bits) = Self::locate(part);
        self.halves[index] |= bits;
    }

    /// Whether anything that an instruction does matters, given what is live after it.
    pub fn needs(&self, inst: &Inst) -> bool {
        inst.has_side_effect()
            || self.has_flags(inst.flags_written())
            || inst.writes().iter().any(|&part| self.has(part))
    }

    /// Goes from after an instruction to before it.
    pub fn step_back(&mut self, inst: &Inst) {
        // Of a word that is only moved, a byte is needed if its copy is.
        if let Inst::Move(to, from) = *inst
            && to.is_word()
            && !self.has_flags(inst.flags_written())
            && let Some(byte) = self.part_of(to.reg).filter(|part| !part.is_word())
        {
            return self.step_back(&Inst::Move(byte, from.reg.part(byte.half)));
        }
        for part in inst.writes() {
            let (index, bits) = Self::locate(part);
            self.halves[index] &= !bits;
        }
        inst.reads().into_iter().for_each(|part| self.insert(part));
        self.flags.0 = self.flags.0 & !inst.flags_written().0 | inst.flags_read().0;
    }
}

impl Function {
    /// For each block, what is live before each instruction, and lastly after the last one.
    pub fn liveness(&self) -> Vec<Vec<Live>> {
        self.solve(false)
    }

    /// Removes the instructions whose results nothing needs, and says whether there were any.
    pub fn remove_dead_code(&mut self) -> bool {
        let (liveness, before) = (self.solve(true), self.instructions().count());
        for (block, live) in self.blocks.iter_mut().zip(liveness) {
            let mut after = live[1..].iter();
            block
                .body
                .retain(|inst| after.next().is_some_and(|live| live.needs(inst)));
        }
        self.instructions().count() < before
    }

    fn solve(&self, skip_dead: bool) -> Vec<Vec<Live>> {
        let nothing = Live::new(self.registers);
        let mut liveness: Vec<_> = self
            .blocks
            .iter()
            .map(|block| vec![nothing.clone(); block.body.len() + 1])
            .collect();
        let (order, mut first, mut changed) = (self.reverse_postorder(), true, true);
        while std::mem::take(&mut changed) {
            for &index in order.iter().rev() {
                let (block, mut live) = (&self.blocks[index], nothing.clone());
                for successor in block.end.successors() {
                    let entry = &liveness[successor][0];
                    live.halves
                        .iter_mut()
                        .zip(&entry.halves)
                        .for_each(|(bits, more)| *bits |= more);
                    live.flags.0 |= entry.flags.0;
                }
                live.insert(SP.part(Half::Both));
                match &block.end {
                    End::Branch(condition, ..) => live.flags.0 |= condition.flags().0,
                    End::Return => self.results.iter().for_each(|&part| live.insert(part)),
                    End::TailCall(call) => call.reads.iter().for_each(|&part| live.insert(part)),
                    End::Jump(_) | End::Unreachable => {}
                }
                if !first && liveness[index][block.body.len()] == live {
                    continue;
                }
                changed = true;
                for (at, inst) in block.body.iter().enumerate().rev() {
                    liveness[index][at + 1] = live.clone();
                    if !skip_dead || live.needs(inst) {
                        live.step_back(inst);
                    }
                }
                liveness[index][0] = live;
            }
            first = false;
        }
        liveness
    }
}
