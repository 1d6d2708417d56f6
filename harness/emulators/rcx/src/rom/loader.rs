//! The ROM's loader. It polls the emulated serial port, so it obeys that port's settings.

use super::packet::{self, BLOCK_HEADER, Parsed, Parser, TOGGLE, TRANSFER};
use super::{COMPLEMENTS, ENTRY, IMAGE_START, MAIN_STATE};
use crate::board::Board;
use crate::chip::sci::{ERRORS, RDR, RDRF, SSR, TDR, TDRE, TEND};
use crate::time::{MILLISECOND, NEVER};
use crate::{Cause, Key};
use std::collections::VecDeque;

const PING: u8 = 0x10;
const VERSION: u8 = 0x15;
const DELETE: u8 = 0x65;
const START: u8 = 0x75;
const UNLOCK: u8 = 0xa5;

const KEY: &[u8] = &[1, 3, 5, 7, 11];
const UNLOCK_KEY: &[u8] = b"LEGO\xae";
const UNLOCK_TEXT: &[u8] = b"Do you byte, when I knock?";
const UNLOCK_REPLY: &[u8] = b"Just a bit off the block!";

const GOOD: u8 = 0;
const BAD_BLOCK_SUM: u8 = 3;
const BAD_IMAGE_SUM: u8 = 4;

/// The part of RAM that is cleared, summed and searched.
const CHECKED: std::ops::Range<usize> = 0x8000..0xcc00;
const IMAGE_SUM: u16 = 0xfd88;

const RECEIVER_RESET: u64 = 30 * MILLISECOND;
/// The least time between a request and its reply.
const TURNAROUND: u64 = MILLISECOND;

pub enum Action {
    /// Nothing to do before this time, unless the serial port or a key says so.
    Wait(u64),
    StartFirmware,
    PowerDown,
}

#[derive(Default)]
pub struct Loader {
    parser: Parser,
    last_heard: u64,
    /// The opcode last executed, toggle and all, and the reply to it as it went on the line.
    previous: Option<(u8, Vec<u8>)>,
    outbox: VecDeque<u8>,
    send_at: u64,
    sending: bool,
    start_at: Option<u64>,
    download: Option<Download>,
    on_off_down: bool,
    /// On-Off has gone down since the loader woke. It switches off when the key comes up.
    switching_off: bool,
}

struct Download {
    expected_block: u16,
    /// The number of the block whose data came last, and where that data began.
    stored_block: Option<u16>,
    block_start: u16,
    cursor: u16,
}

pub fn image_sum(board: &Board) -> u16 {
    let bytes = board.memory[CHECKED].iter();
    bytes.fold(0, |sum, &byte| sum.wrapping_add(byte.into()))
}

/// Notes what the start request says of the image to come.
pub fn expect_image(board: &mut Board, entry: u16, sum: u16) {
    board.set_word(ENTRY, entry);
    for (address, word) in (IMAGE_SUM..).step_by(2).zip([sum, !sum, entry]) {
        board.set_word(address, word);
    }
}

fn sum_is_right(board: &Board) -> bool {
    image_sum(board) == board.word(IMAGE_SUM)
}

/// The ROM does not look again at a byte that broke a match, so it misses "DDo you...".
fn has_unlock_text(board: &Board) -> bool {
    let mut matched = 0;
    board.memory[CHECKED].iter().any(|&byte| {
        matched = if byte == UNLOCK_TEXT[matched] {
            matched + 1
        } else {
            0
        };
        matched == UNLOCK_TEXT.len()
    })
}

fn complements(board: &Board) -> bool {
    board.memory[usize::from(COMPLEMENTS)] != 0
}

impl Loader {
    pub fn new(board: &Board) -> Self {
        Self {
            last_heard: board.now,
            on_off_down: board.chip.ports.is_pressed(Key::OnOff),
            ..Self::default()
        }
    }

