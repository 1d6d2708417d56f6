//! The cost of each decision on a brick that reports none.

use std::ops::Range;

use soarlet_measure::Recorder;
use soarlet_rcx::{Brick, Flow, Observer, Step};

use crate::firmware::Firmware;
use crate::watcher::Watcher;

const DECIDE: &str = "soarlet_monitor::robot::decide";

/// The watcher of a tethered run, told that a decision ends as the firmware's `decide` returns.
pub(super) struct Watch {
    watcher: Watcher,
    decide: Option<u32>,
    /// The stack pointer at the entry to `decide`, while that runs.
    entered: Option<u16>,
}

impl Watch {
    pub fn of(firmware: &Firmware, recorder: Recorder) -> Self {
        let decide = firmware.elf().functions().find(|it| it.name == DECIDE);
        Self {
            watcher: Watcher::new(recorder),
            decide: decide.map(|function| function.address),
            entered: None,
        }
    }

    /// That of the brick's watch, if it has one.
    pub fn recorder(brick: &mut Brick) -> Option<&mut Recorder> {
        Some(&mut brick.observer::<Self>()?.watcher.recorder)
    }
}

impl Observer for Watch {
    fn stretch(&self, pc: u16) -> Range<u16> {
        self.watcher.stretch(pc)
    }

    fn step(&mut self, step: &Step) {
        self.watcher.step(step);
        if step.flow == Flow::Call && self.decide == Some(step.next_pc.into()) {
            self.entered = Some(step.sp);
        } else if step.flow == Flow::Return && self.entered.take_if(|sp| step.sp > *sp).is_some() {
            self.watcher.recorder.end_decision();
        }
    }
}
