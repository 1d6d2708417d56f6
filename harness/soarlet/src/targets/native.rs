//! The kernel on the host.

use soarlet_agent::{Configuration, End};

use super::{Ending, OnStep, Outcome, RunOptions, Step, Target, TargetName};
use crate::firmware::Firmware;
use crate::measure::Metrics;
use crate::world::drive_on_host;
use crate::{Error, Scenario};

/// The lowest address of a 16-bit heap, where the RCX's RAM starts.
const LOWEST_FLOOR: u16 = 0x8000;

/// The reference that the other targets are compared with.
#[derive(Clone, Copy, Debug)]
pub struct Native;

impl Native {
    pub(crate) fn configuration(options: &RunOptions) -> Result<Configuration, Error> {
        match options.heap_bytes {
            Some(_) => options.on_board(LOWEST_FLOOR),
            None => Ok(Configuration::Host),
        }
    }
}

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
        let mut agent = options.agent(scenario, Self::configuration(options)?)?;
        let mut inputs = scenario.inputs()?;
        let (mut decision, mut end) = (0, None);
        let mut kept = [Vec::new(), Vec::new()];
        while end.is_none() && decision < scenario.decisions {
            decision += 1;
            let had_input = inputs.feed(decision, &mut agent)?;
            let decided = agent.decide();
            end = decided.end;
            let (mut rows, mut details) = (decided.rows, decided.details);
            let mut metrics = Metrics::default();
            if options.measure {
                // The rows borrow the agent.
                rows.clone_into(&mut kept[0]);
                details.clone_into(&mut kept[1]);
                (rows, details) = (&kept[0], &kept[1]);
                metrics.heap_bytes = Some(agent.heap_bytes());
            }
            if !matches!(end, Some(End::Fault(_))) {
                on_step(&Step {
                    decision,
                    rows,
                    details,
                    had_input,
                    metrics,
                })?;
            }
        }
        Ok(Outcome {
            ending: end.map_or(Ending::Limit, Ending::from),
            decisions: decision,
            chunks: if options.chunks {
                agent.chunks()
            } else {
                Vec::new()
            },
            match_work: agent.match_work(),
            profile: None,
            drive: None,
        })
    }
}
