//! The decision loop.
//!
//! The host makes every decision of every run. Beside a board its agent is the twin, which has the
//! same 16-bit words and so knows what each of the board's decisions must come to.

use std::collections::VecDeque;

use soarlet_agent::{Agent, End, Row};
use soarlet_model::measure::Metrics;
use soarlet_model::{Error, Step};

use super::{Ending, OnStep, Outcome, RunOptions};
use crate::firmware::Firmware;

/// What surrounds the host's agent: where its input comes from, and what follows its decisions.
pub(crate) trait Stage {
    /// What the board runs, if the agent is a twin.
    fn firmware(&self) -> Option<&Firmware> {
        None
    }

    /// How many decisions the agent may make before the oldest is followed.
    fn lookahead(&self) -> usize {
        1
    }

    /// Gives `agent` its input for `decision`, and tells whether the input link changed. None ends
    /// the run before that decision.
    fn feed(&mut self, decision: u64, agent: &mut Agent) -> Result<Option<bool>, Error>;

    /// Takes the oldest decision that has not been followed. A board puts in what it did itself.
    fn follow(&mut self, _decided: &mut Decided, _agent: &Agent) -> Result<(), Error> {
        Ok(())
    }

    /// Adds what the stage has gathered.
    fn finish(self, _agent: &Agent, outcome: Outcome) -> Result<Outcome, Error>
    where
        Self: Sized,
    {
        Ok(outcome)
    }
}

/// A decision of the host's agent.
pub(crate) struct Decided {
    pub rows: Vec<Row>,
    pub end: Option<End>,
    /// Whether it ran to its end, as one that faults does not.
    pub is_whole: bool,
    pub metrics: Metrics,
    /// That of a twin's heap afterwards.
    pub checksum: Option<u16>,
    /// How the board did otherwise.
    pub departure: Option<String>,
    details: Vec<Row>,
    had_input: bool,
}

impl Decided {
    /// How a board's heap differs from the twin's.
    pub fn other_heap(&self, board: u16) -> Option<String> {
        let host = self.checksum.filter(|&host| host != board)?;
        Some(format!(
            "its heap checksum is {board:04x}, and {host:04x} on the host"
        ))
    }
}

/// Runs `agent` on `stage` for up to `limit` decisions.
pub(crate) fn run(
    mut agent: Agent,
    mut stage: impl Stage,
    mut limit: u64,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let mut ahead = VecDeque::new();
    let (mut made, mut decision, mut ending) = (0, 0, Ending::Limit);
    while ending == Ending::Limit {
        while ahead.len() < stage.lookahead() && made < limit {
            let Some(had_input) = stage.feed(made + 1, &mut agent)? else {
                limit = made;
                break;
            };
            made += 1;
            let decided = decide(&mut agent, had_input, stage.firmware().is_some(), options);
            if decided.end.is_some() {
                limit = made;
            }
            ahead.push_back(decided);
        }
        let Some(mut decided) = ahead.pop_front() else {
            break;
        };
        decision += 1;
        stage.follow(&mut decided, &agent)?;
        if decided.is_whole {
            on_step(&Step {
                decision,
                rows: &decided.rows,
                details: &decided.details,
                had_input: decided.had_input,
                metrics: decided.metrics,
            })?;
        }
        ending = match (decided.departure, stage.firmware()) {
            (Some(how), Some(firmware)) => Ending::Diverged(firmware.with_alterations(how)),
            _ => decided.end.map_or(Ending::Limit, Ending::from),
        };
    }
    let is_trusted = !matches!(ending, Ending::Diverged(_));
    let outcome = Outcome {
        ending,
        decisions: decision,
        chunks: match options.chunks && is_trusted {
            true => agent.chunks(),
            false => Vec::new(),
        },
        match_work: agent.match_work(),
        profile: None,
        drive: None,
    };
    stage.finish(&agent, outcome)
}

fn decide(agent: &mut Agent, had_input: bool, is_twin: bool, options: &RunOptions) -> Decided {
    // What a stage has not sent to a board is for no one.
    agent.take_commands();
    let decision = agent.decide();
    Decided {
        rows: decision.rows.to_vec(),
        details: decision.details.to_vec(),
        end: decision.end,
        is_whole: !matches!(decision.end, Some(End::Fault(_))),
        metrics: Metrics {
            heap_bytes: options.measure.then(|| agent.heap_bytes()),
            ..Metrics::default()
        },
        checksum: is_twin.then(|| agent.checksum()).flatten(),
        departure: None,
        had_input,
    }
}
