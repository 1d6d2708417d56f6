//! The CPU on a flat memory. State counts and compiled programs are tested on the RCX's own bus,
//! in `soarlet-rcx`.

mod decoder;
mod flags;
mod instructions;

use soarlet_h8::{Bus, Cpu, Outcome};

const START: u16 = 0x1000;

struct Flat(Vec<u8>);

impl Flat {
    fn new() -> Self {
        Self(vec![0; 0x10000])
    }

    /// Puts `words` at [`START`] and executes the first instruction.
    fn step(&mut self, cpu: &mut Cpu, words: &[u16]) -> Outcome {
        for (address, &word) in (START..).step_by(2).zip(words) {
            self.write_word(address, word);
        }
        cpu.pc = START;
        cpu.step(self)
    }
}

impl Bus for Flat {
    fn read_byte(&mut self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn read_word(&mut self, address: u16) -> u16 {
        self.peek_word(address)
    }

    fn write_byte(&mut self, address: u16, value: u8) {
        self.0[usize::from(address)] = value;
    }

    fn write_word(&mut self, address: u16, value: u16) {
        assert_eq!(address % 2, 0);
        self.0[usize::from(address)..][..2].copy_from_slice(&value.to_be_bytes());
    }

    fn peek_word(&self, address: u16) -> u16 {
        assert_eq!(address % 2, 0);
        let at = usize::from(address);
        u16::from_be_bytes([self.0[at], self.0[at + 1]])
    }

    fn prefetch(&mut self, _: u16) {}

    fn internal(&mut self, _: u8) {}
}
