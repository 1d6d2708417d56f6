//! Holds the native kernel to Soar 9.6.5, one case at a time.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use soarlet::targets::{Client, Native, RunOptions};
use soarlet::{Error, Scenario};
use soarlet_agent::Agent;
use soarlet_model::Step;
use tempfile::TempDir;

use crate::soar::{Manner, Oddity, Reply, Soar};
use crate::{Case, Failure, Run, first_difference, run};

/// Shuffles that a difference must survive before it counts.
const SHUFFLES: u32 = 12;

/// How a case came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The traces are the same.
    Agrees,
    /// The traces differ, and Soar's is a fair standard.
    Differs,
    /// Soar's trace changes with the seed, with the order of rules, conditions or actions, or with
    /// the addresses that its allocator gives out.
    DependsOnOrder,
    /// Soar's does not, but soarlet's does, and in some order it is Soar's. Firings of one wave
    /// race, and each kernel's network has its own order for them.
    Race,
    /// The traces differ only after Soar has done this.
    After(Oddity),
    /// Soar crashed, or took too long or too much memory.
    SoarDied,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Agrees => "agree",
            Self::Differs => "differ",
            Self::DependsOnOrder => "discarded: Soar's trace depends on order, seed or addresses",
            Self::Race => "discarded: firings race, and soarlet agrees in another order",
            Self::After(Oddity::Identifier) => {
                "discarded: agree until a chunk of Soar's names an identifier"
            }
            Self::After(Oddity::Unconnected) => {
                "discarded: agree until Soar fails to repair a chunk"
            }
            Self::After(Oddity::Limit) => "discarded: firings race for max-chunks or max-dupes",
            Self::After(Oddity::Justification) => {
                "discarded: agree until Soar fails to retract a justification"
            }
            Self::SoarDied => "discarded: Soar crashed or hung",
        })
    }
}

/// Has the firings of each wave go in another order.
struct Shuffler(u32);

impl Client for Shuffler {
    fn feed(&self, agent: &mut Agent) -> Result<Option<bool>, Error> {
        agent.shuffle_waves(self.0.into());
        Ok(Some(false))
    }

    fn follow(&self, _: &Step, _: &Agent) {}
}

/// Soar, and a folder for the cases that it is given.
pub struct Judge {
    soar: Soar,
    folder: TempDir,
}

impl Judge {
    /// Starts Soar, which needs `python3` with `soar-sml`.
    pub fn start() -> Result<Self, Failure> {
        Ok(Self {
            soar: Soar::start()?,
            folder: tempfile::tempdir()?,
        })
    }

    /// Compares the two traces of a case. The native run is left out if Soar's did not end,
    /// since an agent that grows without bound takes long to fill the host's heap.
    pub fn judge(&mut self, case: &Case) -> Result<(Verdict, Option<Run>), Failure> {
        self.judge_with(case, SHUFFLES)
    }

    fn judge_with(
        &mut self,
        case: &Case,
        shuffles: u32,
    ) -> Result<(Verdict, Option<Run>), Failure> {
        let Some(expected) = self.ask(case, Manner::Plain)?.trace else {
            return Ok((Verdict::SoarDied, None));
        };
        let native = self.native(case, None)?;
        let verdict = match first_difference(&expected, &native.trace) {
            Some(decision) => self.explain(case, decision, shuffles)?,
            None => Verdict::Agrees,
        };
        Ok((verdict, Some(native)))
    }

    /// Looks for a reason not to trust Soar's trace of the first so many `decisions`.
    fn explain(&mut self, case: &Case, decisions: u32, shuffles: u32) -> Result<Verdict, Failure> {
        // What Soar does after the first difference excuses nothing.
        let case = Case {
            decisions,
            ..case.clone()
        };
        let trace = self.ask(&case, Manner::Plain)?.trace;
        for seed in 1..=shuffles {
            let other = self.ask(&case.shuffled(seed), Manner::Crowded)?.trace;
            if other.is_some() && other != trace {
                return Ok(Verdict::DependsOnOrder);
            }
        }
        for seed in 1..=shuffles {
            let runs = [
                self.native(&case.shuffled(seed), None)?,
                self.native(&case, Some(&Shuffler(seed)))?,
            ];
            if runs.iter().any(|run| Some(&run.trace) == trace.as_ref()) {
                return Ok(Verdict::Race);
            }
        }
        let oddity = self.ask(&case, Manner::Watched)?.oddity;
        Ok(oddity.map_or(Verdict::Differs, Verdict::After))
    }

    /// Whether the verdict on a case is [`Verdict::Differs`], going by a few shuffles.
    pub fn differs(&mut self, case: &Case) -> Result<bool, Failure> {
        Ok(self.judge_with(case, 2)?.0 == Verdict::Differs)
    }

    /// Writes a case as `NAME.soar` and `NAME.toml`, and Soar's trace of it as `NAME.csv`.
    pub fn keep(&mut self, case: &Case, folder: &Path, name: &str) -> Result<PathBuf, Failure> {
        let path = case.write(folder, name)?;
        if let Some(trace) = self.soar.run(&path, Manner::Plain)?.trace {
            fs::write(path.with_extension("csv"), trace)?;
        }
        Ok(path)
    }

    fn native(&self, case: &Case, client: Option<&dyn Client>) -> Result<Run, Failure> {
        let path = case.write(self.folder.path(), "native")?;
        let options = RunOptions {
            client,
            ..RunOptions::default()
        };
        run(&Native, &Scenario::load(&path)?, options)
    }

    fn ask(&mut self, case: &Case, manner: Manner) -> Result<Reply, Failure> {
        let path = case.write(self.folder.path(), "soar")?;
        Ok(self.soar.run(&path, manner)?)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::case::{Condition, Rule};

    #[rstest]
    #[case("", "(write hello)", Verdict::Agrees)]
    #[case::soar_drops_a_second_equality(
        "^type { state other }",
        "(write hello)",
        Verdict::Differs
    )]
    #[case(
        "",
        "(<s> ^operator <a> + = , <b> + =) (<a> ^name a) (<b> ^name b) (write <a>)",
        Verdict::DependsOnOrder
    )]
    #[case::a_phase_that_never_settles("-^flag", "(<s> ^flag on)", Verdict::Agrees)]
    fn verdicts(#[case] tests: &str, #[case] action: &str, #[case] expected: Verdict) {
        let rule = Rule {
            name: "only".to_owned(),
            conditions: vec![Condition::Clause(format!(
                "(state <s> ^superstate nil {tests})"
            ))],
            actions: vec![action.to_owned()],
            flag: None,
        };
        let case = Case {
            rules: vec![rule],
            decisions: 1,
            ..Case::default()
        };
        assert_eq!(Judge::start().unwrap().judge(&case).unwrap().0, expected);
    }
}
