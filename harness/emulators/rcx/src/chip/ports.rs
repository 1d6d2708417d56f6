//! The I/O ports and the interrupt pins, with the RCX's keys on them.

use crate::Key;

pub const FIRST: u16 = 0xffb0;
pub const P4DDR: u16 = 0xffb5;
pub const P5DDR: u16 = 0xffb8;
pub const P6DDR: u16 = 0xffb9;
pub const P5DR: u16 = 0xffba;
pub const P6DR: u16 = 0xffbb;
const P7PIN: u16 = 0xffbe;
pub const LAST: u16 = 0xffbf;
pub const ISCR: u16 = 0xffc6;
pub const IER: u16 = 0xffc7;

// Port 5
const RXD: u8 = 0x02;
pub const RAM_POWER_SAVE: u8 = 0x04;
// Port 6
const SCL: u8 = 0x20;
const SDA: u8 = 0x40;
// ISCR and IER
pub const IRQ1: u8 = 0x02;

#[derive(Clone, Default)]
pub struct Ports {
    /// By port number less one.
    direction: [u8; 6],
    data: [u8; 6],
    /// By [`Key`].
    pressed: [bool; 4],
    iscr: u8,
    ier: u8,
    /// Falling edges on the IRQ pins that the CPU has yet to take.
    edges: u8,
}

/// Ports come in pairs: two direction registers, then two data registers.
fn locate(address: u16) -> (usize, bool) {
    let offset = usize::from(address - FIRST);
    (offset / 4 * 2 + offset % 2, offset & 2 != 0)
}

impl Ports {
    /// Resets the registers. Keys that are held stay held.
    pub fn reset(&mut self) {
        *self = Self {
            pressed: self.pressed,
            ..Self::default()
        };
    }

    pub fn is_pressed(&self, key: Key) -> bool {
        self.pressed[key as usize]
    }

    pub fn set_key(&mut self, key: Key, pressed: bool) {
        let before = self.low_irq_pins();
        self.pressed[key as usize] = pressed;
        self.edges |= self.low_irq_pins() & !before & self.iscr & self.ier;
    }

    fn key_bit(&self, key: Key, bit: u8) -> u8 {
        u8::from(self.is_pressed(key)) << bit
    }

    fn low_irq_pins(&self) -> u8 {
        self.key_bit(Key::Run, 0) | self.key_bit(Key::OnOff, 1)
    }

    /// The pins of a port that the chip drives high.
    fn driven_high(&self, port: usize) -> u8 {
        self.data[port - 1] & self.direction[port - 1]
    }

    /// The pins of a port that are outputs, and those that are high.
    pub fn outputs(&self, port: usize) -> (u8, u8) {
        (self.direction[port - 1], self.driven_high(port))
    }

    /// The levels on the pins of a port. Inputs are high unless a key pulls them down.
    fn pins(&self, port: usize) -> u8 {
        let pulled_down = match port {
            4 => self.key_bit(Key::OnOff, 1) | self.key_bit(Key::Run, 2),
            _ => 0,
        };
        self.driven_high(port) | !(self.direction[port - 1] | pulled_down)
    }

    pub fn rxd_is_input(&self) -> bool {
        self.direction[4] & RXD == 0
    }

    pub fn ram_power_save(&self) -> bool {
        self.driven_high(5) & RAM_POWER_SAVE != 0
    }

    pub fn sensor_powered(&self, channel: usize) -> bool {
        self.driven_high(6) & 7 & 1 << channel != 0
    }

    /// The levels of SCL and SDA.
    pub fn i2c(&self) -> (bool, bool) {
        (self.pins(6) & SCL != 0, self.pins(6) & SDA != 0)
    }

    pub fn any_irq_enabled(&self) -> bool {
        self.ier & 3 != 0
    }

    fn requests(&self) -> u8 {
        (self.edges | self.low_irq_pins() & !self.iscr) & self.ier
    }

    pub fn is_requesting(&self) -> bool {
        self.requests() != 0
    }

    pub fn take_interrupt(&mut self) -> Option<u8> {
        let pin = (0..3).find(|pin| self.requests() & 1 << pin != 0)?;
        self.edges &= !(1 << pin);
        Some(4 + pin)
    }

    pub fn read(&self, address: u16) -> u8 {
        match (address, locate(address)) {
            (ISCR, _) => self.iscr | 0xf8,
            (IER, _) => self.ier | 0xf8,
            (P7PIN, _) => !(self.key_bit(Key::View, 6) | self.key_bit(Key::Prgm, 7)),
            (_, (index @ 0..6, true)) => self.pins(index + 1),
            // Direction registers are write-only.
            _ => 0xff,
        }
    }

    pub fn write(&mut self, address: u16, value: u8) {
        match (address, locate(address)) {
            (ISCR, _) => self.iscr = value,
            (IER, _) => self.ier = value,
            (_, (index @ 0..6, true)) => self.data[index] = value,
            (_, (index @ 0..6, false)) => self.direction[index] = value,
            _ => {}
        }
    }
}
