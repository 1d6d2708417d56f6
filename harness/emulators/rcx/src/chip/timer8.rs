//! The two 8-bit timers. On the RCX timer 0 drives the speaker and timer 1 the infrared carrier.

use super::{Counter, Flags, first_vector};
use crate::time::STATES_PER_SECOND;

pub const TIMER_0: u16 = 0xffc8;
pub const TIMER_1: u16 = 0xffd0;
pub const LAST: u16 = 0xffd7;

// Offsets from the above.
pub const TCR: u16 = 0;
pub const TCSR: u16 = 1;
pub const TCORA: u16 = 2;
const TCORB: u16 = 3;
const TCNT: u16 = 4;

// In both TCR and TCSR.
const COMPARE_B: u8 = 0x80;
const COMPARE_A: u8 = 0x40;
const OVERFLOW: u8 = 0x20;

const TOGGLE_ON_A: u8 = 0x03;

/// By timer, by its bit in STCR, and by clock select 1 to 3.
const DIVIDERS: [[[u64; 3]; 2]; 2] = [
    [[8, 64, 1024], [2, 32, 256]],
    [[8, 64, 1024], [2, 128, 2048]],
];

#[derive(Clone)]
pub struct Timer8 {
    number: u8,
    counter: Counter,
    flags: Flags,
    tcr: u8,
    output_select: u8,
    tcora: u8,
    tcorb: u8,
    stcr: u8,
}

impl Timer8 {
    pub fn new(number: u8, stcr: u8, now: u64) -> Self {
        Self {
            number,
            counter: Counter::new(0xff, now),
            flags: Flags::default(),
            tcr: 0,
            output_select: 0,
            tcora: 0xff,
            tcorb: 0xff,
            stcr,
        }
    }

    fn configure(&mut self) {
        let second = usize::from(self.stcr >> self.number & 1);
        let dividers = DIVIDERS[usize::from(self.number)][second];
        self.counter.divider = match usize::from(self.tcr & 7) {
            clock @ 1..=3 => Some(dividers[clock - 1]),
            _ => None,
        };
        self.counter.clear_after = match self.tcr >> 3 & 3 {
            1 => Some(self.tcora.into()),
            2 => Some(self.tcorb.into()),
            _ => None,
        };
    }

    fn marks(&self) -> [(u8, u16); 3] {
        let (a, b) = (self.tcora.into(), self.tcorb.into());
        [(COMPARE_A, a), (COMPARE_B, b), (OVERFLOW, 0xff)]
    }

    /// The frequency of the square wave on the timer's pin, if it toggles on compare match A.
    pub fn hertz(&self) -> Option<u64> {
        let ticks = u64::from(self.counter.clear_after.unwrap_or(0xff)) + 1;
        let half_period = self.counter.divider? * ticks;
        (self.output_select & 3 == TOGGLE_ON_A).then(|| STATES_PER_SECOND / (2 * half_period))
    }

    pub fn set_stcr(&mut self, stcr: u8, now: u64) {
        self.advance(now);
        self.stcr = stcr;
        self.configure();
    }

    pub fn advance(&mut self, now: u64) {
        self.flags.raise(self.counter.advance(&self.marks(), now));
    }

    pub fn next_event(&self) -> u64 {
        self.counter.next(&self.marks(), self.tcr)
    }

    pub fn interrupt(&self) -> Option<u8> {
        let sources = [COMPARE_A, COMPARE_B, OVERFLOW];
        first_vector(19 + 3 * self.number, sources, self.flags.get() & self.tcr)
    }

    pub fn read(&mut self, offset: u16, now: u64) -> u8 {
        self.advance(now);
        match offset {
            TCR => self.tcr,
            TCSR => self.flags.read() | 0x10 | self.output_select,
            TCORA => self.tcora,
            TCORB => self.tcorb,
            TCNT => self.counter.value as u8,
            _ => 0xff,
        }
    }

    pub fn write(&mut self, offset: u16, value: u8, now: u64) {
        self.advance(now);
        match offset {
            TCR => self.tcr = value,
            TCSR => {
                self.flags.write(value);
                self.output_select = value & 15;
            }
            TCORA => self.tcora = value,
            TCORB => self.tcorb = value,
            TCNT => self.counter.value = value.into(),
            _ => {}
        }
        self.configure();
    }
}
