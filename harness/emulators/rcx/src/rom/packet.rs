//! The framing of the ROM's protocol: header, complements and checksum.

pub const TOGGLE: u8 = 0x08;
pub const TRANSFER: u8 = 0x45;
const HEADER: [u8; 3] = [0x55, 0xff, 0x00];

/// The opcode, block number and length that come before a block's data.
pub const BLOCK_HEADER: usize = 5;

pub fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte))
}

pub fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// A reply as it goes on the line.
pub fn emit(message: &[u8], complements: bool) -> Vec<u8> {
    let mut line = HEADER.to_vec();
    for byte in message.iter().copied().chain([sum(message)]) {
        line.push(byte);
        line.extend(complements.then_some(!byte));
    }
    line
}

/// What one more byte amounts to.
pub enum Parsed {
    Nothing,
    /// The header of the block with this number.
    BlockStart(u16),
    BlockData(u8),
    /// The opcode and arguments of a request with a good checksum.
    Request(Vec<u8>),
}

#[derive(Default)]
pub struct Parser {
    message: Vec<u8>,
    /// A byte whose complement is still to come.
    unconfirmed: Option<u8>,
    /// The rest of a damaged block is going by, and is not to be mistaken for requests.
    skipping: bool,
}

impl Parser {
    fn in_block(&self) -> bool {
        (self.message.first()).is_some_and(|opcode| opcode & !TOGGLE == TRANSFER)
    }

    /// The length of the message in progress, without its checksum, as far as it is known.
    fn expected(&self) -> usize {
        if !self.in_block() {
            return 1 + usize::from(self.message[0] & 7) % 6;
        }
        match self.message.len() < BLOCK_HEADER {
            true => BLOCK_HEADER,
            false => BLOCK_HEADER + usize::from(word(&self.message, 3)) + 1,
        }
    }

    /// Gives up the message in progress.
    pub fn abandon(&mut self) {
        *self = Self {
            skipping: self.skipping || self.in_block(),
            ..Self::default()
        };
    }

    pub fn push(&mut self, byte: u8, complements: bool) -> Parsed {
        match self.unconfirmed.take() {
            Some(first) if byte == !first => return self.accept(first, complements),
            Some(_) => self.abandon(),
            None if self.skipping || self.message.is_empty() && HEADER.contains(&byte) => {}
            None if complements => self.unconfirmed = Some(byte),
            None => return self.accept(byte, complements),
        }
        Parsed::Nothing
    }

    fn accept(&mut self, byte: u8, complements: bool) -> Parsed {
        if !self.message.is_empty() && self.message.len() == self.expected() {
            if sum(&self.message) == byte {
                return Parsed::Request(std::mem::take(&mut self.message));
            }
            // Without complements, the ROM goes on waiting for a byte that matches.
            if complements {
                self.message.clear();
            }
            return Parsed::Nothing;
        }
        self.message.push(byte);
        match self.message.len() {
            _ if !self.in_block() => Parsed::Nothing,
            BLOCK_HEADER => Parsed::BlockStart(word(&self.message, 1)),
            length if (BLOCK_HEADER..self.expected()).contains(&length) => Parsed::BlockData(byte),
            _ => Parsed::Nothing,
        }
    }
}
