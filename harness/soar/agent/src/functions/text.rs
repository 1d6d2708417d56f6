//! Functions that make symbols out of text.

use std::time::{SystemTime, UNIX_EPOCH};

use soarlet_kernel::{Fault, Symbol, Word};
use soarlet_symbols::Symbols;

use super::{Failure, MAX_SYMBOL_BYTES, Outcome};
use crate::births::Births;

/// A symbol's name, and how a trace spells it: with `*` for the name of an identifier.
#[derive(Default)]
pub(crate) struct Text {
    pub name: String,
    pub spelling: String,
}

impl Text {
    /// What `arguments` spell together.
    pub fn of<W: Word>(
        arguments: &[Symbol<W>],
        symbols: &Symbols,
        births: &Births<W>,
    ) -> Outcome<Self> {
        let mut text = Self::default();
        for &argument in arguments {
            let name = symbols.name(argument);
            if text.name.len() + name.map_or(0, str::len) > MAX_SYMBOL_BYTES / 2 {
                return Err(Failure::Fault(Fault::OutOfMemory));
            }
            symbols.print(argument, &mut text.spelling);
            match (name, argument.as_identifier()) {
                (Some(name), _) => text.name += name,
                (_, Some(_)) => text.name += &births.of(argument).name(),
                _ => symbols.print(argument, &mut text.name),
            }
        }
        Ok(text)
    }

    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        Self {
            name: change(&self.name),
            spelling: change(&self.spelling),
        }
    }
}

pub(super) fn trim(text: &str) -> String {
    text.trim_matches([' ', '\t', '\n']).to_owned()
}

pub(super) fn capitalize(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

pub(super) fn timestamp() -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    date_and_time(now.unwrap_or_default().as_millis())
}

/// So many milliseconds after 1970 began, in UTC.
fn date_and_time(ms: u128) -> String {
    let (mut day, mut year, mut month) = (ms / 86_400_000, 1970_u32, 1);
    loop {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            2 => 28 + u128::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if day < days {
            break;
        }
        (day, year, month) = (day - days, year + month / 12, month % 12 + 1);
    }
    let (hour, minute, second) = (ms / 3_600_000 % 24, ms / 60_000 % 60, ms / 1000 % 60);
    format!(
        "{year}-{month:02}-{:02} {hour:02}:{minute:02}:{second:02}.{:03}",
        day + 1,
        ms % 1000
    )
}

#[test]
fn a_leap_day_has_its_date() {
    assert_eq!(date_and_time(1_709_210_096_007), "2024-02-29 12:34:56.007");
}
