//! The commands that change working memory.

use clap::{Args, Subcommand};

#[derive(Subcommand)]
pub(crate) enum Edit {
    /// Leave a path with exactly these values
    Set(Values),
    /// Add values to a path, under new identifiers if it has dots
    Add(Values),
    /// Remove all the values of these paths
    Remove {
        /// Attributes joined by dots, such as ball.color
        #[arg(required = true)]
        paths: Vec<String>,
    },
}

#[derive(Args)]
pub(crate) struct Values {
    /// Attributes joined by dots, such as ball.color
    pub path: String,
    /// Numbers or symbols; |12| is a symbol
    #[arg(required = true, allow_negative_numbers = true)]
    pub values: Vec<String>,
}

#[derive(Subcommand)]
pub(crate) enum Wm {
    /// Give an identifier an element, as input does
    Add {
        /// An identifier
        id: String,
        /// An attribute, with or without ^
        attribute: String,
        /// A constant, an identifier, or * for a new one
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Take an element out of working memory
    Remove {
        /// `print --internal` shows it
        timetag: u64,
    },
}
