//! The H8/300 firmware on the emulated brick.

use soarlet_link::Link;
use soarlet_measure::Recorder;
use soarlet_model::{Error, Scenario, TargetName};

use crate::bench::RcxPort;
use crate::culprit::Emulated;
use crate::drive::drive_on_brick;
use crate::firmware::Firmware;
use crate::run::{OnStep, Outcome, RunOptions, Target};
use crate::tethered::{Twin, Watched};
use crate::watcher::Watcher;

pub(super) struct Rcx {
    firmware: Firmware,
    image: soarlet_link::Firmware,
}

impl Emulated for Rcx {
    fn new(firmware: Firmware) -> Result<Self, Error> {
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
            if let Some(recorder) = options.recorder(&self.firmware) {
                brick.observe(Watcher::new(recorder));
            }
            Link::open(port)
        };
        let link = &mut boot().map_err(|cause| self.firmware.failure(cause))?;
        Twin::new(&self.firmware, scenario, options)?.run(link, on_step)
    }
}

impl Watched for RcxPort {
    fn recorder(&mut self) -> Option<&mut Recorder> {
        Some(&mut self.brick_mut().observer::<Watcher>()?.recorder)
    }

    fn new_brick(&mut self) -> Option<&mut soarlet_rcx::Brick> {
        Some(self.brick_mut())
    }
}
