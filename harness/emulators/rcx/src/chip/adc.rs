//! The 10-bit A/D converter.

use super::Flags;
use crate::time::NEVER;

pub const ADDRA: u16 = 0xffe0;
pub const ADCSR: u16 = 0xffe8;
pub const ADCR: u16 = 0xffe9;

const END: u8 = 0x80;
const INTERRUPT_ENABLE: u8 = 0x40;
const START: u8 = 0x20;
const SCAN: u8 = 0x10;
const FAST_CLOCK: u8 = 0x08;

/// What an input reads with nothing on it.
pub const OPEN: u16 = 1023;

#[derive(Clone, Default)]
pub struct Adc {
    results: [u16; 4],
    flags: Flags,
    control: u8,
    adcr: u8,
    temp: u8,
    /// While converting: the result register to be filled next, and when.
    next: Option<(usize, u64)>,
}

impl Adc {
    fn conversion_states(&self) -> u64 {
        if self.control & FAST_CLOCK == 0 {
            266
        } else {
            134
        }
    }

    fn last_register(&self) -> usize {
        usize::from(self.control & 3)
    }

    /// `inputs` are channels 0 to 3, which have not changed since the last call.
    pub fn advance(&mut self, inputs: [u16; 4], now: u64) {
        let (states, last) = (self.conversion_states(), self.last_register());
        while let Some((register, due)) = self.next.filter(|&(_, due)| due <= now) {
            let upper_group = self.control & 4 != 0;
            self.results[register] = if upper_group { OPEN } else { inputs[register] };
            self.next = Some((register + 1, due + states));
            if register >= last {
                self.flags.raise(END);
                // Passes over the same inputs are alike, so all but the latest can be left out.
                let pass = (last as u64 + 1) * states;
                let skipped = ((now - due) / pass).saturating_sub(1) * pass;
                self.next = (self.control & SCAN != 0).then_some((0, due + skipped + states));
            }
        }
    }

    pub fn next_event(&self) -> u64 {
        match self.next {
            Some((_, due)) if self.control & INTERRUPT_ENABLE != 0 => due,
            _ => NEVER,
        }
    }

    pub fn interrupt(&self) -> Option<u8> {
        (self.flags.has(END) && self.control & INTERRUPT_ENABLE != 0).then_some(35)
    }

    pub fn read(&mut self, address: u16) -> u8 {
        match address {
            ADCSR => self.flags.read() | self.control | self.next.map_or(0, |_| START),
            ADCR => self.adcr | 0x7f,
            _ if address & 1 == 1 => self.temp,
            _ => {
                let result = self.results[usize::from(address - ADDRA) / 2];
                let [high, low] = (result << 6).to_be_bytes();
                self.temp = low;
                high
            }
        }
    }

    pub fn write(&mut self, address: u16, value: u8, now: u64) {
        match address {
            ADCSR => {
                self.flags.write(value);
                self.control = value & !(END | START);
                let first = if value & SCAN == 0 {
                    self.last_register()
                } else {
                    0
                };
                let started = (first, now + self.conversion_states());
                self.next = (value & START != 0).then_some(self.next.unwrap_or(started));
            }
            ADCR => self.adcr = value,
            _ => {}
        }
    }
}
