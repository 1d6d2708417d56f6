//! Finding the first decision in which two traces differ.

use std::collections::VecDeque;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Reader, Record};
use crate::Error;
use crate::text::columns;

const ROWS_BEFORE: usize = 4;
const ROWS_AFTER: usize = 6;

/// Where two traces part. It displays as the rows of both, side by side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The first decision whose rows differ.
    pub decision: u64,
    /// What the two traces are called.
    pub names: [String; 2],
    /// The last few rows that they share.
    pub before: Vec<Record>,
    /// The next few rows of each. The first pair differs, or one trace has ended.
    pub after: [Vec<Record>; 2],
}

/// Compares the traces in two files, each given with its name, in constant memory.
pub fn diff(left: (&str, &Path), right: (&str, &Path)) -> Result<Option<Difference>, Error> {
    let mut readers = [Reader::open(left.1)?, Reader::open(right.1)?];
    let mut before = VecDeque::new();
    let first = loop {
        match [readers[0].row()?, readers[1].row()?] {
            [None, None] => return Ok(None),
            [Some(left), Some(right)] if left == right => before.push_back(left),
            unequal => break unequal,
        }
        if before.len() > ROWS_BEFORE {
            before.pop_front();
        }
    };
    let decisions = first.iter().flatten().map(|record| record.decision);
    let decision = decisions.min().unwrap_or_default();
    let mut after = first.map(Vec::from_iter);
    for (rows, reader) in after.iter_mut().zip(&mut readers) {
        while rows.len() < ROWS_AFTER
            && let Some(record) = reader.row()?
        {
            rows.push(record);
        }
    }
    Ok(Some(Difference {
        decision,
        names: [left.0.to_owned(), right.0.to_owned()],
        before: before.into(),
        after,
    }))
}

impl Difference {
    /// One line that says which traces differ, and where.
    pub fn headline(&self) -> String {
        let [left, right] = &self.names;
        format!("{right} differs from {left} at decision {}", self.decision)
    }

    /// The rows as pairs of lines, and whether each pair differs.
    pub fn pairs(&self) -> impl Iterator<Item = (bool, [String; 2])> {
        let shared = self.before.iter().map(Record::to_string);
        let shared = shared.map(|row| (false, [row.clone(), row]));
        let [left, right] = &self.after;
        let parted = (0..left.len().max(right.len())).map(move |index| {
            let lines = [left, right].map(|rows| match rows.get(index) {
                Some(record) => record.to_string(),
                None if index == rows.len() => "(end of trace)".to_owned(),
                None => String::new(),
            });
            (left.get(index) != right.get(index), lines)
        });
        shared.chain(parted)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.pairs().map(|(differs, [left, right])| {
            [if differs { "!" } else { "" }.to_owned(), left, right]
        });
        let table = columns(["", &self.names[0], &self.names[1]], rows);
        write!(f, "{}\n{}", self.headline(), table.trim_end())
    }
}
