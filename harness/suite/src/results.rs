//! What a suite found. The exit status and every report are made from this alone.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use soarlet_measure::Charges;
use soarlet_model::TargetName;
use soarlet_model::measure::{Measure, Summary};
use soarlet_model::text::{counted, first_few, indented, printable};
use soarlet_model::trace::Difference;
use soarlet_model::{Error, Provenance, Status};
use soarlet_targets::size::Size;
use soarlet_world::Journey;

use crate::coverage::{Coverage, Firings};

/// The results of a suite: a grid of scenarios by targets.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    /// The columns.
    pub targets: Vec<TargetFacts>,
    /// The rows.
    pub entries: Vec<Entry>,
    /// What else the reader should know, such as what was blessed.
    pub notes: Vec<String>,
    /// What was run to give them: one share, or those that have been joined.
    pub shares: Vec<Share>,
}

/// One shard of a suite, on some targets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// Its number, from 1.
    pub shard: usize,
    /// How many there are.
    pub of: usize,
    /// The names of all the scenarios of all of them.
    pub scenarios: Vec<String>,
    /// Where it ran.
    pub targets: Vec<TargetName>,
}

/// A robot's path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    /// Its figures, in a line.
    pub caption: String,
    /// Its drawing.
    pub svg: String,
    /// Whether this run drew it. One that was read from a file is never put into a page as markup.
    #[serde(skip)]
    pub(crate) is_own: bool,
}

impl Picture {
    pub(crate) fn of(journey: &Journey) -> Self {
        Self {
            caption: journey.to_string(),
            svg: journey.svg().to_string(),
            is_own: true,
        }
    }
}

/// A column of the grid.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TargetFacts {
    /// Which target it is.
    pub name: TargetName,
    /// The size of its firmware and the frequency of its clock in hertz, unless it is the host.
    pub firmware: Option<(Size, u64)>,
}

/// A row of the grid: a scenario, or a check on the suite as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// What it is called.
    pub name: String,
    /// Its results.
    pub cases: Vec<Case>,
    /// What was accepted but may not do what its author meant.
    pub warnings: Vec<String>,
    /// Where the robot went on each target that drove it, if the scenario has a world.
    pub journeys: Vec<(TargetName, Picture)>,
    /// How often each rule fired on the host.
    pub firings: Vec<Firings>,
    /// The files that it reads or is compared with.
    pub files: Vec<PathBuf>,
}

/// One scenario on one target.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    /// The target.
    pub target: TargetName,
    /// Why it was not run, if it was not.
    pub not_run: Option<String>,
    /// How each gate that bears on it ended.
    pub gates: Vec<(String, Standing)>,
    /// What did not hold.
    pub problems: Vec<Problem>,
    /// What its decisions cost.
    pub summary: Summary,
    /// The figures that budgets can limit, as far as they were measured.
    pub figures: BTreeMap<Measure, u64>,
    /// Those that the baseline has.
    pub baseline: BTreeMap<Measure, u64>,
    /// Where a board's cycles and heap went.
    pub charges: Option<Charges>,
    /// The real board that ran it, if one did.
    pub provenance: Option<Provenance>,
    /// How long it took to run, by the host's clock.
    pub time: Duration,
}

/// How a gate ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It compared, and found nothing wrong.
    Held,
    /// It compared, and found a problem.
    Failed,
    /// It could not compare, for this reason.
    NotChecked(String),
}

/// What a gate makes of one of the things that it compares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// It is as it should be.
    Held,
    /// It is not.
    Failed(Problem),
    /// There was nothing to compare, for this reason. That fails the run.
    NotChecked(String),
    /// The same, where the user chose so or the run has failed already.
    Waived(String),
}

impl Finding {
    /// That of something which holds unless there is this to say against it.
    pub(crate) fn unless(failure: Option<String>) -> Self {
        failure.map_or(Self::Held, |text| Self::Failed(Problem::Failure(text)))
    }

