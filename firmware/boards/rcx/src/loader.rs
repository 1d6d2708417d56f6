//! The three requests of the ROM's protocol that let any downloader replace this firmware.
//!
//! Each is `ff 00`, then opcode, arguments and checksum, with a complement after every byte. The
//! monitor's frames never look like that, since `ff` is their flag and their header follows it.

use crate::{Rcx, power, serial};
use core::cell::Cell;
use soarlet_monitor::protocol::FIRMWARE_VERSION;
use soarlet_monitor::{Board, globals};

const PING: u8 = 0x10;
const VERSION: u8 = 0x15;
const DELETE: u8 = 0x65;
const TOGGLE: u8 = 0x08;

/// The arguments of both VERSION and DELETE.
const KEY: [u8; 5] = [1, 3, 5, 7, 11];
/// ROM 3.1, then the firmware's version, in big-endian words.
const VERSIONS: [u8; 8] = [
    0,
    3,
    0,
    1,
    0,
    FIRMWARE_VERSION.0 as u8,
    0,
    FIRMWARE_VERSION.1 as u8,
];

globals! {
    /// The bytes of a request heard so far, counting from its `ff`, or 0 outside one.
    static HEARD: Cell<u8> = Cell::new(0);
    static PREVIOUS: Cell<u8> = Cell::new(0);
    static OPCODE: Cell<u8> = Cell::new(0);
    static SUM: Cell<u8> = Cell::new(0);
}

/// Follows the bytes on the line, and answers when they make a request.
pub fn overhear(byte: u8) {
    let (heard, previous) = (HEARD.replace(0), PREVIOUS.replace(byte));
    match heard {
        _ if byte == 0xff => return HEARD.set(1),
        0 => return,
        1 if byte != 0 => return,
        _ if heard == 1 || heard.is_multiple_of(2) => {}
        _ if byte != !previous => return,
        3 => {
            OPCODE.set(previous);
            SUM.set(previous);
        }
        _ => match KEY.get(usize::from((heard - 5) / 2)) {
            Some(&key) if OPCODE.get() & !TOGGLE != PING => {
                if previous != key {
                    return;
                }
                SUM.set(SUM.get().wrapping_add(key));
            }
            _ if previous == SUM.get() => return answer(OPCODE.get()),
            _ => return,
        },
    }
    HEARD.set(heard + 1);
}

fn answer(opcode: u8) {
    let request = opcode & !TOGGLE;
    if !matches!(request, PING | VERSION | DELETE) {
        return;
    }
    serial::send(0x55);
    SUM.set(1);
    send_pair(0xff);
    send_pair(!opcode);
    if request == VERSION {
        VERSIONS.iter().for_each(|&byte| send_pair(byte));
    }
    send_pair(SUM.get());
    if request == DELETE {
        Rcx::set_beating(false);
        Rcx::hush();
        Rcx::drive(0);
        power::leave();
    }
}

/// Sends a byte and its complement. The header's `ff 00` is one such pair, which takes the sum from
/// 1 to 0.
#[inline(never)]
fn send_pair(byte: u8) {
    SUM.set(SUM.get().wrapping_add(byte));
    serial::send(byte);
    serial::send(!byte);
}
