//! LEGO's infrared message: `55 ff 00`, then the opcode f7, the message and their sum, each with
//! its complement. The monitor's frames never look like that, since their header follows the `ff`.

use crate::Rcx;
use core::cell::Cell;
use soarlet_monitor::{Board, globals};

const OPCODE: u8 = 0xf7;
/// Counting from the `ff`: the place of the message, and the bytes in all.
const MESSAGE_AT: u8 = 4;
const LENGTH: u8 = 8;

globals! {
    /// The bytes of a packet heard so far.
    static HEARD: Cell<u8> = Cell::new(0);
    static MESSAGE: Cell<u8> = Cell::new(0);
}

#[inline(never)]
fn packet(message: u8, place: u8) -> u8 {
    let byte = match place {
        ..2 => 0xff,
        2..MESSAGE_AT => OPCODE,
        MESSAGE_AT..6 => message,
        _ => message.wrapping_add(OPCODE),
    };
    if place & 1 == 0 { byte } else { !byte }
}

pub fn send(message: u8) {
    Rcx::send(0x55);
    (0..LENGTH).for_each(|place| Rcx::send(packet(message, place)));
}

/// Follows the bytes on the line, and tells the monitor when they make a message.
pub fn overhear(byte: u8) {
    let mut heard = HEARD.get();
    if heard == MESSAGE_AT {
        MESSAGE.set(byte);
    }
    heard = match byte == packet(MESSAGE.get(), heard) {
        true => heard + 1,
        false => u8::from(byte == 0xff),
    };
    if heard == LENGTH {
        soarlet_monitor::hear(MESSAGE.get());
        heard = 0;
    }
    HEARD.set(heard);
}
