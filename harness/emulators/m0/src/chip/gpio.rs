//! The pins, and the buttons and LEDs that a micro:bit has on them.

const OUTSET: u32 = 0x508;
const OUTCLR: u32 = 0x50c;
const IN: u32 = 0x510;
const DIRSET: u32 = 0x518;
const PIN_CNF: u32 = 0x700;
const LAST_PIN_CNF: u32 = 0x77c;
const DISCONNECT: u32 = 2;

/// The pins of each LED's anode and cathode, from the top left.
#[rustfmt::skip]
const LEDS: [[(u8, u8); 5]; 5] = [
    [(13, 4), (14, 7), (13, 5), (14, 8), (13, 6)],
    [(15, 7), (15, 8), (15, 9), (15, 10), (15, 11)],
    [(14, 5), (13, 12), (14, 6), (15, 12), (14, 4)],
    [(13, 11), (13, 10), (13, 9), (13, 8), (13, 7)],
    [(15, 6), (14, 10), (15, 4), (14, 9), (15, 5)],
];

/// A button, by the pin that it pulls low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// The left one.
    A = 17,
    /// The right one.
    B = 26,
}

#[derive(Default)]
pub struct Gpio {
    out: u32,
    outputs: u32,
    /// The pins whose input buffers are connected.
    inputs: u32,
    pressed: u32,
}

impl Gpio {
    pub fn set_button(&mut self, button: Button, is_down: bool) {
        self.pressed = self.pressed & !(1 << button as u32) | u32::from(is_down) << button as u32;
    }

    /// Which LEDs carry current at this moment.
    pub fn leds(&self) -> [[bool; 5]; 5] {
        let (high, low) = (self.outputs & self.out, self.outputs & !self.out);
        LEDS.map(|line| line.map(|(anode, cathode)| (high >> anode & low >> cathode & 1) != 0))
    }

    pub fn read(&self, offset: u32) -> Option<u32> {
        (offset == IN).then_some(self.inputs & !self.pressed)
    }

    pub fn write(&mut self, offset: u32, value: u32) -> Option<()> {
        match offset {
            OUTSET => self.out |= value,
            OUTCLR => self.out &= !value,
            DIRSET => self.outputs |= value,
            PIN_CNF..=LAST_PIN_CNF => {
                let pin = (offset - PIN_CNF) / 4;
                self.outputs = self.outputs & !(1 << pin) | (value & 1) << pin;
                self.inputs = self.inputs & !(1 << pin) | u32::from(value & DISCONNECT == 0) << pin;
            }
            _ => return None,
        }
        Some(())
    }
}
