//! `soarlet profile`

use std::path::PathBuf;

use soarlet::measure::Summary;
use soarlet::output::kind;
use soarlet::targets::{RunOptions, TargetName};
use soarlet::{Error, Status, report};

use crate::options::{Bench, Subject};
use crate::output::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// rcx or cortex-m0; native gives only matches and firings [default: rcx]
    #[arg(long, value_name = "T")]
    target: Option<TargetName>,
    #[command(flatten)]
    bench: Bench,
    /// Write a flame graph as SVG
    #[arg(long, value_name = "FILE")]
    flame: Option<PathBuf>,
    /// How many functions and rules to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// How many rules to show condition by condition
    #[arg(long, value_name = "N", default_value_t = 3)]
    listings: usize,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let (name, firmwares) = args.bench.choose(args.target, TargetName::Rcx)?;
    let target = soarlet::targets::open(name, &firmwares)?;
    if args.flame.is_some() && name.emulates().is_none() {
        let problem = format!("{name} counts no cycles by function, so it has no flame graph");
        return Err(Error::input(problem).help("use --target rcx"));
    }
    let scenario = args.subject.load(name, &firmwares)?;
    let flame = args
        .bench
        .outputs(scenario.files())
        .optional(args.flame.as_deref(), &kind::PICTURE)?;
    let options = RunOptions {
        measure: true,
        rules: true,
        heap_bytes: args.subject.heap,
        ..RunOptions::default()
    };
    let mut summary = Summary::default();
    let outcome = target.run(&scenario, &options, &mut |step| {
        summary.observe(step);
        Ok(())
    })?;

    let mut sections = Vec::new();
    if let Some((firmware, source)) = target.firmware().zip(name.cycle_source()) {
        let latency = summary.describe(firmware.board().hertz);
        sections.push(format!("{name}: cycles are {source}\n{latency}"));
    }
    if let Some(charges) = &outcome.charges {
        sections.push(charges.table(args.top));
        let listings = charges.listings(args.listings).into_iter();
        sections.extend(listings.map(|(heading, listing)| format!("{heading}\n{listing}")));
    }
    sections.extend(outcome.profile.as_ref().map(|it| it.table(args.top)));
    print(sections.join("\n"))?;
    if let (Some(output), Some(profile)) = (flame, &outcome.profile) {
        output.save(report::flame_graph(profile))?;
    }
    let failure = outcome.failure().inspect(|failure| tell(failure));
    Ok(failure.map_or(Status::Held, |_| Status::Failed))
}
