//! Splits a file into commands and their words, as Soar's Tcl-like command line does.

use crate::Span;
use crate::diagnostic::Problem;

/// A word without the braces or quotes around it. Its backslashes are still as written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
    pub in_quotes: bool,
}

impl Word<'_> {
    /// The text after the backslash substitution that double quotes call for.
    pub fn substituted(&self) -> String {
        if !self.in_quotes {
            return self.text.to_owned();
        }
        let mut text = String::with_capacity(self.text.len());
        let mut chars = self.text.chars();
        while let Some(c) = chars.next() {
            text.push(match c {
                '\\' => match chars.next() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some('\n') => ' ',
                    other => other.unwrap_or(c),
                },
                _ => c,
            });
        }
        text
    }
}

/// The commands of a file, each with at least one word.
pub(crate) struct Script<'a> {
    text: &'a str,
    span: Span,
    at: usize,
}

impl<'a> Script<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Self { text, span, at: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize, delimiter: usize) -> Word<'a> {
        let inside = self.at + delimiter..self.at + length - delimiter;
        let in_quotes = self.rest().starts_with('"');
        self.at += length;
        Word {
            text: &self.text[inside.clone()],
            span: self.span.part(inside),
            in_quotes,
        }
    }

    fn bare(&mut self) -> Word<'a> {
        let rest = self.rest();
        let ends = |&(at, c): &(usize, char)| {
            c.is_whitespace() || matches!(c, ';' | '{') || rest[at..].starts_with("\\\n")
        };
        let end = rest.char_indices().find(ends);
        self.take(end.map_or(rest.len(), |(at, _)| at), 0)
    }

    /// A word in braces or double quotes. One that is left open ends where the next rule starts,
    /// so that the errors after it are found too.
    fn delimited(&mut self) -> Result<Word<'a>, Problem> {
        let rest = self.rest();
        let mut depth = 0_usize;
        // Where a bar or a quote is open, and which.
        let mut quote: Option<(usize, u8)> = None;
        let (mut escaped, mut comment) = (false, false);
        let mut end = rest.len();
        for (at, byte) in rest.bytes().enumerate() {
            match (byte, quote) {
                (b'\n', _) if starts_rule(&rest[at + 1..]) => {
                    end = at;
                    break;
                }
                _ if comment => comment = byte != b'\n',
                _ if escaped => escaped = false,
                (b'\\', _) => escaped = true,
                (_, Some((_, opener))) if byte == opener => quote = None,
                (_, Some(_)) => {}
                (b'|' | b'"', _) => quote = Some((at, byte)),
                (b'#', _) => comment = true,
                (b'{', _) => depth += 1,
                (b'}', _) => depth -= 1,
                _ => {}
            }
            if depth == 0 && quote.is_none() {
                return Ok(self.take(at + 1, 1));
            }
        }
        let (at, opener) = quote.unwrap_or((0, b'{'));
        let span = self.span.part(self.at + at..self.at + at + 1);
        self.at += end;
        let opener = char::from(opener);
        let closer = if opener == '{' { '}' } else { opener };
        Err(
            Problem::error(span, format!("this `{opener}` is never closed"))
                .help(format!("add the missing `{closer}`")),
        )
    }
}

fn starts_rule(line: &str) -> bool {
    line.strip_prefix("sp")
        .is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with('{'))
}

impl<'a> Iterator for Script<'a> {
    type Item = Result<Vec<Word<'a>>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut words = Vec::new();
        while let Some(c) = self.rest().chars().next() {
            match c {
                '\n' | ';' if !words.is_empty() => break,
                '#' => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                '\\' if self.rest().starts_with("\\\n") => self.at += 2,
                '{' | '"' => match self.delimited() {
                    Ok(word) => words.push(word),
                    Err(problem) => return Some(Err(problem)),
                },
                _ if c == ';' || c.is_whitespace() => self.at += c.len_utf8(),
                _ => words.push(self.bare()),
            }
        }
        (!words.is_empty()).then_some(Ok(words))
    }
}
