//! The ROM's display routines, which draw in a buffer and then send it.

use crate::Screen;
use crate::board::Board;
use crate::screen::{DIGITS, FIGURE, MINUS, NUMERALS, POINTS, STANDING, Segment, WALKING};

const BUFFER: usize = 0xef43;

// Icon codes
pub const STAND: u16 = 0x3006;
const WALK: u16 = 0x3007;
const FIRST_MARK: u16 = 0x3008;
const LAST_MARK: u16 = 0x3016;
const DATALOG: u16 = 0x3018;
const UPLOAD: u16 = 0x3019;
const DOWNLOAD: u16 = 0x301a;
const BATTERY: u16 = 0x301b;
const SHORT_RANGE: u16 = 0x301c;
const LONG_RANGE: u16 = 0x301d;
const EVERYTHING: u16 = 0x3020;

// Number formats
const SIGNED: u16 = 0x3001;
const PROGRAM: u16 = 0x3017;
const UNSIGNED: u16 = 0x301f;
const NO_POINT: u16 = 0x3002;

/// Selected and active for each sensor, then selected, left and right for each motor.
const MARKS: [Segment; 15] = [
    0o60, 0o61, 0o54, 0o50, 0o44, 0o24, 0o72, 0o36, 0o32, 0o06, 0o12, 0o42, 0o16, 0o46, 0o26,
];
const QUARTERS: [Segment; 4] = [0o20, 0o21, 0o23, 0o22];
const DOTS: [Segment; 5] = [0o64, 0o100, 0o104, 0o70, 0o74];
const BATTERY_LOW: Segment = 0o40;
const RANGE: [Segment; 2] = [0o62, 0o63];

fn buffer(board: &Board) -> Screen {
    Screen(std::array::from_fn(|n| board.memory[BUFFER + n]))
}

fn store(board: &mut Board, screen: Screen) {
    board.memory[BUFFER..][..9].copy_from_slice(&screen.0);
}

pub fn clear(board: &mut Board) {
    board.memory[BUFFER..][..10].fill(0);
}

pub fn refresh(board: &mut Board) {
    // Display on, pointer to 0, select the device, no blinking.
    let commands = [0xc8, 0x80, 0xe0, 0x70];
    let segments = buffer(board).0;
    board
        .chip
        .lcd
        .transfer(commands.into_iter().chain(segments));
}

pub fn icon(board: &mut Board, code: u16, show: bool) {
    let mut screen = buffer(board);
    let lit = |group: &[Segment]| group.iter().filter(|&&s| screen.is_lit(s)).count();
    let [arms, body] = FIGURE;
    // The segments that the code governs, and how many of them to light.
    let (group, count): (&[Segment], usize) = match code {
        STAND => (&[arms, body, STANDING, WALKING], 3),
        WALK => (&[arms, body, WALKING, STANDING], 3),
        FIRST_MARK..=LAST_MARK => (&[MARKS[usize::from(code - FIRST_MARK)]], 1),
        DATALOG => (&QUARTERS, (lit(&QUARTERS) + 1) % 5),
        UPLOAD => (&DOTS, (lit(&DOTS) + 1) % 6),
        DOWNLOAD => (&DOTS, (lit(&DOTS) + 5) % 6),
        BATTERY => (&[BATTERY_LOW], 1),
        SHORT_RANGE => (&RANGE, 1),
        LONG_RANGE => (&RANGE, 2),
        EVERYTHING if show => return store(board, Screen([0xff; 9])),
        _ => return,
    };
    for (n, &segment) in group.iter().enumerate() {
        screen.light(segment, show && n < count);
    }
    store(board, screen);
}

pub fn number(board: &mut Board, [format, value, point]: [u16; 3]) {
    let mut screen = buffer(board);
    let mut draw = |place: usize, numeral: Option<u16>| {
        let shape = numeral.map_or(0, |n| NUMERALS[usize::from(n % 10)]);
        for (bit, &segment) in DIGITS[place].iter().enumerate() {
            screen.light(segment, shape >> bit & 1 != 0);
        }
    };
    match format {
        PROGRAM => draw(4, Some(value)),
        SIGNED | UNSIGNED => {
            let negative = format == SIGNED && (value as i16) < 0;
            let magnitude = match format {
                SIGNED => (value as i16).unsigned_abs().min(9999),
                _ => value,
            };
            let decimals = match point.wrapping_sub(NO_POINT) {
                decimals @ 1..=3 => usize::from(decimals),
                _ => 0,
            };
            for (power, weight) in [1, 10, 100, 1000].into_iter().enumerate() {
                let shown = format == UNSIGNED || magnitude >= weight || power <= decimals;
                draw(3 - power, shown.then_some(magnitude / weight));
            }
            for (place, &segment) in POINTS.iter().enumerate() {
                screen.light(segment, place + decimals == 3);
            }
            screen.light(MINUS, negative);
        }
        _ => {}
    }
    store(board, screen);
}
