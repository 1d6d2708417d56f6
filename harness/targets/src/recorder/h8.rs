//! The emulated H8/300, as a recorder sees it.

use std::ops::Range;

use soarlet_rcx::Observer;

use super::{Flow, Recorder};
use crate::firmware::Firmware;

/// Shows a recorder all that the CPU does outside interrupts.
pub(crate) struct Watcher {
    pub recorder: Recorder,
    /// How many are being handled.
    interrupts: u32,
}

impl Watcher {
    pub fn of(firmware: &Firmware) -> Self {
        Self {
            recorder: Recorder::of(firmware),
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
        let flow = match step.flow {
            Interrupt => return self.interrupts += 1,
            InterruptReturn => return self.interrupts = self.interrupts.saturating_sub(1),
            _ if self.interrupts > 0 => return,
            Next => Flow::Next,
            Call => Flow::Call,
            Return => Flow::Return,
        };
        let (pc, sp) = (step.next_pc.into(), step.lowest_sp.into());
        self.recorder.step(flow, step.states, pc, sp);
    }
}
