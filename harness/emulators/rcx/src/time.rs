//! Emulated time, which is a count of the CPU's states since the brick was made.

use std::time::Duration;

/// The RCX's clock rate. One state is 62.5 ns.
pub const STATES_PER_SECOND: u64 = 16_000_000;

pub const MILLISECOND: u64 = STATES_PER_SECOND / 1000;

/// The time of an event that is not coming.
pub const NEVER: u64 = u64::MAX;

/// The number of whole states in a span of emulated time.
pub fn states_in(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos() * 2 / 125).unwrap_or(NEVER)
}

/// How long a brick takes over this many states.
pub fn duration_of(states: u64) -> Duration {
    let nanoseconds = (states % STATES_PER_SECOND * 125).div_ceil(2);
    Duration::new(states / STATES_PER_SECOND, nanoseconds as u32)
}

/// The time `states` after `now`, held far enough below [`NEVER`] for sums not to overflow.
pub fn after(now: u64, states: u64) -> u64 {
    now.saturating_add(states).min(NEVER / 2)
}
