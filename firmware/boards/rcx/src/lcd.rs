//! The display, over I2C on two pins of port 6.
//!
//! The ROM's display routines are not used, because their buffer lies in the middle of the heap.

use crate::chip::{read, write};
use crate::power::{P6DR, SCL, SDA};
use core::cell::Cell;
use soarlet_monitor::{Show, globals};

const ADDRESS: u8 = 0x7c;
// The commands for the display's mode, each with the bit that says another command follows.
const ON: u8 = 0xc8;
const OFF: u8 = 0xc0;
const POINTER_TO_0: u8 = 0x80;
const SELECT_DEVICE: u8 = 0xe0;
/// The last command. Segments follow it.
const NO_BLINKING: u8 = 0x70;

// The figure, in segment byte 0.
const STANDING: u8 = 0x07;
const WALKING: u8 = 0x0b;

/// In segment byte 4.
const BATTERY: u8 = 0x01;
/// In segment byte 7.
const MINUS: u8 = 0x40;

// The segments of a digit. They lie in up to three bytes, and are packed so that a mask or a shift
// puts each in its place.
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

const E: u8 = BARS | LEFT;
/// In place of a number.
const BLANK: u16 = 0x8000;

globals! {
    /// The segments of the four digits before the figure, from the right.
    static DIGITS: [Cell<u16>; 4] = [const { Cell::new(0) }; 4];
}

#[inline(always)]
pub fn show(what: Show) {
    match what {
        Show::Stopped => draw(STANDING, 0, BLANK),
        Show::LowBattery => draw(STANDING, BATTERY, BLANK),
        Show::Fault(code) => draw(STANDING, 0, code),
        Show::Running => draw(WALKING, 0, BLANK),
        Show::Number(number) => {
            let sign = if number < 0 { MINUS } else { 0 };
            draw(WALKING, sign, number.unsigned_abs().min(9999));
        }
    }
}

pub fn switch_off() {
    refresh(OFF, 0, 0);
}

/// A number beside the standing figure is a fault's.
#[inline(never)]
fn draw(figure: u8, icons: u8, mut number: u16) {
    for digit in DIGITS.iter() {
        digit.set(0);
        if number < BLANK {
            let tens = number / 10;
            let ones = (number as u8).wrapping_sub((tens as u8).wrapping_mul(10));
            digit.set(NUMERALS.get(usize::from(ones)).map_or(0, |&it| it.into()));
            number = if tens == 0 { BLANK } else { tens };
        }
    }
    if figure == STANDING && DIGITS[0].get() != 0 {
        DIGITS[1].set(E.into());
    }
    refresh(ON, figure, icons);
}

#[inline(never)]
fn refresh(mode: u8, figure: u8, icons: u8) {
    let [ones, tens, hundreds, thousands] = &*DIGITS;
    // The start condition: data falls while the clock is high.
    set_lines(SCL);
    set_lines(0);
    send(ADDRESS);
    send(mode);
    send(POINTER_TO_0);
    send(SELECT_DEVICE);
    send(NO_BLINKING);
    send((ones.get() as u8) & BARS | figure);
    send_bars(0, tens.get() as u8);
    send(0);
    send_bars(thousands.get() as u8, hundreds.get() as u8);
    send_sides(0, ones.get() as u8, icons & BATTERY);
    send_sides(ones.get() as u8, tens.get() as u8, 0);
    send_sides(tens.get() as u8, 0, 0);
    send_sides(thousands.get() as u8, thousands.get() as u8, icons & MINUS);
    send_sides(hundreds.get() as u8, hundreds.get() as u8, 0);
    // The stop condition: data rises while the clock is high.
    set_lines(0);
    set_lines(SCL);
    set_lines(SCL | SDA);
}

/// Sends a byte that has the bars of two digits.
#[inline(never)]
fn send_bars(high: u8, low: u8) {
    send(high & BARS | (low & BARS) >> 4);
}

/// Sends a byte that has the left side of one digit and the right side of one.
#[inline(never)]
fn send_sides(left: u8, right: u8, icon: u8) {
    send((left & LEFT) << 5 | right & RIGHT | icon);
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
