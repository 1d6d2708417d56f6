//! Errors and warnings, and how they are shown.

use std::error::Error;
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::Span;
use crate::source::{Excerpt, Sources};

/// Whether a diagnostic stops an agent from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// A diagnostic that has not yet been joined to its line of source.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub severity: Severity,
    span: Span,
    pub message: String,
    help: String,
}

impl Problem {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span,
            message: message.into(),
            help: String::new(),
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(span, message)
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: help.into(),
            ..self
        }
    }

    pub fn locate(self, sources: &Sources) -> Diagnostic {
        Diagnostic {
            severity: self.severity,
            message: self.message,
            help: self.help,
            excerpt: sources.excerpt(self.span),
        }
    }
}

/// A user's word in backquotes, cut short if it would swamp a message.
pub(crate) fn quoted(word: &str) -> String {
    let kept = &word[..word.floor_char_boundary(200)];
    let kept = kept.lines().next().unwrap_or_default();
    let ellipsis = if kept.len() < word.len() { "..." } else { "" };
    format!("`{kept}{ellipsis}`")
}

/// One error or warning. It displays with its file and line, the source underlined, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    help: String,
    excerpt: Option<Excerpt>,
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file and 1-based line, if the diagnostic is about a place in one.
    pub fn location(&self) -> Option<(&str, usize)> {
        self.excerpt.as_ref().map(|at| (&*at.file, at.line))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let snippet = self.excerpt.as_ref().map(|excerpt| {
            Snippet::source(&excerpt.text)
                .path(&excerpt.file)
                .line_start(excerpt.line)
                .annotation(AnnotationKind::Primary.span(excerpt.underline.clone()))
        });
        let help = (!self.help.is_empty()).then(|| Level::HELP.message(&self.help));
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(snippet)
            .elements(help);
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl Error for Diagnostic {}

/// Errors and warnings in the order they were found. They display with blank lines between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// Adds one at the end.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each in turn.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        Self(diagnostics.into_iter().collect())
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.iter().enumerate() {
            let separator = if index == 0 { "" } else { "\n\n" };
            write!(f, "{separator}{diagnostic}")?;
        }
        Ok(())
    }
}

impl Error for Diagnostics {}
