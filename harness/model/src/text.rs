//! Laying out numbers and tables for people.

use std::fmt::Write;

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A count and its noun, such as `1 rule` or `2 rules`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count))
}

/// The step from one figure to another, such as `+1,200`.
pub fn change(before: u64, after: u64) -> String {
    let sign = if after < before { '-' } else { '+' };
    format!("{sign}{}", grouped(before.abs_diff(after)))
}

/// One figure as a share of another, such as `12.5%`.
pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole.max(1) as f64)
}

/// A user's text on one line, with control characters spelled out.
pub fn printable(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        match character.is_control() {
            true => line.extend(character.escape_default()),
            false => line.push(character),
        }
    }
    line
}

/// The start of a list in a line, with the number of items left off, unless the list is empty.
pub fn first_few(mut items: Vec<String>) -> Option<String> {
    const SHOWN: usize = 5;
    if items.len() > SHOWN {
        let more = items.split_off(SHOWN).len();
        items.push(format!("and {more} more"));
    }
    (!items.is_empty()).then(|| items.join(", "))
}

/// Lines up rows under a header. A name that starts with `>` marks a column set to the right.
pub fn columns<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let names = header.map(|name| name.trim_start_matches('>').to_owned());
    let rows = rows.into_iter().map(|row| row.map(|cell| printable(&cell)));
    let rows: Vec<_> = [names].into_iter().chain(rows).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.max().unwrap_or(0).min(u16::MAX.into())
    });
    let mut table = String::new();
    for row in &rows {
        let mut line = String::new();
        for ((cell, width), name) in row.iter().zip(widths).zip(header) {
            let _ = match name.starts_with('>') {
                true => write!(line, "{cell:>width$}  "),
                false => write!(line, "{cell:<width$}  "),
            };
        }
        table += line.trim_end();
        table.push('\n');
    }
    table
}

/// Puts `margin` before every line that is not empty.
pub fn indented(text: &str, margin: &str) -> String {
    let lines = text.lines().map(|line| match line {
        "" => "\n".to_owned(),
        _ => format!("{margin}{line}\n"),
    });
    lines.collect()
}
