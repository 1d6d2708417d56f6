//! The micro:bit's firmware on Unicorn.

use soarlet_link::Link;
use soarlet_m0::{Board, BootError, Observer};
use soarlet_measure::{Flow, Recorder};
use soarlet_model::{Error, Scenario, TargetName};

use crate::culprit::Emulated;
use crate::drive::replay;
use crate::firmware::{Firmware, LOWEST_FLOOR};
use crate::run::{OnStep, Outcome, RunOptions, Target};
use crate::tethered::{Twin, Watched};

pub(super) struct CortexM0(pub Firmware);

impl Emulated for CortexM0 {
    fn new(firmware: Firmware) -> Result<Self, Error> {
        Ok(Self(firmware))
    }
}

impl Target for CortexM0 {
    fn name(&self) -> TargetName {
        TargetName::CortexM0
    }

    fn firmware(&self) -> Option<&Firmware> {
        Some(&self.0)
    }

    fn run(
        &self,
        scenario: &Scenario,
        options: &RunOptions,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error> {
        if scenario.trial.is_some() {
            return replay(self, scenario, options, on_step);
        }
        let firmware = &self.0;
        let watcher = Watcher {
            recorder: options.recorder(firmware),
            // The emulated chip has room for the whole heap.
            base: firmware.elf().heap.start.wrapping_sub(LOWEST_FLOOR.into()),
            watches: [options.rules, options.writers],
        };
        let board = Board::boot(firmware.elf(), watcher).map_err(|error| match error {
            BootError::Firmware(_) => soarlet_link::Error::Firmware(error.to_string()),
            _ => std::io::Error::other(error).into(),
        });
        let link = board.and_then(Link::open);
        let link = &mut link.map_err(|cause| firmware.failure(cause))?;
        Twin::new(firmware, scenario, options)?.run(link, on_step)
    }
}

impl Watched for Board<Watcher> {
    fn recorder(&mut self) -> Option<&mut Recorder> {
        self.observer_mut().recorder.as_mut()
    }
}

/// Shows a recorder each basic block, if the run is measured.
struct Watcher {
    recorder: Option<Recorder>,
    /// What the kernel's handles count from.
    base: u32,
    watches: [bool; 2],
}

impl Observer for Watcher {
    #[inline]
    fn stretch_end(&self, pc: u32) -> u32 {
        self.recorder
            .as_ref()
            .map_or(u32::MAX, |it| it.stretch_end(pc))
    }

    fn watches(&self) -> [bool; 2] {
        self.watches.map(|it| it && self.recorder.is_some())
    }

    fn read(&mut self, address: u32) {
        self.recorder
            .iter_mut()
            .for_each(|it| it.read(address.wrapping_sub(self.base)));
    }

    fn wrote(&mut self, address: u32, pc: u32) {
        self.recorder
            .iter_mut()
            .for_each(|it| it.wrote(address.wrapping_sub(self.base), pc));
    }

    #[inline]
    fn step(&mut self, step: &soarlet_m0::Step) {
        let Some(recorder) = &mut self.recorder else {
            return;
        };
        let flow = match step.flow {
            soarlet_m0::Flow::Next => Flow::Next,
            soarlet_m0::Flow::Call => Flow::Call,
            soarlet_m0::Flow::Return => Flow::Return,
        };
        recorder.step(flow, step.cycles, step.next_pc, step.lowest_sp);
    }
}
