//! Sensor logs: a `decision` column, and a column for each input path.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use soarlet_agent::{Change, Table, Value};
use soarlet_lang::Program;

use super::cell::{self, Numbers};
use super::vocabulary::{Meaning, Vocabulary};
use crate::Error;
use crate::sheet::Sheet;
use crate::text::printable;

const DECISION: &str = "decision";
const MAX_PATH_LENGTH: usize = 64;

/// A log whose header has been read.
#[derive(Clone, Debug)]
pub(super) struct SensorLog {
    pub path: PathBuf,
    numbers: Numbers,
    decision_column: usize,
    columns: Vec<Column>,
}

#[derive(Clone, Debug)]
struct Column {
    place: usize,
    attributes: Vec<String>,
}

impl SensorLog {
    /// Reads the header, and gives a warning for each column that no rule can match.
    pub fn open(
        path: &Path,
        program: &Program,
        floats: bool,
    ) -> Result<(Self, Vec<String>), Error> {
        let sheet = Sheet::open(path, DECISION)?;
        let decision_column = sheet.column(DECISION)?;
        let vocabulary = Vocabulary::of(program);
        let (mut columns, mut warnings) = (Vec::<Column>::new(), Vec::new());
        for (place, name) in sheet.header.iter().enumerate() {
            if place == decision_column || name.is_empty() {
                continue;
            }
            let Some(attributes) = attributes(&sheet, name, &vocabulary)? else {
                let (path, name) = (path.display(), printable(name));
                warnings.push(format!(
                    "warning: {path}: the column `{name}` is left out, as no rule tests it"
                ));
                continue;
            };
            let overlaps = |other: &&Column| {
                let mut pairs = other.attributes.iter().zip(&attributes);
                pairs.all(|(one, other)| one == other)
            };
            if let Some(other) = columns.iter().find(overlaps) {
                let other = &sheet.header[other.place];
                let problem = format!("the columns `{other}` and `{name}` set the same input");
                return Err(sheet.error(problem).help("remove or rename one of them"));
            }
            columns.push(Column { place, attributes });
        }
        if columns.is_empty() {
            return Err(sheet
                .error("no column names an input that the agent tests")
                .help("name each column by its path from the input link, such as `ball.color`"));
        }
        let log = Self {
            path: path.to_owned(),
            numbers: Numbers {
                floats,
                comma_separated: sheet.delimiter == b',',
            },
            decision_column,
            columns,
        };
        if LogReader::new(&log)?.row().is_none() {
            return Err(sheet.error("the log has no rows below its header"));
        }
        Ok((log, warnings))
    }
}

/// The path that a column's name stands for, unless no rule can follow it.
fn attributes(
    sheet: &Sheet,
    name: &str,
    vocabulary: &Vocabulary,
) -> Result<Option<Vec<String>>, Error> {
    let words: Vec<_> = name.trim_start_matches('^').split('.').collect();
    if words.len() > MAX_PATH_LENGTH {
        return Err(sheet.error(format!("a path may have {MAX_PATH_LENGTH} attributes")));
    }
    let mut attributes = Vec::new();
    for word in words {
        match vocabulary.meaning(word.trim()) {
            Meaning::Attribute(attribute) => attributes.push(attribute.to_owned()),
            // The rules may still test that the objects on the way are there.
            Meaning::Untested if !attributes.is_empty() => attributes.push(word.to_owned()),
            Meaning::Untested => return Ok(None),
            Meaning::Ambiguous(one, other) => {
                let problem = format!("the column `{name}` could mean ^{one} or ^{other}");
                return Err(sheet.error(problem).help("spell it as the rules do"));
            }
        }
    }
    Ok(Some(attributes))
}

/// A place in a log. Only the row at that place is in memory.
pub(super) struct LogReader<'a> {
    log: &'a SensorLog,
    sheet: Sheet,
    row: Option<(u64, Change)>,
    /// For each column that has had a value without bars, whether that was a symbol.
    holds_symbols: Vec<Option<bool>>,
}

impl<'a> LogReader<'a> {
    pub fn new(log: &'a SensorLog) -> Result<Self, Error> {
        let mut reader = Self {
            log,
            sheet: Sheet::open(&log.path, DECISION)?,
            row: None,
            holds_symbols: vec![None; log.columns.len()],
        };
        reader.advance()?;
        Ok(reader)
    }

    /// The decision and the readings of the current row, until the log ends.
    pub fn row(&self) -> Option<(u64, &Change)> {
        self.row.as_ref().map(|(at, change)| (*at, change))
    }

    pub fn advance(&mut self) -> Result<(), Error> {
        let previous = self.row.take().map_or(1, |(at, _)| at);
        if self.sheet.advance()? {
            let at = self.decision(previous)?;
            let mut change = Change::default();
            for (index, column) in self.log.columns.iter().enumerate() {
                if let Some(value) = self.reading(index)? {
                    insert(&mut change.set, &column.attributes, value);
                }
            }
            self.row = Some((at, change));
        }
        Ok(())
    }

    /// An error in the current row.
    pub fn error(&self, problem: impl Display) -> Error {
        self.sheet.error(problem)
    }

    fn decision(&self, previous: u64) -> Result<u64, Error> {
        let text = self.sheet.cell(self.log.decision_column).trim();
        match cell::value(text, self.log.numbers) {
            Ok(Value::Integer(at @ 1..)) if at.unsigned_abs() >= previous => Ok(at.unsigned_abs()),
            Ok(Value::Integer(at @ 1..)) => Err(self
                .error(format!("decision {at} comes after decision {previous}"))
                .help("sort the rows by decision")),
            _ => Err(self
                .error(format!("`{}` is not a decision number", printable(text)))
                .help("each row below the header needs a plain whole number there, from 1")),
        }
    }

    fn reading(&mut self, index: usize) -> Result<Option<Value>, Error> {
        let place = self.log.columns[index].place;
        let (name, text) = (&self.sheet.header[place], self.sheet.cell(place).trim());
        if text.is_empty() {
            return Ok(None);
        }
        let misread = |(problem, help): cell::Misread| {
            let shown = printable(&text[..text.floor_char_boundary(80)]);
            let problem = format!("`{shown}` in the column `{name}` {problem}");
            self.sheet.error(problem).help(help)
        };
        let value = cell::value(text, self.log.numbers).map_err(misread)?;
        let is_symbol = matches!(value, Value::Symbol(_));
        if cell::barred(text).is_none()
            && *self.holds_symbols[index].get_or_insert(is_symbol) != is_symbol
        {
            let problem = match is_symbol {
                true => "is text, below numbers",
                false => "is a number, below text",
            };
            let help = "leave a missing reading empty, or put a symbol between |bars|";
            return Err(misread((problem, help)));
        }
        Ok(Some(value))
    }
}

fn insert(table: &mut Table, path: &[String], value: Value) {
    let [attribute, rest @ ..] = path else { return };
    if rest.is_empty() {
        return table.push((attribute.clone(), vec![value]));
    }
    let place = table.iter().position(|(name, _)| name == attribute);
    let place = place.unwrap_or_else(|| {
        table.push((attribute.clone(), vec![Value::Object(Table::new())]));
        table.len() - 1
    });
    if let [Value::Object(child)] = &mut table[place].1[..] {
        insert(child, rest, value);
    }
}
