//! Where in a log the readings are: below a header or without one, and in rows or one to a line.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::scenario::vocabulary::Vocabulary;
use crate::sheet::{DELIMITERS, Sheet, Top};

pub(super) const DECISION: &str = "decision";
/// The name of a column that the scenario leaves out.
pub(super) const LEFT_OUT: &str = "-";
/// The most rows of titles, names and units that are looked past for the first numbers.
const MOST_CAPTIONS: usize = 8;
/// What stands for a reading that is missing, and so is no unit.
const MISSING: [&str; 7] = ["n/a", "#n/a", "na", "nan", "null", "none", "error"];

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub path: PathBuf,
    pub delimiter: u8,
    /// The columns, as the header or the scenario names them.
    pub names: Vec<String>,
    /// The row of the header, or else of the first readings.
    header_row: usize,
    first_row: usize,
    shape: Shape,
}

#[derive(Clone, Debug)]
enum Shape {
    Rows,
    /// A reading to a line, of each column in turn, as `nqc -datalog` prints them.
    InTurn,
    /// Lines such as `Sensor 1: 512`, as `nqc -datalog_full` prints them, and each column's label.
    Labelled(Vec<String>),
}

impl Layout {
    /// Looks at the top of a log whose `columns` the scenario may have named.
    pub fn of(
        path: &Path,
        columns: Option<Vec<String>>,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Error> {
        let top = Top::of(path)?;
        let layout = |delimiter, names, header_row, first_row, shape| Self {
            path: path.to_owned(),
            delimiter,
            names,
            header_row,
            first_row,
            shape,
        };
        if let Some((first, labels)) = labels(&top) {
            let names = columns.unwrap_or_else(|| labels.clone());
            if names.len() != labels.len() {
                return Err(miscounted(&top, labels.len(), &names));
            }
            return Ok(layout(
                b':',
                named(names),
                first,
                first,
                Shape::Labelled(labels),
            ));
        }
        if let Some(names) = columns {
            let widest = |&delimiter: &u8| {
                top.rows(delimiter)
                    .map(|row| row.len())
                    .take(100)
                    .sum::<usize>()
            };
            let delimiter = DELIMITERS
                .into_iter()
                .max_by_key(widest)
                .expect("there are some");
            let rows = Vec::from_iter(top.rows(delimiter));
            let first = match rows.iter().position(|row| *row == names) {
                Some(header) => header + 1 + captions(&rows[header + 1..], vocabulary),
                None => captions(&rows, vocabulary),
            };
            let shape = match rows[first..].iter().map(Vec::len).max() {
                Some(1) if names.len() > 1 => Shape::InTurn,
                Some(width) if width < names.len() => return Err(miscounted(&top, width, &names)),
                _ => Shape::Rows,
            };
            return Ok(layout(delimiter, named(names), first, first, shape));
        }
        let header = top
            .header_with(DECISION)
            .or_else(|| header_of_inputs(&top, vocabulary));
        let Some((header, delimiter)) = header else {
            return Err(top
                .error(
                    "no header row has a `decision` column, or names an input that the agent tests",
                )
                .help("name the log's columns in the scenario, as in `columns = [\"sensor-1\"]`"));
        };
        let rows = Vec::from_iter(top.rows(delimiter).skip(header + 1));
        let first = header + 1 + captions(&rows, vocabulary);
        let names = top.with_header(header, delimiter)?.header;
        Ok(layout(delimiter, names, header, first, Shape::Rows))
    }

    /// The file and the line of the header.
    pub fn header_place(&self) -> Result<String, Error> {
        Ok(Top::of(&self.path)?
            .below(self.header_row, self.delimiter, Vec::new())
            .place())
    }

    pub fn rows(&self) -> Result<Rows<'_>, Error> {
        let header = match self.shape {
            Shape::Rows => self.names.clone(),
            Shape::InTurn => vec!["reading".to_owned()],
            Shape::Labelled(_) => vec!["label".to_owned(), "reading".to_owned()],
        };
        Ok(Rows {
            layout: self,
            sheet: Top::of(&self.path)?.below(self.first_row, self.delimiter, header),
            cells: vec![String::new(); self.names.len()],
            is_ahead: false,
        })
    }
}

/// A sheet refuses a cell in a column that has no name.
fn named(names: Vec<String>) -> Vec<String> {
    let name = |name: String| {
        if name.is_empty() {
            LEFT_OUT.to_owned()
        } else {
            name
        }
    };
    names.into_iter().map(name).collect()
}

fn miscounted(top: &Top, width: usize, names: &[String]) -> Error {
    let problem = format!(
        "the log has {width} columns, and `columns` names {}",
        names.len()
    );
    top.error(problem)
        .help("give a name to each, or \"\" to one that is to be left out")
}

