//! The text of an agent's files, and places in it.

use std::ops::Range;
use std::sync::Arc;

/// A stretch of text in one of a program's files. The default span is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// Counts from 1.
    file: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }

    /// The part of this span at these byte offsets, which the size limits keep within 32 bits.
    pub(crate) fn part(self, offsets: Range<usize>) -> Self {
        Self {
            file: self.file,
            start: self.start + offsets.start as u32,
            end: self.start + offsets.end as u32,
        }
    }
}

/// The line on which a span starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub file: String,
    pub line: usize,
    pub text: String,
    pub underline: Range<usize>,
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    text: Arc<str>,
    line_starts: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<File>);

impl Sources {
    /// Keeps a file, and returns its text with plain line ends and the span of that.
    pub fn add(&mut self, name: &str, text: &str) -> (Arc<str>, Span) {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text: Arc<str> = text.replace("\r\n", "\n").replace('\r', "\n").into();
        let later_lines = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        self.0.push(File {
            name: name.to_owned(),
            text: Arc::clone(&text),
            line_starts: [0].into_iter().chain(later_lines).collect(),
        });
        let span = Span {
            file: self.0.len() as u32,
            start: 0,
            end: text.len() as u32,
        };
        (text, span)
    }

    fn line(&self, span: Span) -> Option<(&File, usize)> {
        let file = self.0.get(span.file.checked_sub(1)? as usize)?;
        Some((file, file.line_starts.partition_point(|&s| s <= span.start)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|file| &*file.name)
    }

    pub fn location(&self, span: Span) -> Option<(&str, usize)> {
        self.line(span).map(|(file, line)| (&*file.name, line))
    }

    pub fn lines_from(&self, span: Span) -> impl Iterator<Item = &str> {
        self.line(span).into_iter().flat_map(|(file, line)| {
            let starts = file.line_starts[line - 1..].iter().map(|&it| it as usize);
            let ends = starts
                .clone()
                .skip(1)
                .map(|next| next - 1)
                .chain([file.text.len()]);
            starts.zip(ends).map(|(start, end)| &file.text[start..end])
        })
    }

    pub fn text(&self, span: Span) -> Option<&str> {
        let (file, _) = self.line(span)?;
        file.text.get(span.start as usize..span.end as usize)
    }

    pub fn excerpt(&self, span: Span) -> Option<Excerpt> {
        /// Bytes of a very long line that are kept on each side of the span's start.
        const CONTEXT: usize = 1_000;
        let (file, line) = self.line(span)?;
        let boundary = |offset: usize| file.text.floor_char_boundary(offset);
        let start = boundary(span.start as usize);
        let from = (file.line_starts[line - 1] as usize).max(start.saturating_sub(CONTEXT));
        let from = boundary(from);
        let text = &file.text[from..boundary(start + CONTEXT)];
        let text = text.lines().next().unwrap_or_default();
        let end = boundary(span.end as usize).clamp(start, from + text.len());
        Some(Excerpt {
            file: file.name.clone(),
            line,
            text: text.to_owned(),
            underline: start - from..end - from,
        })
    }
}
