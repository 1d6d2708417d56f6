//! Errors, and the exit statuses that they lead to.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// How a command ended. Where several apply, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Status {
    /// Everything held.
    Held = 0,
    /// A trace, expectation or budget failed, or the kernel faulted.
    Failed = 1,
    /// A file or an option is wrong.
    BadInput = 2,
    /// The target or the link failed.
    TargetFailed = 3,
}

/// Something that kept a scenario from running to its end. It displays as a complete message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    status: Status,
    text: String,
}

impl Error {
    /// A mistake in a file or an option.
    pub fn input(message: impl fmt::Display) -> Self {
        Self::diagnostic(format_args!("error: {message}"))
    }

    /// A failure of a target or of the link to it.
    pub fn target(message: impl fmt::Display) -> Self {
        Self {
            status: Status::TargetFailed,
            ..Self::input(message)
        }
    }

    /// A file that cannot be read.
    pub fn reading(path: &Path, cause: impl fmt::Display) -> Self {
        Self::input(format_args!("cannot read {}: {cause}", path.display()))
    }

    /// A file that cannot be written.
    pub fn writing(path: &Path, cause: impl fmt::Display) -> Self {
        Self::input(format_args!("cannot write {}: {cause}", path.display()))
    }

    /// Bad input whose text is already laid out, with `error:` and the source underlined.
    pub fn diagnostic(text: impl fmt::Display) -> Self {
        Self {
            status: Status::BadInput,
            text: text.to_string(),
        }
    }

    /// Adds a line that says what to do.
    #[must_use]
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.text = format!("{}\n  = help: {help}", self.text);
        self
    }

    /// The exit status that this error calls for.
    pub fn status(&self) -> Status {
        self.status
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Error {}

impl From<soarlet_link::Error> for Error {
    fn from(cause: soarlet_link::Error) -> Self {
        match cause.is_bad_input() {
            true => Self::input(cause),
            false => Self::target(cause),
        }
    }
}

impl From<soarlet_lang::Diagnostics> for Error {
    fn from(diagnostics: soarlet_lang::Diagnostics) -> Self {
        Self::diagnostic(diagnostics)
    }
}
