//! An emulated LEGO RCX and the infrared tower that talks to it.
//!
//! - A [`Brick`] is an H8/300 CPU, the RCX's memory map (`board`), the H8/3292's on-chip units
//!   (`chip`), a display, and a stand-in for LEGO's ROM (`rom`). It runs in emulated time, counted
//!   in states, and ends with a [`Stop`] when a program goes astray. An [`Observer`] can watch it.
//! - A [`Tower`] holds a brick and gives a host the calls of a serial port, which advance emulated
//!   time. The line between the two is modelled bit by bit, with [`Faults`] on request.
//! - A [`Server`] puts a tower on a pseudo-terminal, in real time.
//!
//! ```
//! use soarlet_rcx::{Brick, Tower};
//! use std::time::Duration;
//!
//! let mut tower = Tower::serial(Brick::new());
//! let ping = [0x55, 0xff, 0x00, 0x10, 0xef, 0x10, 0xef];
//! tower.write(&ping)?;
//! tower.wait(Duration::from_millis(50))?;
//!
//! let mut heard = [0; 14];
//! assert_eq!(tower.read(&mut heard, Duration::ZERO)?, 14);
//! assert_eq!(heard[..7], ping);
//! assert_eq!(heard[7..], [0x55, 0xff, 0x00, 0xef, 0x10, 0xef, 0x10]);
//! # Ok::<(), soarlet_rcx::Stop>(())
//! ```

mod board;
mod brick;
mod chip;
mod faults;
mod infrared;
mod lcd;
mod line;
mod motors;
mod observer;
mod panel;
#[cfg(unix)]
mod pty;
mod rom;
mod screen;
#[cfg(unix)]
mod server;
mod stack;
mod stop;
mod time;
mod tower;

pub use brick::{Brick, ImageError};
pub use faults::{Adapter, Faults};
pub use infrared::Flash;
pub use line::Format;
pub use motors::Effort;
pub use observer::{Flow, Observer, Step};
pub use panel::{Key, Motor, Sensor, Sign};
pub use screen::{Figure, Screen};
#[cfg(unix)]
pub use server::{Change, ServeError, Server};
pub use soarlet_h8::Cpu;
pub use stop::{Cause, Stop};
pub use time::{STATES_PER_SECOND, duration_of, states_in};
pub use tower::Tower;
