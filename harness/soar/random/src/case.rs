//! An agent with its scenario, in pieces that can be shuffled and dropped.

use std::fmt::{self, Display, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use fastrand::Rng;

/// An agent and the scenario that runs it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// The settings, as lines of source.
    pub(crate) commands: Vec<String>,
    pub(crate) rules: Vec<Rule>,
    /// Rules that an earlier run learned, as source.
    pub(crate) chunks: Vec<String>,
    pub(crate) inputs: Vec<Input>,
    /// The most decisions to run.
    pub decisions: u32,
    /// The decisions before which the agent is re-initialized.
    pub(crate) init: Vec<u32>,
    /// Whether results become chunks.
    pub learn: bool,
    /// For indifferent choices.
    pub(crate) seed: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rule {
    pub name: String,
    pub flag: Option<&'static str>,
    pub conditions: Vec<Condition>,
    pub actions: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Clause(String),
    Negation(Vec<Condition>),
}

/// One `set`, `add` or `remove`, as a line of TOML.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Input {
    pub at: u32,
    pub change: String,
}

impl Case {
    /// The agent's source.
    pub fn agent(&self) -> String {
        let rules = self.rules.iter().map(Rule::to_string);
        let parts = self.commands.iter().cloned().chain(rules);
        Vec::from_iter(parts.chain(self.chunks.iter().cloned())).join("\n")
    }

    /// The same agent, with these learned rules loaded after its own.
    pub fn with_chunks(&self, chunks: Vec<String>) -> Self {
        Self {
            chunks,
            ..self.clone()
        }
    }

    /// The same run so many times over, each from an empty input link and a bare top state.
    pub fn repeated(&self, times: u32) -> Self {
        let mut case = self.clone();
        for start in (1..times).map(|pass| pass * self.decisions) {
            let change = r#"remove = ["x", "y", "light", "thing", "tick"]"#.to_owned();
            case.inputs.push(Input {
                at: start + 1,
                change,
            });
            let inputs = self.inputs.iter().cloned();
            case.inputs.extend(inputs.map(|input| Input {
                at: start + input.at,
                ..input
            }));
            case.init
                .extend([1].iter().chain(&self.init).map(|at| start + at));
            case.decisions += self.decisions;
        }
        case
    }

    /// Writes `NAME.soar` and `NAME.toml` in `folder`, and returns the path of the latter.
    pub fn write(&self, folder: &Path, name: &str) -> io::Result<PathBuf> {
        let scenario = folder.join(format!("{name}.toml"));
        fs::write(folder.join(format!("{name}.soar")), self.agent())?;
        fs::write(
            &scenario,
            fmt::from_fn(|f| self.scenario(f, name)).to_string(),
        )?;
        Ok(scenario)
    }

    fn scenario(&self, f: &mut impl Write, name: &str) -> fmt::Result {
        writeln!(f, "agent = \"{name}.soar\"\ndecisions = {}", self.decisions)?;
        if self.learn {
            writeln!(f, "learn = true")?;
        }
        if !self.init.is_empty() {
            writeln!(f, "init = {:?}", self.init)?;
        }
        if self.seed != 0 {
            writeln!(f, "seed = {}", self.seed)?;
        }
        let mut inputs = self.inputs.iter();
        inputs.try_for_each(|input| writeln!(f, "\n[[input]]\nat = {}\n{}", input.at, input.change))
    }

    /// The same agent with another seed, and its rules, conditions and actions in another order.
    pub fn shuffled(&self, seed: u32) -> Self {
        fn shuffle(conditions: &mut [Condition], rng: &mut Rng) {
            rng.shuffle(conditions);
            for condition in conditions {
                if let Condition::Negation(inner) = condition {
                    shuffle(inner, rng);
                }
            }
        }
        let mut rng = Rng::with_seed(seed.into());
        let mut case = Self {
            seed,
            ..self.clone()
        };
        rng.shuffle(&mut case.rules);
        for rule in &mut case.rules {
            shuffle(&mut rule.conditions, &mut rng);
            rng.shuffle(&mut rule.actions);
        }
        case
    }

    /// Whether the agent's own rules load, with no warning but for a condition that is unconnected.
    pub fn is_well_formed(&self) -> bool {
        let own = self.with_chunks(Vec::new()).agent();
        soarlet_lang::parse("agent", &own).is_ok_and(|program| {
            let mut warnings = program.warnings.iter();
            warnings.all(|warning| warning.message().contains("<loose"))
        })
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sp {{{}", self.name)?;
        let lines = (self.flag.map(str::to_owned).into_iter())
            .chain(self.conditions.iter().map(Condition::to_string))
            .chain(["-->".to_owned()])
            .chain(self.actions.iter().cloned());
        for line in lines {
            write!(f, "\n    {line}")?;
        }
        f.write_str("}\n")
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Clause(text) => f.write_str(text),
            Self::Negation(inner) => match &inner[..] {
                [Self::Clause(text)] => write!(f, "-{text}"),
                _ => {
                    let inner: Vec<_> = inner.iter().map(Self::to_string).collect();
                    write!(f, "-{{{}}}", inner.join(" "))
                }
            },
        }
    }
}
