//! The decision loop.
//!
//! The host makes every decision of every run. Beside a board its agent is the twin, which has the
//! same 16-bit words and so knows what each of the board's decisions must come to.

use std::ops::Range;

use soarlet_agent::{Agent, End, Row};
use soarlet_measure::{Node, Recorder, Snapshot};
use soarlet_model::measure::Metrics;
use soarlet_model::{Error, Scenario, Step};

use super::meter::Meter;
use super::{Ending, OnStep, Outcome, RunOptions};
use crate::firmware::Firmware;

/// What surrounds the host's agent: where its input comes from, and what follows its decisions.
pub(crate) trait Stage {
    /// What the board runs, if the agent is a twin.
    fn firmware(&self) -> Option<&Firmware> {
        None
    }

    /// What watches the board, if it is emulated and measured.
    fn recorder(&mut self) -> Option<&mut Recorder> {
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
    fn finish(self, _agent: &mut Agent, outcome: Outcome) -> Result<Outcome, Error>
    where
        Self: Sized,
    {
        Ok(outcome)
    }
}

/// A decision of the host's agent.
#[derive(Default)]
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
    /// By the clock of a board that has its own sensors and motors: from when the pins changed to
    /// what this decision read, until its motors were set.
    pub pin_to_latch: Option<Range<u64>>,
    details: Vec<Row>,
    pub had_input: bool,
}

impl Decided {
    /// Runs the next decision, whose input the agent has had, and becomes its record.
    pub fn make(
        &mut self,
        agent: &mut Agent,
        had_input: bool,
        is_twin: bool,
        options: &RunOptions,
    ) {
        // What a stage has not sent to a board is for no one.
        agent.take_commands();
        let decision = agent.decide();
        if options.deep {
            self.details = decision.details.to_vec();
        }
        self.end = decision.end;
        self.is_whole = !matches!(decision.end, Some(End::Fault(_)));
        agent.swap_rows(&mut self.rows);
        self.metrics = Metrics {
            heap_bytes: options.measure.then(|| agent.heap_bytes()),
            ..Metrics::default()
        };
        self.checksum = is_twin.then(|| agent.checksum()).flatten();
        (self.departure, self.pin_to_latch) = (None, None);
        self.had_input = had_input;
    }

    /// What it means for the run. [`Ending::Limit`] is that the run can go on.
    pub fn ending(&mut self, firmware: Option<&Firmware>) -> Ending {
        match (self.departure.take(), firmware) {
            (Some(how), Some(firmware)) => Ending::Diverged(firmware.with_alterations(how)),
            _ => self.end.map_or(Ending::Limit, Ending::from),
        }
    }

    /// How a board's heap differs from the twin's.
    pub fn other_heap(&self, board: u16) -> Option<String> {
        let host = self.checksum.filter(|&host| host != board)?;
        Some(format!(
            "its heap checksum is {board:04x}, and {host:04x} on the host"
        ))
    }
}

/// A decision that has been made, with what the meter saw of it.
#[derive(Default)]
struct Ahead {
    decided: Decided,
    before: Option<Box<Snapshot>>,
    nodes: Vec<Node>,
}

/// Runs `agent` on `stage` for up to the scenario's decisions.
pub(crate) fn run(
    mut agent: Agent,
    mut stage: impl Stage,
    scenario: &Scenario,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let mut limit = scenario.decisions;
    let mut meter = Meter::new(&mut agent, &mut stage, options);
    let (mut made, mut decision, mut ending) = (0, 0, Ending::Limit);
    let mut first_unsettled = None;
    let lookahead = options.client.map_or(stage.lookahead(), |_| 1);
    // A ring, in which each decision waits until it is followed.
    let mut ahead = Vec::from_iter((0..lookahead).map(|_| Ahead::default()));
    let place = |decision: u64| {
        if lookahead == 1 {
            0
        } else {
            decision as usize % lookahead
        }
    };
    while ending == Ending::Limit {
        while made - decision < lookahead as u64 && made < limit {
            let Ahead {
                decided,
                before,
                nodes,
            } = &mut ahead[place(made)];
            *before = meter.snapshot(&agent);
            let Some(had_input) = feed(&mut stage, made + 1, &mut agent, options)? else {
                limit = made;
                break;
            };
            made += 1;
            decided.make(&mut agent, had_input, stage.firmware().is_some(), options);
            first_unsettled = first_unsettled.or((agent.unsettled_phases() > 0).then_some(made));
            if decided.end.is_some() {
                limit = made;
            }
            *nodes = meter.look(&mut agent, decided);
        }
        if decision == made {
            break;
        }
        let Ahead {
            decided,
            before,
            nodes,
        } = &mut ahead[place(decision)];
        decision += 1;
        stage.follow(decided, &agent)?;
        if decided.is_whole {
            meter.follow(
                decision,
                decided,
                &agent,
                before.take(),
                nodes,
                stage.recorder(),
            );
            let step = Step {
                decision,
                rows: &decided.rows,
                details: &decided.details,
                had_input: decided.had_input,
                metrics: decided.metrics,
            };
            options
                .client
                .inspect(|client| client.follow(&step, &agent));
            on_step(&step)?;
        }
        ending = decided.ending(stage.firmware());
    }
    let is_trusted = !matches!(ending, Ending::Diverged(_));
    let outcome = Outcome {
        provenance: None,
        ending,
        cause: agent.cause(),
        warnings: Vec::from_iter(first_unsettled.map(|first| {
            format!(
                "warning: a phase reached max-elaborations in decision {first}, and went on with \
                 rules yet to fire (phases that did so: {})",
                agent.unsettled_phases()
            )
        })),
        decisions: decision,
        chunks: match options.chunks && is_trusted {
            true => agent.chunks(),
            false => Vec::new(),
        },
        charges: meter.charges(&mut agent, scenario, stage.firmware()),
        profile: stage
            .firmware()
            .cloned()
            .zip(stage.recorder())
            .map(|(firmware, it)| it.profile(firmware.source_map())),
        autopsy: None,
        drive: None,
    };
    stage.finish(&mut agent, outcome)
}

fn feed(
    stage: &mut impl Stage,
    decision: u64,
    agent: &mut Agent,
    options: &RunOptions,
) -> Result<Option<bool>, Error> {
    let Some(from_client) = options
        .client
        .map_or(Ok(Some(false)), |client| client.feed(agent))?
    else {
        return Ok(None);
    };
    Ok(stage
        .feed(decision, agent)?
        .map(|from_stage| from_stage || from_client))
}
