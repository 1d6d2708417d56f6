//! A scenario with a world, whose inputs differ from one drive to the next.

use soarlet_model::Error;
use soarlet_model::scenario::Drive;
use soarlet_targets::{Native, Target, TargetName};
use soarlet_world::Journey;

use super::{Case, Check, Run};

/// A brick makes hundreds of decisions a second, and they are slow to replay through a link.
const MOST_REPLAYED: u64 = 1000;

/// The drives of one scenario so far.
pub(super) struct Drives {
    native: Drive,
    rcx: Option<Drive>,
}

impl Drives {
    pub fn after_native(native: Drive) -> Self {
        Self { native, rcx: None }
    }

    /// Only the host's drive can have an expected trace, since any change to the firmware changes
    /// what the brick's sees. Firmware is compared with the host on the same inputs instead.
    pub fn check(&mut self, check: &Check, target: &dyn Target) -> Result<Case, Error> {
        let (name, unrecorded) = (target.name(), &mut Vec::new());
        let (run, scenario) = match name {
            TargetName::Native => {
                let scenario = &self.native.replay;
                return Check { scenario, ..*check }.judge(target, check.native, unrecorded);
            }
            TargetName::Rcx => {
                let run = Run::new(target, check.scenario)?;
                self.rcx.clone_from(&run.outcome.drive);
                (run, self.latest().replay.clone())
            }
            TargetName::CortexM0 => {
                let mut replay = self.latest().replay.clone();
                replay.decisions = replay.decisions.min(MOST_REPLAYED);
                (Run::new(target, &replay)?, replay)
            }
            TargetName::Serial => return Ok(Case::not_run(name, "its world is simulated")),
        };
        let on_replay = Check {
            scenario: &scenario,
            baseline: None,
            expected: &[],
            native: &Run::new(&Native, &scenario)?,
            ..*check
        };
        on_replay.judge(target, &run, unrecorded)
    }

    pub fn journeys(self) -> Vec<(TargetName, Journey)> {
        let rcx = self.rcx.map(|drive| (TargetName::Rcx, drive.journey));
        let native = (TargetName::Native, self.native.journey);
        [native].into_iter().chain(rcx).collect()
    }

    fn latest(&self) -> &Drive {
        self.rcx.as_ref().unwrap_or(&self.native)
    }
}
