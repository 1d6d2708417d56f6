//! `soarlet worst`

use std::path::PathBuf;
use std::time::Duration;

use soarlet::measure::{Measure, milliseconds};
use soarlet::output::kind;
use soarlet::targets::{self, RunOptions, TargetName};
use soarlet::text::{counted, first_few, grouped, printable};
use soarlet::worst::{Badness, Goal, Search};
use soarlet::{Error, Scenario, Status};

use crate::options::Bench;
use crate::output::{print, tell};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Aim {
    /// The slowest decision
    Cycles,
    /// The fullest heap
    Heap,
    /// A fault, by way of the fullest heap
    Fault,
}

#[derive(clap::Args)]
pub struct Args {
    /// A scenario (.toml) whose inputs to start from, or a rule file (.soar)
    #[arg(value_name = "SCENARIO")]
    path: PathBuf,
    /// Write the shortest scenario that shows the worst
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// What to look for. A fault ends any search
    #[arg(long = "for", value_name = "WHAT", default_value = "cycles")]
    aim: Aim,
    /// An emulated board [default: rcx]
    #[arg(long, value_name = "T")]
    target: Option<TargetName>,
    #[command(flatten)]
    bench: Bench,
    /// Seed the search
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The time to take
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Stop searching after so many runs. If the time allows them, the seed decides the result
    #[arg(long, value_name = "N")]
    tries: Option<u64>,
    /// The most decisions in a run
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    decisions: u32,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let (name, firmwares) = args.bench.choose(args.target, TargetName::Rcx)?;
    let no_counts = || {
        Error::input(format_args!("{name} has no exact counts to search by"))
            .help("use --target rcx")
    };
    let board = name.emulates().ok_or_else(no_counts)?;
    let scenario = Scenario::load(&args.path)?;
    scenario.warnings.iter().for_each(tell);
    let out = args
        .bench
        .outputs(scenario.files())
        .open(&args.out, &kind::WORST)?;
    let (goal, measure) = match args.aim {
        Aim::Cycles => (Goal::Cycles, Measure::WorstCycles),
        Aim::Heap | Aim::Fault => (Goal::Heap, Measure::Heap),
    };
    let budget = scenario
        .budget(board)
        .and_then(|it| it.get(&measure))
        .copied();
    let target = targets::open(name, &firmwares)?;
    let search = Search {
        target: &*target,
        goal,
        seed: args.seed,
        decisions: args.decisions as usize,
        time: Duration::from_secs(args.seconds.into()),
        tries: args.tries.unwrap_or(u64::MAX),
    };
    let found = search.run(&targets::scripted(scenario)?)?;

    let describe = |it: &Badness| match (&it.failure, goal) {
        (Some(failure), _) => format!("{failure}, at decision {}", it.decision),
        (None, Goal::Heap) => format!(
            "{} bytes of heap at decision {}",
            grouped(it.figure),
            it.decision
        ),
        (None, Goal::Cycles) => {
            let time = milliseconds(it.figure, board.hertz);
            format!(
                "{} cycles ({time} ms) at decision {}",
                grouped(it.figure),
                it.decision
            )
        }
    };
    let worst = format!(
        "{} on {name}: {}",
        kind::WORST_FOUND,
        describe(&found.worst)
    );
    let text = found.scenario.to_toml(out.path())?;
    out.save(format_args!("# {worst}\n{text}"))?;

    let options = RunOptions {
        measure: true,
        rules: true,
        ..RunOptions::default()
    };
    let charges = target
        .run(&found.scenario, &options, &mut |_| Ok(()))?
        .charges;
    let rules = charges.map(|it| it.largest(measure)).unwrap_or_default();
    let varied = first_few(found.inputs).map_or("no rule tests an input".into(), |it| {
        format!("varying {}", printable(&it))
    });
    let excess = budget.filter(|&limit| found.worst.figure > limit);
    let over =
        excess.map(|limit| format!("that is over the scenario's budget of {}\n", grouped(limit)));
    print(format_args!(
        "{worst}\n{}with the scenario's own inputs: {}\n{rules}\ntried {} of up to {}, {varied}\nwrote {}\n",
        over.unwrap_or_default(),
        describe(&found.given),
        counted(found.tries, "run"),
        counted(args.decisions.into(), "decision"),
        args.out.display(),
    ))?;
    Ok(match found.worst.failure.is_some() || excess.is_some() {
        true => Status::Failed,
        false => Status::Held,
    })
}
