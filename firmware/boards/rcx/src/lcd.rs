//! The display, over I2C on two pins of port 6.
//!
//! The ROM's display routines are not used, because their buffer lies in the middle of the heap.

use crate::chip::{read, write};
use crate::power::P6DR;
use soarlet_monitor::Show;

const SCL: u8 = 0x20;
const SDA: u8 = 0x40;

/// The controller's address, then: display on, data pointer to 0, select the device, no blinking.
const PREAMBLE: [u8; 5] = [0x7c, 0xc8, 0x80, 0xe0, 0x70];

// The figure, in segment byte 0.
const STANDING: u8 = 0x07;
const WALKING: u8 = 0x0b;

// The segments of the last digit before the figure. They lie in three bytes, and are packed so
// that a mask or a shift puts each in its place.
const TOP: u8 = 0x10;
const MIDDLE: u8 = 0x20;
const BOTTOM: u8 = 0x80;
const TOP_RIGHT: u8 = 0x02;
const BOTTOM_RIGHT: u8 = 0x08;
const TOP_LEFT: u8 = 0x01;
const BOTTOM_LEFT: u8 = 0x04;
const BARS: u8 = TOP | MIDDLE | BOTTOM;
const RIGHT: u8 = TOP_RIGHT | BOTTOM_RIGHT;
const LEFT: u8 = TOP_LEFT | BOTTOM_LEFT;

const NUMERALS: [u8; 10] = [
    TOP | BOTTOM | LEFT | RIGHT,
    RIGHT,
    BARS | TOP_RIGHT | BOTTOM_LEFT,
    BARS | RIGHT,
    MIDDLE | TOP_LEFT | RIGHT,
    BARS | TOP_LEFT | BOTTOM_RIGHT,
    BARS | LEFT | BOTTOM_RIGHT,
    TOP | RIGHT,
    BARS | LEFT | RIGHT,
    BARS | TOP_LEFT | RIGHT,
];

// An E in the digit before that one: its bars in byte 1, and its left side in byte 6.
const E_BARS: u8 = 0x0b;
const E_LEFT: u8 = 0xa0;

#[inline(always)]
pub fn show(what: Show) {
    match what {
        Show::Stopped => refresh(STANDING, 0),
        Show::Running => refresh(WALKING, 0),
        Show::Fault(code) => refresh(
            STANDING,
            *NUMERALS.get(usize::from(code)).unwrap_or(&MIDDLE),
        ),
    }
}

pub fn blank() {
    refresh(0, 0);
}

/// Shows a figure and, if there is a numeral, an E before it.
#[inline(never)]
fn refresh(figure: u8, numeral: u8) {
    let error = if numeral == 0 { 0 } else { 0xff };
    // The start condition: data falls while the clock is high.
    set_lines(SCL);
    set_lines(0);
    PREAMBLE.iter().for_each(|&byte| send(byte));
    send(figure | numeral & BARS);
    send(error & E_BARS);
    send(0);
    send(0);
    send(numeral & RIGHT);
    send((numeral & LEFT) << 5);
    send(error & E_LEFT);
    send(0);
    send(0);
    // The stop condition: data rises while the clock is high.
    set_lines(0);
    set_lines(SCL);
    set_lines(SCL | SDA);
}

/// Eight bits from the top, then a clock for the acknowledge. The data line is low by then, so it
/// does not fight the controller.
#[inline(never)]
fn send(mut byte: u8) {
    for _ in 0..9u8 {
        let data = byte >> 1 & SDA;
        set_lines(data);
        set_lines(data | SCL);
        set_lines(data);
        byte <<= 1;
    }
}

/// The call takes over 5 microseconds, which keeps the bus below its limit of 100 kHz.
#[inline(never)]
fn set_lines(lines: u8) {
    write(P6DR, read(P6DR) & !(SCL | SDA) | lines);
}
