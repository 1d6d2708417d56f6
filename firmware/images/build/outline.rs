//! What a file of Rust says, apart from its comments.

use std::collections::BTreeMap;

use crc32fast::Hasher;
use rustc_lexer::TokenKind;

pub struct Outline<'a> {
    /// Of all the code, and of how it is broken into lines.
    pub fingerprint: u32,
    /// `#` for each line that holds code, and `.` for each other.
    pub lines: String,
    /// The fingerprint of the functions of each name, with their attributes.
    pub functions: BTreeMap<&'a str, u32>,
}

impl<'a> Outline<'a> {
    pub fn of(mut source: &'a str) -> Self {
        let (mut all, mut lines, mut words) = (Hasher::new(), vec![false], Vec::new());
        let mut is_apart = false;
        for token in rustc_lexer::tokenize(source) {
            let word;
            (word, source) = source.split_at(token.len);
            let is_code = !matches!(
                token.kind,
                TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. }
            );
            if is_code {
                let starts_line = lines.pop() == Some(false);
                lines.push(true);
                // Each mark is a token, and `& &` is not `&&`.
                all.update(if starts_line {
                    b"\n"
                } else if is_apart {
                    b" "
                } else {
                    b""
                });
                all.update(word.as_bytes());
                words.push(word);
            }
            is_apart = !is_code;
            lines.extend(word.matches('\n').map(|_| is_code));
        }
        Self {
            fingerprint: all.finalize(),
            lines: lines.iter().map(|&it| if it { '#' } else { '.' }).collect(),
            functions: functions(&words),
        }
    }
}

fn functions<'a>(words: &[&'a str]) -> BTreeMap<&'a str, u32> {
    let mut functions = BTreeMap::new();
    for (at, pair) in words.windows(2).enumerate() {
        if pair[0] != "fn" || !pair[1].starts_with(|c: char| c.is_alphabetic() || c == '_') {
            continue;
        }
        let before = words[..at]
            .iter()
            .rposition(|word| ["{", "}", ";"].contains(word));
        let mut depth = 0;
        let length = words[at..].iter().position(|&word| {
            depth += i32::from(["(", "[", "{"].contains(&word))
                - i32::from([")", "]", "}"].contains(&word));
            depth <= 0 && ["}", ";"].contains(&word)
        });
        let fingerprint = functions.entry(pair[1]).or_default();
        let mut hasher = Hasher::new_with_initial(*fingerprint);
        let item = &words[before.map_or(0, |it| it + 1)..at + length.unwrap_or(0)];
        hasher.update(item.join(" ").as_bytes());
        *fingerprint = hasher.finalize();
    }
    functions
}
