//! A drive on the host, which has no clock worth having: every decision is given the same time.

use soarlet_agent::Agent;
use soarlet_model::scenario::Trial;
use soarlet_model::{Error, Scenario};

use super::Driver;
use crate::run::{Decided, OnStep, Outcome, RunOptions, Stage, run};

pub(crate) fn drive_on_host(
    scenario: &Scenario,
    trial: &Trial,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let (agent, stage) = (options.agent(scenario, None)?, Driver::new(scenario, trial));
    run(agent, stage, scenario, options, on_step)
}

impl Stage for Driver<'_> {
    fn feed(&mut self, _: u64, agent: &mut Agent) -> Result<Option<bool>, Error> {
        if self.is_over() {
            return Ok(None);
        }
        // The sensors are read as a decision starts, and the motors change as it ends.
        let has_changed = self.show(self.simulation.readings(), agent);
        let end = (self.simulation.time() + self.trial.pace).min(self.trial.duration);
        let motors = self.motors.asked();
        while self.simulation.time() < end {
            self.simulation.tick(motors);
        }
        Ok(Some(has_changed))
    }

    fn follow(&mut self, decided: &mut Decided, _: &Agent) -> Result<(), Error> {
        self.motors.follow(&decided.rows);
        Ok(())
    }

    fn finish(self, _: &mut Agent, outcome: Outcome) -> Result<Outcome, Error> {
        Ok(Outcome {
            drive: Some(Driver::finish(self)),
            ..outcome
        })
    }
}
