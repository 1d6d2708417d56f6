//! The places where a scenario runs, behind one trait.
//!
//! [`Native`] calls the kernel. Every other target gives `tethered` a link to a board's firmware.

#[cfg(feature = "cortex-m0")]
mod cortex_m0;
mod name;
mod native;
mod rcx;
mod serial;
mod tethered;
mod twin;

use soarlet_agent::{Agent, Configuration, End, Fault, Row, RuleWork};
use soarlet_kernel::brick;
use soarlet_lang::Rule;

pub use name::TargetName;
pub use native::Native;
pub(crate) use rcx::Watcher;
pub use serial::{Live, Rig, Serial};

use crate::firmware::{Firmware, Firmwares};
use crate::measure::{Metrics, Profile};
use crate::text::grouped;
use crate::world::Drive;
use crate::{Error, Scenario};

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

/// What a run should gather besides its trace. None of it changes a trace or a count.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunOptions {
    /// Fill in [`Step::metrics`] and [`Outcome::profile`], as far as the target can.
    pub measure: bool,
    /// Fill in [`Step::details`].
    pub deep: bool,
    /// Fill in [`Outcome::match_work`].
    pub match_work: bool,
    /// Fill in [`Outcome::chunks`].
    pub chunks: bool,
    /// Give the agent only this much heap. The host then has the brick's 16-bit words.
    pub heap_bytes: Option<u16>,
}

impl RunOptions {
    /// Compiles the scenario's agent, set to gather what these options ask for.
    pub(crate) fn agent(
        &self,
        scenario: &Scenario,
        configuration: Configuration,
    ) -> Result<Agent, Error> {
        let mut agent = scenario.agent(configuration)?;
        if self.deep || self.match_work {
            agent.watch(self.deep);
        }
        Ok(agent)
    }

    /// The 16-bit configuration on a board whose heap starts at `floor`.
    pub(crate) fn on_board(&self, floor: u16) -> Result<Configuration, Error> {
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

/// One decision that ran to its end.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Its number, from 1.
    pub decision: u64,
    /// Its rows of the trace, in order.
    pub rows: &'a [Row],
    /// Its firings and working-memory changes.
    pub details: &'a [Row],
    /// Whether the scenario changed the input link before it.
    pub had_input: bool,
    /// What it cost.
    pub metrics: Metrics,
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

/// How a run ended, and what was gathered over the whole of it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Why it ended.
    pub ending: Ending,
    /// The last decision that was begun.
    pub decisions: u64,
    /// The learned rules, read from the target's memory.
    pub chunks: Vec<Rule>,
    /// The match work of each rule, counted on the host.
    pub match_work: Vec<RuleWork>,
    /// The cycles by function, on an emulator.
    pub profile: Option<Profile>,
    /// What the robot did, if the run drove one through a world.
    pub drive: Option<Drive>,
}

impl Outcome {
    /// What went wrong, if the run ended in a fault or a divergence.
    pub fn failure(&self) -> Option<String> {
        let at = self.decisions;
        match &self.ending {
            Ending::Limit | Ending::Halt | Ending::Interrupt => None,
            Ending::Fault(fault) => Some(format!("fault at decision {at}: {fault}")),
            Ending::Diverged(how) => Some(format!("the firmware diverges at decision {at}: {how}")),
        }
    }
}

/// Makes a target that needs no hardware.
pub fn open(name: TargetName, firmwares: &Firmwares) -> Result<Box<dyn Target>, Error> {
    match name {
        TargetName::Native => Ok(Box::new(Native)),
        TargetName::Rcx => Ok(Box::new(rcx::Rcx::new(firmwares.get(name)?)?)),
        #[cfg(feature = "cortex-m0")]
        TargetName::CortexM0 => Ok(Box::new(cortex_m0::CortexM0(firmwares.get(name)?))),
        #[cfg(not(feature = "cortex-m0"))]
        TargetName::CortexM0 => Err(Error::input("this build has no `cortex-m0` target")
            .help("build with `--features cortex-m0`, which needs cmake, pkg-config and libclang")),
        TargetName::Serial => {
            Err(Error::input("`serial` needs a tower").help("give --port DEV to `run` or `test`"))
        }
    }
}