    pub fn poll(&mut self, board: &mut Board, idle_limit: Option<u64>) -> Result<Action, Cause> {
        let now = board.now;
        let status = board.register(SSR);
        if status & (RDRF | ERRORS) != 0 {
            let byte = board.register(RDR);
            board.set_register(SSR, !(RDRF | ERRORS));
            if !self.sending {
                self.hear(board, (status & ERRORS == 0).then_some(byte))?;
            }
        }
        if now >= self.send_at
            && status & TDRE != 0
            && let Some(byte) = self.outbox.pop_front()
        {
            board.set_register(TDR, byte);
            board.set_register(SSR, !TDRE);
            return Ok(Action::Wait(now));
        }
        // TEND comes before the receiver has finished with the same byte, so the ROM hears that one.
        self.sending &= !self.outbox.is_empty() || status & TEND == 0;

        let down = board.chip.ports.is_pressed(Key::OnOff);
        self.switching_off |= down && !self.on_off_down;
        self.on_off_down = down;
        let idle_at = idle_limit.map_or(NEVER, |limit| self.last_heard + limit);
        if self.switching_off && !down || now >= idle_at {
            return Ok(Action::PowerDown);
        }
        if self.start_at.take_if(|at| now >= *at).is_some() {
            (self.sending, self.download) = (false, None);
            return Ok(Action::StartFirmware);
        }
        let send_at = if now < self.send_at {
            self.send_at
        } else {
            NEVER
        };
        let start_at = self.start_at.unwrap_or(NEVER);
        Ok(Action::Wait(idle_at.min(send_at).min(start_at)))
    }

    /// Takes a byte from the serial port, or `None` for a damaged one.
    fn hear(&mut self, board: &mut Board, byte: Option<u8>) -> Result<(), Cause> {
        if board.now - self.last_heard >= RECEIVER_RESET {
            self.parser = Parser::default();
        }
        self.last_heard = board.now;
        let Some(byte) = byte else {
            self.parser.abandon();
            return Ok(());
        };
        // Data is stored as it comes, before any check.
        match (
            self.parser.push(byte, complements(board)),
            &mut self.download,
        ) {
            (Parsed::Request(request), _) => self.answer(board, &request),
            (Parsed::BlockStart(number), Some(download)) => {
                if download.stored_block.replace(number) != Some(number) {
                    download.block_start = download.cursor;
                }
                download.cursor = download.block_start;
            }
            (Parsed::BlockData(byte), Some(download)) => {
                if download.cursor >= MAIN_STATE {
                    return Err(Cause::LoaderOverrun);
                }
                board.memory[usize::from(download.cursor)] = byte;
                download.cursor += 1;
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, board: &mut Board, request: &[u8]) {
        let opcode = request[0];
        self.send_at = board.now + TURNAROUND;
        if self
            .previous
            .as_ref()
            .is_none_or(|(last, _)| *last != opcode)
        {
            let Some(data) = self.execute(board, request) else {
                return;
            };
            let mut line = packet::emit(&[&[!opcode], data].concat(), complements(board));
            if opcode & !TOGGLE == UNLOCK && !complements(board) {
                // This one reply keeps a complement after its opcode, outside the checksum.
                line.insert(4, opcode);
            }
            self.previous = Some((opcode, line));
        }
        self.outbox
            .extend(self.previous.iter().flat_map(|(_, line)| line));
        self.sending = true;
    }

    /// Carries a request out, and returns the data of its reply if it gets one.
    fn execute(&mut self, board: &mut Board, request: &[u8]) -> Option<&'static [u8]> {
        match (request[0] & !TOGGLE, &request[1..]) {
            (PING, _) | (DELETE, KEY) => Some(&[]),
            // ROM 3.1, and no firmware.
            (VERSION, KEY) => Some(&[0, 3, 0, 1, 0, 0, 0, 0]),
            (START, _) => {
                board.memory[CHECKED].fill(0);
                expect_image(board, packet::word(request, 1), packet::word(request, 3));
                self.download = Some(Download {
                    expected_block: 1,
                    stored_block: None,
                    block_start: IMAGE_START,
                    cursor: IMAGE_START,
                });
                self.send_at = board.now + 28 * MILLISECOND;
                Some(&[GOOD])
            }
            (TRANSFER, _) => {
                let download = self.download.as_mut()?;
                let (number, expected) = (packet::word(request, 1), download.expected_block);
                download.expected_block = expected.wrapping_add(1);
                let (&sum, data) = request[BLOCK_HEADER..].split_last()?;
                match number {
                    1.. if number != expected => None,
                    _ if packet::sum(data) != sum => Some(&[BAD_BLOCK_SUM]),
                    1.. => Some(&[GOOD]),
                    0 => {
                        self.send_at = board.now + 30 * MILLISECOND;
                        Some(if sum_is_right(board) {
                            &[GOOD]
                        } else {
                            &[BAD_IMAGE_SUM]
                        })
                    }
                }
            }
            (UNLOCK, UNLOCK_KEY) if sum_is_right(board) && has_unlock_text(board) => {
                self.send_at = board.now + 45 * MILLISECOND;
                self.start_at = Some(self.send_at + 300 * MILLISECOND);
                Some(UNLOCK_REPLY)
            }
            _ => None,
        }
    }
}
