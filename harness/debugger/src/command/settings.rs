//! The `chunk`, `decide` and `soar` families.

use clap::{Args, Subcommand, ValueEnum, value_parser};

use super::Switch;

/// What the loader reads, as it would in a file.
#[derive(Args)]
pub(crate) struct Setting {
    /// The new value, as in a file of rules [default: show it]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub value: Vec<String>,
}

#[derive(Subcommand)]
pub(crate) enum Chunk {
    /// Learn in every state; or never, only, except
    #[command(aliases = ["never", "only", "except", "on", "off", "all", "none", "enabled",
        "disabled", "flagged", "unflagged", "all-except"])]
    Always,
    /// Learn only in the lowest state
    BottomOnly(Setting),
    /// Backtrace through the preferences that chose an operator
    AddOsk(Setting),
    /// Learn from what rests on an absence in a substate
    AllowLocalNegations(Setting),
    /// The most chunks in a decision
    MaxChunks(Setting),
    /// The most duplicates from one rule in a decision
    MaxDupes(Setting),
    /// Elements that are the only ones of their attribute, such as `state name constant`
    Singleton(Setting),
    /// Take every other attribute for a singleton
    AutomaticallyCreateSingletons(Setting),
    /// Stop a run after each decision that learns
    Interrupt { switch: Option<Switch> },
    /// Count the chunks
    Stats,
}

#[derive(Subcommand)]
pub(crate) enum Decide {
    /// --softmax, --boltzmann, --epsilon-greedy, --first, --last, --epsilon X or --temperature X
    IndifferentSelection(Setting),
    /// --sum or --avg
    NumericIndifferentMode(Setting),
    /// Start the random sequence anew
    #[command(alias = "set-random-seed")]
    Srand {
        /// [default: any]
        #[arg(allow_negative_numbers = true)]
        seed: Option<i64>,
    },
    /// Show what the next decide phase will do
    Predict,
}

#[derive(Subcommand)]
pub(crate) enum Soar {
    /// The most waves in a phase
    MaxElaborations(Setting),
    /// The most states on the goal stack
    MaxGoalDepth(Setting),
    /// Wait where there would be a state no-change
    WaitSnc(Setting),
    /// The most decisions that `run --output` waits
    MaxNilOutputCycles {
        #[arg(value_parser = value_parser!(u64).range(1..))]
        count: Option<u64>,
    },
    /// The phase before which a count of decisions stops
    StopPhase { phase: Option<StopPhase> },
    /// The same as `init`
    Init,
    /// Does nothing between runs; Ctrl-C stops one
    Stop {
        #[arg(short, long = "self", hide = true)]
        self_only: bool,
    },
    /// Show the version
    Version,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum StopPhase {
    Input,
    #[value(alias = "proposal")]
    Propose,
    #[value(alias = "decision")]
    Decide,
    Apply,
    Output,
}
