//! Frames: a header byte, a payload and a CRC-32, between two flags.
//!
//! A flag starts the receiver afresh, so it needs no timer to find its place after a lost byte.

use core::cell::Cell;

/// Opens and closes a frame, and appears nowhere else. On the line it is a lone start bit, so a
/// receiver that wakes in the middle of it hears nothing instead of something wrong.
pub const FLAG: u8 = 0xff;
/// Sent between frames by firmware that is at work on a request.
pub const BUSY: u8 = 0xb5;
/// Followed by the complement of a byte that would otherwise be a flag or an escape. No request in
/// the protocol of the RCX's ROM holds it.
const ESCAPE: u8 = 0xfd;
/// Laid over each byte, because long runs of zeros blind an infrared receiver.
pub(crate) const WHITENING: u8 = 0x55;

const CAPACITY: usize = 96;
const CRC_BYTES: usize = 4;
/// The most bytes that a frame holds, its header included.
pub const MAX_LENGTH: usize = CAPACITY - CRC_BYTES;
/// What the CRC's register holds after any message followed by its own CRC.
const RESIDUE: u32 = 0xdebb_20e3;

/// One frame, being received or being built.
pub struct Frame {
    length: Cell<usize>,
    escaped: Cell<bool>,
    bytes: [Cell<u8>; CAPACITY],
}

impl Default for Frame {
    fn default() -> Self {
        Self::new()
    }
}

impl Frame {
    /// An empty frame.
    pub const fn new() -> Self {
        Self {
            length: Cell::new(0),
            escaped: Cell::new(false),
            bytes: [const { Cell::new(0) }; CAPACITY],
        }
    }

    /// Empties the frame.
    pub fn clear(&self) {
        self.length.set(0);
    }

    /// How many bytes it holds.
    pub fn length(&self) -> usize {
        self.length.get()
    }

    /// The byte at `index`, which must be below [`Frame::length`].
    #[inline(never)]
    pub fn get(&self, index: usize) -> u8 {
        self.bytes.get(index).map_or(0, Cell::get)
    }

    /// Replaces the byte at `index`, which must be below [`Frame::length`].
    pub fn set(&self, index: usize, byte: u8) {
        if let Some(cell) = self.bytes.get(index) {
            cell.set(byte);
        }
    }

    /// Appends a byte. The caller keeps within [`MAX_LENGTH`].
    #[inline(never)]
    pub fn push(&self, byte: u8) {
        let length = self.length();
        if let Some(cell) = self.bytes.get(length) {
            cell.set(byte);
            self.length.set(length + 1);
        }
    }

    /// Sends the frame, which stays as it is and can be sent again.
    pub fn emit(&self, mut send: impl FnMut(u8)) {
        let length = self.length();
        let mut crc = !self.crc();
        send(FLAG);
        for index in 0..length + CRC_BYTES {
            let mut byte = self.get(index);
            if index >= length {
                byte = crc as u8;
                crc >>= 8;
            }
            byte ^= WHITENING;
            if byte == FLAG || byte == ESCAPE {
                send(ESCAPE);
                byte = !byte;
            }
            send(byte);
        }
        send(FLAG);
    }

    /// Takes a byte from the line, and tells whether it completed a good frame. That frame, without
    /// its CRC, must be cleared before the next is received.
    pub fn receive(&self, byte: u8) -> bool {
        let escaped = self.escaped.replace(byte == ESCAPE);
        match byte {
            FLAG if self.length() > CRC_BYTES && self.crc() == RESIDUE => {
                self.length.set(self.length() - CRC_BYTES);
                return true;
            }
            FLAG => self.clear(),
            ESCAPE => {}
            _ => self.push(if escaped { !byte } else { byte } ^ WHITENING),
        }
        false
    }

    /// The register of CRC-32 (IEEE 802.3), a bit at a time since a table would take a kilobyte.
    /// Sixteen bits would pass one damaged frame in 65,536, which a poor link reaches in hours.
    #[inline(never)]
    fn crc(&self) -> u32 {
        let mut crc = u32::MAX;
        for index in 0..self.length() {
            crc ^= u32::from(self.get(index));
            for _ in 0..8u8 {
                let carry = crc & 1 != 0;
                crc >>= 1;
                if carry {
                    crc ^= 0xedb8_8320;
                }
            }
        }
        crc
    }
}
