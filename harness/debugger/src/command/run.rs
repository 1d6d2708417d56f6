//! How far to run, and where to stop.

use clap::Args;

#[derive(Args, Default)]
#[group(multiple = false)]
pub(crate) struct Unit {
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
pub(crate) struct Run {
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
pub(crate) struct Break {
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
