//! Holds the native kernel to Soar 9.6.5, one case at a time.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use soarlet::Scenario;
use soarlet::targets::{Native, RunOptions};
use tempfile::TempDir;

use crate::soar::{Oddity, Reply, Soar};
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
    /// Soar's trace changes with the seed, or with the order of rules, conditions or actions.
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
            Self::DependsOnOrder => "discarded: Soar's trace depends on order or seed",
            Self::Race => "discarded: firings race, and soarlet agrees in another order",
            Self::After(Oddity::Identifier) => {
                "discarded: agree until a chunk of Soar's names an identifier"
            }
            Self::After(Oddity::Unconnected) => {
                "discarded: agree until Soar fails to repair a chunk"
            }
            Self::After(Oddity::Limit) => "discarded: firings race for max-chunks or max-dupes",
            Self::SoarDied => "discarded: Soar crashed or hung",
        })
    }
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
        let expected = match self.ask(case)? {
            Reply::Trace(expected, _) => expected,
            Reply::Died => return Ok((Verdict::SoarDied, None)),
        };
        let native = self.native(case)?;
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
        let reply = self.ask(&case)?;
        if let Reply::Trace(_, Some(oddity)) = reply {
            return Ok(Verdict::After(oddity));
        }
        for seed in 1..=shuffles {
            if self.ask(&case.shuffled(seed))? != reply {
                return Ok(Verdict::DependsOnOrder);
            }
        }
        for seed in 1..=shuffles {
            if reply == Reply::Trace(self.native(&case.shuffled(seed))?.trace, None) {
                return Ok(Verdict::Race);
            }
        }
        Ok(Verdict::Differs)
    }

    /// Whether the verdict on a case is [`Verdict::Differs`], going by a few shuffles.
    pub fn differs(&mut self, case: &Case) -> Result<bool, Failure> {
        Ok(self.judge_with(case, 2)?.0 == Verdict::Differs)
    }

    /// Writes a case as `NAME.soar` and `NAME.toml`, and Soar's trace of it as `NAME.csv`.
    pub fn keep(&mut self, case: &Case, folder: &Path, name: &str) -> Result<PathBuf, Failure> {
        let path = case.write(folder, name)?;
        if let Reply::Trace(trace, _) = self.soar.run(&path)? {
            fs::write(path.with_extension("csv"), trace)?;
        }
        Ok(path)
    }

    fn native(&self, case: &Case) -> Result<Run, Failure> {
        let path = case.write(self.folder.path(), "native")?;
        run(&Native, &Scenario::load(&path)?, RunOptions::default())
    }

    fn ask(&mut self, case: &Case) -> Result<Reply, Failure> {
        Ok(self.soar.run(&case.write(self.folder.path(), "soar")?)?)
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