    /// What keeps a run from passing.
    pub fn problem(self, gate: &str) -> Option<Problem> {
        match self {
            Self::Held | Self::Waived(_) => None,
            Self::Failed(problem) => Some(problem),
            Self::NotChecked(reason) => {
                Some(Problem::Failure(format!("{gate} not checked: {reason}")))
            }
        }
    }
}

/// Something that did not hold. It displays as a headline, and any details on further lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    /// Two traces differ, after these inputs, and these rules are the likeliest cause.
    Trace(Difference, Vec<String>, Vec<String>),
    /// An expectation, a budget or the baseline did not hold, or the kernel faulted.
    Failure(String),
    /// The scenario could not be run.
    Error(Error),
}

/// What became of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Everything held.
    Passed,
    /// Something did not hold.
    Failed,
    /// The input was bad, or the target failed.
    Error,
    /// The scenario is not for this target.
    NotRun,
}

impl Results {
    /// The results of a suite that could not start on a target, so that reports say so too.
    pub fn of_error(name: TargetName, error: Error) -> Self {
        let firmware = None;
        Self {
            targets: vec![TargetFacts { name, firmware }],
            entries: vec![Entry::of_suite(Case::of_error(name, error))],
            ..Self::default()
        }
    }

    /// The exit status.
    pub fn status(&self) -> Status {
        let statuses = self.cases().map(Case::status);
        statuses.max().unwrap_or(Status::Held)
    }

    pub(crate) fn cases(&self) -> impl Iterator<Item = &Case> {
        self.entries.iter().flat_map(|entry| &entry.cases)
    }

    pub(crate) fn coverage(&self) -> Coverage<'_> {
        Coverage::of(self.entries.iter().flat_map(|entry| &entry.firings))
    }

    /// The outcome in a line, such as `FAILED: 8 passed, 1 failed`.
    pub(crate) fn headline(&self) -> String {
        let counts = Verdict::ALL.into_iter().filter_map(|verdict| {
            let count = self
                .cases()
                .filter(|case| case.verdict() == verdict)
                .count();
            (count > 0 || verdict == Verdict::Passed).then(|| format!("{count} {verdict}"))
        });
        let outcome = match self.status() {
            Status::Held => "PASSED",
            _ => "FAILED",
        };
        let mut line = format!("{outcome}: {}", Vec::from_iter(counts).join(", "));
        let mut unchecked = BTreeMap::<_, u64>::new();
        for (gate, _) in self.cases().flat_map(Case::unchecked) {
            *unchecked.entry(gate).or_default() += 1;
        }
        let unchecked = unchecked
            .iter()
            .map(|(gate, &runs)| format!("{gate} ({})", counted(runs, "run")));
        line.extend(first_few(unchecked.collect()).map(|gates| format!("; not checked: {gates}")));
        if let warnings @ 1.. = self.entries.iter().map(|it| it.warnings.len() as u64).sum() {
            line += &format!("; {}", counted(warnings, "warning"));
        }
        line
    }

    /// A line for each reason why a gate was not checked in runs that passed, with those runs.
    pub(crate) fn waivers(&self) -> Vec<String> {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for entry in &self.entries {
            for case in entry
                .cases
                .iter()
                .filter(|it| it.verdict() == Verdict::Passed)
            {
                for (gate, reason) in case.unchecked() {
                    names
                        .entry((gate, case.target, reason))
                        .or_default()
                        .push(printable(&entry.name));
                }
            }
        }
        let lines = names
            .into_iter()
            .filter_map(|((gate, target, reason), names)| {
                Some(format!(
                    "{gate} not checked for {} on {target}: {reason}",
                    first_few(names)?
                ))
            });
        lines.collect()
    }
}

impl Entry {
    /// A check on the suite as a whole.
    pub(crate) fn of_suite(case: Case) -> Self {
        Self {
            name: "(suite)".to_owned(),
            cases: vec![case],
            ..Self::default()
        }
    }

