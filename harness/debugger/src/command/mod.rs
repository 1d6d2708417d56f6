//! The commands and their options, as Soar 9.6.5 spells them.

mod files;
mod input;
mod production;
mod run;
mod settings;
mod show;
mod watch;

use clap::{Parser, Subcommand, value_parser};

pub(super) use files::{Load, Output, Save, Source};
pub(super) use input::{Edit, Values, Wm};
pub(super) use production::{Excise, Find, Production, Ranking};
pub(super) use run::{Break, Run, Unit};
pub(super) use settings::{Chunk, Decide, Setting, Soar, StopPhase};
pub(super) use show::{Kinds, Matches, Preferences, Print, Stats};
pub(super) use watch::{Learning, Switch, Watch};

#[derive(Parser)]
#[command(
    no_binary_name = true,
    infer_subcommands = true,
    infer_long_args = true,
    args_override_self = true,
    help_template = "{subcommands}\n\n`help COMMAND` says more, and `alias` lists Soar's short forms.\n\
        Tab completes, and Ctrl-C stops a run."
)]
pub(super) enum Command {
    /// Run one decision, or COUNT of them
    #[command(visible_alias = "s", alias = "d")]
    Step {
        /// Stop after this many
        #[arg(default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
        count: u64,
        #[command(flatten)]
        unit: Unit,
    },
    /// Run to a breakpoint, a halt or the end of the scenario
    #[command(visible_alias = "r")]
    Run(Run),
    /// Take back one decision, or COUNT of them
    Back {
        /// How many
        #[arg(default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
        count: u64,
    },
    /// Start the scenario over, keeping the rules and chunks
    #[command(alias = "init-soar")]
    Init,
    /// Stop before these rules fire, or list the breakpoints
    #[command(visible_alias = "b", alias = "pbreak")]
    Break(Break),
    /// Set what a run shows
    #[command(visible_aliases = ["w", "trace"])]
    Watch(Box<Watch>),
    /// Show identifiers, elements, rules, chunks or the goal stack
    #[command(visible_alias = "p")]
    Print(Print),
    /// Show the preferences in a slot, and the rules that made them
    #[command(alias = "pref")]
    Preferences(Preferences),
    /// Show which condition of a rule fails, or what matches and waits to fire
    #[command(visible_alias = "m")]
    Matches(Matches),
    /// Show why a chunk has each of its conditions
    Explain {
        /// A chunk [default: the newest], or as in Soar `chunk NAME` or `list-chunks`
        words: Vec<String>,
    },
    /// Count the decisions, firings and changes since the last `init`
    Stats(Stats),
    /// Add a rule, or replace the one of its name
    #[command(alias = "gp")]
    Sp {
        /// The rule in braces, on as many lines as it takes
        rule: String,
    },
    /// Carry out the commands in a file of rules
    Source(Source),
    /// Count, find, watch or excise rules
    Production {
        #[command(subcommand)]
        command: Option<Production>,
    },
    /// Show or set when and how chunks are learned
    Chunk {
        #[command(subcommand)]
        setting: Option<Chunk>,
    },
    #[command(hide = true)]
    Learn(Setting),
    /// Show or set how indifferent operators are chosen
    Decide {
        #[command(subcommand)]
        setting: Option<Decide>,
    },
    /// Show or set the limits of a run
    Soar {
        #[command(subcommand)]
        setting: Option<Soar>,
    },
    /// Change the input link, or show it
    Input {
        #[command(subcommand)]
        edit: Option<Edit>,
    },
    /// Add or remove one element
    #[command(subcommand)]
    Wm(Wm),
    /// Write the Rete as a Graphviz file
    Rete {
        /// A name that ends in .dot or .gv
        file: String,
        /// Only the nodes of these rules or chunks
        rules: Vec<String>,
    },
    /// Write the agent or its chunks as source
    #[command(subcommand)]
    Save(Save),
    #[command(subcommand, hide = true)]
    Load(Load),
    /// Set the depth of `print`, or send an answer to a file
    Output {
        #[command(subcommand)]
        setting: Option<Output>,
    },
    #[command(subcommand, hide = true)]
    Debug(Debug),
    /// List the short forms, or make one
    Alias {
        /// Forget it instead
        #[arg(short, long, requires = "words")]
        remove: bool,
        /// The short form, and what it stands for
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Change the directory that paths start from; also pwd, ls, pushd, popd and dirs
    Cd {
        /// [default: the one that the debugger started in]
        directory: Option<String>,
    },
    #[command(hide = true)]
    Pushd { directory: String },
    #[command(hide = true)]
    Popd,
    #[command(hide = true)]
    Pwd,
    #[command(hide = true)]
    Dirs,
    #[command(hide = true)]
    Ls,
    /// Print a line
    Echo {
        #[arg(short, long, hide = true)]
        nonewline: bool,
        /// Its words
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Leave the debugger
    #[command(visible_alias = "q", alias = "exit")]
    Quit,
}

#[derive(Subcommand)]
pub(super) enum Debug {
    /// Carry out a command, and show how long it took
    Time {
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        command: Vec<String>,
    },
}
