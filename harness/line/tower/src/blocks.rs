//! Sending an image in blocks, as long as the line can carry.
//!
//! A long block is seldom spared by noise. And the ROM gives up a request that pauses for 30 ms, as
//! one does that overfills some adapters. So a block that fails twice is sent shorter, which the
//! ROM stores in the same place, and if that keeps happening all blocks become shorter.

use crate::rom::{Reply, Rom};
use crate::{Error, Image, Port, Speed, packet};
use std::time::Duration;

/// The most bytes on the line for one block's request. Adapters' buffers are powers of two.
const LENGTHS: [usize; 4] = [usize::MAX, 128, 64, 32];
const SHORTEST: usize = LENGTHS.len() - 1;
const MOST_DATA: usize = 200;
/// The opcode, number, length and sum around a block's data.
const AROUND_DATA: usize = 6;
// Without complements, these runs are about all that a brick's receiver bears.
const MOST_ZEROS: usize = 30;
const MOST_SPARSE: usize = 90;

/// What a block that had to be shortened adds to the score, from which each other takes one.
const TROUBLE: usize = 4;
const MOST_TROUBLE: usize = 10;
/// A block that is unanswered so often, or for this long, is given up, in time to ask whether the
/// brick is there.
const MOST_LOST: usize = 7;
const PATIENCE: Duration = Duration::from_secs(6);

/// How the blocks of a download have fared.
#[derive(Default)]
pub struct Blocks {
    /// The place in [`LENGTHS`] of a block's first try.
    rung: usize,
    trouble: usize,
}

/// How far an image has got.
pub struct Sent {
    pub bytes: usize,
    pub at: Duration,
    /// Whether the last block took more than one try.
    pub was_repeated: bool,
}

impl Blocks {
    /// Sends an image once through, and asks `go_on` after each block. Returns whether all blocks
    /// were acknowledged.
    pub fn send(
        &mut self,
        rom: &mut Rom<impl Port>,
        image: &Image,
        go_on: &mut dyn FnMut(Sent) -> bool,
    ) -> Result<bool, Error> {
        let (mut sent, mut number) = (0, 0);
        while sent < image.bytes().len() {
            if number == 0 && !rom.start(image)? {
                return Ok(false);
            }
            number += 1;
            let retries = rom.line.quality().retries;
            let Some((length, rung)) = self.send_block(rom, number, &image.bytes()[sent..])? else {
                return Ok(false);
            };
            if rung > self.rung && number == 1 {
                // If pauses are the cause, the ROM has taken the rest of the block for requests.
                (self.rung, number) = (self.rung + 1, 0);
                continue;
            }
            self.score(rung > self.rung);
            sent += length;
            if !go_on(Sent {
                bytes: sent,
                at: rom.line.port().now(),
                was_repeated: rom.line.quality().retries > retries,
            }) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn score(&mut self, was_shortened: bool) {
        self.trouble = match was_shortened {
            true => self.trouble + TROUBLE,
            false => self.trouble.saturating_sub(1),
        };
        if self.trouble >= MOST_TROUBLE {
            (self.rung, self.trouble) = (SHORTEST.min(self.rung + 1), 0);
        }
    }

    /// Sends the start of `rest`. Returns how many bytes the ROM took, and at which rung.
    fn send_block(
        &mut self,
        rom: &mut Rom<impl Port>,
        number: u16,
        rest: &[u8],
    ) -> Result<Option<(usize, usize)>, Error> {
        let (speed, mut retries, mut lost) = (rom.line.speed(), 0, 0usize);
        while lost < MOST_LOST && rom.line.silence() < PATIENCE {
            let rung = SHORTEST.min(self.rung + lost.saturating_sub(1));
            let mut length = longest_block(rest, LENGTHS[rung], speed);
            while packet::holds_own_reply(&rom.transfer(number, &rest[..length]), 1, speed) {
                length -= 1;
            }
            match rom.attempt(&rom.transfer(number, &rest[..length]), 1)? {
                Reply::Good(status) => {
                    rom.line.note_reply(retries);
                    return Ok((status == [0]).then_some((length, rung)));
                }
                Reply::Garbled => {}
                Reply::None => lost += 1,
            }
            retries += 1;
        }
        self.rung = SHORTEST.min(self.rung + 1);
        Ok(None)
    }
}

/// How many bytes of `rest` go in a request of `line_bytes`. The pause between two blocks also lets
/// a dazzled receiver recover.
fn longest_block(rest: &[u8], line_bytes: usize, speed: Speed) -> usize {
    let room = packet::room(line_bytes, speed) - AROUND_DATA;
    let block = &rest[..rest.len().min(room).min(MOST_DATA)];
    let (mut zeros, mut sparse) = (0, 0);
    let dazzling = block.iter().position(|byte| {
        zeros = if *byte == 0 { zeros + 1 } else { 0 };
        sparse = if byte.count_ones() < 3 { sparse + 1 } else { 0 };
        speed == Speed::Fast && (zeros > MOST_ZEROS || sparse > MOST_SPARSE)
    });
    dazzling.unwrap_or(block.len())
}
