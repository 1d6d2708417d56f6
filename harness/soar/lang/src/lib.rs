//! The Soar rule language: reading, checking, ordering and printing rules.
//!
//! [`load`] turns an agent's files into a [`Program`]. On the way:
//!
//! 1. `script` splits a file into commands, and `commands` carries them out.
//! 2. `lexer` and `parser` read the body of each `sp`, expanding its shorthand until a
//!    [`Pattern`] stands for one working-memory element.
//! 3. `rule_set` keeps the rules that are not replaced, excised or duplicates.
//! 4. `order` puts each rule's conditions in join order, and its actions in an order that can run.
//!
//! A [`Rule`] displays as Soar source.
//!
//! ```
//! let program = soarlet_lang::parse(
//!     "stop.soar",
//!     "sp {stop (state <s> ^io.input-link.bumper pressed) --> (halt)}",
//! )?;
//! assert_eq!(program.rules[0].conditions.len(), 3);
//! # Ok::<(), soarlet_lang::Diagnostics>(())
//! ```

mod commands;
mod diagnostic;
mod function;
mod lexer;
pub mod limits;
mod order;
mod parser;
mod print;
mod rule;
mod rule_set;
mod script;
mod settings;
mod source;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use function::Function;
pub use rule::{
    Action, Call, Condition, Constant, Kind, Pattern, Preference, Relation, Rule, Support, Term,
    Test, Value, Variable, binders, equalities,
};
pub use settings::{Learning, NumericMode, Policy, Selection, Settings, Singleton, SymbolType};
pub use source::Span;

use commands::{Aliases, Loader};
use source::Sources;

/// An agent as its files leave it: the rules that remain, and the settings.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The rules, in the order of their last definitions.
    pub rules: Vec<Rule>,
    /// What the agent's commands set.
    pub settings: Settings,
    /// The attributes that the rules or `multi-attributes` show to have several values, each with
    /// how many to expect. Chunks match them late.
    pub multi_attributes: Vec<(String, u32)>,
    /// What was accepted but may not do what its author meant.
    pub warnings: Diagnostics,
    sources: Sources,
    aliases: Aliases,
}

impl Program {
    /// This program after the commands in `text`, as one who debugs it types them. Paths start from
    /// `directory`, and `excise --never-fired` spares the rules that are in `fired`. A rule that
    /// stays is unchanged, and the warnings are those of `text`.
    ///
    /// # Errors
    ///
    /// Every error in the text and the files that it sources, with the warnings among them.
    pub fn amend(
        &self,
        text: &str,
        directory: &Path,
        fired: HashSet<String>,
    ) -> Result<Self, Diagnostics> {
        let mut loader = Loader::resume(self.clone(), fired);
        loader.read_typed(text, directory);
        loader.finish()
    }

    /// The other names of commands, Soar's own among them, each with what it stands for.
    pub fn aliases(&self) -> BTreeMap<String, String> {
        self.aliases.list()
    }

    /// An error that underlines `span`. `help` says what to do about it, and may be empty.
    pub fn error(
        &self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Diagnostic {
        diagnostic::Problem::error(span, message)
            .help(help)
            .locate(&self.sources)
    }

    /// A warning that underlines `span`, with the same kind of `help`.
    pub fn warning(
        &self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Diagnostic {
        diagnostic::Problem::warning(span, message)
            .help(help)
            .locate(&self.sources)
    }

    /// The file and 1-based line where `span` starts, unless it is the default span.
    pub fn location(&self, span: Span) -> Option<(&str, usize)> {
        self.sources.location(span)
    }

    /// The names of the files that were read, whether or not a rule came of them.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.sources.names()
    }

    /// The lines of a file from the one where `span` starts.
    pub fn lines_from(&self, span: Span) -> impl Iterator<Item = &str> {
        self.sources.lines_from(span)
    }

    /// What is written at `span`, unless it is the default span.
    pub fn text(&self, span: Span) -> Option<&str> {
        self.sources.text(span)
    }
}

/// Reads the agent in the file at `path`, and the files that it sources.
///
/// # Errors
///
/// Every error in those files, with the warnings among them.
pub fn load(path: &Path) -> Result<Program, Diagnostics> {
    let mut loader = Loader::default();
    loader.read_agent(path);
    loader.finish()
}

/// Reads an agent from `text`, which diagnostics call `name`. No file is opened: `source` is an
/// error.
///
/// # Errors
///
/// Every error in the text, with the warnings among them.
pub fn parse(name: &str, text: &str) -> Result<Program, Diagnostics> {
    let mut loader = Loader::default();
    loader.read_text(name, text);
    loader.finish()
}
