//! The serial port and the cycle counter.

#![allow(unsafe_code)]

use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};

/// The device's registers, by their addresses.
#[derive(Clone, Copy)]
enum Register {
    Data = 0x4000_0000,
    Status = 0x4000_0004,
    Cycles = 0x4000_0008,
}

/// The bit of [`Register::Status`] that says a byte is waiting.
const RECEIVED: u32 = 1;

fn read(register: Register) -> u32 {
    // SAFETY: each register is an aligned word that may be read at any time.
    unsafe { with_exposed_provenance::<u32>(register as usize).read_volatile() }
}

pub fn send(byte: u8) {
    let data = with_exposed_provenance_mut::<u32>(Register::Data as usize);
    // SAFETY: the port always has room for a byte.
    unsafe { data.write_volatile(byte.into()) }
}

pub fn has_byte() -> bool {
    read(Register::Status) & RECEIVED != 0
}

pub fn take_byte() -> u8 {
    read(Register::Data) as u8
}

pub fn cycles() -> u32 {
    read(Register::Cycles)
}
