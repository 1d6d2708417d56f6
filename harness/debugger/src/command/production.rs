//! The `production` family.

use clap::{Args, Subcommand};

use super::{Break, Kinds, Matches};

#[derive(Subcommand)]
pub(crate) enum Production {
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
pub(crate) struct Excise {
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
pub(crate) struct Ranking {
    /// A rule, or how many of the highest to show; 0 shows those that have none
    pub which: Option<String>,
    #[command(flatten)]
    pub kinds: Kinds,
    /// Leave out those that have none
    #[arg(short, long)]
    pub fired: bool,
}

#[derive(Args)]
pub(crate) struct Find {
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