    /// Each different problem, with the targets that have it.
    pub(crate) fn problems(&self) -> Vec<(String, &Problem)> {
        let (mut problems, mut places) = (Vec::<(String, &Problem)>::new(), HashMap::new());
        for case in &self.cases {
            for problem in &case.problems {
                let place = *places.entry(problem.to_string()).or_insert(problems.len());
                match problems.get_mut(place) {
                    Some((targets, _)) => *targets += &format!(", {}", case.target),
                    None => problems.push((case.target.to_string(), problem)),
                }
            }
        }
        problems
    }
}

impl Case {
    /// One that no gate has looked at yet.
    pub(crate) fn on(target: TargetName) -> Self {
        Self {
            target,
            not_run: None,
            gates: Vec::new(),
            problems: Vec::new(),
            summary: Summary::default(),
            figures: BTreeMap::new(),
            baseline: BTreeMap::new(),
            charges: None,
            provenance: None,
            time: Duration::ZERO,
        }
    }

    pub(crate) fn of_error(target: TargetName, error: Error) -> Self {
        Self {
            problems: vec![Problem::Error(error)],
            ..Self::on(target)
        }
    }

    pub(crate) fn not_run(target: TargetName, reason: &str) -> Self {
        Self {
            not_run: Some(reason.to_owned()),
            ..Self::on(target)
        }
    }

    /// Takes in what a gate found. One that found nothing does not bear on this case.
    pub(crate) fn hold_to(&mut self, gate: &'static str, findings: Vec<Finding>) {
        let reason = findings.iter().find_map(|finding| match finding {
            Finding::NotChecked(reason) | Finding::Waived(reason) => Some(reason.clone()),
            Finding::Held | Finding::Failed(_) => None,
        });
        let standing = match reason {
            Some(reason) => Standing::NotChecked(reason),
            None if findings.is_empty() => return,
            None if findings.iter().all(|it| *it == Finding::Held) => Standing::Held,
            None => Standing::Failed,
        };
        self.gates.push((gate.to_owned(), standing));
        self.problems
            .extend(findings.into_iter().filter_map(|it| it.problem(gate)));
    }

    /// The gates that were not checked, and why.
    pub(crate) fn unchecked(&self) -> impl Iterator<Item = (&str, &str)> {
        self.gates
            .iter()
            .filter_map(|(gate, standing)| match standing {
                Standing::NotChecked(reason) => Some((&**gate, &**reason)),
                Standing::Held | Standing::Failed => None,
            })
    }

    pub(crate) fn status(&self) -> Status {
        let statuses = self.problems.iter().map(|problem| match problem {
            Problem::Error(error) => error.status(),
            Problem::Trace(..) | Problem::Failure(_) => Status::Failed,
        });
        statuses.max().unwrap_or(Status::Held)
    }

    /// What became of it.
    pub fn verdict(&self) -> Verdict {
        match self.status() {
            Status::Held if self.not_run.is_some() => Verdict::NotRun,
            Status::Held => Verdict::Passed,
            Status::Failed => Verdict::Failed,
            Status::BadInput | Status::TargetFailed => Verdict::Error,
        }
    }
}

impl Verdict {
    const ALL: [Self; 4] = [Self::Passed, Self::Failed, Self::Error, Self::NotRun];
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Error => "in error",
            Self::NotRun => "not run",
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trace(difference, inputs, rules) => {
                difference.fmt(f)?;
                for (heading, lines) in [("inputs up to there", inputs), ("rules", rules)] {
                    if !lines.is_empty() {
                        write!(
                            f,
                            "\n{heading}:\n{}",
                            indented(&lines.join("\n"), "  ").trim_end()
                        )?;
                    }
                }
                Ok(())
            }
            Self::Failure(text) => f.write_str(text.trim_end()),
            Self::Error(error) => error.fmt(f),
        }
    }
}
