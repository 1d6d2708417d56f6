//! Firmware on real boards.

use std::path::PathBuf;
use std::sync::mpsc;
use std::{panic, thread};

use soarlet_link::{LOOKAHEAD, Port, Wiring};
use soarlet_model::measure::Metrics;
use soarlet_model::output::{Outputs, kind};
use soarlet_model::scenario::Recording;
use soarlet_model::{Error, Scenario, Step, TargetName};

use crate::bench::{Bricks, Download, Station, Tower, power_flags};
use crate::culprit::Explains;
use crate::drive::replay;
use crate::emulated::emulate;
use crate::firmware::Firmware;
use crate::run::{Ending, OnStep, Outcome, RunOptions, Target};
use crate::tethered::{Twin, Watched};

impl Watched for Tower {}

/// What a run may use of the robot. By default, nothing.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// The motors follow the output link.
    pub motors: bool,
    /// The sensors take the place of the scenario's inputs.
    pub live: Option<Live>,
}

/// Sensors as the input of a run.
#[derive(Clone, Debug)]
pub struct Live {
    /// Which ports have active sensors.
    pub powered: [bool; 3],
    /// The scenario file to write, which replays the run on any target.
    pub recording: PathBuf,
}

/// Bricks behind towers. Each runs one scenario at a time, and gets its firmware before the first.
pub struct Serial {
    firmware: Firmware,
    /// That of the same board, if this build has it.
    emulator: Option<Box<dyn Explains>>,
    rig: Rig,
    bricks: Bricks,
}

impl Serial {
    /// One brick. Nothing is sent before the first run.
    pub fn new(
        port: impl Port + Send + 'static,
        firmware: Firmware,
        download: Download,
        rig: Rig,
    ) -> Result<Self, Error> {
        let station = Station {
            name: TargetName::Serial.to_string(),
            tower: Ok(Box::new(port)),
            download,
        };
        Self::of_stations(vec![station], firmware, rig)
    }

    /// Bricks that take runs as they come free, and take over those of a brick that fails.
    pub fn of_stations(
        stations: Vec<Station>,
        firmware: Firmware,
        rig: Rig,
    ) -> Result<Self, Error> {
        Ok(Self {
            bricks: Bricks::new(stations, firmware.clone()),
            emulator: emulate(firmware.clone()).transpose()?,
            firmware,
            rig,
        })
    }

    fn run_on_brick(
        &self,
        scenario: &Scenario,
        options: &RunOptions,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error> {
        let twin = || {
            let mut twin = Twin::new(&self.firmware, scenario, options)?;
            self.rig.fit(&mut twin, scenario).map(|()| twin)
        };
        // An agent that does not fit is refused before any brick is touched.
        let (mut first, mut given) = (Some(twin()?), 0);
        let (mut outcome, provenance) = self.bricks.lend(|link| {
            // A brick that takes over makes the same decisions, and only its new ones are passed on.
            let mut if_new = |step: &Step| match step.decision > given {
                true => on_step(step).map(|()| given = step.decision),
                false => Ok(()),
            };
            let outcome = first.take().map_or_else(twin, Ok)?.run(link, &mut if_new);
            match !link.is_broken() && (self.rig.motors || self.rig.live.is_some()) {
                true => link.reset().map_err(Error::from).and(outcome),
                false => outcome,
            }
        })?;
        let can_replay = self.rig.live.is_none();
        if let (Ending::Diverged(how), Some(emulator), true) =
            (&mut outcome.ending, &self.emulator, can_replay)
        {
            let mut so_far = scenario.clone();
            so_far.decisions = outcome.decisions;
            let words = emulator.explain(&so_far, options);
            *how += &words.map_or(
                "\non the emulator this firmware leaves no wrong word in the heap".into(),
                |it| format!("\nit does so on the emulator too:{it}"),
            );
        }
        Ok(Outcome {
            provenance: Some(provenance),
            ..outcome
        })
    }

    /// Runs the emulator in step with the brick, for what only an emulator can measure.
    fn run_beside_emulator(
        &self,
        emulator: &dyn Target,
        scenario: &Scenario,
        options: &RunOptions,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error> {
        let (sender, receiver) = mpsc::sync_channel(LOOKAHEAD);
        let emulate = move || {
            let mut send = |step: &Step| sender.send(step.metrics).map_err(Error::target);
            emulator.run(scenario, options, &mut send)
        };
        thread::scope(|scope| {
            let emulator = scope.spawn(emulate);
            let outcome = self.run_on_brick(scenario, options, &mut |step| {
                let emulated = receiver.recv().unwrap_or_default();
                let metrics = Metrics {
                    emulated_cycles: emulated.cycles,
                    phases: emulated.phases,
                    stack_bytes: emulated.stack_bytes,
                    ..step.metrics
                };
                on_step(&Step { metrics, ..*step })
            });
            drop(receiver);
            let emulated = emulator
                .join()
                .unwrap_or_else(|cause| panic::resume_unwind(cause));
            // The emulator's run is cut short when the brick's is, and that is no second failure.
            let (profile, charges) = emulated.map_or((None, None), |it| (it.profile, it.charges));
            Ok(Outcome {
                profile,
                charges,
                ..outcome?
            })
        })
    }
}

impl Rig {
    fn fit(&self, twin: &mut Twin, scenario: &Scenario) -> Result<(), Error> {
        let power = self.live.as_ref().map_or(0, |it| power_flags(it.powered));
        let flags = power | if self.motors { Wiring::MOTORS } else { 0 };
        if self.motors || self.live.is_some() {
            let recording = self.live.as_ref().map(|live| {
                let output =
                    Outputs::sparing(scenario.files()).open(&live.recording, &kind::RECORDING)?;
                Recording::new(output, scenario)
            });
            twin.wire(flags, recording.transpose()?)?;
        }
        Ok(())
    }
}

impl Target for Serial {
    fn name(&self) -> TargetName {
        TargetName::Serial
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
        if self.rig.live.is_some() {
            self.run_on_brick(&scenario.without_inputs(), options, on_step)
        } else if scenario.trial.is_some() {
            replay(self, scenario, options, on_step)
        } else if let Some(emulator) = self.emulator.as_deref().filter(|_| options.measure) {
            self.run_beside_emulator(emulator, scenario, options, on_step)
        } else {
            self.run_on_brick(scenario, options, on_step)
        }
    }
}
