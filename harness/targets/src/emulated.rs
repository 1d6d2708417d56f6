//! The emulator of each board.

use soarlet_model::{Error, TargetName};

use crate::culprit::{Emulated, Explained, Explains};
use crate::firmware::Firmware;

/// The target that runs `firmware` on an emulator of its board, if this build has one.
pub(crate) fn emulate(firmware: Firmware) -> Option<Result<Box<dyn Explains>, Error>> {
    fn explained<T: Emulated + 'static>(firmware: Firmware) -> Result<Box<dyn Explains>, Error> {
        Ok(Box::new(Explained(T::new(firmware)?)))
    }
    match firmware.board().target {
        TargetName::Rcx => Some(explained::<crate::rcx::Rcx>(firmware)),
        #[cfg(feature = "cortex-m0")]
        TargetName::CortexM0 => Some(explained::<crate::cortex_m0::CortexM0>(firmware)),
        _ => None,
    }
}
