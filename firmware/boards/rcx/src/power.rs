//! The port pins, standby, and the way back to the ROM.

use crate::chip::{self, write};
use crate::{serial, timer};

const P4DDR: u16 = 0xffb5;
pub const P4DR: u16 = 0xffb7;
const P6DDR: u16 = 0xffb9;
pub const P6DR: u16 = 0xffbb;
const SYSCR: u16 = 0xffc4;
const TIMER_0_TCNT: u16 = 0xffcc;
/// The bit of SYSCR that makes `sleep` mean standby.
const SSBY: u8 = 7;

// Direction registers are write-only, so the ROM's routines work from copies.
const P4DDR_COPY: u16 = 0xfd83;
const P5DDR_COPY: u16 = 0xfd84;

const ROM_INIT_POWER: u16 = 0x2964;
const ROM_POWER_OFF: u16 = 0x2a62;
const ROM_RESTART: u16 = 0x03ae;

/// Port 4's one output, which is high for short infrared range.
const SHORT_RANGE_BIT: u8 = 0;
/// The display's clock and data lines, on port 6.
pub const SCL: u8 = 0x20;
pub const SDA: u8 = 0x40;
/// The display's two lines at rest, and a pin of unknown purpose that the ROM keeps high.
const PORT_6_IDLE: u8 = 0x68;

pub fn init() {
    write(P4DDR_COPY, 1 << SHORT_RANGE_BIT);
    write(P4DDR, 1 << SHORT_RANGE_BIT);
    chip::set_bit(P4DR, SHORT_RANGE_BIT);
    write(P6DR, PORT_6_IDLE);
    write(P6DDR, 0xff);
    // The ROM leaves the serial pins as outputs. Its routine adds the RAM's power-save pin to this.
    write(P5DDR_COPY, 0);
    chip::call_rom(ROM_INIT_POWER, 0);
    chip::clear_bit(SYSCR, SSBY);
}

#[inline(never)]
fn shut_down() {
    serial::shut_down();
    timer::shut_down();
}

/// Returns when On-Off is pressed. RAM keeps its contents.
pub fn stand_by() {
    chip::mask_interrupts();
    shut_down();
    // Port 6 lets go of all but the display's lines, which must be low for it to save power.
    write(P6DR, 0);
    write(P6DDR, SCL | SDA);
    chip::set_bit(SYSCR, SSBY);
    chip::unmask_interrupts();
    chip::call_rom(ROM_POWER_OFF, 0);
}

/// Hands the brick to the ROM's loader.
pub fn leave() -> ! {
    shut_down();
    // A zero here would mean new batteries, and the ROM would switch off.
    write(TIMER_0_TCNT, 1);
    loop {
        chip::call_rom(ROM_RESTART, 0);
    }
}
