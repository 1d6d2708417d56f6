//! The value in one cell of a sensor log.

use soarlet_agent::Value;

use crate::scenario::FLOAT_HELP;

/// The largest whole number that a float holds exactly.
const EXACT: f64 = (1u64 << 53) as f64;

/// What is wrong with a cell, as the end of a sentence about it, and what to do.
pub(super) type Misread = (&'static str, &'static str);

/// How a log writes its numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbers {
    pub floats: bool,
    /// Spreadsheets that separate cells with commas do not separate thousands with points.
    pub comma_separated: bool,
}

/// The text between bars, which is a symbol whatever it looks like.
pub(super) fn barred(cell: &str) -> Option<&str> {
    cell.strip_prefix('|')?.strip_suffix('|')
}

/// Reads a cell that is trimmed and not empty.
pub(super) fn value(cell: &str, numbers: Numbers) -> Result<Value, Misread> {
    if cell.contains(char::is_control) {
        let help = "remove it, or close the quote that was left open";
        return Err(("holds a line break or another control character", help));
    }
    if let Some(symbol) = barred(cell) {
        return Ok(Value::Symbol(symbol.to_owned()));
    }
    if let Ok(integer) = cell.parse().or_else(|_| ungrouped(cell).parse()) {
        return Ok(Value::Integer(integer));
    }
    match cell.parse::<f64>() {
        Ok(number) if number.is_finite() => float(cell, number, numbers),
        _ if is_numeric(cell) || cell.starts_with('#') => Err((
            "is not a plain number",
            "write numbers like -1234 or 0.5, or put a symbol between |bars|",
        )),
        _ => Ok(Value::Symbol(cell.to_owned())),
    }
}

/// The cell without its spaces if they stand between thousands, as in `12 345`, and else nothing.
fn ungrouped(cell: &str) -> String {
    let groups = Vec::from_iter(cell.split(char::is_whitespace));
    let lead = groups[0].trim_start_matches(['+', '-']);
    match (1..=3).contains(&lead.len()) && groups[1..].iter().all(|group| group.len() == 3) {
        true => groups.concat(),
        false => String::new(),
    }
}

fn float(cell: &str, number: f64, numbers: Numbers) -> Result<Value, Misread> {
    if could_be_thousands(cell) && !(numbers.comma_separated && numbers.floats) {
        let help = "write numbers without a mark between thousands";
        Err(("could be a fraction or a number of thousands", help))
    } else if number.abs() > EXACT && !numbers.floats {
        Err(("is too large for an integer", "scale the readings down"))
    } else if number.fract() == 0.0 && number.abs() <= EXACT {
        Ok(Value::Integer(number as i64))
    } else if numbers.floats {
        Ok(Value::Float(number))
    } else {
        Err(("is not a whole number", FLOAT_HELP))
    }
}

fn could_be_thousands(cell: &str) -> bool {
    let parts = cell.trim_start_matches(['+', '-']).split_once('.');
    parts.is_some_and(|(whole, rest)| {
        matches!(whole.parse(), Ok(1..=999))
            && rest.len() == 3
            && rest.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Whether this is a number in some dress: digits, and no letters.
fn is_numeric(cell: &str) -> bool {
    cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic)
}
