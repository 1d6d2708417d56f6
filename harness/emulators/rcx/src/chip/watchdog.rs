//! The watchdog timer: an interval timer, a source of NMI, or a cause of reset.

use super::{Counter, Flags};

pub const TCSR: u16 = 0xffa8;
pub const TCNT: u16 = 0xffa9;

const OVERFLOW: u8 = 0x80;
const WATCHDOG_MODE: u8 = 0x40;
const ENABLE: u8 = 0x20;
const RESET_NOT_NMI: u8 = 0x08;

const MARKS: [(u8, u16); 1] = [(OVERFLOW, 0xff)];
const DIVIDERS: [u64; 8] = [2, 32, 64, 128, 256, 512, 2048, 4096];

#[derive(Clone)]
pub struct Watchdog {
    counter: Counter,
    flags: Flags,
    control: u8,
    /// Requests, which stand until the CPU has acted on them.
    pub nmi: bool,
    pub reset: bool,
}

impl Watchdog {
    pub fn new(now: u64) -> Self {
        Self {
            counter: Counter::new(0xff, now),
            flags: Flags::default(),
            control: 0,
            nmi: false,
            reset: false,
        }
    }

    /// Whether it will get the CPU's attention even with interrupts masked.
    pub fn is_watching(&self) -> bool {
        self.control & (WATCHDOG_MODE | ENABLE) == WATCHDOG_MODE | ENABLE
    }

    pub fn advance(&mut self, now: u64) {
        let overflow = self.counter.advance(&MARKS, now);
        self.flags.raise(overflow);
        if overflow != 0 && self.is_watching() {
            match self.control & RESET_NOT_NMI {
                0 => self.nmi = true,
                _ => self.reset = true,
            }
        }
    }

    pub fn next_event(&self) -> u64 {
        self.counter.next(&MARKS, OVERFLOW)
    }

    pub fn interrupt(&self) -> Option<u8> {
        let interval_mode = self.control & (WATCHDOG_MODE | ENABLE) == ENABLE;
        (interval_mode && self.flags.has(OVERFLOW)).then_some(36)
    }

    pub fn read(&mut self, address: u16, now: u64) -> u8 {
        self.advance(now);
        match address {
            TCSR => self.flags.read() | self.control | 0x10,
            _ => self.counter.value as u8,
        }
    }

    /// Only a word with a password in its high byte gets through.
    pub fn write_word(&mut self, word: u16, now: u64) {
        self.advance(now);
        match word.to_be_bytes() {
            [0x5a, count] => self.counter.value = count.into(),
            [0xa5, control] => {
                self.flags.write(control);
                self.control = control & !OVERFLOW;
                let divider = DIVIDERS[usize::from(control & 7)];
                self.counter.divider = (control & ENABLE != 0).then_some(divider);
                if control & ENABLE == 0 {
                    self.counter.value = 0;
                }
            }
            _ => {}
        }
    }
}
