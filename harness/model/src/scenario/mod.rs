//! Scenarios: an agent, its inputs, and what its run is held to.

mod document;
mod expect;
mod file;
mod inputs;
mod log;
mod recording;
mod script;
mod slips;
mod trial;
mod vocabulary;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use soarlet_agent::{Agent, Configuration, Options};
use soarlet_lang::{Learning, Program};

use expect::Expectation;
pub use expect::Expectations;
use inputs::Entry;
pub use inputs::Inputs;
use log::SensorLog;
pub use recording::Recording;
pub use trial::{Drive, Rigging, Trial};

use crate::Error;
use crate::files::has_extension;
use crate::measure::Measure;
use crate::{Board, TargetName};

/// The most that a run may take of each measure.
pub type Budget = BTreeMap<Measure, u64>;

const FLOAT_HELP: &str = "only a scenario with `targets = [\"native\"]` may have floats as inputs";

/// An agent and everything about one run of it.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The file that it came from.
    pub path: PathBuf,
    /// The agent's rules and settings.
    pub program: Program,
    /// The most decisions to run.
    pub decisions: u64,
    /// The settings that override the agent's.
    pub options: Options,
    /// Whether each command on the output link gets `^status complete` in the next input phase.
    pub complete: bool,
    /// What was accepted but may not do what its author meant, as complete messages.
    pub warnings: Vec<String>,
    /// Whether it is to have an expected trace.
    pub has_trace: bool,
    agent_path: PathBuf,
    /// Whether the agent learns otherwise than a scenario file could make it.
    overrules_agent: bool,
    /// The decisions before which the agent is re-initialized.
    init: BTreeSet<u64>,
    targets: Option<Vec<TargetName>>,
    entries: Vec<Entry>,
    log: Option<SensorLog>,
    /// The world whose sensors are the input, if it has one.
    pub trial: Option<Trial>,
    expectations: Vec<Expectation>,
    budgets: BTreeMap<TargetName, Budget>,
}

impl Scenario {
    /// The most decisions that a bare rule file runs for, unless told otherwise.
    pub const BARE_DECISIONS: u64 = 10_000;

    /// A run of `program` with no inputs. Messages call it `path`.
    pub fn new(path: &Path, program: Program, decisions: u64) -> Self {
        Self {
            path: path.to_owned(),
            warnings: program.warnings.iter().map(ToString::to_string).collect(),
            program,
            decisions,
            options: Options::default(),
            has_trace: true,
            agent_path: path.to_owned(),
            overrules_agent: false,
            init: BTreeSet::new(),
            complete: false,
            targets: None,
            entries: Vec::new(),
            log: None,
            trial: None,
            expectations: Vec::new(),
            budgets: BTreeMap::new(),
        }
    }

