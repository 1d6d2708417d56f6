//! The board's one device: a serial port that takes no time, and a cycle counter.

use std::collections::VecDeque;

pub const ADDRESS: u32 = 0x4000_0000;

/// Reading takes a byte from the host, or 0 if there is none. Writing sends one.
const DATA: u64 = 0;
/// 1 while a byte from the host is waiting.
const STATUS: u64 = 4;
/// The low 32 bits of the cycles before the basic block that reads it.
const CYCLES: u64 = 8;

#[derive(Default)]
pub struct Device {
    pub from_host: VecDeque<u8>,
    pub to_host: VecDeque<u8>,
}

impl Device {
    /// Reads a register, if there is one at `offset`.
    pub fn read(&mut self, offset: u64, cycles: u64) -> Option<u32> {
        match offset {
            DATA => Some(self.from_host.pop_front().unwrap_or(0).into()),
            STATUS => Some((!self.from_host.is_empty()).into()),
            CYCLES => Some(cycles as u32),
            _ => None,
        }
    }

    /// Writes a register, if one at `offset` can be written.
    pub fn write(&mut self, offset: u64, value: u32) -> Option<()> {
        (offset == DATA).then(|| self.to_host.push_back(value as u8))
    }
}
