//! CSV files as people and spreadsheets save them: traces, sensor logs and baselines.

use std::fmt;
use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord};

use crate::Error;
use crate::files::open_text;

/// The header must start within this many bytes.
const HEAD_BYTES: u64 = 64 * 1024;

/// Characters with which a spreadsheet takes a cell for a formula, and the mark that prevents it.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// What may separate cells.
pub const DELIMITERS: [u8; 3] = *b",;\t";

/// The start of a file, by which to tell how its table is laid out.
pub struct Top {
    path: PathBuf,
    bytes: Vec<u8>,
    rest: Box<dyn Read>,
}

impl Top {
    /// Opens a file that is not empty.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let unreadable = |cause| Error::reading(path, cause);
        let mut top = Self {
            path: path.to_owned(),
            bytes: Vec::new(),
            rest: Box::new(open_text(path).map_err(unreadable)?),
        };
        let mut start = top.rest.by_ref().take(HEAD_BYTES);
        start.read_to_end(&mut top.bytes).map_err(unreadable)?;
        match top.bytes.trim_ascii() {
            [] => Err(top.error("the file is empty")),
            _ => Ok(top),
        }
    }

    /// Its rows, with no spaces around their cells, if `delimiter` is what separates them.
    pub fn rows(&self, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
        let rows = reader(delimiter, &self.bytes[..]).into_byte_records();
        rows.flatten().map(|row| {
            row.iter()
                .map(|it| String::from_utf8_lossy(it).trim().to_owned())
                .collect()
        })
    }

    /// The place of the first row that has the column `key` and another, and its delimiter.
    pub fn header_with(&self, key: &str) -> Option<(usize, u8)> {
        let is_header = |row: Vec<String>| {
            row.iter().filter(|name| !name.is_empty()).count() > 1
                && row.iter().any(|name| name.eq_ignore_ascii_case(key))
        };
        let header_at = |delimiter| Some((self.rows(delimiter).position(is_header)?, delimiter));
        DELIMITERS.into_iter().filter_map(header_at).min()
    }

    /// The table whose header is the row at `place`.
    pub fn with_header(self, place: usize, delimiter: u8) -> Result<Sheet, Error> {
        let mut sheet = self.below(place, delimiter, Vec::new());
        sheet.read_row()?;
        sheet.header = sheet.row.iter().map(|name| name.trim().into()).collect();
        Ok(sheet)
    }

    /// The table that starts below so many rows, with these names for its columns.
    pub fn below(self, rows: usize, delimiter: u8, header: Vec<String>) -> Sheet {
        let text: Box<dyn Read> = Box::new(Cursor::new(self.bytes).chain(self.rest));
        let mut reader = reader(delimiter, text);
        reader.byte_records().take(rows).for_each(drop);
        Sheet {
            path: self.path,
            row_start: reader.position().clone(),
            reader,
            header,
            delimiter,
            row: StringRecord::new(),
        }
    }

    /// An error in the file as a whole.
    pub fn error(&self, problem: impl fmt::Display) -> Error {
        Error::input(format_args!("{}:1: {problem}", self.path.display()))
    }
}

/// A table that is read a row at a time. Rows above the header and empty rows are skipped.
pub struct Sheet {
    path: PathBuf,
    reader: csv::Reader<Box<dyn Read>>,
    /// The column names, without surrounding spaces.
    pub header: Vec<String>,
    /// What separates the cells.
    pub delimiter: u8,
    row: StringRecord,
    row_start: csv::Position,
}

impl Sheet {
    /// Opens the table whose header is the first row that has the column `key` and another.
    pub fn open(path: &Path, key: &str) -> Result<Self, Error> {
        let top = Top::of(path)?;
        let Some((place, delimiter)) = top.header_with(key) else {
            let problem = format!("no header row has a `{key}` column and at least one other");
            let help = "save it as CSV, with the column names above the rows";
            return Err(top.error(problem).help(help));
        };
        top.with_header(place, delimiter)
    }

    /// The place of the column with this name, in either letter case.
    pub fn column(&self, name: &str) -> Result<usize, Error> {
        let mut names = self.header.iter();
        names
            .position(|found| found.eq_ignore_ascii_case(name))
            .ok_or_else(|| self.error(format_args!("the header has no `{name}` column")))
    }

    /// Moves to the next row that is not empty, and tells whether there was one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        while self.read_row()? {
            let mut cells = self.row.iter().enumerate();
            let is_stray = |(column, cell): (usize, &str)| {
                !cell.trim().is_empty() && self.header.get(column).is_none_or(String::is_empty)
            };
            if let Some((column, cell)) = cells.find(|&cell| is_stray(cell)) {
                let problem = format!("`{cell}` is in column {}, which has no name", column + 1);
                let help = "name the column, or put quotes around a value that holds the separator";
                return Err(self.error(problem).help(help));
            }
            if self.row.iter().any(|cell| !cell.trim().is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A cell of the current row. Those that a short row leaves off are empty.
    pub fn cell(&self, column: usize) -> &str {
        self.row.get(column).unwrap_or_default()
    }

    /// An error in the current row.
    pub fn error(&self, problem: impl fmt::Display) -> Error {
        Error::input(format_args!("{}: {problem}", self.place()))
    }

    /// The file and the line of the current row.
    pub fn place(&self) -> String {
        format!("{}:{}", self.path.display(), self.line())
    }

    fn read_row(&mut self) -> Result<bool, Error> {
        self.row_start = self.reader.position().clone();
        self.reader
            .read_record(&mut self.row)
            .map_err(|cause| match cause.kind() {
                csv::ErrorKind::Utf8 { .. } => self
                    .error("this line is not UTF-8")
                    .help("save the file as \"CSV UTF-8\""),
                _ => Error::reading(&self.path, cause),
            })
    }

    /// The line of the current row. The `csv` crate's own count is that of the last line end
    /// before it, and knows only LF, so this reads the file again where that is possible.
    fn line(&self) -> u64 {
        let Some(Ok(text)) = self.path.is_file().then(|| open_text(&self.path)) else {
            return self.row_start.line();
        };
        let (mut line, mut previous) = (1, 0);
        for (offset, byte) in (0..).zip(BufReader::new(text).bytes().map_while(Result::ok)) {
            match (previous, byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') => line += 1,
                _ if offset >= self.row_start.byte() => break,
                _ => {}
            }
            previous = byte;
        }
        line
    }
}

fn reader<R: Read>(delimiter: u8, text: R) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

/// Writes rows as CSV in which a spreadsheet takes no cell for a formula.
pub fn to_csv<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let as_text = |cell: String| match cell.starts_with(FORMULA_STARTS) {
        true if cell.parse::<i64>().is_err() => format!("'{cell}"),
        _ => cell,
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in [header.map(String::from)].into_iter().chain(rows) {
        let row = row.map(as_text);
        writer.write_record(row).expect("rows are of one length");
    }
    let bytes = writer.into_inner().expect("a vector takes any bytes");
    String::from_utf8(bytes).expect("every cell was a string")
}

/// The text that [`to_csv`] was given for a cell.
pub fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}
