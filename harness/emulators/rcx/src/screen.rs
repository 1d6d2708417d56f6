//! The segments of the display, and their reading as text.

use std::fmt;

/// A segment, written as two octal digits: its byte, then its bit.
pub type Segment = u8;

pub const FIGURE: [Segment; 2] = [0o00, 0o01];
pub const STANDING: Segment = 0o02;
pub const WALKING: Segment = 0o03;
pub const MINUS: Segment = 0o76;

/// From the left, the last being the program number. Each is top, top right, bottom right, bottom,
/// bottom left, top left and middle.
pub const DIGITS: [[Segment; 7]; 5] = [
    [0o34, 0o71, 0o73, 0o37, 0o77, 0o75, 0o35],
    [0o30, 0o101, 0o103, 0o33, 0o107, 0o105, 0o31],
    [0o10, 0o51, 0o53, 0o13, 0o67, 0o65, 0o11],
    [0o04, 0o41, 0o43, 0o07, 0o57, 0o55, 0o05],
    [0o14, 0o25, 0o27, 0o17, 0o47, 0o45, 0o15],
];

/// After each of the first three digits.
pub const POINTS: [Segment; 3] = [0o106, 0o66, 0o56];

/// The shapes of 0 to 9, with a bit for each segment in the order of [`DIGITS`].
pub const NUMERALS: [u8; 10] = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f];

#[rustfmt::skip]
const LETTERS: [(u8, char); 29] = [
    (0x00, ' '), (0x40, '-'), (0x08, '_'), (0x48, '='), (0x77, 'A'), (0x7c, 'b'), (0x39, 'C'),
    (0x58, 'c'), (0x5e, 'd'), (0x79, 'E'), (0x7b, 'e'), (0x71, 'F'), (0x3d, 'G'), (0x76, 'H'),
    (0x74, 'h'), (0x30, 'I'), (0x10, 'i'), (0x04, 'i'), (0x1e, 'J'), (0x38, 'L'), (0x54, 'n'),
    (0x5c, 'o'), (0x73, 'P'), (0x67, 'q'), (0x50, 'r'), (0x78, 't'), (0x3e, 'U'), (0x1c, 'u'),
    (0x6e, 'y'),
];

/// What the display shows. It prints as its text and its figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Screen(pub(crate) [u8; 9]);

/// The pose of the little figure between the number and the program digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    /// By custom, stopped.
    Standing,
    /// By custom, running.
    Walking,
}

impl Screen {
    /// The nine bytes of segments, icons included.
    pub fn segments(&self) -> [u8; 9] {
        self.0
    }

    pub(crate) fn is_lit(&self, segment: Segment) -> bool {
        self.0[usize::from(segment >> 3)] >> (segment & 7) & 1 != 0
    }

    pub(crate) fn light(&mut self, segment: Segment, lit: bool) {
        let byte = &mut self.0[usize::from(segment >> 3)];
        *byte = *byte & !(1 << (segment & 7)) | u8::from(lit) << (segment & 7);
    }

    /// The figure, if its legs are showing.
    pub fn figure(&self) -> Option<Figure> {
        let walking = self.is_lit(WALKING).then_some(Figure::Walking);
        walking.or(self.is_lit(STANDING).then_some(Figure::Standing))
    }

    /// The sign, the five digits and their points, without blanks at either end. A shape that is
    /// both a numeral and a letter reads as the numeral, and one that is neither as `?`.
    pub fn text(&self) -> String {
        let mut digits = String::new();
        for (place, segments) in DIGITS.iter().enumerate() {
            let lit = segments.iter().rev().map(|&s| u8::from(self.is_lit(s)));
            let shape = lit.fold(0, |shape, lit| shape << 1 | lit);
            let mut known = NUMERALS.into_iter().zip('0'..).chain(LETTERS);
            digits.push(known.find(|&(s, _)| s == shape).map_or('?', |(_, c)| c));
            if POINTS.get(place).is_some_and(|&point| self.is_lit(point)) {
                digits.push('.');
            }
        }
        let sign = if self.is_lit(MINUS) { "-" } else { "" };
        format!("{sign}{}", digits.trim())
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figure = match self.figure() {
            Some(Figure::Standing) => " standing",
            Some(Figure::Walking) => " walking",
            None => "",
        };
        write!(f, "[{:>5}]{figure}", self.text())
    }
}
