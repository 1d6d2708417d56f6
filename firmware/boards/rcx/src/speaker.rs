//! The speaker: timer 0 toggles its pin.

use crate::chip::write;

const TCR: u16 = 0xffc8;
const TCSR: u16 = 0xffc9;
const TCORA: u16 = 0xffca;

const CLEAR_ON_A: u8 = 0x08;
const TOGGLE_ON_A: u8 = 0x03;

// The bits of TCR for the chip's clock over 64 and over 1,024.
const FAST: u8 = 2;
const SLOW: u8 = 3;

/// Takes the fast clock if half a period of it fits the counter's eight bits.
pub fn sound(hertz: u16) {
    // The counts in half a period, as a fraction of 16-bit numbers.
    let (clock, dividend, divisor): (u8, u16, u16) = match hertz {
        490.. => (FAST, 62_500, hertz / 2),
        _ => (SLOW, 7_812, hertz),
    };
    write(TCORA, ((dividend - divisor / 2) / divisor) as u8);
    write(TCSR, TOGGLE_ON_A);
    write(TCR, CLEAR_ON_A | clock);
}

/// The pin goes back to its port, which holds it low.
#[inline(never)]
pub fn hush() {
    write(TCR, 0);
    write(TCSR, 0);
}
