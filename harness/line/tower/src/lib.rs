//! LEGO's infrared towers, and firmware download through the RCX's ROM. It knows nothing of Soar.
//!
//! - A [`Port`] carries bytes to a board and keeps the time. [`Device`] is a real one; an emulator
//!   can be another. A [`Line`] makes requests over it, and copes with echo, delay and noise.
//! - The rest is for the RCX's ROM. Each [`Round`] asks what a brick runs. An [`Image`] is firmware
//!   that the ROM will accept, and [`flash`] downloads it.

mod blocks;
mod device;
mod error;
mod flash;
mod image;
mod line;
mod packet;
mod port;
mod rom;
mod search;
mod srec;
mod stub;

pub use device::Device;
pub use error::Error;
pub use flash::{Outcome, Progress, flash};
pub use image::{Image, ImageError};
pub use line::{Exchange, Heard, Line, Meaning, Patience, Quality};
pub use port::{Kind, Port, Speed};
pub use rom::Version;
pub use search::{Found, Round};
