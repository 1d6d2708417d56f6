//! The H8/300 firmware on the emulated brick.

use std::ops::Range;

use soarlet_link::{Link, RcxPort};
use soarlet_rcx::Observer;

use super::tethered::{self, Watched};
use super::{OnStep, Outcome, RunOptions, Target, TargetName};
use crate::firmware::Firmware;
use crate::measure::{Flow, Recorder};
use crate::world::drive_on_brick;
use crate::{Error, Scenario};

pub(super) struct Rcx {
    firmware: Firmware,
    image: soarlet_link::Firmware,
}

impl Rcx {
    pub fn new(firmware: Firmware) -> Result<Self, Error> {
        let image = soarlet_link::Firmware::parse(firmware.file())?;
        Ok(Self { firmware, image })
    }
}

impl Target for Rcx {
    fn name(&self) -> TargetName {
        TargetName::Rcx
    }

    fn firmware(&self) -> Option<&Firmware> {
        Some(&self.firmware)
    }

    fn run(
        &self,
        scenario: &Scenario,
        options: &RunOptions,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error> {
        if let Some(trial) = &scenario.trial {
            return drive_on_brick(&self.firmware, scenario, trial, options, on_step);
        }
        let boot = || {
            let mut port = RcxPort::boot(&self.image)?;
            let brick = port.brick_mut();
            brick.set_stack_floor(self.firmware.elf().stack.start as u16);
            if options.measure {
                brick.observe(Watcher::of(&self.firmware));
            }
            Link::open(port)
        };
        let link = &mut boot().map_err(|cause| self.firmware.failure(cause))?;
        tethered::run(link, &self.firmware, scenario, options, on_step)
    }
}

impl Watched for RcxPort {
    fn recorder(&mut self) -> Option<&mut Recorder> {
        Some(&mut self.brick_mut().observer::<Watcher>()?.recorder)
    }
}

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
