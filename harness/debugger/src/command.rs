//! The commands and their options, as Soar 9.6.5 spells them.

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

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

#[derive(Args, Default)]
#[group(multiple = false)]
pub(super) struct Unit {
    /// Count decisions, which is the default
    #[arg(short, long)]
    pub decision: bool,
    /// Count waves of firings, and the end of each decision
    #[arg(short, long)]
    pub elaboration: bool,
    /// Count phases
    #[arg(short, long)]
    pub phase: bool,
    /// Count the decisions that change the output link
    #[arg(short, long)]
    pub output: bool,
    /// Run until the bottom state is gone
    #[arg(short, long)]
    pub goal: bool,
}

#[derive(Args)]
pub(super) struct Run {
    /// Stop after this many [default: one if there is a unit]
    pub count: Option<u64>,
    #[command(flatten)]
    pub unit: Unit,
    /// Do not count, as without a unit
    #[arg(short, long, conflicts_with = "count")]
    pub forever: bool,
    // Soar's options for several agents and their environment. Here there is one of each.
    #[arg(short, long = "self", hide = true)]
    self_only: bool,
    #[arg(short, long, hide = true)]
    update: bool,
    #[arg(short, long, hide = true, value_parser = ["e", "p", "d", "o"])]
    interleave: Option<String>,
}

#[derive(Args)]
pub(super) struct Break {
    /// Rules or chunks
    pub rules: Vec<String>,
    /// Remove these breakpoints, or all
    #[arg(short, long)]
    pub clear: bool,
    #[arg(short, long, hide = true, requires = "rules", conflicts_with = "clear")]
    set: bool,
    #[arg(short, long, hide = true, conflicts_with_all = ["rules", "clear"])]
    print: bool,
}

/// Each option switches its part of the trace on, or with `remove` after it off.
#[derive(Args)]
pub(super) struct Watch {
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
pub(super) enum Switch {
    #[value(aliases = ["1", "yes"])]
    On,
    #[value(aliases = ["0", "no", "remove"])]
    Off,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
pub(super) enum Learning {
    #[value(name = "0", aliases = ["noprint", "remove"])]
    Nothing,
    #[value(name = "1", alias = "print")]
    Names,
    #[value(name = "2", alias = "fullprint")]
    Rules,
}

/// Kinds of production. With none of them a command is about all but justifications.
#[derive(Args)]
pub(super) struct Kinds {
    /// All rules and chunks
    #[arg(short, long)]
    pub all: bool,
    /// The chunks
    #[arg(short, long)]
    pub chunks: bool,
    /// The rules with the `:default` flag
    #[arg(short = 'D', long)]
    pub defaults: bool,
    /// The other rules
    #[arg(short, long)]
    pub user: bool,
    /// The justifications
    #[arg(short, long)]
    pub justifications: bool,
}

#[derive(Args)]
pub(super) struct Print {
    #[arg(
        help = "Rules, chunks, identifiers, timetags, <s> <o> <ss> <so> <ts> <to>, or (* ^name *)"
    )]
    pub names: Vec<String>,
    /// Follow identifiers this many levels down [default: 1, or `output print-depth`]
    #[arg(short, long, value_name = "N", requires = "names")]
    pub depth: Option<u64>,
    /// One element a line, indented under its parent
    #[arg(short, long)]
    pub tree: bool,
    /// One element a line, with its timetag
    #[arg(short, long)]
    pub internal: bool,
    /// Identifiers as variables
    #[arg(short, long)]
    pub varprint: bool,
    #[arg(short, long, hide = true)]
    exact: bool,
    /// The goal stack
    #[arg(short, long)]
    pub stack: bool,
    /// Only its states
    #[arg(short = 'S', long)]
    pub states: bool,
    /// Only its operators
    #[arg(short, long)]
    pub operators: bool,
    /// Each substate's goal dependency set
    #[arg(short, long)]
    pub gds: bool,
    #[command(flatten)]
    pub kinds: Kinds,
    /// Whole rules in place of their names
    #[arg(short, long)]
    pub full: bool,
    /// Names in place of whole rules
    #[arg(short, long, conflicts_with = "full")]
    pub name: bool,
    /// With each name, where the rule is written
    #[arg(short = 'F', long)]
    pub filename: bool,
}

#[derive(Args)]
pub(super) struct Preferences {
    /// An identifier
    #[arg(default_value = "<s>")]
    pub id: String,
    /// Its attribute [default: operator for a state, and otherwise all, and those for it]
    pub attribute: Option<String>,
    /// All the attributes, of a state too
    #[arg(short, long)]
    pub object: bool,
    /// The timetags of what each rule matched
    #[arg(short, long, short_alias = '2')]
    pub timetags: bool,
    /// The elements that each rule matched
    #[arg(short, long, short_alias = '3')]
    pub wmes: bool,
    // The rules' names are always shown.
    #[arg(short, long, short_aliases = ['N', '1', '0'], alias = "none", hide = true)]
    names: bool,
}

