//! `soarlet test`

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use indicatif::{ProgressBar, ProgressStyle};
use soarlet::suite::{self, Results, Shard, Suite};
use soarlet::targets::TargetName;
use soarlet::{Error, Status, report};

use crate::options::Bench;
use crate::output::{print, tell};
use crate::reports::Reports;
use crate::tower::Tower;

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files, and folders to search for them
    #[arg(value_name = "PATH", default_value = "scenarios")]
    paths: Vec<PathBuf>,
    /// Any of native, rcx, cortex-m0 and serial [default: every emulated one]
    #[arg(long, value_name = "T,...", value_delimiter = ',')]
    target: Vec<TargetName>,
    #[command(flatten)]
    bench: Bench,
    #[command(flatten)]
    tower: Tower,
    /// Run only scenarios whose name holds this text; give it again for more
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Run the Ith of N shares of the scenarios
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// How many scenarios to run at a time [default: one for each core, or for each brick]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How far size and cycles may grow past the baseline
    #[arg(long, value_name = "PERCENT", default_value_t = Suite::TOLERANCE, value_parser = percentage)]
    tolerance: f64,
    /// Rewrite expected traces and the baseline, if the targets agree and all else holds
    #[arg(long)]
    bless: bool,
    #[command(flatten)]
    reports: Reports,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    let number = number.filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("write a number from 0 up, such as 2.5")
}

pub fn main(args: Args) -> Result<Status, Error> {
    let names = match (&args.target[..], args.tower.implied()) {
        ([], Some(serial)) => vec![serial],
        ([], None) => soarlet::targets::EMULATED.to_vec(),
        (named, _) => Vec::from_iter(BTreeSet::from_iter(named.iter().copied())),
    };
    let reports = args
        .reports
        .open(args.bench.outputs(args.paths.iter().map(PathBuf::as_path)))?;
    let results = match run(&args, &names) {
        Ok(results) => {
            // The verdict is the last line, also where the two streams are one.
            tell(report::diagnostics(&results));
            print(report::console(&results))?;
            results
        }
        Err((name, error)) => {
            tell(&error);
            Results::of_error(name, error)
        }
    };
    reports.save(&results)?;
    Ok(results.status())
}

/// An error that keeps the suite from its end comes with the target to report it under.
fn run(args: &Args, names: &[TargetName]) -> Result<Results, (TargetName, Error)> {
    let general = |error| (names[0], error);
    let scenarios = suite::find(&args.paths, &args.filter).map_err(general)?;
    let firmwares = args.bench.firmwares(names).map_err(general)?;
    let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let bricks = NonZeroUsize::new(args.tower.bricks()).unwrap_or(NonZeroUsize::MIN);
    let suite = Suite {
        targets: &args.tower.open(names, &firmwares, None)?,
        shard: args.shard.unwrap_or(Shard::WHOLE),
        jobs: args.jobs.unwrap_or(cores.max(bricks)),
        tolerance: args.tolerance,
        bless: args.bless,
    };
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}");
    let bar = ProgressBar::new(scenarios.len() as u64);
    bar.set_style(style.expect("the template is valid"));
    let results = suite.run(&scenarios, &|entry, count| {
        bar.set_length(count as u64);
        bar.set_message(entry.name.escape_debug().to_string());
        bar.inc(1);
    });
    bar.finish_and_clear();
    results.map_err(general)
}
