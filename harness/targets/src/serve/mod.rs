//! A simulator in the loop: one decision for each line of JSON, and one line in answer.

mod request;

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use serde_json::{Value as Json, json};
use soarlet_agent::{Agent, RowKind, Value};
use soarlet_model::scenario::Recording;
use soarlet_model::{Error, Scenario, Step};

use request::Limits;

use crate::run::{Client, Ending, Outcome, RunOptions, Target};

/// The longest line.
const MOST_BYTES: usize = 1 << 20;

/// How an exchange ended.
#[derive(Debug)]
pub struct Served {
    /// That of the run.
    pub outcome: Outcome,
    /// Whether the simulator stopped reading answers.
    pub was_cut_off: bool,
}

/// Runs an [open-ended](Scenario::open_ended) scenario on the lines of `requests`, until they end.
pub fn serve(
    target: &dyn Target,
    scenario: &Scenario,
    options: &RunOptions,
    recording: Option<Recording>,
    requests: &mut (dyn BufRead + Send),
    answers: &mut (dyn Write + Send),
) -> Result<Served, Error> {
    let exchange = Mutex::new(Exchange {
        requests,
        answers,
        limits: Limits {
            configuration: options.configuration(scenario, target.firmware())?,
            floats: scenario.allows_floats(),
        },
        recording,
        answer: None,
        line: Vec::new(),
        was_cut_off: false,
    });
    let options = RunOptions {
        client: Some(&exchange),
        ..*options
    };
    let outcome = target.run(scenario, &options, &mut |_| Ok(()));
    let mut exchange = locked(&exchange);
    let outcome = outcome.inspect_err(|error| drop(exchange.refuse(error)))?;
    match outcome.failure() {
        Some(failure) => exchange.refuse(failure)?,
        None => exchange.answer(outcome.ending != Ending::Limit)?,
    }
    while matches!(outcome.ending, Ending::Halt | Ending::Interrupt) && exchange.read_line()? {
        exchange.refuse("the agent has halted")?;
    }
    Ok(Served {
        outcome,
        was_cut_off: exchange.was_cut_off,
    })
}

struct Exchange<'a> {
    requests: &'a mut (dyn BufRead + Send),
    answers: &'a mut (dyn Write + Send),
    limits: Limits,
    recording: Option<Recording>,
    /// That of the last decision. It waits until the run is known to go on, or how it has ended.
    answer: Option<Json>,
    line: Vec<u8>,
    was_cut_off: bool,
}

fn locked<T>(exchange: &Mutex<T>) -> MutexGuard<'_, T> {
    exchange.lock().expect("nothing panics with the exchange")
}

impl Exchange<'_> {
    /// Reads up to one byte more than a line may have, and tells whether there is one to answer.
    fn read_line(&mut self) -> Result<bool, Error> {
        let unreadable = |cause| Error::reading(Path::new("standard input"), cause);
        self.line.clear();
        if !self.was_cut_off {
            let mut start = self.requests.take(MOST_BYTES as u64 + 1);
            start
                .read_until(b'\n', &mut self.line)
                .map_err(unreadable)?;
        }
        if self.is_too_long() {
            self.requests.skip_until(b'\n').map_err(unreadable)?;
        }
        Ok(!self.line.is_empty())
    }

    fn is_too_long(&self) -> bool {
        self.line.len() > MOST_BYTES && !self.line.ends_with(b"\n")
    }

    fn answer(&mut self, halted: bool) -> Result<(), Error> {
        let Some(mut answer) = self.answer.take() else {
            return Ok(());
        };
        answer["halted"] = halted.into();
        self.send(&answer)
    }

    fn refuse(&mut self, problem: impl ToString) -> Result<(), Error> {
        self.send(&json!({ "error": problem.to_string() }))
    }

    fn send(&mut self, json: &Json) -> Result<(), Error> {
        let line = format!("{json}\n");
        match self
            .answers
            .write_all(line.as_bytes())
            .and_then(|()| self.answers.flush())
        {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => self.was_cut_off = true,
            sent => sent.map_err(|cause| Error::writing(Path::new("to standard output"), cause))?,
        }
        Ok(())
    }
}

impl Client for Mutex<Exchange<'_>> {
    fn feed(&self, agent: &mut Agent) -> Result<Option<bool>, Error> {
        let mut exchange = locked(self);
        exchange.answer(false)?;
        while exchange.read_line()? {
            let request = match exchange.is_too_long() {
                false => exchange.limits.read(&exchange.line, agent),
                true => Err("a line may have 1 MiB".to_owned()),
            };
            match request {
                Err(problem) => exchange.refuse(problem)?,
                Ok(change) => {
                    if let Some(recording) = &mut exchange.recording {
                        recording.add(&change);
                        recording.save()?;
                    }
                    agent.apply(&change);
                    return Ok(Some(change != Default::default()));
                }
            }
        }
        Ok(None)
    }

    fn follow(&self, step: &Step, agent: &Agent) {
        let rows = |kind| step.rows.iter().filter(move |row| row.event == kind);
        let mut answer = json!({
            "decision": step.decision,
            "operator": rows(RowKind::Select).next().map(|row| &row.subject),
            "output": output(agent),
            "write": Vec::from_iter(rows(RowKind::Write).map(|row| &row.value)),
        });
        if let Some(cycles) = step.metrics.cycles {
            answer["cycles"] = cycles.into();
        }
        locked(self).answer = Some(answer);
    }
}

/// Each path with its values.
fn output(agent: &Agent) -> BTreeMap<String, Vec<Json>> {
    let mut output = BTreeMap::<_, Vec<_>>::new();
    for (path, value) in agent.output() {
        output.entry(path).or_default().push(match value {
            Value::Integer(number) => number.into(),
            Value::Float(number) => number.into(),
            Value::Symbol(name) => name.into(),
            Value::Object(_) => "*".into(),
        });
    }
    output
}