fn is_number(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+', '.'])
        .starts_with(|first: char| first.is_ascii_digit())
}

/// The first row, and the labels in order, of a log in which each reading has one.
fn labels(top: &Top) -> Option<(usize, Vec<String>)> {
    let is_labelled = |row: &[String]| match row {
        [label, reading] => {
            !label.contains(DELIMITERS.map(char::from))
                && label.contains(char::is_alphabetic)
                && reading.parse::<i16>().is_ok()
        }
        _ => false,
    };
    let rows = Vec::from_iter(top.rows(b':'));
    let first = rows
        .iter()
        .take(MOST_CAPTIONS)
        .position(|row| is_labelled(row))?;
    let mut labels = Vec::new();
    for (place, row) in rows.iter().enumerate().skip(first) {
        // The top of a file may end within its last row.
        let is_cut = place > MOST_CAPTIONS && place + 1 == rows.len();
        if is_labelled(row) && !labels.contains(&row[0]) {
            labels.push(row[0].clone());
        } else if !is_labelled(row) && !is_cut && !row.concat().is_empty() {
            return None;
        }
    }
    Some((first, labels))
}

/// The first of the rows that name most of the inputs that the rules test, and its delimiter.
fn header_of_inputs(top: &Top, vocabulary: &Vocabulary) -> Option<(usize, u8)> {
    let rows = DELIMITERS.into_iter().flat_map(|delimiter| {
        top.rows(delimiter)
            .enumerate()
            .filter_map(move |(place, row)| {
                let named = row
                    .iter()
                    .filter(|name| vocabulary.starts_path(name))
                    .count();
                let is_header = named > 0 && !row.iter().any(|cell| is_number(cell));
                is_header.then_some((Reverse(named), place, Reverse(row.len()), delimiter))
            })
    });
    rows.min()
        .map(|(_, place, _, delimiter)| (place, delimiter))
}

/// How many of these rows are titles, names or units: words that stand above the first numbers, and
/// that no rule takes for a value.
fn captions(rows: &[Vec<String>], vocabulary: &Vocabulary) -> usize {
    let mut filled = rows
        .iter()
        .enumerate()
        .filter(|(_, row)| !row.concat().is_empty())
        .take(MOST_CAPTIONS);
    let Some((first, numbers)) = filled.find(|(_, row)| row.iter().any(|cell| is_number(cell)))
    else {
        return 0;
    };
    let is_word = |cell: &str| {
        !cell.is_empty()
            && !cell.starts_with('|')
            && !MISSING.contains(&&*cell.to_lowercase())
            && !vocabulary.is_value(cell)
    };
    let is_caption = |row: &&Vec<String>| {
        row.concat().is_empty()
            || row
                .iter()
                .zip(numbers)
                .any(|(cell, below)| is_word(cell) && is_number(below))
    };
    rows[..first].iter().take_while(is_caption).count()
}

/// A place among a log's rows of readings.
pub(super) struct Rows<'a> {
    layout: &'a Layout,
    pub sheet: Sheet,
    /// The row, where it is gathered from several lines.
    cells: Vec<String>,
    /// Whether the sheet is at a line of the next row.
    is_ahead: bool,
}

impl Rows<'_> {
    /// Moves to the next row, and tells whether there was one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        if let Shape::Rows = self.layout.shape {
            return self.sheet.advance();
        }
        self.cells.iter_mut().for_each(String::clear);
        for filled in 0..self.cells.len() {
            if !std::mem::take(&mut self.is_ahead) && !self.sheet.advance()? {
                return Ok(filled > 0);
            }
            let (column, reading) = match &self.layout.shape {
                Shape::Labelled(labels) => (self.column_of(labels)?, self.sheet.cell(1).trim()),
                _ => (filled, self.sheet.cell(0).trim()),
            };
            if !self.cells[column].is_empty() {
                self.is_ahead = true;
                break;
            }
            if reading.contains(' ') {
                let problem = format!("`{reading}` is more than one reading");
                return Err(self
                    .sheet
                    .error(problem)
                    .help("separate readings with commas or tabs"));
            }
            self.cells[column].push_str(reading);
        }
        Ok(true)
    }

    /// A cell of the row, with no spaces around it.
    pub fn cell(&self, column: usize) -> &str {
        match self.layout.shape {
            Shape::Rows => self.sheet.cell(column).trim(),
            _ => &self.cells[column],
        }
    }

    fn column_of(&self, labels: &[String]) -> Result<usize, Error> {
        let label = self.sheet.cell(0).trim();
        let unknown = || {
            self.sheet
                .error(format!("`{label}` is not among the log's first labels"))
        };
        labels
            .iter()
            .position(|known| known == label)
            .ok_or_else(unknown)
    }
}
