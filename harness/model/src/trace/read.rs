//! Reading a stored trace.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::COLUMNS;
use super::write::write_field;
use crate::Error;
use crate::sheet::Sheet;
use crate::text::printable;

/// One row of a stored trace. It displays as its CSV, on one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// The decision, from 1.
    pub decision: u64,
    /// The event, depth, subject and value.
    pub fields: [String; 4],
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = self.decision.to_string().into_bytes();
        for field in &self.fields {
            line.push(b',');
            write_field(&mut line, field).map_err(|_| fmt::Error)?;
        }
        f.write_str(&printable(&String::from_utf8_lossy(&line)))
    }
}

/// The rows of a stored trace, one at a time.
pub struct Reader {
    sheet: Sheet,
    columns: [usize; 5],
}

impl Reader {
    /// Reads the header.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let sheet = Sheet::open(path, COLUMNS[0])?;
        let mut columns = [0; 5];
        for (column, name) in columns.iter_mut().zip(COLUMNS) {
            *column = sheet.column(name).map_err(|error| {
                error.help(format_args!("a trace starts with `{}`", COLUMNS.join(",")))
            })?;
        }
        Ok(Self { sheet, columns })
    }

    /// The next row, until the trace ends.
    pub fn row(&mut self) -> Result<Option<Record>, Error> {
        if !self.sheet.advance()? {
            return Ok(None);
        }
        let [decision, fields @ ..] = self.columns.map(|column| self.sheet.cell(column));
        let Ok(decision) = decision.trim().parse() else {
            let problem = format!("`{}` is not a decision number", printable(decision));
            let help = "correct the row, or record the trace again";
            return Err(self.sheet.error(problem).help(help));
        };
        Ok(Some(Record {
            decision,
            fields: fields.map(String::from),
        }))
    }
}
