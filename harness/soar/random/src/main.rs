//! Compares the native kernel with Soar 9.6.5 on random agents.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use soarlet_random::{Case, Failure, Family, Judge, Verdict, generate, shrink};

/// Compares the native kernel with Soar 9.6.5 on random agents, and shrinks those that differ.
#[derive(Parser)]
struct Arguments {
    /// How many agents to run; the families take turns
    #[arg(default_value_t = 300)]
    agents: u64,
    /// The seed of the first agent; each further one has the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The families of agent to make
    #[arg(long, value_delimiter = ',', default_value = "flat,substates,chunking")]
    family: Vec<Family>,
    /// The most differences to shrink and write
    #[arg(long, default_value_t = 20)]
    keep: usize,
    /// Where to write them, each with Soar's trace
    #[arg(long, default_value = "target/random")]
    out: PathBuf,
    /// Write every agent there too, as it was generated
    #[arg(long)]
    write: bool,
}

/// What a trace can show, and the text by which it does.
const FEATURES: [(&str, &[&str]); 6] = [
    ("tie", &[",tie"]),
    ("conflict", &[",conflict"]),
    ("constraint failure", &[",constraint-failure"]),
    ("operator in a substate", &[",select,2,", ",select,3,"]),
    ("result", &[",write,,,return"]),
    ("chunk", &[",learn,"]),
];

#[derive(Default)]
struct Tally {
    verdicts: BTreeMap<(String, Verdict), u64>,
    /// Of the runs that agree.
    features: [u64; FEATURES.len()],
    differences: usize,
}

/// Judges a case, and shrinks it if it differs. Returns the chunks that it learns.
fn examine(
    judge: &mut Judge,
    case: &Case,
    (group, seed): (&str, u64),
    arguments: &Arguments,
    tally: &mut Tally,
) -> Result<Vec<String>, Failure> {
    let (verdict, run) = judge.judge(case)?;
    let run = run.unwrap_or_default();
    *tally
        .verdicts
        .entry((group.to_owned(), verdict))
        .or_default() += 1;
    if verdict == Verdict::Agrees {
        for (count, (_, signs)) in tally.features.iter_mut().zip(FEATURES) {
            *count += u64::from(signs.iter().any(|sign| run.trace.contains(sign)));
        }
    } else {
        eprintln!("{group} at seed {seed}: {verdict}");
    }
    if verdict == Verdict::Differs {
        tally.differences += 1;
        if tally.differences <= arguments.keep {
            let smallest = shrink(case.clone(), |case| judge.differs(case))?;
            fs::create_dir_all(&arguments.out)?;
            let path = judge.keep(&smallest, &arguments.out, &format!("{group}-{seed}"))?;
            eprintln!("  shrunk to {}", path.display());
        }
    }
    Ok(run.chunks)
}

/// Returns how many runs differ.
fn run(arguments: &Arguments) -> Result<usize, Failure> {
    let mut judge = Judge::start()?;
    let mut tally = Tally::default();
    for (index, &family) in (0..arguments.agents).zip(arguments.family.iter().cycle()) {
        let seed = arguments.seed.wrapping_add(index);
        let case = generate(family, seed);
        let group = family.to_string();
        if arguments.write {
            fs::create_dir_all(&arguments.out)?;
            case.write(&arguments.out, &format!("{group}-{seed}-whole"))?;
        }
        let chunks = examine(&mut judge, &case, (&group, seed), arguments, &mut tally)?;
        if !chunks.is_empty() {
            let mut reloaded = case.with_chunks(chunks);
            reloaded.learn = false;
            examine(
                &mut judge,
                &reloaded,
                ("reloaded", seed),
                arguments,
                &mut tally,
            )?;
        }
    }
    for ((group, verdict), count) in tally.verdicts {
        println!("{group:<10}{count:>7}  {verdict}");
    }
    println!("\nOf those that agree, so many show a");
    for ((feature, _), count) in FEATURES.iter().zip(tally.features) {
        println!("{count:>17}  {feature}");
    }
    Ok(tally.differences)
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::from(2)
        }
    }
}
