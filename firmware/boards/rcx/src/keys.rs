//! The four keys. Each pin reads 0 while its key is down.

use crate::chip::read;
use crate::power::P4DR;
use soarlet_monitor::Key;

const P7PIN: u16 = 0xffbe;

// Port 4
const ON_OFF: u8 = 0x02;
const RUN: u8 = 0x04;
// Port 7
const VIEW: u8 = 0x40;
const PRGM: u8 = 0x80;

pub fn down() -> Option<Key> {
    let (port_4, port_7) = (read(P4DR), read(P7PIN));
    if port_4 & ON_OFF == 0 {
        Some(Key::OnOff)
    } else if port_4 & RUN == 0 {
        Some(Key::Run)
    } else if port_7 & VIEW == 0 {
        Some(Key::View)
    } else if port_7 & PRGM == 0 {
        Some(Key::Prgm)
    } else {
        None
    }
}
