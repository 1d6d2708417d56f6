//! The 25 LEDs, which are wired as three rows of nine and lit a row at a time.
//!
//! They show one character. A longer text is shown a character at a time, with a gap after each.

use soarlet_monitor::{Shared, Show, globals};

use crate::chip::gpio;

/// A row is on while its pin is high, and an LED of it while its column's pin is low.
const FIRST_ROW_PIN: u32 = 13;
const FIRST_COLUMN_PIN: u32 = 4;
const ROWS: u32 = 0b111 << FIRST_ROW_PIN;
const COLUMNS: u32 = 0x1ff << FIRST_COLUMN_PIN;

/// The row and the column, from 1 as on the schematic, of the LEDs that a character uses: the middle
/// three of each line, from the top left.
#[rustfmt::skip]
const WIRING: [(u8, u8); 15] = [
    (2, 4), (1, 2), (2, 5),
    (3, 5), (3, 6), (3, 7),
    (1, 9), (2, 3), (3, 9),
    (1, 7), (1, 6), (1, 5),
    (2, 7), (3, 1), (2, 6),
];

/// A character: an octal digit for each of its five lines.
type Glyph = u16;
const DIGITS: [Glyph; 10] = [
    0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71222, 0o75757, 0o75717,
];
const MINUS: Glyph = 0o00700;
const E: Glyph = 0o74647;
const DOT: Glyph = 0o00200;
const PAUSE: Glyph = 0o05550;

/// Of every so many ticks, a character of a longer text has the first few.
const TICKS_A_CHARACTER: u8 = 250;
const TICKS_LIT: u8 = 200;

globals! {
    /// From the last character to the first.
    static TEXT: [Shared<Glyph>; 6] = [const { Shared::new(0) }; 6];
    static LENGTH: Shared<u8> = Shared::new(0);
    /// The character that is shown. One past the text is the gap before it starts again.
    static PLACE: Shared<u8> = Shared::new(0);
    static TICKS: Shared<u8> = Shared::new(0);
    static ROW: Shared<u8> = Shared::new(0);
}

pub fn start() {
    gpio::DIRSET.write(ROWS | COLUMNS);
}

pub fn show(what: Show) {
    let (sign, number) = match what {
        Show::Stopped | Show::LowBattery => (Some(PAUSE), None),
        Show::Running => (Some(DOT), None),
        Show::Fault(code) => (Some(E), Some(code)),
        Show::Number(number) => ((number < 0).then_some(MINUS), Some(number.unsigned_abs())),
    };
    let rests = core::iter::successors(number, |rest| Some(rest / 10).filter(|&it| it != 0));
    let glyphs = rests.map(|rest| DIGITS[usize::from(rest % 10)]).chain(sign);
    let length = TEXT
        .iter()
        .zip(glyphs)
        .map(|(place, glyph)| place.set(glyph))
        .count();
    LENGTH.set(length as u8);
}

/// Lights the next row.
pub fn tick() {
    let (row, glyph) = (if ROW.get() == 3 { 1 } else { ROW.get() + 1 }, next_glyph());
    ROW.set(row);
    let mut lit = 0;
    for (bit, &(own_row, column)) in WIRING.iter().rev().enumerate() {
        if own_row == row && glyph >> bit & 1 != 0 {
            lit |= 1 << (FIRST_COLUMN_PIN + u32::from(column) - 1);
        }
    }
    gpio::OUTCLR.write(ROWS | lit);
    gpio::OUTSET.write(COLUMNS & !lit | 1 << (FIRST_ROW_PIN + u32::from(row) - 1));
}

fn next_glyph() -> Glyph {
    let length = LENGTH.get();
    if length == 1 {
        return TEXT[0].get();
    }
    TICKS.set(TICKS.get() + 1);
    if TICKS.get() == TICKS_A_CHARACTER {
        TICKS.set(0);
        PLACE.set(PLACE.get().min(length).checked_sub(1).unwrap_or(length));
    }
    let is_lit = PLACE.get() < length && TICKS.get() < TICKS_LIT;
    TEXT.get(usize::from(PLACE.get()))
        .filter(|_| is_lit)
        .map_or(0, Shared::get)
}
