//! The places where a scenario runs, behind one trait.
//!
//! Every [`Target`] runs the one decision loop of `run`, on a stage of its own. [`Native`] gives it
//! the scenario's inputs. `tethered` sends them to a board's [`firmware`] too, and holds the board to
//! the host. In `drive` a simulated robot's sensors are the input. An emulated board shows its
//! steps to a recorder, [`size`] accounts for its bytes, and `culprit` explains a wrong checksum.
//! [`bench`](mod@bench) looks after real bricks.

pub mod bench;
#[cfg(feature = "cortex-m0")]
mod cortex_m0;
mod culprit;
mod drive;
mod emulated;
pub mod firmware;
mod native;
mod rcx;
mod run;
mod serial;
mod serve;
pub mod size;
mod steps;
mod tethered;
mod watcher;

use soarlet_model::Error;
pub use soarlet_model::{Step, TargetName};

pub use drive::scripted;
use firmware::Firmwares;
pub use native::Native;
pub use run::{Autopsy, Client, Ending, OnStep, Outcome, RunOptions, Target};
pub use serial::{Live, Rig, Serial};
pub use serve::{Served, serve};
pub use steps::count_steps;

/// The targets that this build runs without hardware, from `native` on.
pub const EMULATED: &[TargetName] = &[
    TargetName::Native,
    TargetName::Rcx,
    #[cfg(feature = "cortex-m0")]
    TargetName::CortexM0,
];

/// Makes a target that needs no hardware.
pub fn open(name: TargetName, firmwares: &Firmwares) -> Result<Box<dyn Target>, Error> {
    match name {
        TargetName::Native => Ok(Box::new(Native)),
        TargetName::Serial => {
            Err(Error::input("`serial` needs a tower").help("give --port DEV to `run` or `test`"))
        }
        _ => Ok(emulated::emulate(firmwares.get(name)?).unwrap_or_else(|| {
            Err(
                Error::input(format_args!("this build has no `{name}` target")).help(format_args!(
                    "build with `--features {name}`, which needs cmake, pkg-config and libclang"
                )),
            )
        })?),
    }
}
