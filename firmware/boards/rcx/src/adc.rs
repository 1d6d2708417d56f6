//! The sensors and the battery, through the A/D converter.

use crate::chip::{read, read_word, write};
use crate::power::P6DR;

const ADDRA: u16 = 0xffe0;
const ADCSR: u16 = 0xffe8;
const ADST: u8 = 0x20;

pub const BATTERY: u8 = 3;
/// The bits of port 6 that supply the sensors. Each has the number of its sensor's channel.
const POWER: u8 = 0x07;

#[inline(never)]
pub fn power_sensors(channels: u8) {
    write(P6DR, read(P6DR) & !POWER | channels & POWER);
}

/// Reads a port. An active sensor lives on its capacitor meanwhile, as its two wires carry both
/// power and signal.
#[inline(never)]
pub fn sensor(port: u8) -> u16 {
    let (channel, powered) = (2 - port, read(P6DR));
    power_sensors(0);
    // The first conversion gives the input 17 microseconds to settle.
    convert(channel);
    let reading = convert(channel);
    power_sensors(powered);
    reading
}

#[inline(never)]
pub fn convert(channel: u8) -> u16 {
    write(ADCSR, ADST | channel);
    while read(ADCSR) & ADST != 0 {}
    read_word(ADDRA + u16::from(2 * channel)) >> 6
}
