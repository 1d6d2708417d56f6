//! The 16-bit free-running timer. Nothing on the RCX drives its capture inputs.

use super::{Counter, Flags, first_vector};

pub const TIER: u16 = 0xff90;
pub const TCSR: u16 = 0xff91;
const FRC_HIGH: u16 = 0xff92;
const FRC_LOW: u16 = 0xff93;
pub const OCR_HIGH: u16 = 0xff94;
pub const OCR_LOW: u16 = 0xff95;
pub const TCR: u16 = 0xff96;
pub const TOCR: u16 = 0xff97;
pub const LAST: u16 = 0xff9f;

// In both TIER and TCSR.
const COMPARE_A: u8 = 0x08;
const COMPARE_B: u8 = 0x04;
const OVERFLOW: u8 = 0x02;

#[derive(Clone)]
pub struct Timer16 {
    counter: Counter,
    flags: Flags,
    tier: u8,
    tcr: u8,
    tocr: u8,
    ocr: [u16; 2],
    clear_on_a: bool,
    /// Holds the other byte of a word on its way over the 8-bit bus.
    temp: u8,
}

impl Timer16 {
    pub fn new(now: u64) -> Self {
        let mut timer = Self {
            counter: Counter::new(u16::MAX, now),
            flags: Flags::default(),
            tier: 0,
            tcr: 0,
            tocr: 0,
            ocr: [u16::MAX; 2],
            clear_on_a: false,
            temp: 0,
        };
        timer.configure();
        timer
    }

    fn configure(&mut self) {
        self.counter.divider = [Some(2), Some(8), Some(32), None][usize::from(self.tcr & 3)];
        self.counter.clear_after = self.clear_on_a.then_some(self.ocr[0]);
    }

    fn marks(&self) -> [(u8, u16); 3] {
        let [a, b] = self.ocr;
        [(COMPARE_A, a), (COMPARE_B, b), (OVERFLOW, u16::MAX)]
    }

    fn selected_ocr(&mut self) -> &mut u16 {
        &mut self.ocr[usize::from(self.tocr >> 4 & 1)]
    }

    pub fn advance(&mut self, now: u64) {
        self.flags.raise(self.counter.advance(&self.marks(), now));
    }

    pub fn next_event(&self) -> u64 {
        self.counter.next(&self.marks(), self.tier)
    }

    pub fn interrupt(&self) -> Option<u8> {
        let sources = [COMPARE_A, COMPARE_B, OVERFLOW];
        first_vector(16, sources, self.flags.get() & self.tier)
    }

    pub fn read(&mut self, address: u16, now: u64) -> u8 {
        self.advance(now);
        match address {
            TIER => self.tier | 1,
            TCSR => self.flags.read() | u8::from(self.clear_on_a),
            FRC_HIGH => {
                let [high, low] = self.counter.value.to_be_bytes();
                self.temp = low;
                high
            }
            FRC_LOW => self.temp,
            OCR_HIGH => self.selected_ocr().to_be_bytes()[0],
            OCR_LOW => self.selected_ocr().to_be_bytes()[1],
            TCR => self.tcr,
            TOCR => self.tocr | 0xe0,
            _ => 0,
        }
    }

    pub fn write(&mut self, address: u16, value: u8, now: u64) {
        self.advance(now);
        let word = u16::from_be_bytes([self.temp, value]);
        match address {
            TIER => self.tier = value,
            TCSR => {
                self.flags.write(value);
                self.clear_on_a = value & 1 != 0;
            }
            FRC_HIGH | OCR_HIGH => self.temp = value,
            FRC_LOW => self.counter.value = word,
            OCR_LOW => *self.selected_ocr() = word,
            TCR => self.tcr = value,
            TOCR => self.tocr = value,
            _ => {}
        }
        self.configure();
    }
}
