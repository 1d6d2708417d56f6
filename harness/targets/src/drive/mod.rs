//! Scenarios whose agent steers a simulated robot, and has its sensors as the input.
//!
//! `native` and `rcx` drive: the world moves on while the agent decides. The [`Drive`] that comes
//! of it holds the readings that each decision saw, as a scenario that any target can replay.

mod brick;
mod host;
mod motors;
mod watch;

use soarlet_agent::Agent;
use soarlet_model::device::sensor_change;
use soarlet_model::scenario::{Drive, Trial};
use soarlet_model::{Error, Scenario};
use soarlet_world::Simulation;

pub(crate) use brick::drive_on_brick;
pub(crate) use host::drive_on_host;
use motors::Motors;

use crate::run::{OnStep, Outcome, RunOptions, Target};

/// A scenario with inputs that are known beforehand. Those of a world are what the agent sees when
/// it drives on the host.
pub fn scripted(scenario: Scenario) -> Result<Scenario, Error> {
    Ok(drive_unseen(&scenario)?.map_or(scenario, |drive| drive.replay))
}

/// Runs a world on a board that has no robot's sensors or motors. It is given what the host saw, and
/// so drives as the host did for as long as its trace is the host's.
pub(crate) fn replay(
    target: &dyn Target,
    scenario: &Scenario,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let drive = drive_unseen(scenario)?.expect("the scenario has a world");
    let outcome = target.run(&drive.replay, options, on_step)?;
    Ok(Outcome {
        drive: Some(drive),
        ..outcome
    })
}

fn drive_unseen(scenario: &Scenario) -> Result<Option<Drive>, Error> {
    let Some(trial) = &scenario.trial else {
        return Ok(None);
    };
    Ok(drive_on_host(scenario, trial, &RunOptions::default(), &mut |_| Ok(()))?.drive)
}

/// What every drive keeps: the world, what the agent has seen of it, and what it asks of the motors.
struct Driver<'a> {
    scenario: &'a Scenario,
    trial: &'a Trial,
    simulation: Simulation<'a>,
    readings: Vec<[u16; 3]>,
    motors: Motors,
}

impl<'a> Driver<'a> {
    fn new(scenario: &'a Scenario, trial: &'a Trial) -> Self {
        Self {
            scenario,
            trial,
            simulation: Simulation::new(&trial.world),
            readings: Vec::new(),
            motors: Motors::default(),
        }
    }

    fn is_over(&self) -> bool {
        self.simulation.time() >= self.trial.duration
    }

    /// Gives `agent` the readings of its next decision, and tells whether they have changed.
    fn show(&mut self, readings: [u16; 3], agent: &mut Agent) -> bool {
        let has_changed = self.readings.last() != Some(&readings);
        if has_changed {
            agent.apply(&sensor_change(readings));
        }
        self.readings.push(readings);
        has_changed
    }

    fn finish(self) -> Drive {
        Drive::new(self.scenario, self.simulation.into_journey(), self.readings)
    }
}
