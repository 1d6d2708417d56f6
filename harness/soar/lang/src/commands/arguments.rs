//! The words after a command's name.
//!
//! A set of names is a string with spaces between them.

use std::str::FromStr;

use super::Outcome;
use crate::Span;
use crate::diagnostic::{Problem, quoted};
use crate::script::Word;

/// The one of `names` that `word` is or, as Soar allows, is the start of.
pub(super) fn resolve(word: &str, names: &'static str) -> Option<&'static str> {
    resolve_among(word, names.split(' '))
}

fn resolve_among(word: &str, names: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let longer: Vec<_> = names.filter(|name| name.starts_with(word)).collect();
    match longer[..] {
        [only] if !word.is_empty() => Some(only),
        _ => longer.into_iter().find(|name| *name == word),
    }
}

#[derive(Clone)]
pub(super) struct Arguments<'a> {
    command: Word<'a>,
    /// The whole command.
    pub span: Span,
    rest: &'a [Word<'a>],
}

impl<'a> Arguments<'a> {
    pub fn new(command: Word<'a>, rest: &'a [Word<'a>]) -> Self {
        let span = command.span.to(rest.last().unwrap_or(&command).span);
        Self {
            command,
            span,
            rest,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// The words not yet taken.
    pub fn words(&self) -> &'a [Word<'a>] {
        self.rest
    }

    /// Their texts.
    pub fn texts(&self) -> Vec<&'a str> {
        self.rest.iter().map(|word| word.text).collect()
    }

    /// Takes a word, which is described as `what` if it is missing.
    pub fn word(&mut self, what: &str) -> Outcome<Word<'a>> {
        self.rest.split_off_first().copied().ok_or_else(|| {
            let message = format!("{} lacks an argument", quoted(self.command.text));
            Problem::error(self.span, message).help(format!("add {what}"))
        })
    }

    fn convert<T>(&mut self, what: &str, convert: impl FnOnce(&str) -> Option<T>) -> Outcome<T> {
        let word = self.word(what)?;
        convert(word.text).ok_or_else(|| self.refuse(word, what))
    }

    fn refuse(&self, word: Word<'_>, what: &str) -> Problem {
        let (command, text) = (quoted(self.command.text), quoted(word.text));
        Problem::error(word.span, format!("{command} does not take {text} here"))
            .help(format!("write {what}"))
    }

    pub fn keyword(&mut self, names: &'static str) -> Outcome<&'static str> {
        self.convert(&format!("one of: {names}"), |word| resolve(word, names))
    }

    pub fn number<T: FromStr>(&mut self, what: &str, is_valid: fn(&T) -> bool) -> Outcome<T> {
        self.convert(what, |word| word.parse().ok().filter(is_valid))
    }

    pub fn count(&mut self) -> Outcome<u32> {
        self.number("a whole number from 1 to 4294967295", |&count| count > 0)
    }

    pub fn switch(&mut self) -> Outcome<bool> {
        self.convert("`on` or `off`", |word| match word {
            "on" | "--on" | "--enable" | "-e" => Some(true),
            "off" | "--off" | "--disable" | "-d" => Some(false),
            _ => None,
        })
    }

    /// Takes a value if there are words left. Without one, Soar only prints the setting.
    pub fn optional<T>(
        &mut self,
        take: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        (!self.is_empty()).then(|| take(self)).transpose()
    }

    /// Takes the options that come next, and returns their long names. Each of `known` is a
    /// letter or nothing, a colon, and a long name.
    pub fn options(&mut self, known: &'static str) -> Outcome<Vec<&'static str>> {
        let known = || known.split(' ').filter_map(|option| option.split_once(':'));
        let mut options = Vec::new();
        while let Some(&word) = self.rest.first()
            && let Some(letters) = word.text.strip_prefix('-')
        {
            self.rest = &self.rest[1..];
            let by_letter = |letter| known().find(|(short, _)| short.starts_with(letter));
            let found: Option<Vec<_>> = match letters.strip_prefix('-') {
                Some(long) => resolve_among(long, known().map(|(_, l)| l)).map(|l| vec![l]),
                None => letters
                    .chars()
                    .map(|c| by_letter(c).map(|(_, l)| l))
                    .collect(),
            };
            options.extend(found.ok_or_else(|| {
                let names: Vec<_> = known().map(|(_, long)| format!("--{long}")).collect();
                self.refuse(word, &format!("one of: {}", names.join(" ")))
            })?);
        }
        Ok(options)
    }

    /// Checks that no word is left.
    pub fn end(&self) -> Outcome {
        match self.rest.first() {
            Some(&extra) => Err(self.refuse(
                extra,
                "each command on a line of its own, and a name that has spaces in double quotes",
            )),
            None => Ok(()),
        }
    }

    pub fn ignored(&self, help: &str) -> Problem {
        let message = format!("this {} command has no effect", quoted(self.command.text));
        Problem::warning(self.span, message).help(help)
    }

    pub fn unsupported(&self, help: &str) -> Problem {
        let message = format!(
            "this {} command is not supported",
            quoted(self.command.text)
        );
        Problem::error(self.span, message).help(help)
    }
}
