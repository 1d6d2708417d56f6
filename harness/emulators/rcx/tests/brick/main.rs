//! The brick and its towers, tested with programs built by `h8300-hms-gcc`, and with the
//! downloaders and the operating system that real bricks are used with.

mod compiled;
mod loader;
mod peripherals;
#[cfg(unix)]
mod real_time;
mod rom;
mod stops;
mod timing;
mod toolchain;
mod tower;

use std::time::Duration;

/// A millisecond, in states.
const MS: u64 = soarlet_rcx::STATES_PER_SECOND / 1000;

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}
