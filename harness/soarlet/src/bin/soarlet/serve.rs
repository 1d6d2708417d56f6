//! `soarlet serve`

use std::io::{self, BufReader};
use std::path::PathBuf;

use soarlet::output::kind;
use soarlet::scenario::Recording;
use soarlet::targets::{RunOptions, TargetName, serve};
use soarlet::{Error, Status};

use crate::options::{Bench, Subject, scenario_file};
use crate::output::{end_on_closed_pipe, tell};
use crate::tower::Tower;

#[derive(clap::Args)]
#[command(mut_arg("decisions", |arg| arg.help("Stop after this many decisions [default: when the input ends]")))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// native, rcx, cortex-m0 or serial [default: native]
    #[arg(long, value_name = "T")]
    target: Option<TargetName>,
    #[command(flatten)]
    bench: Bench,
    #[command(flatten)]
    tower: Tower,
    /// Write the exchange as a scenario (.toml)
    #[arg(long, value_name = "FILE", value_parser = scenario_file)]
    record: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let (name, firmwares) = args
        .bench
        .choose(args.target.or(args.tower.implied()), TargetName::Native)?;
    let scenario = args.subject.load(name, &firmwares)?;
    let mut outputs = args.bench.outputs(scenario.files());
    let scenario = scenario.open_ended(args.subject.decisions);
    let record = outputs.optional(args.record.as_deref(), &kind::RECORDING)?;
    let recording = record
        .map(|output| Recording::new(output, &scenario))
        .transpose()?;
    let targets = args.tower.open(&[name], &firmwares, None);
    let target = targets.map_err(|(_, error)| error)?.remove(0);
    let options = RunOptions {
        measure: name.emulates().is_some(),
        heap_bytes: args.subject.heap,
        ..RunOptions::default()
    };
    let (requests, answers) = (&mut BufReader::new(io::stdin()), &mut io::stdout());
    let served = serve(
        target.as_ref(),
        &scenario,
        &options,
        recording,
        requests,
        answers,
    )?;
    if let Some(failure) = served.outcome.failure() {
        tell(failure);
        return Ok(Status::Failed);
    }
    if served.was_cut_off {
        end_on_closed_pipe();
    }
    Ok(Status::Held)
}
