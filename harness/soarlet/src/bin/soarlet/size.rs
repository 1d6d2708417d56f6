//! `soarlet size`

use std::path::PathBuf;

use soarlet::firmware::Firmware;
use soarlet::size::describe_changes;
use soarlet::suite::{Baseline, local_baseline};
use soarlet::targets::TargetName;
use soarlet::{Error, Scenario, Status};

use crate::options::Bench;
use crate::output::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// rcx or cortex-m0 [default: rcx]
    #[arg(long, value_name = "T")]
    target: Option<TargetName>,
    #[command(flatten)]
    bench: Bench,
    /// Print a row of CSV for each symbol
    #[arg(long, group = "mode")]
    csv: bool,
    /// Show this scenario's or rule file's agent in the board's memory
    #[arg(long, value_name = "SCENARIO", group = "mode")]
    agent: Option<PathBuf>,
    /// List the functions that differ in size from those of this ELF file
    #[arg(long, value_name = "FILE", group = "mode")]
    diff: Option<PathBuf>,
    /// List the functions that differ in size from a baseline [default: traces/baseline.csv]
    #[arg(long, value_name = "FILE", group = "mode")]
    baseline: Option<Option<PathBuf>>,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let (name, firmwares) = args.bench.choose(args.target, TargetName::Rcx)?;
    let firmware = firmwares.get(name)?;
    let size = firmware.size();
    let now = (&size.functions(), size.fingerprints());
    let text = if args.csv {
        size.to_csv()
    } else if let Some(path) = &args.diff {
        let before = Firmware::read(path)?.size();
        describe_changes((&before.functions(), before.fingerprints()), now)
    } else if let Some(path) = args.baseline {
        let baseline = Baseline::read(&path.unwrap_or_else(local_baseline))?;
        describe_changes(baseline.functions(name)?, now)
    } else {
        let scenario = args.agent.as_deref().map(Scenario::load).transpose()?;
        scenario.iter().flat_map(|it| &it.warnings).for_each(tell);
        let memory = firmware.memory(scenario.as_ref())?;
        format!("{}\n{memory}", size.describe())
    };
    print(text).map(|()| Status::Held)
}
