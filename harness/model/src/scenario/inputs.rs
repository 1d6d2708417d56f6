//! A scenario's inputs in the order of a run, from its entries and its sensor log.

use std::collections::VecDeque;

use soarlet_agent::{Agent, Change, Configuration};

use super::Scenario;
use super::log::LogReader;
use super::script::keys;
use crate::Error;
use crate::text::counted;

/// How many inputs are shown before a difference.
const RECENT: usize = 5;

/// One `[[input]]`.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub at: u64,
    pub line: usize,
    pub change: Change,
}

/// Something that happens to an agent before a decision.
enum Input<'a> {
    /// It is re-initialized, and keeps its chunks and its input link.
    Initialize,
    /// Its input link changes.
    Change(&'a Change),
}

/// A place in a scenario's inputs. The sensor log is read as it is needed.
pub struct Inputs<'a> {
    scenario: &'a Scenario,
    entries: &'a [Entry],
    log: Option<LogReader<'a>>,
    /// The next decision that has an input, or one before it.
    next: u64,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(scenario: &'a Scenario) -> Result<Self, Error> {
        Ok(Self {
            scenario,
            entries: &scenario.entries,
            log: scenario.log.as_ref().map(LogReader::new).transpose()?,
            next: 1,
        })
    }

    /// Gives `agent` what is due before `decision`, and tells whether there was any input.
    /// Decisions must be asked for in turn, from 1.
    #[inline]
    pub fn feed(&mut self, decision: u64, agent: &mut Agent) -> Result<bool, Error> {
        let mut changed = false;
        if decision >= self.next {
            self.take(|input| match input {
                Input::Initialize => agent.initialize(),
                Input::Change(change) => {
                    agent.apply(change);
                    changed = true;
                }
            })?;
        }
        let completed = self.scenario.complete && agent.complete_all();
        Ok(changed || completed)
    }

    /// Visits the inputs of decision `self.next`, and moves on.
    fn take(&mut self, mut visit: impl FnMut(Input)) -> Result<(), Error> {
        let decision = self.next;
        if self.scenario.init.contains(&decision) {
            visit(Input::Initialize);
        }
        while let Some(log) = &mut self.log
            && let Some((at, change)) = log.row()
            && at == decision
        {
            if !change.set.is_empty() {
                visit(Input::Change(change));
            }
            log.advance()?;
        }
        while let [entry, later @ ..] = self.entries
            && entry.at == decision
        {
            visit(Input::Change(&entry.change));
            self.entries = later;
        }
        let upcoming = [
            self.scenario.init.range(decision + 1..).next().copied(),
            self.log.as_ref().and_then(|log| Some(log.row()?.0)),
            self.entries.first().map(|entry| entry.at),
        ];
        self.next = upcoming.into_iter().flatten().min().unwrap_or(u64::MAX);
        Ok(())
    }

    /// Checks that `configuration` can hold every value that is still to come.
    pub(crate) fn check(self, configuration: Configuration) -> Result<(), Error> {
        for entry in self.entries {
            Agent::check(&entry.change, configuration).map_err(|problem| {
                let path = self.scenario.path.display();
                Error::input(format_args!("{path}:{}: {problem}", entry.line))
            })?;
        }
        if let Some(mut log) = self.log {
            while let Some((_, change)) = log.row() {
                Agent::check(change, configuration).map_err(|problem| log.error(problem))?;
                log.advance()?;
            }
        }
        Ok(())
    }

    /// Every change up to `decision`, with its decision.
    pub fn changes_to(mut self, decision: u64) -> Result<Vec<(u64, Change)>, Error> {
        let mut changes = Vec::new();
        while self.next <= decision {
            let at = self.next;
            self.take(|input| {
                if let Input::Change(change) = input {
                    changes.push((at, change.clone()));
                }
            })?;
        }
        Ok(changes)
    }

    /// The last few inputs up to `decision`, a line each.
    pub fn leading_to(mut self, decision: u64) -> Result<Vec<String>, Error> {
        let (mut recent, mut earlier) = (VecDeque::new(), 0);
        while self.next <= decision.min(self.scenario.decisions) {
            let at = self.next;
            self.take(|input| {
                recent.push_back(format!("at {at}: {}", describe(&input)));
                if recent.len() > RECENT {
                    recent.pop_front();
                    earlier += 1;
                }
            })?;
        }
        if earlier > 0 {
            recent.push_front(format!("({})", counted(earlier, "earlier input")));
        }
        Ok(recent.into())
    }
}

fn describe(input: &Input) -> String {
    match input {
        Input::Initialize => "init".to_owned(),
        Input::Change(change) => keys(change).join(", "),
    }
}
