//! The devices' beat, from the watchdog timer in its interval mode. The other three timers are the
//! stopwatch, the speaker and the infrared carrier.

use crate::chip::{self, read, write_word};
use crate::{Rcx, serial};

const TCSR: u16 = 0xffa8;
const VECTOR: u16 = 0xfdbe;

/// Only a word with this high byte gets through to TCSR.
const PASSWORD: u16 = 0xa500;
/// Enabled, on the clock over 128, with the overflow flag clear.
const RUNNING: u16 = 0x23;
/// 256 counts.
pub const MICROSECONDS: u16 = 2048;

pub fn init() {
    chip::set_vector(VECTOR, on_beat);
}

#[inline(always)]
pub fn set(on: bool) {
    write_word(TCSR, PASSWORD | if on { RUNNING } else { 0 });
}

extern "C" fn on_beat() {
    // The flag is cleared by reading it and then writing 0.
    read(TCSR);
    set(true);
    if let Some(byte) = serial::eavesdrop() {
        soarlet_monitor::interject(byte);
    }
    soarlet_monitor::beat::<Rcx>();
}
