//! What a target is, and the one loop in which each makes its decisions.

mod meter;
mod stage;

use std::collections::BTreeMap;

use soarlet_agent::{Agent, Configuration, End, Fault};
use soarlet_kernel::brick;
use soarlet_lang::Rule;
use soarlet_measure::{Charges, Difference, Profile, Recorder};
use soarlet_model::scenario::Drive;
use soarlet_model::text::grouped;
use soarlet_model::{Error, Provenance, Scenario, Step, TargetName};

pub(crate) use stage::{Decided, Stage, run};

use crate::firmware::{Firmware, LOWEST_FLOOR};

/// Takes each decision of a run as it ends. An error ends the run.
pub type OnStep<'a> = dyn FnMut(&Step) -> Result<(), Error> + 'a;

/// Something that runs scenarios, perhaps several at a time.
pub trait Target: Sync {
    /// Which target it is.
    fn name(&self) -> TargetName;

    /// What it runs, unless it is the host.
    fn firmware(&self) -> Option<&Firmware>;

    /// Runs a scenario from its first decision, in memory that does not grow with its length.
    fn run(
        &self,
        scenario: &Scenario,
        options: &RunOptions,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error>;
}

/// Something outside that closes the loop.
pub trait Client: Sync {
    /// Gives `agent` its next input, and tells whether there was any. None ends the run.
    fn feed(&self, agent: &mut Agent) -> Result<Option<bool>, Error>;

    /// Sees a decision, and the agent as that has left it.
    fn follow(&self, step: &Step, agent: &Agent);
}

/// How to run, and what to gather besides the trace. Gathering changes no trace and no count.
#[derive(Clone, Copy, Default)]
pub struct RunOptions<'a> {
    /// Fill in [`Step::metrics`] and [`Outcome::profile`], as far as the target can.
    pub measure: bool,
    /// Fill in [`Step::details`].
    pub deep: bool,
    /// Fill in [`Outcome::charges`], unless the run is `deep`. Its cycles need `measure`.
    pub rules: bool,
    /// Fill in [`Outcome::autopsy`] on an emulator, which is slow.
    pub writers: bool,
    /// Fill in [`Outcome::chunks`].
    pub chunks: bool,
    /// Give the agent only this much heap. The host then has the brick's 16-bit words.
    pub heap_bytes: Option<u16>,
    /// Take each decision's input from here too, once it has seen the decision before.
    pub client: Option<&'a dyn Client>,
}

impl RunOptions<'_> {
    /// The agent's configuration in the heap of `firmware`, or on the host if there is none.
    pub fn configuration(
        &self,
        scenario: &Scenario,
        firmware: Option<&Firmware>,
    ) -> Result<Configuration, Error> {
        match (firmware, self.heap_bytes) {
            (Some(firmware), _) => self.on_board(brick::TOP - firmware.heap_bytes(scenario)),
            (None, Some(_)) => self.on_board(LOWEST_FLOOR),
            (None, None) => Ok(Configuration::Host),
        }
    }

    /// Those for the other robots of a world, of which nothing is gathered.
    pub(crate) fn for_partner(&self) -> Self {
        Self {
            heap_bytes: self.heap_bytes,
            ..Self::default()
        }
    }

    /// Compiles the scenario's agent for that, set to gather what these options ask for.
    pub(crate) fn agent(
        &self,
        scenario: &Scenario,
        firmware: Option<&Firmware>,
    ) -> Result<Agent, Error> {
        let mut agent = scenario.agent(self.configuration(scenario, firmware)?)?;
        if self.deep {
            agent.watch();
        }
        Ok(agent)
    }

    /// What is to watch an emulated board that runs `firmware`, if anything.
    pub(crate) fn recorder(&self, firmware: &Firmware) -> Option<Recorder> {
        (self.measure || self.writers).then(|| {
            let mut recorder = Recorder::new(firmware.elf(), firmware.source_map());
            if self.writers {
                recorder.note_writes();
            }
            recorder
        })
    }

    /// The 16-bit configuration on a board whose heap starts at `floor`.
    fn on_board(&self, floor: u16) -> Result<Configuration, Error> {
        let available = brick::TOP.saturating_sub(floor);
        match self.heap_bytes.unwrap_or(available) {
            bytes if bytes <= available => Ok(Configuration::Brick {
                floor: brick::TOP - bytes,
            }),
            _ => Err(Error::input(format_args!(
                "this target has only {} bytes of heap",
                grouped(available.into())
            ))),
        }
    }
}

/// Why a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// All of the scenario's decisions ran.
    Limit,
    /// The agent halted.
    Halt,
    /// The agent interrupted itself.
    Interrupt,
    /// The kernel met one of its limits. That decision has no [`Step`].
    Fault(Fault),
    /// The firmware did not do what the same kernel does on the host, in this way.
    Diverged(String),
}

impl From<End> for Ending {
    fn from(end: End) -> Self {
        match end {
            End::Halt => Self::Halt,
            End::Interrupt => Self::Interrupt,
            End::Fault(fault) => Self::Fault(fault),
        }
    }
}

/// A board's heap beside its twin's.
#[derive(Clone, Debug)]
pub struct Autopsy {
    /// How many words differ.
    pub count: usize,
    /// The first few of them, in the order in which the board last wrote them.
    pub first: Vec<Difference>,
    /// The address of the instruction that last wrote each word.
    pub writers: BTreeMap<u16, u32>,
}

impl Autopsy {
    pub(crate) const SHOWN: usize = 3;
}

/// How a run ended, and what was gathered over the whole of it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The real board that made it, if one did.
    pub provenance: Option<Provenance>,
    /// Why it ended.
    pub ending: Ending,
    /// The rule or function behind a fault, where that is known.
    pub cause: Option<String>,
    /// What the run met that Soar would warn of.
    pub warnings: Vec<String>,
    /// The last decision that was begun.
    pub decisions: u64,
    /// The learned rules, read from the target's memory.
    pub chunks: Vec<Rule>,
    /// What each rule did and cost.
    pub charges: Option<Charges>,
    /// How an emulated board's heap stands to its twin's at the end.
    pub autopsy: Option<Autopsy>,
    /// The cycles by function, on an emulator.
    pub profile: Option<Profile>,
    /// What the robot did, if the run drove one through a world.
    pub drive: Option<Drive>,
}

impl Outcome {
    /// What went wrong, if the run ended in a fault or a divergence.
    pub fn failure(&self) -> Option<String> {
        self.ending.failure(self.decisions, self.cause.as_deref())
    }
}

impl Ending {
    /// The same, for a run that ended so in decision `at`.
    pub(crate) fn failure(&self, at: u64, cause: Option<&str>) -> Option<String> {
        match self {
            Ending::Limit | Ending::Halt | Ending::Interrupt => None,
            Ending::Fault(fault) => Some(match cause {
                Some(cause) => format!("fault at decision {at}: {fault}: {cause}"),
                None => format!("fault at decision {at}: {fault}"),
            }),
            Ending::Diverged(how) => Some(format!("the firmware diverges at decision {at}: {how}")),
        }
    }
}
