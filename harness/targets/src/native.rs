//! The kernel on the host.

use soarlet_agent::Agent;
use soarlet_model::scenario::Inputs;
use soarlet_model::{Error, Scenario, TargetName};

use crate::drive::drive_on_host;
use crate::firmware::Firmware;
use crate::run::{OnStep, Outcome, RunOptions, Stage, Target, run};

/// The reference that the other targets are compared with.
#[derive(Clone, Copy, Debug)]
pub struct Native;

impl Target for Native {
    fn name(&self) -> TargetName {
        TargetName::Native
    }

    fn firmware(&self) -> Option<&Firmware> {
        None
    }

    fn run(
        &self,
        scenario: &Scenario,
        options: &RunOptions,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error> {
        if let Some(trial) = &scenario.trial {
            return drive_on_host(scenario, trial, options, on_step);
        }
        let agent = options.agent(scenario, None)?;
        run(agent, scenario.inputs()?, scenario, options, on_step)
    }
}

impl Stage for Inputs<'_> {
    fn feed(&mut self, decision: u64, agent: &mut Agent) -> Result<Option<bool>, Error> {
        Inputs::feed(self, decision, agent).map(Some)
    }
}
