//! Splits IR text into tokens.

use crate::Error;
use crate::origin::Origin;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// A keyword, a type or a number.
    Word(&'a str),
    Local(&'a str),
    Global(&'a str),
    /// What stands between quotes, escapes and all.
    Text(&'a str),
    Mark(char),
    EndOfLine,
}

/// A cursor over the tokens of a text. Past the end it gives [`Token::EndOfLine`] for ever.
pub struct Tokens<'a> {
    tokens: Vec<(usize, Token<'a>)>,
    position: usize,
}

/// Splits a bare or quoted name from the front of `text`.
fn split_name(text: &str) -> (&str, &str) {
    if let Some(quoted) = text.strip_prefix('"') {
        return quoted.split_once('"').unwrap_or((quoted, ""));
    }
    text.split_at(text.find(|c| !is_name_character(c)).unwrap_or(text.len()))
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.$-".contains(c)
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Vec::new();
        for (line, mut rest) in (1..).zip(text.lines()) {
            while let Some(first) = rest.trim_start().chars().next().filter(|&c| c != ';') {
                rest = rest.trim_start();
                let tail = &rest[first.len_utf8()..];
                let (make, (name, after)): (fn(&'a str) -> Token<'a>, _) = match first {
                    '%' => (Token::Local, split_name(tail)),
                    '@' => (Token::Global, split_name(tail)),
                    '"' => (Token::Text, split_name(rest)),
                    _ if is_name_character(first) => (Token::Word, split_name(rest)),
                    _ => {
                        tokens.push((line, Token::Mark(first)));
                        rest = tail;
                        continue;
                    }
                };
                tokens.push((line, make(name)));
                rest = after;
            }
            tokens.push((line, Token::EndOfLine));
        }
        Self {
            tokens,
            position: 0,
        }
    }

    pub fn at_end(&self) -> bool {
        self.position >= self.tokens.len()
    }

    pub fn look(&self, ahead: usize) -> Token<'a> {
        self.tokens
            .get(self.position + ahead)
            .map_or(Token::EndOfLine, |entry| entry.1)
    }

    pub fn next(&mut self) -> Token<'a> {
        let token = self.look(0);
        self.position += 1;
        token
    }

    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.look(0) == token;
        self.position += usize::from(found);
        found
    }

    pub fn expect(&mut self, token: Token) -> Result<(), Error> {
        let found = self.next();
        if found == token {
            Ok(())
        } else {
            Err(self.unexpected(found))
        }
    }

    /// The origin of what comes next. An instruction that has none takes that of the next in
    /// its function that has.
    pub fn origin(&self) -> Origin {
        let mut rest = self.tokens[self.position.min(self.tokens.len())..].windows(4);
        let found = rest.find_map(|four| match [0, 1, 2, 3].map(|at| four[at].1) {
            [Token::Mark('!'), Token::Word("dbg"), _, Token::Word(id)] => Some(id.parse().ok()),
            [Token::EndOfLine, Token::Mark('}'), ..] => Some(None),
            _ => None,
        });
        Origin(found.flatten())
    }

    pub fn skip_line(&mut self) {
        while self.next() != Token::EndOfLine {}
    }

    pub fn number(&mut self) -> Result<usize, Error> {
        let token = self.next();
        let number = if let Token::Word(word) = token {
            word.parse().ok()
        } else {
            None
        };
        number.ok_or_else(|| self.unexpected(token))
    }

    /// Refuses the token just read, by name.
    pub fn unexpected(&self, token: Token) -> Error {
        self.refuse(match token {
            Token::Word(word) | Token::Text(word) => format!("`{word}`"),
            Token::Local(name) => format!("`%{name}` here"),
            Token::Global(name) => format!("`@{name}` here"),
            Token::Mark(mark) => format!("`{mark}` here"),
            Token::EndOfLine => "a line that ends early".to_owned(),
        })
    }

    pub fn refuse(&self, what: String) -> Error {
        let last = self.tokens[..self.position.min(self.tokens.len())].last();
        Error::Syntax {
            line: last.map_or(0, |entry| entry.0),
            what,
        }
    }
}