#[derive(Args)]
pub(super) struct Matches {
    /// A rule or chunk
    pub rule: Option<String>,
    /// Only what waits to fire
    #[arg(short, long, conflicts_with = "rule")]
    pub assertions: bool,
    /// Only what waits to retract
    #[arg(short, long, conflicts_with = "rule")]
    pub retractions: bool,
    /// Show the timetags of the elements that are matched
    #[arg(short, long, short_alias = '1')]
    pub timetags: bool,
    /// Show those elements
    #[arg(short, long, short_alias = '2')]
    pub wmes: bool,
    // Names and counts are always shown.
    #[arg(short, long, short_aliases = ['c', '0'], alias = "count", hide = true)]
    names: bool,
}

#[derive(Args)]
pub(super) struct Stats {
    /// Only the number of decisions
    #[arg(short, long)]
    pub decision: bool,
    /// Only the chunks
    #[arg(short, long)]
    pub learning: bool,
    /// Only the heap
    #[arg(short, long)]
    pub memory: bool,
    /// The nodes of the network
    #[arg(short, long)]
    pub rete: bool,
    #[arg(short, long, short_alias = 'a', alias = "agent", hide = true)]
    system: bool,
}

#[derive(Args)]
pub(super) struct Source {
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
pub(super) enum Production {
    /// Remove rules and chunks, and retract what they support
    Excise(Excise),
    /// Count the firings since the last `init`
    FiringCounts(Ranking),
    /// Count the partial matches
    MemoryUsage(Ranking),
    /// List the rules that have conditions or actions like these
    Find(Find),
    /// Show each firing of these rules at any watch level, or list them
    Watch {
        /// Rules or chunks
        rules: Vec<String>,
        /// Stop watching these, or all
        #[arg(short, long, alias = "off")]
        disable: bool,
        #[arg(short, long, alias = "on", hide = true, conflicts_with = "disable")]
        enable: bool,
    },
    /// The same as `break`
    Break(Break),
    /// The same as `matches`
    Matches(Matches),
}

#[derive(Args)]
#[group(required = true)]
pub(super) struct Excise {
    /// A rule or chunk
    pub rule: Option<String>,
    /// All rules and chunks, and `init`
    #[arg(short, long)]
    pub all: bool,
    /// All but the `:default` rules, and `init`
    #[arg(short, long)]
    pub task: bool,
    /// The chunks
    #[arg(short, long)]
    pub chunks: bool,
    /// The rules with the `:default` flag
    #[arg(short, long, alias = "defaults")]
    pub default: bool,
    /// The other rules
    #[arg(short, long)]
    pub user: bool,
    /// Those that have not fired since the last `init`
    #[arg(short, long)]
    pub never_fired: bool,
}

#[derive(Args)]
#[command(mut_arg("defaults", |it| it.short_alias('d')))]
pub(super) struct Ranking {
    /// A rule, or how many of the highest to show; 0 shows those that have none
    pub which: Option<String>,
    #[command(flatten)]
    pub kinds: Kinds,
    /// Leave out those that have none
    #[arg(short, long)]
    pub fired: bool,
}

#[derive(Args)]
pub(super) struct Find {
    /// Look among the conditions, which is the default
    #[arg(short, long)]
    pub lhs: bool,
    /// Look among the actions
    #[arg(short, long)]
    pub rhs: bool,
    /// Only in chunks
    #[arg(short, long)]
    pub chunks: bool,
    /// Only in other rules
    #[arg(short, long)]
    pub nochunks: bool,
    /// Show what the variables stand for
    #[arg(short, long)]
    pub show_bindings: bool,
    /// Such as (<s> ^operator.name move -^done *)
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    pub pattern: Vec<String>,
}

/// What the loader reads, as it would in a file.
#[derive(Args)]
pub(super) struct Setting {
    /// The new value, as in a file of rules [default: show it]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub value: Vec<String>,
}

#[derive(Subcommand)]
pub(super) enum Chunk {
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
pub(super) enum Decide {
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
pub(super) enum Soar {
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
pub(super) enum StopPhase {
    Input,
    #[value(alias = "proposal")]
    Propose,
    #[value(alias = "decision")]
    Decide,
    Apply,
    Output,
}

#[derive(Subcommand)]
pub(super) enum Edit {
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
pub(super) struct Values {
    /// Attributes joined by dots, such as ball.color
    pub path: String,
    /// Numbers or symbols; |12| is a symbol
    #[arg(required = true, allow_negative_numbers = true)]
    pub values: Vec<String>,
}

#[derive(Subcommand)]
pub(super) enum Wm {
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

#[derive(Subcommand)]
pub(super) enum Save {
    /// The settings, rules and chunks
    Agent { file: String },
    /// The chunks
    Chunks { file: String },
}

#[derive(Subcommand)]
pub(super) enum Load {
    /// The same as `source`
    File(Source),
}

#[derive(Subcommand)]
pub(super) enum Output {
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

#[derive(Subcommand)]
pub(super) enum Debug {
    /// Carry out a command, and show how long it took
    Time {
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        command: Vec<String>,
    },
}
