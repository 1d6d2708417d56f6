//! Running a suite.

mod bless;
mod check;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use soarlet_model::text::counted;
use soarlet_model::{Error, Status};
use soarlet_targets::size;
use soarlet_targets::{Target, TargetName};

pub use check::broken_budgets;

use crate::baseline::{Baseline, FIRMWARE, Figures};
use crate::find::{Located, Shard};
use crate::results::{Case, Entry, Problem, Results, TargetFacts, Verdict};

/// That of a main thread, so that an agent that `run` can take does not overflow in `test`.
const STACK_BYTES: usize = 8 << 20;

/// How to run scenarios.
pub struct Suite<'a> {
    /// Where to run them. The native kernel is the reference whether or not it is among these.
    pub targets: &'a [Box<dyn Target>],
    /// Which of them to run.
    pub shard: Shard,
    /// How many to run at a time.
    pub jobs: NonZeroUsize,
    /// The percentage by which a figure may exceed the baseline.
    pub tolerance: f64,
    /// Whether to rewrite expected traces and baselines instead of comparing with them.
    pub bless: bool,
}

impl Suite<'_> {
    /// The usual [`tolerance`](Self::tolerance).
    pub const TOLERANCE: f64 = 2.0;

    /// Runs the scenarios. As each ends, `progress` is told its entry and how many there are.
    pub fn run(
        &self,
        scenarios: &[Located],
        progress: &(dyn Fn(&Entry, usize) + Sync),
    ) -> Result<Results, Error> {
        let baselines = read_baselines(scenarios)?;
        let share = self.shard.of(scenarios);
        let checked = in_parallel(&share, self.jobs, |located| {
            let checked = check::check(self, located, &baselines[&located.baseline()]);
            progress(&checked.0, share.len());
            checked
        });
        let (entries, recordings): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
        let mut results = Results {
            targets: self.targets.iter().map(|t| facts(t.as_ref())).collect(),
            entries,
            notes: Vec::new(),
        };
        if share.is_empty() {
            let note = "there are more shards than scenarios, and this one has none";
            results.notes.push(note.to_owned());
        }
        if !self.bless {
            let note = self.unrecorded(&share, &results.entries, &baselines);
            results.notes.extend(note);
            if self.shard.is_first() {
                results.entries.extend(self.firmware_size(&baselines));
            }
            let notes = self.changed_code(&results, &baselines);
            results.notes.extend(notes);
        } else if results.status() == Status::Held {
            let recordings = recordings.into_iter().flatten().collect();
            let written = bless::bless(self, recordings, &baselines)?;
            let notes = written.iter().map(|at| format!("wrote {}", at.display()));
            results.notes.extend(notes);
            let count = counted(written.len() as u64, "file");
            results.notes.push(format!("blessed: {count} changed"));
        } else {
            let note = "nothing was blessed, because the targets disagree or something else failed";
            results.notes.push(note.to_owned());
        }
        Ok(results)
    }

    fn firmware_figures(&self) -> impl Iterator<Item = (TargetName, Figures)> {
        let targets = self.targets.iter().filter(|t| has_baseline(t.name()));
        targets.filter_map(|t| Some((t.name(), Figures::of_firmware(&t.firmware()?.size()))))
    }

    /// The gate on each firmware's code, if a baseline records any.
    fn firmware_size(&self, baselines: &BTreeMap<PathBuf, Baseline>) -> Option<Entry> {
        let figures = BTreeMap::from_iter(self.firmware_figures());
        let case = |target| {
            let growth = Vec::from_iter(baselines.values().filter_map(|baseline| {
                let (before, now) = (baseline.get(target, FIRMWARE)?, figures.get(&target)?);
                Some(baseline.growth(before, now, self.tolerance))
            }));
            let problems = growth.concat().into_iter().map(Problem::Failure);
            (!growth.is_empty()).then(|| Case::with(target, problems))
        };
        let cases = Vec::from_iter(self.targets.iter().filter_map(|t| case(t.name())));
        (!cases.is_empty()).then(|| Entry {
            name: "(firmware size)".to_owned(),
            cases,
            warnings: Vec::new(),
            journeys: Vec::new(),
        })
    }

    /// For each target that failed, a note on the functions whose size is not that of the baseline.
    fn changed_code(
        &self,
        results: &Results,
        baselines: &BTreeMap<PathBuf, Baseline>,
    ) -> Vec<String> {
        let failed = |name| {
            let mut cases = results.cases();
            cases.any(|case| case.target == name && case.verdict() == Verdict::Failed)
        };
        let targets = self.targets.iter().filter(|target| failed(target.name()));
        let notes = targets.filter_map(|target| {
            let name = target.name();
            let before = baselines.values().find_map(|it| it.functions(name).ok())?;
            let changed = size::list_changes(before, &target.firmware()?.size().functions())?;
            Some(format!(
                "{name}: code has changed since the baseline in {changed}"
            ))
        });
        notes.collect()
    }

    /// A note on the runs whose growth nothing would catch.
    fn unrecorded(
        &self,
        scenarios: &[&Located],
        entries: &[Entry],
        baselines: &BTreeMap<PathBuf, Baseline>,
    ) -> Option<String> {
        let mut count = 0;
        for (located, entry) in scenarios.iter().zip(entries) {
            let baseline = &baselines[&located.baseline()];
            let is_unrecorded = |case: &&Case| {
                case.verdict() == Verdict::Passed
                    && has_baseline(case.target)
                    && entry.journeys.is_empty()
                    && baseline.get(case.target, &located.key).is_none()
            };
            count += entry.cases.iter().filter(is_unrecorded).count() as u64;
        }
        let runs = counted(count, "run");
        (count > 0).then(|| format!("no baseline for {runs}; `soarlet test --bless` records one"))
    }
}

/// Only an emulator's counts are exact.
fn has_baseline(target: TargetName) -> bool {
    target.emulates().is_some()
}

fn facts(target: &dyn Target) -> TargetFacts {
    TargetFacts {
        name: target.name(),
        firmware: target.firmware().map(|it| (it.size(), it.board().hertz)),
    }
}

fn read_baselines(scenarios: &[Located]) -> Result<BTreeMap<PathBuf, Baseline>, Error> {
    let paths = BTreeSet::from_iter(scenarios.iter().map(Located::baseline));
    let read = |path: PathBuf| match path.exists() {
        true => Ok((path.clone(), Baseline::read(&path)?)),
        false => Ok((path.clone(), Baseline::empty(&path))),
    };
    paths.into_iter().map(read).collect()
}

/// Maps `items` on up to `jobs` threads, and keeps their order.
fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    jobs: NonZeroUsize,
    work: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indices.map_while(|index| Some((index, work(items.get(index)?)))))
    };
    let done: BTreeMap<usize, U> = thread::scope(|scope| {
        let spawn = |_| {
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, worker).expect("a thread starts")
        };
        let threads = Vec::from_iter((0..jobs.get().min(items.len())).map(spawn));
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .flat_map(|done| done.unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .collect()
    });
    done.into_values().collect()
}
