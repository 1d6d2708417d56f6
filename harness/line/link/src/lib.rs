//! The host's end of the link to soarlet's firmware.
//!
//! A [`Link`] loads an agent image, queues decisions and reads their reports, over any [`Port`]:
//! a real tower ([`Device`]), or an emulator in its own time ([`RcxPort`]). Beneath it, `channel`
//! gets each byte across exactly once. [`examine`] finds out what a brick is running, and
//! [`Link::connect`] downloads a [`Firmware`] if that is something else.

mod channel;
mod connect;
mod error;
mod firmware;
mod link;
mod rcx;

pub use connect::{Resident, examine};
pub use error::Error;
pub use firmware::Firmware;
pub use link::{Decision, End, Identity, Input, LOOKAHEAD, Link};
pub use rcx::RcxPort;
pub use soarlet_monitor::protocol::Wiring;
pub use soarlet_tower::{Device, Outcome, Port, Progress, Speed, flash};
