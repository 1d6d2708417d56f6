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
use crate::output::{print, save, tell};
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
    /// How many scenarios to run at a time [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// How far size and cycles may grow past the baseline
    #[arg(long, value_name = "PERCENT", default_value_t = Suite::TOLERANCE, value_parser = percentage)]
    tolerance: f64,
    /// Rewrite expected traces and the baseline, if the targets agree and all else holds
    #[arg(long)]
    bless: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a summary for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write one self-contained page of results, plots and sizes
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    let number = number.filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("write a number from 0 up, such as 2.5")
}

pub fn main(args: Args) -> Result<Status, Error> {
    // Emptied first, so that an interrupted run leaves no earlier report, and a bad name costs none.
    for path in [&args.junit, &args.markdown, &args.html]
        .into_iter()
        .flatten()
    {
        save(path, "")?;
    }
    let results = match run(&args) {
        Ok(results) => {
            print(report::console(&results))?;
            tell(report::diagnostics(&results));
            results
        }
        Err(error) => {
            tell(&error);
            Results::of_error(error)
        }
    };
    if let Some(path) = &args.junit {
        save(path, report::junit(&results))?;
    }
    if let Some(path) = &args.markdown {
        save(path, report::markdown(&results))?;
    }
    if let Some(path) = &args.html {
        save(path, report::html(&results))?;
    }
    Ok(results.status())
}

fn run(args: &Args) -> Result<Results, Error> {
    let names = match (&args.target[..], args.tower.implied()) {
        ([], Some(serial)) => vec![serial],
        ([], None) => soarlet::targets::EMULATED.to_vec(),
        (named, _) => Vec::from_iter(BTreeSet::from_iter(named.iter().copied())),
    };
    let scenarios = suite::find(&args.paths, &args.filter)?;
    let cores = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let suite = Suite {
        targets: &args
            .tower
            .open(&names, &args.bench.firmwares(&names)?, None)?,
        shard: args.shard.unwrap_or(Shard::WHOLE),
        jobs: args.jobs.unwrap_or(cores),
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
    results
}
