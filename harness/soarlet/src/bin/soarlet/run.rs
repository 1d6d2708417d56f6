//! `soarlet run`

use std::io;
use std::path::PathBuf;

use soarlet::measure::{MetricsWriter, Summary};
use soarlet::output::{Output, kind, save_chunks};
use soarlet::scenario::Expectations;
use soarlet::suite::figure_failures;
use soarlet::targets::{Ending, Live, RunOptions, Step, TargetName};
use soarlet::text::counted;
use soarlet::{Error, Status, trace};

use crate::options::{Bench, Subject, scenario_file};
use crate::output::{end_on_closed_pipe, tell, unprintable};
use crate::tower::{Power, Tower};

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

pub fn main(args: Args) -> Result<Status, Error> {
    if args.tower.bricks() > 1 {
        let help = "give --port once; `test` shares a suite among several";
        return Err(Error::input("a run takes one brick").help(help));
    }
    let named = args.target.or(args.tower.implied());
    let (name, firmwares) = args.bench.choose(named, TargetName::Native)?;
    let mut scenario = args.subject.load(name, &firmwares)?;
    let mut outputs = args.bench.outputs(scenario.files());
    let metrics = outputs.optional(args.metrics.as_deref(), &kind::METRICS)?;
    let chunks = outputs.optional(args.chunks.as_deref(), &kind::CHUNKS)?;
    let svg = outputs.optional(args.svg.as_deref(), &kind::PICTURE)?;
    let mut record = outputs.optional(args.record.as_deref(), &kind::RECORDING)?;
    let live = record.take_if(|_| name == TargetName::Serial);
    if (args.svg.is_some() || record.is_some()) && !scenario.drives_on(name) {
        return Err(match args.svg {
            Some(_) => Error::input("--svg needs a scenario with a [world], on native or rcx"),
            None => Error::input("--record needs --port, or a [world] on native or rcx"),
        });
    }
    let live = live.map(|recording| Live {
        powered: args.power.ports(),
        recording: recording.path().to_owned(),
    });
    if live.is_some() {
        scenario = scenario.without_inputs();
    }
    let targets = args.tower.open(&[name], &firmwares, live);
    let target = targets.map_err(|(_, error)| error)?.remove(0);
    let options = RunOptions {
        measure: args.metrics.is_some()
            || target
                .firmware()
                .is_some_and(|it| scenario.budget(it.board()).is_some()),
        rules: target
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
            None => writers.insert(Writers::new(metrics.as_ref())?),
        };
        writers.write(step)?;
        if is_slow { writers.flush() } else { Ok(()) }
    });
    writers.as_mut().map_or(Ok(()), Writers::flush)?;
    drop(writers);
    let outcome = outcome?;
    metrics
        .filter(|_| summary.decisions > 0)
        .map_or(Ok(()), Output::commit)?;

    if let Some(output) = chunks
        && !matches!(outcome.ending, Ending::Diverged(_))
    {
        tell(save_chunks(output, &outcome.chunks)?.unwrap_or_default());
    }
    if let Some(firmware) = target.firmware().filter(|_| options.measure) {
        let source = target.name().cycle_source().unwrap_or_default();
        tell(format_args!("cycles are {source}"));
        tell(summary.describe(firmware.board().hertz));
    }
    if let count @ 1.. = expectations.cut_off() as u64 {
        tell(format_args!(
            "not checked: {} past --decisions",
            counted(count, "expectation")
        ));
    }
    let mut unmet = expectations.failures();
    if let Some(drive) = &outcome.drive {
        tell(&drive.journey);
        unmet.extend_from_slice(&drive.failures);
        if let Some(output) = svg {
            output.save(drive.journey.svg())?;
        }
        if let Some(output) = record {
            drive.record(output)?;
        }
    }
    outcome.warnings.iter().for_each(tell);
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
        Some(failure) => vec![failure],
        None if !options.measure => unmet,
        None => {
            let problems = figure_failures(&scenario, target.as_ref(), &summary, &outcome);
            unmet
                .into_iter()
                .chain(problems.iter().map(ToString::to_string))
                .collect()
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
    metrics: Option<(MetricsWriter<&'a Output>, &'a Output)>,
}

impl<'a> Writers<'a> {
    fn new(metrics: Option<&'a Output>) -> Result<Self, Error> {
        let open = |output: &'a Output| match MetricsWriter::new(output) {
            Ok(writer) => Ok((writer, output)),
            Err(cause) => Err(Error::writing(output.path(), cause)),
        };
        Ok(Self {
            metrics: metrics.map(open).transpose()?,
            trace: trace::Writer::new(io::stdout().lock()).map_err(lost_trace)?,
        })
    }

    fn write(&mut self, step: &Step) -> Result<(), Error> {
        if let Some((writer, output)) = &mut self.metrics {
            writer
                .write(step)
                .map_err(|e| Error::writing(output.path(), e))?;
        }
        self.trace.write(step).map_err(lost_trace)
    }

    fn flush(&mut self) -> Result<(), Error> {
        if let Some((writer, output)) = &mut self.metrics {
            writer
                .flush()
                .map_err(|e| Error::writing(output.path(), e))?;
        }
        self.trace.flush().map_err(lost_trace)
    }
}

/// A reader such as `head` that has had enough ends the run without a message.
fn lost_trace(cause: io::Error) -> Error {
    if cause.kind() == io::ErrorKind::BrokenPipe {
        end_on_closed_pipe();
    }
    unprintable(cause)
}
