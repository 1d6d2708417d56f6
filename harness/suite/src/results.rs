//! What a suite found. The exit status and every report are made from this alone.

use std::fmt;

use soarlet_model::TargetName;
use soarlet_model::measure::Summary;
use soarlet_model::text::indented;
use soarlet_model::trace::Difference;
use soarlet_model::{Error, Status};
use soarlet_targets::size::Size;
use soarlet_world::Journey;

/// The results of a suite: a grid of scenarios by targets.
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// The columns.
    pub targets: Vec<TargetFacts>,
    /// The rows.
    pub entries: Vec<Entry>,
    /// What else the reader should know, such as what was blessed.
    pub notes: Vec<String>,
}

/// A column of the grid.
#[derive(Clone, Debug)]
pub struct TargetFacts {
    /// Which target it is.
    pub name: TargetName,
    /// The size of its firmware and the frequency of its clock in hertz, unless it is the host.
    pub firmware: Option<(Size, u64)>,
}

/// A row of the grid: a scenario, or a check on the suite as a whole.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What it is called.
    pub name: String,
    /// Its results.
    pub cases: Vec<Case>,
    /// What was accepted but may not do what its author meant.
    pub warnings: Vec<String>,
    /// Where the robot went on each target that drove it, if the scenario has a world.
    pub journeys: Vec<(TargetName, Journey)>,
}

/// One scenario on one target.
#[derive(Clone, Debug)]
pub struct Case {
    /// The target.
    pub target: TargetName,
    /// Why it was not run, if it was not.
    pub not_run: Option<String>,
    /// What did not hold.
    pub problems: Vec<Problem>,
    /// What its decisions cost.
    pub summary: Summary,
}

/// Something that did not hold. It displays as a headline, and any details on further lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Two traces differ, after these inputs.
    Trace(Difference, Vec<String>),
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
    /// The results of a suite that could not start, so that reports say so too.
    pub fn of_error(error: Error) -> Self {
        let name = TargetName::Native;
        let firmware = None;
        Self {
            targets: vec![TargetFacts { name, firmware }],
            entries: vec![Entry {
                name: "(suite)".to_owned(),
                cases: vec![Case::with(name, [Problem::Error(error)])],
                warnings: Vec::new(),
                journeys: Vec::new(),
            }],
            notes: Vec::new(),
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
        format!("{outcome}: {}", Vec::from_iter(counts).join(", "))
    }
}

impl Entry {
    /// Each different problem, with the targets that have it.
    pub(crate) fn problems(&self) -> Vec<(String, &Problem)> {
        let mut problems = Vec::<(String, &Problem)>::new();
        for case in &self.cases {
            for problem in &case.problems {
                match problems.iter_mut().find(|(_, known)| *known == problem) {
                    Some((targets, _)) => *targets += &format!(", {}", case.target),
                    None => problems.push((case.target.to_string(), problem)),
                }
            }
        }
        problems
    }
}

impl Case {
    pub(super) fn with(target: TargetName, problems: impl IntoIterator<Item = Problem>) -> Self {
        Self {
            target,
            not_run: None,
            problems: problems.into_iter().collect(),
            summary: Summary::default(),
        }
    }

    pub(super) fn not_run(target: TargetName, reason: &str) -> Self {
        Self {
            not_run: Some(reason.to_owned()),
            ..Self::with(target, [])
        }
    }

    fn status(&self) -> Status {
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
            Self::Trace(difference, inputs) if inputs.is_empty() => difference.fmt(f),
            Self::Trace(difference, inputs) => {
                let inputs = indented(&inputs.join("\n"), "  ");
                write!(
                    f,
                    "{difference}\ninputs up to there:\n{}",
                    inputs.trim_end()
                )
            }
            Self::Failure(text) => f.write_str(text.trim_end()),
            Self::Error(error) => error.fmt(f),
        }
    }
}
