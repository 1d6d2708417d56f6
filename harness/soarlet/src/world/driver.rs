//! The agent's side of a drive: readings in, a decision, and motors out.

use soarlet_agent::Agent;
use soarlet_world::{Journey, Motor};

use super::motors::Motors;
use super::{Drive, Trial};
use crate::bench::sensor_change;
use crate::measure::Metrics;
use crate::targets::{Ending, OnStep, Outcome, RunOptions, Step};
use crate::{Error, Scenario};

/// On the host it steers the robot. Beside a brick it is the twin, which gives the trace.
pub(super) struct Driver<'a> {
    pub agent: Agent,
    pub ending: Ending,
    scenario: &'a Scenario,
    options: &'a RunOptions,
    /// What each decision saw.
    readings: Vec<[u16; 3]>,
    motors: Motors,
}

impl<'a> Driver<'a> {
    pub fn new(agent: Agent, scenario: &'a Scenario, options: &'a RunOptions) -> Self {
        Self {
            agent,
            ending: Ending::Limit,
            scenario,
            options,
            readings: Vec::new(),
            motors: Motors::default(),
        }
    }

    pub fn decisions(&self) -> u64 {
        self.readings.len() as u64
    }

    pub fn goes_on(&self) -> bool {
        self.ending == Ending::Limit && self.decisions() < self.scenario.decisions
    }

    /// What the output link asks for. The motors of an agent that has ended are off.
    pub fn motors(&self) -> [Motor; 3] {
        match self.ending {
            Ending::Limit => self.motors.asked(),
            _ => [Motor::Off; 3],
        }
    }

    /// Runs a decision that sees `readings` and, but for its heap, costs `metrics`.
    pub fn decide(
        &mut self,
        readings: [u16; 3],
        metrics: Metrics,
        on_step: &mut OnStep,
    ) -> Result<(), Error> {
        let had_input = self.readings.last() != Some(&readings);
        if had_input {
            self.agent.apply(&sensor_change(readings));
            // Untethered firmware makes these calls by itself.
            self.agent.take_commands();
        }
        self.readings.push(readings);
        let decided = self.agent.decide();
        self.ending = decided.end.map_or(Ending::Limit, Ending::from);
        if let Ending::Fault(_) = self.ending {
            return Ok(());
        }
        let (rows, details) = (decided.rows.to_vec(), decided.details.to_vec());
        self.motors.follow(&rows);
        let heap_bytes = self.options.measure.then(|| self.agent.heap_bytes());
        on_step(&Step {
            decision: self.decisions(),
            rows: &rows,
            details: &details,
            had_input,
            metrics: Metrics {
                heap_bytes,
                ..metrics
            },
        })
    }

    pub fn finish(self, trial: &Trial, journey: Journey) -> Outcome {
        let decisions = self.decisions();
        let bounds = trial.bounds.iter();
        let failures = bounds.filter_map(|bound| bound.failure(&self.scenario.path, &journey));
        let mut replay = self.scenario.without_inputs();
        (replay.decisions, replay.readings) = (decisions, self.readings);
        Outcome {
            ending: self.ending,
            decisions,
            chunks: match self.options.chunks {
                true => self.agent.chunks(),
                false => Vec::new(),
            },
            match_work: self.agent.match_work(),
            profile: None,
            drive: Some(Drive {
                failures: failures.collect(),
                journey,
                replay,
            }),
        }
    }
}
