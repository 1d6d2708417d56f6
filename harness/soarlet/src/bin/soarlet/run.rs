//! `soarlet run`

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use soarlet::measure::{MetricsWriter, Summary};
use soarlet::scenario::Expectations;
use soarlet::suite::broken_budgets;
use soarlet::targets::{Ending, Live, RunOptions, Step, TargetName};
use soarlet::{Error, Status, trace};

use crate::options::{Bench, Subject};
use crate::output::{create, save, tell, unprintable};
use crate::tower::{Power, Tower};

/// What a shell gives for a program that SIGPIPE has ended.
const CLOSED_PIPE: i32 = 141;

#[derive(clap::Args)]
#[command(mut_arg("passive", |passive| passive.requires_all(["record", "port"])))]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// native, rcx, cortex-m0 or serial [default: native]
    #[arg(long, value_name = "T")]
    target: Option<TargetName>,
    #[command(flatten)]
    bench: Bench,
    /// Write the cycles, heap and stack of each decision as CSV
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
    /// Write the rules that the agent learned as Soar source
    #[arg(long, value_name = "FILE")]
    chunks: Option<PathBuf>,
    /// Add firings and working-memory changes to the trace
    #[arg(long)]
    deep: bool,
    #[command(flatten)]
    tower: Tower,
    /// Write what the sensors read as a scenario (.toml): a world's, or with --port a brick's
    #[arg(long, value_name = "FILE", value_parser = scenario_file)]
    record: Option<PathBuf>,
    /// Draw the robot's path through the scenario's world
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    power: Power,
}

fn scenario_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_toml = text.to_lowercase().ends_with(".toml");
    is_toml
        .then(|| text.into())
        .ok_or("a scenario's name ends in .toml")
}

pub fn main(args: Args) -> Result<Status, Error> {
    let named = args.target.or(args.tower.implied());
    let (name, firmwares) = args.bench.choose(named, TargetName::Native)?;
    let outputs = [&args.metrics, &args.chunks, &args.record, &args.svg].map(Option::as_deref);
    let mut scenario = args.subject.load(name, &outputs)?;
    let mut record = args.record;
    let live = record.take_if(|_| name == TargetName::Serial);
    if (args.svg.is_some() || record.is_some()) && !scenario.drives_on(name) {
        return Err(match args.svg {
            Some(_) => Error::input("--svg needs a scenario with a [world], on native or rcx"),
            None => Error::input("--record needs --port, or a [world] on native or rcx"),
        });
    }
    let live = live.map(|recording| Live {
        powered: args.power.ports(),
        recording,
    });
    if live.is_some() {
        scenario = scenario.without_inputs();
    }
    let target = args.tower.open(&[name], &firmwares, live)?.remove(0);
    let options = RunOptions {
        measure: args.metrics.is_some()
            || target
                .firmware()
                .is_some_and(|it| scenario.budget(it.board()).is_some()),
        deep: args.deep,
        chunks: args.chunks.is_some(),
        heap_bytes: args.subject.heap,
        ..RunOptions::default()
    };

    let (mut summary, mut expectations) = (Summary::default(), Expectations::new(&scenario));
    let is_slow = target.firmware().is_some();
    // Opened at the first decision, so that bad input writes nothing.
    let mut writers = None;
    let outcome = target.run(&scenario, &options, &mut |step| {
        expectations.observe(step);
        if options.measure {
            summary.observe(step);
        }
        let writers = match &mut writers {
            Some(writers) => writers,
            None => writers.insert(Writers::new(args.metrics.as_deref())?),
        };
        writers.write(step)?;
        if is_slow { writers.flush() } else { Ok(()) }
    });
    writers.as_mut().map_or(Ok(()), Writers::flush)?;
    let outcome = outcome?;

    if let Some(path) = &args.chunks
        && !matches!(outcome.ending, Ending::Diverged(_))
    {
        let rules = outcome.chunks.iter().map(|rule| format!("{rule}\n\n"));
        save(path, String::from_iter(rules))?;
    }
    if let Some(firmware) = target.firmware().filter(|_| options.measure) {
        let source = target.name().cycle_source().unwrap_or_default();
        tell(format_args!("cycles are {source}"));
        tell(summary.describe(firmware.board().hertz));
    }
    let mut unmet = expectations.failures();
    if let Some(drive) = &outcome.drive {
        tell(&drive.journey);
        unmet.extend_from_slice(&drive.failures);
        if let Some(path) = &args.svg {
            save(path, drive.journey.svg())?;
        }
        if let Some(path) = &record {
            drive.record(path)?;
        }
    }
    let last = outcome.decisions;
    match outcome.ending {
        Ending::Interrupt => tell(format_args!("interrupted at decision {last}")),
        Ending::Limit if args.subject.has_default_limit() => {
            tell(format_args!(
                "stopped at decision {last}; --decisions N runs on"
            ));
        }
        _ => {}
    }
    let failures = match outcome.failure() {
        Some(failure) => vec![failure.to_string()],
        None => {
            let budgets = broken_budgets(&scenario, target.as_ref(), &summary, &outcome);
            [unmet, budgets].concat()
        }
    };
    failures.iter().for_each(tell);
    Ok(match failures.is_empty() {
        true => Status::Held,
        false => Status::Failed,
    })
}

struct Writers<'a> {
    trace: trace::Writer<io::StdoutLock<'static>>,
    metrics: Option<(MetricsWriter<File>, &'a Path)>,
}

impl<'a> Writers<'a> {
    fn new(metrics: Option<&'a Path>) -> Result<Self, Error> {
        let open = |path| match create(path).and_then(MetricsWriter::new) {
            Ok(writer) => Ok((writer, path)),
            Err(cause) => Err(Error::writing(path, cause)),
        };
        Ok(Self {
            metrics: metrics.map(open).transpose()?,
            trace: trace::Writer::new(io::stdout().lock()).map_err(lost_trace)?,
        })
    }

    fn write(&mut self, step: &Step) -> Result<(), Error> {
        if let Some((writer, path)) = &mut self.metrics {
            writer.write(step).map_err(|e| Error::writing(path, e))?;
        }
        self.trace.write(step).map_err(lost_trace)
    }

    fn flush(&mut self) -> Result<(), Error> {
        if let Some((writer, path)) = &mut self.metrics {
            writer.flush().map_err(|e| Error::writing(path, e))?;
        }
        self.trace.flush().map_err(lost_trace)
    }
}

/// A reader such as `head` that has had enough ends the run without a message.
fn lost_trace(cause: io::Error) -> Error {
    if cause.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(CLOSED_PIPE);
    }
    unprintable(cause)
}
