//! An agent on the host, by names.

use std::path::Path;

use soarlet_agent::{Change, Configuration, End, Options, RowKind, Table, Value};
use soarlet_lang::{Constant, Program};

use crate::error::Error;

/// An agent on the host. A place on the input or the output link is a dotted path.
pub struct Agent(soarlet_agent::Agent);

/// What came of a decision.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// The `^name` of the operator that it selected, in any state.
    pub operator: Option<String>,
    /// The lines that its rules wrote, sorted.
    pub written: Vec<String>,
    /// Whether the agent halted or interrupted itself.
    pub halted: bool,
}

impl Agent {
    /// Reads the rules in a file, and in those that it sources.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(&soarlet_lang::load(path.as_ref())?, &Options::default())
    }

    /// Reads the rules in a text.
    pub fn parse(rules: &str) -> Result<Self, Error> {
        Self::new(&soarlet_lang::parse("rules", rules)?, &Options::default())
    }

    /// Compiles rules that have been read.
    pub fn new(program: &Program, options: &Options) -> Result<Self, Error> {
        Ok(Self(soarlet_agent::Agent::new(
            program,
            options,
            Configuration::Host,
        )?))
    }

    /// Supplies what `(exec name …)` calls. A result of none skips the action.
    pub fn provide(
        &mut self,
        name: &str,
        function: impl FnMut(&[Constant]) -> Option<Constant> + Send + Sync + 'static,
    ) {
        self.0.provide(name, function);
    }

    /// Leaves the input at `path` with this one value. Identifiers on the way are made as needed.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<(), Error> {
        let mut names = path.rsplit('.');
        let last = names.next().unwrap_or_default();
        let table = |name: &str, value| -> Table { vec![(name.to_owned(), vec![value])] };
        let set = names.fold(table(last, value.into()), |inner, name| {
            table(name, Value::Object(inner))
        });
        self.apply(&Change {
            set,
            ..Change::default()
        })
    }

    /// Removes every value of the input at `path`.
    pub fn remove(&mut self, path: &str) {
        let remove = vec![path.to_owned()];
        self.0.apply(&Change {
            remove,
            ..Change::default()
        });
    }

    /// Makes any change that an `[[input]]` of a scenario can.
    pub fn apply(&mut self, change: &Change) -> Result<(), Error> {
        soarlet_agent::Agent::check(change, Configuration::Host)?;
        self.0.apply(change);
        Ok(())
    }

    /// Gives `^status complete` to the oldest command at `path` on the output link that lacks it.
    /// Tells whether there was one.
    pub fn complete(&mut self, path: &str) -> bool {
        self.0.complete(path)
    }

    /// Runs one decision.
    pub fn decide(&mut self) -> Result<Decision, Error> {
        let decision = self.0.decide();
        if let Some(End::Fault(fault)) = decision.end {
            return Err(fault.into());
        }
        let rows = |kind| decision.rows.iter().filter(move |row| row.event == kind);
        Ok(Decision {
            operator: rows(RowKind::Select).next().map(|row| row.subject.clone()),
            written: rows(RowKind::Write).map(|row| row.value.clone()).collect(),
            halted: decision.end.is_some(),
        })
    }

    /// The values at `path` on the output link, as the last decision left it.
    pub fn output(&self, path: &str) -> Vec<Value> {
        let pairs = self.0.output().into_iter();
        pairs
            .filter_map(|(found, value)| (found == path).then_some(value))
            .collect()
    }
}
