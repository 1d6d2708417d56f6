//! The Run and On-Off keys.

use crate::chip::read;
use crate::power::P4DR;
use crate::timer;
use core::cell::Cell;
use soarlet_monitor::{Key, globals};

// The bits of port 4, which read 0 while their key is down.
const ON_OFF: u8 = 0x02;
const RUN: u8 = 0x04;

globals! {
    static PRESSED: Cell<u8> = Cell::new(0);
}

/// Notes the keys that are down. The timer calls it, so that a long decision misses no press.
#[inline(always)]
pub fn sample() {
    PRESSED.set(PRESSED.get() | !read(P4DR) & (ON_OFF | RUN));
}

pub fn take() -> Option<Key> {
    sample();
    match PRESSED.replace(0) {
        0 => None,
        RUN => Some(Key::Run),
        _ => Some(Key::OnOff),
    }
}

/// Waits until the keys have been up at two timer overflows in a row, which outlasts their bounce.
#[inline(never)]
pub fn await_release() {
    loop {
        PRESSED.set(0);
        sample();
        timer::await_overflow();
        if PRESSED.get() == 0 {
            return;
        }
    }
}
