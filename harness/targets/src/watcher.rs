//! The emulated H8/300, as a recorder sees it.

use std::ops::Range;

use soarlet_measure::{Flow, Recorder};
use soarlet_rcx::Observer;

/// Shows a recorder all that the CPU does outside interrupts.
pub(crate) struct Watcher {
    pub recorder: Recorder,
    /// How many are being handled.
    interrupts: u32,
}

impl Watcher {
    pub fn new(recorder: Recorder) -> Self {
        Self {
            recorder,
            interrupts: 0,
        }
    }
}

impl Observer for Watcher {
    fn stretch(&self, pc: u16) -> Range<u16> {
        let Range { start, end } = self.recorder.stretch(pc.into());
        start as u16..end as u16
    }

    fn step(&mut self, step: &soarlet_rcx::Step) {
        use soarlet_rcx::Flow::{Call, Interrupt, InterruptReturn, Next, Return};
        if step.written != 0 {
            self.recorder.wrote(step.written.into(), step.pc.into());
        }
        let flow = match step.flow {
            Interrupt => return self.interrupts += 1,
            InterruptReturn => return self.interrupts = self.interrupts.saturating_sub(1),
            _ if self.interrupts > 0 => return,
            Next => Flow::Next,
            Call => Flow::Call,
            Return => Flow::Return,
        };
        step.reads
            .into_iter()
            .for_each(|address| self.recorder.read(address.into()));
        let (pc, sp) = (step.next_pc.into(), step.lowest_sp.into());
        self.recorder.step(flow, step.states, pc, sp);
    }
}
