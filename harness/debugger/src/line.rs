//! How what is typed falls into commands, and a command into words.

use std::num::IntErrorKind;

use soarlet_lang::Constant;
use soarlet_model::Error;

/// The commands in `text`, which end at line ends and semicolons outside braces and quotes, without
/// their comments. There are none yet while a brace is open, or the quotes round a rule.
pub(super) fn commands(text: &str) -> Option<Vec<&str>> {
    let (mut commands, mut start) = (Vec::new(), 0);
    let (mut depth, mut open, mut previous) = (0_usize, None, ' ');
    let mut characters = text.char_indices().peekable();
    while let Some((at, next)) = characters.next() {
        let is_comment = next == '#' && (depth > 0 || previous.is_whitespace() || at == start);
        match (open, next) {
            (Some('|'), '\\') => drop(characters.next()),
            (Some(_), '\\') if is_rule(&text[start..]) => drop(characters.next()),
            (Some(mark), _) => open = Some(mark).filter(|&mark| mark != next),
            (None, '|' | '"') => open = Some(next),
            (None, '{') => depth += 1,
            (None, '}') => depth = depth.saturating_sub(1),
            (None, _) if is_comment || matches!(next, ';' | '\n') => {
                while is_comment && characters.next_if(|&(_, it)| it != '\n').is_some() {}
                if depth == 0 {
                    commands.push(&text[start..at]);
                    start = characters.peek().map_or(text.len(), |&(at, _)| at);
                }
            }
            _ => {}
        }
        previous = next;
    }
    let last = &text[start..];
    if is_rule(last) && (depth > 0 || open.is_some()) {
        return None;
    }
    commands.push(last);
    Some(
        commands
            .into_iter()
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .collect(),
    )
}

/// Whether `command` is an `sp` or a `gp`, whose body is not made of words.
pub(super) fn is_rule(command: &str) -> bool {
    matches!(first_word(command).0, "sp" | "gp")
}

/// A command's name, and all that follows it.
pub(super) fn first_word(command: &str) -> (&str, &str) {
    let command = command.trim_start();
    let end = command.find(|it: char| it.is_whitespace() || it == '{');
    command.split_at(end.unwrap_or(command.len()))
}

/// Splits at spaces. Quoted words keep their bars or quotes.
pub(super) fn words(line: &str) -> Result<Vec<String>, Error> {
    let mut words = Vec::new();
    let mut characters = line.chars().peekable();
    loop {
        while characters.next_if(|next| next.is_whitespace()).is_some() {}
        if characters.peek().is_none() {
            return Ok(words);
        }
        let (mut word, mut open) = (String::new(), None);
        while let Some(next) = characters.next_if(|next| open.is_some() || !next.is_whitespace()) {
            word.push(next);
            match (open, next) {
                (Some('|'), '\\') => word.extend(characters.next()),
                (None, '|' | '"') => open = Some(next),
                (Some(mark), _) if next == mark => open = None,
                _ => {}
            }
        }
        if let Some(mark) = open {
            return Err(Error::input(format_args!("a `{mark}` is not closed")));
        }
        words.push(word);
    }
}

/// A word without its bars or quotes. Between bars a backslash makes the next character plain.
pub(super) fn unquoted(word: &str) -> String {
    parts(word, None).concat()
}

/// The same, cut at each `separator` that is not quoted.
pub(super) fn parts(word: &str, separator: Option<char>) -> Vec<String> {
    let (mut parts, mut part, mut open) = (Vec::new(), String::new(), None);
    let mut characters = word.chars();
    while let Some(next) = characters.next() {
        match (open, next) {
            (Some('|'), '\\') => part.extend(characters.next()),
            (None, '|' | '"') => open = Some(next),
            (Some(mark), _) if next == mark => open = None,
            (None, _) if Some(next) == separator => parts.push(std::mem::take(&mut part)),
            _ => part.push(next),
        }
    }
    parts.push(part);
    parts
}

/// A number, or else a symbol.
pub(super) fn constant(word: &str) -> Result<Constant, Error> {
    let too_large = || Error::input(format_args!("the number {word} is out of range"));
    match (word.parse::<i64>(), word.parse::<f64>()) {
        (Ok(integer), _) => Ok(Constant::Integer(integer)),
        (Err(cause), Ok(_)) if *cause.kind() != IntErrorKind::InvalidDigit => Err(too_large()),
        (_, Ok(float)) if float.is_finite() => Ok(Constant::Float(float)),
        (_, Ok(_)) if word.contains(|it: char| it.is_ascii_digit()) => Err(too_large()),
        _ => Ok(Constant::Symbol(unquoted(word))),
    }
}
