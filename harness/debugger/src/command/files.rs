//! The commands that read and write files.

use clap::{Args, Subcommand, value_parser};

#[derive(Args)]
pub(crate) struct Source {
    /// The file, in double quotes if its name has spaces
    #[arg(required = true)]
    pub file: Vec<String>,
    /// Name each rule that is excised or replaced
    #[arg(short, long, short_alias = 'a', alias = "all")]
    pub verbose: bool,
    /// Do not count the rules
    #[arg(short, long)]
    pub disable: bool,
}

#[derive(Subcommand)]
pub(crate) enum Save {
    /// The settings, rules and chunks
    Agent { file: String },
    /// The chunks
    Chunks { file: String },
}

#[derive(Subcommand)]
pub(crate) enum Load {
    /// The same as `source`
    File(Source),
}

#[derive(Subcommand)]
pub(crate) enum Output {
    /// How many levels `print` shows
    PrintDepth {
        #[arg(value_parser = value_parser!(u64).range(1..))]
        depth: Option<u64>,
    },
    /// Write a command's answer to a file
    CommandToFile {
        /// Keep what the file has
        #[arg(short, long)]
        append: bool,
        /// The file
        file: String,
        /// The command
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        command: Vec<String>,
    },
}
