//! What a run shows.

use clap::{Args, ValueEnum, value_parser};

/// Each option switches its part of the trace on, or with `remove` after it off.
#[derive(Args)]
pub(crate) struct Watch {
    /// 0 writes, 1 decisions, 2 phases, 3 firings, 4 elements, 5 preferences
    #[arg(value_parser = value_parser!(u8).range(0..=5))]
    pub level: Option<u8>,
    /// The same
    #[arg(
        short = 'l',
        long = "level",
        value_name = "LEVEL",
        conflicts_with = "level"
    )]
    #[arg(value_parser = value_parser!(u8).range(0..=5))]
    pub named_level: Option<u8>,
    /// Level 0
    #[arg(short = 'N', long)]
    pub none: bool,
    /// Operators, substates and output
    #[arg(short, long, value_name = "remove")]
    pub decisions: Option<Option<Switch>>,
    /// The element that costs a substate its place
    #[arg(short, long, value_name = "remove")]
    pub gds: Option<Option<Switch>>,
    /// Phases
    #[arg(short, long, value_name = "remove")]
    pub phases: Option<Option<Switch>>,
    /// Firings and retractions of all four kinds below
    #[arg(short = 'P', long, value_name = "remove")]
    pub productions: Option<Option<Switch>>,
    /// Those of ordinary rules
    #[arg(short, long, alias = "user-productions", value_name = "remove")]
    pub user: Option<Option<Switch>>,
    /// Those of `:default` rules
    #[arg(
        short = 'D',
        long,
        alias = "default-productions",
        value_name = "remove"
    )]
    pub default: Option<Option<Switch>>,
    /// Those of chunks
    #[arg(short, long, value_name = "remove")]
    pub chunks: Option<Option<Switch>>,
    /// Those of justifications
    #[arg(short, long, value_name = "remove")]
    pub justifications: Option<Option<Switch>>,
    /// Changes to working memory
    #[arg(short, long, value_name = "remove")]
    pub wmes: Option<Option<Switch>>,
    /// The preferences that firings make
    #[arg(short = 'r', long, value_name = "remove")]
    pub preferences: Option<Option<Switch>>,
    /// Of each new chunk: 0 nothing, 1 its name, 2 all
    #[arg(short = 'L', long, num_args = 0..=1, default_missing_value = "1")]
    pub learning: Option<Learning>,
    /// With a firing, nothing of what it matched
    #[arg(short, long)]
    pub nowmes: bool,
    /// The timetags of that
    #[arg(short, long)]
    pub timetags: bool,
    /// Its elements
    #[arg(short, long)]
    pub fullwmes: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Switch {
    #[value(aliases = ["1", "yes"])]
    On,
    #[value(aliases = ["0", "no", "remove"])]
    Off,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
pub(crate) enum Learning {
    #[value(name = "0", aliases = ["noprint", "remove"])]
    Nothing,
    #[value(name = "1", alias = "print")]
    Names,
    #[value(name = "2", alias = "fullprint")]
    Rules,
}
