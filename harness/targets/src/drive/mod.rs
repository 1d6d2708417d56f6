//! Scenarios whose agent steers a simulated robot, and has its sensors as the input.
//!
//! `native` and `rcx` drive: the world moves on while the agent decides. The `Drive` that comes
//! of it holds the input that each decision saw, as a scenario that any target can replay.

mod brick;
mod field;
mod host;
mod jobs;
mod orders;
mod watch;

use soarlet_model::scenario::Drive;
use soarlet_model::{Error, Scenario};

pub(crate) use brick::drive_on_brick;
pub(crate) use host::drive_on_host;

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
