//! The display's controller, which listens on two bit-banged I2C pins.

use crate::Screen;

const ADDRESS: u8 = 0x7c;
/// In a command: another command follows, and not data.
const CONTINUE: u8 = 0x80;
const NIBBLES: usize = 24;

#[derive(Clone, Copy, Default, PartialEq)]
enum Expecting {
    #[default]
    Start,
    Address,
    Command,
    Data,
}

#[derive(Clone, Default)]
pub struct Lcd {
    scl_low: bool,
    sda_low: bool,
    /// The bits of the byte in progress, and how many have come.
    shift: u8,
    clocks: u8,
    expecting: Expecting,
    on: bool,
    pointer: usize,
    ram: [u8; NIBBLES],
    screen: Screen,
}

impl Lcd {
    /// What was showing when the last transfer ended.
    pub fn screen(&self) -> Screen {
        self.screen
    }

    pub fn is_on(&self) -> bool {
        self.on
    }

    pub fn set_pins(&mut self, (scl, sda): (bool, bool)) {
        let (scl_was, sda_was) = (!self.scl_low, !self.sda_low);
        (self.scl_low, self.sda_low) = (!scl, !sda);
        match (scl_was, scl) {
            (true, true) if sda_was && !sda => self.start(),
            (true, true) if !sda_was && sda => self.stop(),
            // The ninth clock is the acknowledge, which no firmware reads.
            (false, true) if self.clocks == 8 => {
                self.clocks = 0;
                self.accept(self.shift);
            }
            (false, true) => {
                self.shift = self.shift << 1 | u8::from(sda);
                self.clocks += 1;
            }
            _ => {}
        }
    }

    /// A whole transfer at once, for the ROM's routines.
    pub fn transfer(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.start();
        self.accept(ADDRESS);
        bytes.into_iter().for_each(|byte| self.accept(byte));
        self.stop();
    }

    fn start(&mut self) {
        (self.expecting, self.clocks) = (Expecting::Address, 0);
    }

    fn stop(&mut self) {
        self.expecting = Expecting::Start;
        let byte = |n: usize| self.ram[2 * n] << 4 | self.ram[2 * n + 1];
        self.screen = match self.on {
            true => Screen(std::array::from_fn(byte)),
            false => Screen::default(),
        };
    }

    fn accept(&mut self, byte: u8) {
        match self.expecting {
            Expecting::Address if byte == ADDRESS => self.expecting = Expecting::Command,
            Expecting::Start | Expecting::Address => self.expecting = Expecting::Start,
            Expecting::Command => {
                match byte & !CONTINUE {
                    pointer @ 0x00..0x20 => self.pointer = pointer.into(),
                    mode @ 0x40..0x60 => self.on = mode & 0x08 != 0,
                    // Device select and blinking.
                    _ => {}
                }
                if byte & CONTINUE == 0 {
                    self.expecting = Expecting::Data;
                }
            }
            Expecting::Data => {
                for nibble in [byte >> 4, byte & 15] {
                    self.ram[self.pointer % NIBBLES] = nibble;
                    self.pointer = (self.pointer + 1) % NIBBLES;
                }
            }
        }
    }
}
