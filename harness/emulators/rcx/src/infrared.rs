//! Light between bricks, each of which keeps its own time, and LEGO's message packet.

use crate::line::{Format, Frame};
use crate::time::STATES_PER_SECOND;

/// Bricks that are run in turn, a millisecond at a time, see each other this much later.
const DELAY: u64 = STATES_PER_SECOND / 800;

/// A character on the air, timed from a moment that all the bricks in a room have agreed on.
#[derive(Clone, Copy, Debug)]
pub struct Flash(Frame);

impl Flash {
    /// A message as `nqc -msg` or a remote control sends it, starting `at` states from that moment.
    pub fn message(message: u8, at: u64) -> impl Iterator<Item = Self> {
        packet(message)
            .into_iter()
            .zip(0..)
            .map(move |(byte, place)| {
                let (format, start) = (Format::SLOW, at + place * Format::SLOW.frame_states());
                Self(Frame {
                    byte,
                    format,
                    start,
                })
            })
    }

    pub(crate) fn of(frame: Frame, epoch: u64) -> Option<Self> {
        let start = frame.start.checked_sub(epoch)?;
        Some(Self(Frame { start, ..frame }))
    }

    pub(crate) fn frame(self, epoch: u64) -> Frame {
        Frame {
            start: epoch + self.0.start + DELAY,
            ..self.0
        }
    }
}

fn packet(message: u8) -> [u8; 9] {
    let sum = message.wrapping_add(0xf7);
    [0x55, 0xff, 0x00, 0xf7, 0x08, message, !message, sum, !sum]
}

/// Picks the messages out of what a brick sends.
#[derive(Default)]
pub(crate) struct Listener {
    latest: [u8; 9],
}

impl Listener {
    pub fn hear(&mut self, byte: u8) -> Option<u8> {
        self.latest.rotate_left(1);
        self.latest[8] = byte;
        Some(self.latest[5]).filter(|&message| self.latest == packet(message))
    }
}
