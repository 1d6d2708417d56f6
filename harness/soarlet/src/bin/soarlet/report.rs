//! `soarlet report`

use std::path::PathBuf;

use soarlet::output::Outputs;
use soarlet::suite::Results;
use soarlet::targets::TargetName;
use soarlet::{Error, Status, report};

use crate::output::{print, tell};
use crate::reports::Reports;

#[derive(clap::Args)]
pub struct Args {
    /// What `test --json` wrote for each shard or bench
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let reports = args.reports.open(Outputs::sparing(&args.paths))?;
    let parts = args.paths.iter().map(|path| {
        report::read_json(path).unwrap_or_else(|error| Results::of_error(TargetName::Native, error))
    });
    let results = Results::join(parts.collect());
    tell(report::diagnostics(&results));
    print(report::console(&results))?;
    reports.save(&results)?;
    Ok(results.status())
}
