//! The host's end of the link to soarlet's firmware.
//!
//! A [`Link`] loads an agent image, queues decisions and reads their reports, over any [`Port`]: a
//! real one ([`Device`]), or an emulator in its own time. Beneath it, `channel` gets each byte across
//! exactly once, and `listener` tells replies from noise. None of these knows a board.
//!
//! Only `rom` knows the RCX: a [`Contact`] finds out what a brick is running, and downloads a
//! [`Firmware`] if that is something else.

mod channel;
mod error;
mod link;
mod listener;
mod optional;
mod rom;
mod stop;

pub use error::Error;
pub use link::{Decision, End, Identity, Input, LOOKAHEAD, Link};
pub use rom::{Contact, Firmware, Resident};
pub use soarlet_monitor::protocol::{Logbook, Signature, Wiring};
pub use soarlet_tower::{Device, Found, Kind, Outcome, Port, Progress, Quality, Speed};
pub use stop::Stoppable;
