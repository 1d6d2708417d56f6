//! A drive on the host, which has no clock worth having: every decision is given the same time.

use soarlet_world::Simulation;

use super::Trial;
use super::driver::Driver;
use crate::measure::Metrics;
use crate::targets::{Native, OnStep, Outcome, RunOptions};
use crate::{Error, Scenario};

pub(crate) fn drive_on_host(
    scenario: &Scenario,
    trial: &Trial,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let agent = options.agent(scenario, Native::configuration(options)?)?;
    let mut driver = Driver::new(agent, scenario, options);
    let mut simulation = Simulation::new(&trial.world);
    while driver.goes_on() && simulation.time() < trial.duration {
        // The sensors are read as a decision starts, and the motors change as it ends.
        let (readings, motors) = (simulation.readings(), driver.motors());
        let end = (simulation.time() + trial.pace).min(trial.duration);
        while simulation.time() < end {
            simulation.tick(motors);
        }
        driver.decide(readings, Metrics::default(), on_step)?;
    }
    Ok(driver.finish(trial, simulation.into_journey()))
}
