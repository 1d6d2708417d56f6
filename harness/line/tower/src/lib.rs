//! LEGO's infrared towers, and firmware download through the RCX's ROM. It knows nothing of Soar.
//!
//! - A [`Port`] carries bytes to a brick and keeps the time. [`Device`] is a real serial or USB
//!   tower; an emulator can be another. [`wake`], [`send`] and [`listen`] deal with a tower's habits.
//! - [`Rom`] makes the ROM's requests, with retries that never run one twice.
//! - An [`Image`] is firmware that the ROM will accept, and [`flash`] downloads it.

mod brickos;
mod device;
mod error;
mod flash;
mod image;
mod packet;
mod port;
mod rom;
mod srec;
mod stub;

pub use device::Device;
pub use error::Error;
pub use flash::{Outcome, Progress, flash};
pub use image::{Image, ImageError};
pub use port::{Kind, Port, Speed, listen, send, wake};
pub use rom::{Rom, Versions};
