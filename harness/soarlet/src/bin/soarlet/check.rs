//! `soarlet check`

use std::path::{Path, PathBuf};

use soarlet::firmware::{Firmwares, RuleSizes};
use soarlet::targets::TargetName;
use soarlet::{Error, Scenario, Status};
use soarlet_agent::Configuration;
use soarlet_model::device::is_for_a_robot;

use crate::options::Bench;
use crate::output::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// Scenarios (.toml) and rule files (.soar)
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// The target that the agent must fit [default: rcx for a scenario that does not leave it out]
    #[arg(long, value_name = "T")]
    target: Option<TargetName>,
    #[command(flatten)]
    bench: Bench,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let (target, firmwares) = args.bench.choose(args.target, TargetName::Rcx)?;
    let statuses = args.paths.iter().map(|path| {
        let must_fit = args.target.is_some() || !Scenario::is_bare(path);
        let checked = check(path, target, &firmwares, must_fit).inspect_err(|error| tell(error));
        checked.map_or_else(|error| error.status(), |()| Status::Held)
    });
    Ok(statuses.max().unwrap_or(Status::Held))
}

fn check(
    path: &Path,
    target: TargetName,
    firmwares: &Firmwares,
    must_fit: bool,
) -> Result<(), Error> {
    let scenario = Scenario::load(path)?;
    scenario.warnings.iter().for_each(tell);
    if is_for_a_robot(&scenario.program) {
        scenario.robot_slips().iter().for_each(tell);
    }
    scenario.agent(Configuration::Host)?;
    let (path, rules) = (path.display(), scenario.program.rules.len());
    let ending = if rules == 1 { "" } else { "s" };
    print(format_args!(
        "{path}: {rules} rule{ending}, fit to run on native\n"
    ))?;
    let sizes = RuleSizes::of(&scenario);
    sizes.idle().map_or(Ok(()), print)?;
    if target == TargetName::Native || !scenario.is_for_board(target, firmwares.board(target)) {
        return Ok(());
    }
    let firmware = firmwares.get(target)?;
    firmware.host_only(&scenario).iter().for_each(tell);
    sizes.largest().map_or(Ok(()), print)?;
    match firmware.memory(Some(&scenario)) {
        Err(reasons) if !must_fit => print(format_args!("but not on {target}:\n{reasons}\n")),
        memory => print(memory?),
    }
}
