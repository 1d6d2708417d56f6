//! The commands that show the agent as it stands.

use clap::Args;

/// Kinds of production. With none of them a command is about all but justifications.
#[derive(Args)]
pub(crate) struct Kinds {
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
pub(crate) struct Print {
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
pub(crate) struct Preferences {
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
pub(crate) struct Matches {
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
pub(crate) struct Stats {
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
