//! Running a suite.

mod bless;
mod check;
mod gates;
mod limits;
mod made;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use soarlet_model::{Error, Scenario, Status, TargetName};
use soarlet_targets::{Target, size};

pub use limits::figure_failures;

use crate::baseline::{Baseline, Baselines, FIRMWARE};
use crate::blame::{Both, Evidence};
use crate::figures::Figures;
use crate::find::{Located, Shard};
use crate::leftovers::{self, Leftover};
use crate::results::{Case, Entry, Finding, Results, Share, TargetFacts, Verdict};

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
        let (entries, blessings): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
        let (shard, of) = self.shard.numbers();
        let mut results = Results {
            targets: self.targets.iter().map(|t| facts(t.as_ref())).collect(),
            entries,
            notes: Vec::new(),
            shares: vec![Share {
                shard,
                of,
                scenarios: scenarios.iter().map(|it| it.name.clone()).collect(),
                targets: self.targets.iter().map(|it| it.name()).collect(),
            }],
        };
        if share.is_empty() {
            let note = format!("there are more shards than scenarios, and {shard}/{of} has none");
            results.notes.push(note);
        }
        if results.cases().all(|case| case.not_run.is_some()) {
            results.entries.extend(self.vacuity(scenarios));
        }
        let leftovers = match self.shard.is_first() {
            true => leftovers::find(scenarios, &baselines),
            false => BTreeSet::new(),
        };
        if !self.bless {
            if self.shard.is_first() {
                results.entries.extend(self.firmware_size(&baselines));
            }
            let notes = self.changed_code(&results, &baselines);
            results.notes.extend(notes);
            results.entries.extend(self.leftovers(&leftovers));
        } else if results.status() == Status::Held {
            let blessings = Vec::from_iter(blessings.into_iter().flatten());
            results.notes.extend(bless::bless(
                &blessings,
                &self.firmware_figures(),
                &leftovers,
            )?);
        } else {
            let note = "nothing was blessed, because the targets disagree or something else failed";
            results.notes.push(note.to_owned());
        }
        Ok(results)
    }

    /// The error of a suite that has nothing to run, in this shard or in any other.
    fn vacuity(&self, scenarios: &[Located]) -> Option<Entry> {
        let is_idle = |located: &Located| {
            Scenario::load(&located.path).is_ok_and(|scenario| {
                let mut targets = self.targets.iter();
                targets.all(|target| check::reason_not_to_run(&scenario, target.as_ref()).is_some())
            })
        };
        let error = Error::input("nothing was run, as no scenario is for these targets")
            .help("choose others with --target");
        let case = Case::of_error(self.targets.first()?.name(), error);
        (self.shard.is_whole() || scenarios.iter().all(is_idle)).then(|| Entry::of_suite(case))
    }

    fn leftovers(&self, leftovers: &BTreeSet<Leftover>) -> Option<Entry> {
        let mut case = Case::on(self.targets.first()?.name());
        let findings = leftovers
            .iter()
            .map(|it| Finding::unless(Some(it.to_string())));
        case.hold_to("leftovers", findings.collect());
        (!leftovers.is_empty()).then(|| Entry {
            name: "(leftovers)".to_owned(),
            ..Entry::of_suite(case)
        })
    }

    fn firmware_figures(&self) -> BTreeMap<TargetName, Figures> {
        let targets = self
            .targets
            .iter()
            .filter(|t| t.name().emulates().is_some());
        let figures =
            targets.filter_map(|t| Some((t.name(), Figures::of_firmware(&t.firmware()?.size()))));
        figures.collect()
    }

    /// The gate on each firmware's code, if a baseline has any figures of its target.
    fn firmware_size(&self, baselines: &Baselines) -> Option<Entry> {
        let cases = self.firmware_figures().into_iter().map(|(target, now)| {
            let baselines = baselines.values().filter(|baseline| baseline.gates(target));
            let blame = |before: &Figures, measure| {
                let firmware = Both { before, now: &now };
                Evidence {
                    run: firmware,
                    firmware,
                    charges: None,
                    profile: None,
                }
                .blame(measure)
            };
            let before = baselines.clone().find_map(|it| it.get(target, FIRMWARE));
            let findings =
                baselines.flat_map(|it| it.hold(target, FIRMWARE, &now, self.tolerance, blame));
            let mut case = Case {
                figures: now.totals.clone(),
                baseline: before.map(|it| it.totals.clone()).unwrap_or_default(),
                ..Case::on(target)
            };
            case.hold_to(gates::BASELINE, findings.collect());
            case
        });
        let cases = Vec::from_iter(cases.filter(|case| !case.gates.is_empty()));
        (!cases.is_empty()).then(|| Entry {
            name: "(firmware size)".to_owned(),
            cases,
            ..Entry::default()
        })
    }

    /// For each target that failed, a note on the functions whose size is not that of the baseline.
    fn changed_code(&self, results: &Results, baselines: &Baselines) -> Vec<String> {
        let failed = |name| {
            let mut cases = results.cases();
            cases.any(|case| case.target == name && case.verdict() == Verdict::Failed)
        };
        let targets = self.targets.iter().filter(|target| failed(target.name()));
        let notes = targets.filter_map(|target| {
            let name = target.name();
            let before = baselines.values().find_map(|it| it.functions(name).ok())?;
            let now = target.firmware()?.size();
            let changed = size::list_changes(before, (&now.functions(), now.fingerprints()))?;
            Some(format!(
                "{name}: code has changed since the baseline in {changed}"
            ))
        });
        notes.collect()
    }
}

fn facts(target: &dyn Target) -> TargetFacts {
    TargetFacts {
        name: target.name(),
        firmware: target.firmware().map(|it| (it.size(), it.board().hertz)),
    }
}

fn read_baselines(scenarios: &[Located]) -> Result<Baselines, Error> {
    let paths = BTreeSet::from_iter(scenarios.iter().map(Located::baseline));
    let read = |path: PathBuf| Ok((path.clone(), Baseline::read_if_there(&path)?));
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
