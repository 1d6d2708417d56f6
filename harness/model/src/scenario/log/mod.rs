//! Sensor logs: a column for each input path, and a row for each decision or one that names it.

mod cell;
mod layout;

use std::fmt::Display;
use std::path::Path;

use soarlet_agent::{Change, Table, Value};

use cell::Numbers;
use layout::{DECISION, LEFT_OUT, Layout, Rows};

use super::vocabulary::{Meaning, Vocabulary};
use crate::Error;
use crate::text::printable;

const MAX_PATH_LENGTH: usize = 64;
/// How many rows are looked through for the first value of each column.
const SAMPLED_ROWS: usize = 1000;

/// A log whose header has been read.
#[derive(Clone, Debug)]
pub(super) struct SensorLog {
    layout: Layout,
    numbers: Numbers,
    /// Without one, each row is a decision.
    decision_column: Option<usize>,
    columns: Vec<Column>,
}

#[derive(Clone, Debug)]
struct Column {
    place: usize,
    attributes: Vec<String>,
}

impl SensorLog {
    /// Reads the header, or takes `names` for it, and warns of each column that no rule can match.
    pub fn open(
        path: &Path,
        names: Option<Vec<String>>,
        vocabulary: &Vocabulary,
        floats: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let layout = Layout::of(path, names, vocabulary)?;
        let header = layout.header_place()?;
        let error = |problem: &str| Error::input(format_args!("{header}: {problem}"));
        let decision_column = layout
            .names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(DECISION));
        let mut columns = Vec::<Column>::new();
        for (place, name) in layout.names.iter().enumerate() {
            if Some(place) == decision_column || name.is_empty() || name == LEFT_OUT {
                continue;
            }
            let Some(attributes) = attributes(name, vocabulary, error)? else {
                let (shown, hint) = (printable(name), vocabulary.hint(name));
                let rows = decision_column.map_or(
                    ". With no `decision` column, each row is one decision",
                    |_| "",
                );
                warnings.push(format!(
                    "warning: {header}: the column `{shown}` is left out, as no rule tests it{hint}{rows}"
                ));
                continue;
            };
            let overlaps = |other: &&Column| {
                let mut pairs = other.attributes.iter().zip(&attributes);
                pairs.all(|(one, other)| one == other)
            };
            if let Some(other) = columns.iter().find(overlaps) {
                let other = &layout.names[other.place];
                let problem = format!("the columns `{other}` and `{name}` set the same input");
                return Err(error(&problem).help("remove or rename one of them"));
            }
            columns.push(Column { place, attributes });
        }
        if columns.is_empty() {
            return Err(error("no column names an input that the agent tests")
                .help("name each column by its path from the input link, such as `ball.color`"));
        }
        let log = Self {
            numbers: Numbers {
                floats,
                comma_separated: layout.delimiter == b',',
            },
            layout,
            decision_column,
            columns,
        };
        if LogReader::new(&log)?.row().is_none() {
            return Err(error("the log has no rows below its header"));
        }
        Ok(log)
    }

    pub fn path(&self) -> &Path {
        &self.layout.path
    }

    /// Warnings of rows that a run of so many decisions never reaches, and of text for a number.
    pub fn slips(&self, vocabulary: &Vocabulary, decisions: u64) -> Result<Vec<String>, Error> {
        let (mut reader, mut slips) = (LogReader::new(self)?, Vec::new());
        if let Some((at, _)) = reader.row().filter(|&(at, _)| at > decisions) {
            let place = reader.rows.sheet.place();
            slips.push(format!(
                "warning: {place}: no row is used, as the first is for decision {at} and the run ends with {decisions}"
            ));
        }
        let mut unseen = Vec::from_iter(&self.columns);
        for _ in 0..SAMPLED_ROWS {
            if reader.row().is_none() || unseen.is_empty() {
                break;
            }
            for column in unseen.extract_if(.., |it| !reader.rows.cell(it.place).is_empty()) {
                let (text, attribute) = (
                    reader.rows.cell(column.place),
                    &column.attributes[column.attributes.len() - 1],
                );
                if let Ok(Value::Symbol(symbol)) = cell::value(text, self.numbers)
                    && cell::barred(text).is_none()
                    && let Some(slip) = vocabulary.text_for_number(attribute, &symbol)
                {
                    slips.push(format!("warning: {}: {slip}", reader.rows.sheet.place()));
                }
            }
            reader.advance()?;
        }
        Ok(slips)
    }
}

/// The path that a column's name stands for, unless no rule can follow it.
fn attributes(
    name: &str,
    vocabulary: &Vocabulary,
    error: impl Fn(&str) -> Error,
) -> Result<Option<Vec<String>>, Error> {
    let words: Vec<_> = name.trim_start_matches('^').split('.').collect();
    if words.len() > MAX_PATH_LENGTH {
        return Err(error(&format!(
            "a path may have {MAX_PATH_LENGTH} attributes"
        )));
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
                return Err(error(&problem).help("spell it as the rules do"));
            }
        }
    }
    Ok(Some(attributes))
}

/// A place in a log. Only the row at that place is in memory.
pub(super) struct LogReader<'a> {
    log: &'a SensorLog,
    rows: Rows<'a>,
    row: Option<(u64, Change)>,
    /// For each column that has had a value without bars, whether that was a symbol.
    holds_symbols: Vec<Option<bool>>,
}

impl<'a> LogReader<'a> {
    pub fn new(log: &'a SensorLog) -> Result<Self, Error> {
        let mut reader = Self {
            log,
            rows: log.layout.rows()?,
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
        let previous = self.row.take().map_or(0, |(at, _)| at);
        if self.rows.advance()? {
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
        self.rows.sheet.error(problem)
    }

    fn decision(&self, previous: u64) -> Result<u64, Error> {
        let Some(column) = self.log.decision_column else {
            return Ok(previous + 1);
        };
        let text = self.rows.cell(column);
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
        let (name, text) = (&self.log.layout.names[place], self.rows.cell(place));
        if text.is_empty() {
            return Ok(None);
        }
        let misread = |(problem, help): cell::Misread| {
            let shown = printable(&text[..text.floor_char_boundary(80)]);
            let problem = format!("`{shown}` in the column `{name}` {problem}");
            self.rows.sheet.error(problem).help(help)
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
