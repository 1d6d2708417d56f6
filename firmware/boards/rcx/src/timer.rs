//! The 16-bit free-running timer: the kernel's stopwatch, and a tick every 32.8 ms.

use crate::chip::{self, read, read_word, write, write_word};
use crate::{Rcx, serial};
use soarlet_monitor::{Shared, globals};

const TIER: u16 = 0xff90;
const TCSR: u16 = 0xff91;
const FRC: u16 = 0xff92;
const TCR: u16 = 0xff96;
const OVERFLOW_VECTOR: u16 = 0xfda6;

/// The number of the overflow bit, in both TIER and TCSR.
const OVERFLOW: u8 = 1;
const CLOCK_OVER_8: u8 = 1;
pub const STATES_PER_TICK: u8 = 8;

globals! {
    static OVERFLOWS: Shared<u16> = Shared::new(0);
}

pub fn init() {
    chip::set_vector(OVERFLOW_VECTOR, on_overflow);
    write(TCR, CLOCK_OVER_8);
    // The ROM has the counter cleared each millisecond.
    write(TCSR, 0);
    write(TIER, 1 << OVERFLOW);
}

pub fn shut_down() {
    write(TIER, 0);
}

/// Starts from zero, so that only a call of more than 32 ms is interrupted at all.
#[inline(always)]
pub fn start() {
    write_word(FRC, 0);
    chip::clear_bit(TCSR, OVERFLOW);
    OVERFLOWS.set(0);
}

#[inline(always)]
pub fn stop() -> u32 {
    chip::mask_interrupts();
    widen(read_word(FRC))
}

#[inline(never)]
fn widen(count: u16) -> u32 {
    let mut overflows = OVERFLOWS.get();
    // An overflow that is still pending came before the count was read if that count is low.
    if read(TCSR) & 1 << OVERFLOW != 0 && count < 0x8000 {
        overflows = overflows.wrapping_add(1);
    }
    chip::unmask_interrupts();
    u32::from(overflows) << 16 | u32::from(count)
}

extern "C" fn on_overflow() {
    chip::clear_bit(TCSR, OVERFLOW);
    let overflows = OVERFLOWS.get().wrapping_add(1);
    OVERFLOWS.set(overflows);
    soarlet_monitor::watch::<Rcx>();
    if overflows.is_multiple_of(4) {
        serial::repeat_busy();
    }
}
