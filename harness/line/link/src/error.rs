//! Why firmware could not be driven.

use std::io;

/// A failure of the target or the link, or a firmware file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The port, the tower or the brick failed.
    #[error(transparent)]
    Tower(#[from] soarlet_tower::Error),
    /// The firmware stayed at one request. The text says where, if an emulator can tell.
    #[error("the firmware hangs: {0}")]
    Hung(String),
    /// The firmware said something that the protocol has no place for.
    #[error("the firmware broke the protocol: {0}")]
    Protocol(&'static str),
    /// Nothing answers on a plain serial port.
    #[error(
        "the board does not answer. If it lacks soarlet's firmware, copy what `soarlet flash --board \
         microbit --hex FILE` writes onto its drive"
    )]
    NoAnswer,
    /// The firmware is of another release.
    #[error("the firmware is of another release, with another protocol. Build or flash it again")]
    Version,
    /// The board runs something else.
    #[error("the board does not run soarlet's firmware, so it has no agent")]
    NoMonitor,
    /// A check inside the firmware failed, which is a bug and no limit of the agent's.
    #[error("the firmware stopped on a failed internal check (fault 0)")]
    Aborted,
    /// The firmware's stack outgrew its memory.
    #[error(
        "the firmware ran out of stack (fault 9). Nest negations and arithmetic less deeply in the \
         agent's rules"
    )]
    StackOverrun,
    /// An agent image reaches outside the firmware's heap.
    #[error("the agent image starts at {start:04x}, outside the firmware's heap at {floor:04x}")]
    OutsideHeap {
        /// The image's lowest address.
        start: u16,
        /// The heap's.
        floor: u16,
    },
    /// A file that is no usable firmware, and why.
    #[error("{0}")]
    Firmware(String),
}

impl Error {
    /// Whether the fault lies in what the user gave, and not in the target or the link.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Firmware(_) | Self::OutsideHeap { .. })
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Tower(error.into())
    }
}

impl From<soarlet_tower::ImageError> for Error {
    fn from(error: soarlet_tower::ImageError) -> Self {
        Self::Firmware(error.to_string())
    }
}