    /// Reads a scenario file, or makes a scenario of a bare `.soar` file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        if Self::is_bare(path) {
            let program = soarlet_lang::load(path)?;
            Ok(Self::new(path, program, Self::BARE_DECISIONS))
        } else {
            file::read(path)
        }
    }

    /// Whether `path` names rules and not a scenario.
    pub fn is_bare(path: &Path) -> bool {
        has_extension(path, "soar")
    }

    /// Whether the scenario is meant for this target. A real brick runs what `rcx` runs.
    pub fn is_for(&self, target: TargetName) -> bool {
        self.is_for_board(target, target.board())
    }

    /// The same, where the target has this board.
    pub fn is_for_board(&self, target: TargetName, board: Option<&Board>) -> bool {
        let is_named = |name| self.targets.as_ref().is_none_or(|all| all.contains(&name));
        is_named(target) || board.is_some_and(|board| is_named(board.target))
    }

    /// The inputs, from the first decision. Those of a world are in the replay of a [`Drive`].
    pub fn inputs(&self) -> Result<Inputs<'_>, Error> {
        if self.trial.is_some() {
            let path = self.path.display();
            let problem = format!("the inputs of {path} are not known until its robot has driven");
            return Err(Error::input(problem).help("`run --record` writes them as a scenario"));
        }
        Inputs::new(self)
    }

    /// The same, for a run whose inputs come from elsewhere. It expects nothing of that run.
    #[must_use]
    pub fn without_inputs(&self) -> Self {
        Self {
            entries: Vec::new(),
            log: None,
            trial: None,
            expectations: Vec::new(),
            ..self.clone()
        }
    }

    /// Its agent and settings alone, for so many decisions or else for as long as input comes.
    #[must_use]
    pub fn open_ended(&self, decisions: Option<u64>) -> Self {
        Self {
            decisions: decisions.unwrap_or(u64::MAX),
            init: BTreeSet::new(),
            ..self.without_inputs()
        }
    }

    /// Whether it is for the host alone, which has floats.
    pub fn allows_floats(&self) -> bool {
        self.targets.as_deref() == Some(&[TargetName::Native])
    }

    /// Compiles the agent, and checks that `configuration` can hold its inputs.
    pub fn agent(&self, configuration: Configuration) -> Result<Agent, Error> {
        self.checked(
            Agent::new(&self.program, &self.options, configuration),
            configuration,
        )
    }

    /// The same for one who looks inside, with what no rule could use.
    pub fn whole_agent(&self, configuration: Configuration) -> Result<Agent, Error> {
        let uses = soarlet_foresight::Uses::of(&self.program.rules);
        let agent = Agent::ready_for(&uses, &self.program, &self.options, configuration);
        self.checked(agent, configuration)
    }

    fn checked(
        &self,
        agent: Result<Agent, soarlet_agent::Error>,
        configuration: Configuration,
    ) -> Result<Agent, Error> {
        let checked = agent.map_err(Error::diagnostic).and_then(|agent| {
            Inputs::new(self)?.check(configuration)?;
            Ok(agent)
        });
        checked.map_err(|error| match configuration {
            Configuration::Host => error,
            Configuration::Brick { .. } => {
                error.help("`targets = [\"native\"]` in a scenario keeps it to the host")
            }
        })
    }

    /// Its own file, its sensor log, and every file that its agents source.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let others = self.trial.iter().flat_map(|trial| &trial.others);
        let sources = [self]
            .into_iter()
            .chain(others)
            .flat_map(|it| it.program.files());
        sources
            .map(Path::new)
            .chain([&*self.path, &self.agent_path])
            .chain(self.log_path())
    }

    /// Has the agent learn in every state, whatever its own commands say.
    pub fn learn_always(&mut self) {
        let settings = &mut self.program.settings;
        self.overrules_agent =
            settings.bottom_only || settings.learning.is_some_and(|it| it != Learning::Always);
        (settings.learning, settings.bottom_only) = (None, false);
        self.options.learn = Some(true);
    }

    /// The boards that it has a budget for, and is meant for.
    pub fn budgeted_boards(&self) -> impl Iterator<Item = TargetName> {
        self.budgets
            .keys()
            .copied()
            .filter(|&board| self.is_for(board))
    }

    /// Warnings of the link attributes and values that the agent expects and a robot lacks. Those of
    /// a scenario with a world are among its [`Scenario::warnings`] already.
    pub fn robot_slips(&self) -> Vec<String> {
        match self.trial {
            Some(_) => Vec::new(),
            None => crate::device::slips(&self.program, |_| None),
        }
    }

    /// The limits of a run on a board.
    pub fn budget(&self, board: &Board) -> Option<&Budget> {
        self.budgets.get(&board.target)
    }

    /// The file of its sensor log.
    pub fn log_path(&self) -> Option<&Path> {
        self.log.as_ref().map(SensorLog::path)
    }

    /// Whether it has an `[[expect]]` or a `[world.expect]`.
    pub fn has_expectations(&self) -> bool {
        !self.expectations.is_empty() || self.trial.as_ref().is_some_and(|it| !it.bounds.is_empty())
    }
}
