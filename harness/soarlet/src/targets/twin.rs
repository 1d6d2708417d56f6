//! The host's copy of a board's agent, in the same 16-bit words.
//!
//! It runs a little ahead of the board. That gives the addresses of the identifiers in later
//! inputs, so that they can be sent in batches, and what each of the board's reports must say.

use std::collections::VecDeque;

use soarlet_agent::{Agent, Command, End, Fault, Image, Row};
use soarlet_link::{Decision, Input, LOOKAHEAD, Link, Port, Wiring};

use crate::bench::{Recording, sensor_change, wiring};
use crate::scenario::Inputs;
use crate::{Error, Scenario};

/// One decision of the twin.
pub(super) struct Prediction {
    pub had_input: bool,
    pub details: Vec<Row>,
    pub end: Option<End>,
    rows: Vec<Row>,
    checksum: Option<u16>,
}

pub(super) struct Twin<'a> {
    pub agent: Agent,
    inputs: Inputs<'a>,
    decision: u64,
    /// The last decision that it will run.
    last: u64,
    ahead: VecDeque<Prediction>,
    wiring: Option<Wiring>,
    /// Is there if the board's sensors are the input.
    recording: Option<Recording>,
}

impl<'a> Twin<'a> {
    pub fn new(agent: Agent, scenario: &'a Scenario) -> Result<Self, Error> {
        Ok(Self {
            agent,
            inputs: scenario.inputs()?,
            decision: 0,
            last: scenario.decisions,
            ahead: VecDeque::new(),
            wiring: None,
            recording: None,
        })
    }

    /// Has the board supply its sensors or drive its motors, as these [`Wiring`] flags say.
    pub fn wire(&mut self, flags: u8) -> Result<(), Error> {
        self.wiring = Some(wiring(&mut self.agent, flags)?);
        Ok(())
    }

    /// Reads the board's sensors before each decision. It can then run only one decision ahead.
    pub fn take_sensors(&mut self, recording: Recording) {
        self.recording = Some(recording);
    }

    /// Gives the board its agent.
    pub fn load(&self, link: &mut Link<impl Port>) -> Result<(), soarlet_link::Error> {
        let image = self.image();
        link.load(image.start, &image.words)?;
        self.wiring.map_or(Ok(()), |wiring| link.wire(&wiring))
    }

    /// Keeps the link's queue full, and gives the prediction for the oldest decision in it.
    pub fn next(&mut self, link: &mut Link<impl Port>) -> Result<Option<Prediction>, Error> {
        let lookahead = if self.recording.is_some() {
            1
        } else {
            LOOKAHEAD
        };
        while self.ahead.len() < lookahead && self.decision < self.last {
            self.decision += 1;
            let mut had_input = self.inputs.feed(self.decision, &mut self.agent)?;
            if let Some(recording) = &mut self.recording {
                let readings = link.sense()?;
                self.agent.apply(&sensor_change(readings));
                had_input = recording.add(readings)?;
            }
            let commands = self.agent.take_commands().into_iter();
            link.queue(&Vec::from_iter(commands.map(input)));
            let decided = self.agent.decide();
            if decided.end.is_some() {
                self.last = self.decision;
            }
            self.ahead.push_back(Prediction {
                had_input,
                details: decided.details.to_vec(),
                end: decided.end,
                rows: decided.rows.to_vec(),
                checksum: self.agent.checksum(),
            });
        }
        Ok(self.ahead.pop_front())
    }

    /// Its heap as it is now.
    pub fn image(&self) -> Image {
        self.agent.image().expect("a twin has 16-bit words")
    }
}

fn input(command: Command) -> Input {
    match command {
        Command::Initialize => Input::Initialize,
        Command::Add(element) => Input::Add(element),
        Command::Remove(element) => Input::Remove(element),
    }
}

impl Prediction {
    /// How the board's report of this decision, whose events gave `rows`, departs from it.
    pub fn departure(&self, report: &Decision, rows: &[Row]) -> Option<String> {
        let expected = self.end.and_then(|end| match end {
            End::Halt | End::Interrupt => Some(soarlet_link::End::Halt),
            // These limits are met on the host, which has the names and makes the rows.
            End::Fault(Fault::TooMuchOutput | Fault::TooManySymbols) => report.end,
            End::Fault(fault) => Some(soarlet_link::End::Fault(fault)),
        });
        if report.end != expected {
            let [board, host] = [report.end, expected].map(describe);
            Some(format!(
                "it {board}, while the same kernel on the host {host}"
            ))
        } else if let Some(End::Fault(_)) = self.end {
            None
        } else if rows != self.rows {
            Some("its trace is not that of the same kernel on the host".to_owned())
        } else {
            let (board, host) = (report.checksum, self.checksum?);
            (board != host)
                .then(|| format!("its heap checksum is {board:04x}, and {host:04x} on the host"))
        }
    }
}

fn describe(end: Option<soarlet_link::End>) -> String {
    match end {
        None => "goes on".to_owned(),
        Some(soarlet_link::End::Halt) => "stops".to_owned(),
        Some(soarlet_link::End::Fault(fault)) => format!("faults ({fault})"),
    }
}
