//! The infrared line, bit by bit.
//!
//! A zero bit is light and a one bit is dark. A receiver waits for light, then samples at its own
//! bit rate. Collisions and mismatched speeds need no rules of their own: they garble as they do
//! on a real line.

use crate::time::{NEVER, STATES_PER_SECOND};
use std::collections::VecDeque;

/// The speed of a serial line and the shape of its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub(crate) bit_states: u64,
    pub(crate) data_bits: u32,
    pub(crate) parity: Option<Parity>,
    pub(crate) stop_bits: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parity {
    Even,
    Odd,
}

impl Format {
    /// 2400 baud, 8 data bits, odd parity: the ROM's own.
    pub const SLOW: Self = Self::new(2400, true);
    /// 4800 baud, 8 data bits, no parity: that of a fast download.
    pub const FAST: Self = Self::new(4800, false);

    /// Eight data bits and one stop bit. The speed is held to between 50 and 1,000,000 baud.
    pub const fn new(baud: u32, odd_parity: bool) -> Self {
        let baud = match baud {
            0..50 => 50,
            50..1_000_000 => baud as u64,
            _ => 1_000_000,
        };
        Self {
            bit_states: STATES_PER_SECOND.div_ceil(baud),
            data_bits: 8,
            parity: if odd_parity { Some(Parity::Odd) } else { None },
            stop_bits: 1,
        }
    }

    /// The position of the first stop bit, the start bit being 0.
    fn stop_bit(self) -> u32 {
        1 + self.data_bits + u32::from(self.parity.is_some())
    }

    pub(crate) fn frame_states(self) -> u64 {
        u64::from(self.stop_bit() + self.stop_bits) * self.bit_states
    }

    /// The bits of a character in the order sent, from bit 0, with ones after it.
    fn bits(self, byte: u8) -> u32 {
        let data = u32::from(byte) & ((1 << self.data_bits) - 1);
        let parity = match self.parity {
            Some(Parity::Even) => data.count_ones() & 1,
            Some(Parity::Odd) => !data.count_ones() & 1,
            None => 1,
        };
        (data | (!1 | parity) << self.data_bits) << 1
    }
}

/// One character on its way.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub byte: u8,
    pub format: Format,
    pub start: u64,
}

impl Frame {
    pub fn end(&self) -> u64 {
        self.start + self.format.frame_states()
    }

    /// The first time, from `from` on, at which this frame gives light.
    fn light_from(&self, from: u64) -> u64 {
        if from >= self.end() {
            return NEVER;
        }
        let bit = from.saturating_sub(self.start) / self.format.bit_states;
        match !self.format.bits(self.byte) >> bit {
            0 => NEVER,
            lit => {
                let first = bit + u64::from(lit.trailing_zeros());
                from.max(self.start + first * self.format.bit_states)
            }
        }
    }
}

/// A character as a receiver made it out.
pub struct Received {
    pub byte: u8,
    pub parity_error: bool,
    pub framing_error: bool,
    pub start: u64,
    pub end: u64,
}

/// The light that falls on one receiver, and how far that receiver has got with it.
#[derive(Clone, Default)]
pub struct Receiver {
    /// In order of their starts.
    frames: VecDeque<Frame>,
    listening_from: u64,
}

impl Receiver {
    pub fn shine(&mut self, frame: Frame) {
        let place = self.frames.partition_point(|f| f.start <= frame.start);
        self.frames.insert(place, frame);
    }

    /// Lets everything before `time` go by unheard.
    pub fn skip_to(&mut self, time: u64) {
        self.listening_from = self.listening_from.max(time);
        while self.frames.pop_front_if(|f| f.end() <= time).is_some() {}
    }

    /// The first light from `from` on, if it comes by `limit`; otherwise some later time.
    fn light_from(&self, from: u64, limit: u64) -> u64 {
        let mut first = NEVER;
        for frame in &self.frames {
            if frame.start > first.min(limit) {
                break;
            }
            first = first.min(frame.light_from(from));
        }
        first
    }

    /// When the next character will be complete: in the middle of its stop bit.
    pub fn due(&self, format: Format) -> u64 {
        let start = self.light_from(self.listening_from, NEVER);
        start.saturating_add(middle(format, format.stop_bit()))
    }

    /// The next character, if it is complete by `now`.
    pub fn receive(&mut self, format: Format, now: u64) -> Option<Received> {
        let end = self.due(format);
        if end > now {
            return None;
        }
        let stop_bit = format.stop_bit();
        let start = end - middle(format, stop_bit);
        let bits = (1..=stop_bit).fold(0, |bits, bit| {
            let time = start + middle(format, bit);
            bits | u32::from(self.light_from(time, time) != time) << bit
        });
        self.skip_to(end);
        let byte = (bits >> 1 & ((1 << format.data_bits) - 1)) as u8;
        Some(Received {
            byte,
            parity_error: (bits ^ format.bits(byte)) & ((1 << stop_bit) - 1) != 0,
            framing_error: bits >> stop_bit == 0,
            start,
            end,
        })
    }
}

fn middle(format: Format, bit: u32) -> u64 {
    u64::from(bit) * format.bit_states + format.bit_states / 2
}
