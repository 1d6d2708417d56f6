//! Telling the firmware from noise, in what comes after a request.

use soarlet_monitor::frame::{BUSY, FLAG, Frame};
use soarlet_monitor::protocol::{REPLY, REPLY_PAYLOAD};
use soarlet_tower::{Heard, Meaning};
use std::collections::VecDeque;
use std::time::Duration;

/// Busy firmware says so every 131 ms. A room gives that one byte nowhere near so often.
const BUSY_BYTES: usize = 4;
const BUSY_WITHIN: Duration = Duration::from_millis(800);
/// A damaged reply is known by its flag and its header, with its count and CRC close behind.
const SHORTEST_REPLY: usize = REPLY_PAYLOAD + 4;
const SHORTEST_WITHIN: Duration = Duration::from_millis(100);

/// Listens for the reply to one request, through all its retries.
pub struct Listener {
    header: u8,
    /// The request's payload, of which the reply says how much was used.
    length: usize,
    frame: Frame,
    /// When the frame in hand began.
    opened: Option<Duration>,
    busy: VecDeque<Duration>,
    /// When the firmware was last known to be there.
    pub sign_of_life: Option<Duration>,
    /// How many replies have begun. All but one that is taken were damaged.
    pub damaged: usize,
}

impl Listener {
    pub fn new(request: u8, length: usize) -> Self {
        Self {
            header: request | REPLY,
            length,
            frame: Frame::new(),
            opened: None,
            busy: VecDeque::new(),
            sign_of_life: None,
            damaged: 0,
        }
    }

    pub fn hear(&mut self, Heard { byte, at, is_echo }: Heard) -> Meaning {
        let is_whole = self.frame.receive(byte);
        let is_ours = self.frame.length() >= REPLY_PAYLOAD && self.frame.get(0) == self.header;
        if is_whole && is_ours {
            return Meaning::Reply;
        }
        if byte == FLAG {
            self.frame.clear();
            self.opened = Some(at);
        } else if is_ours && self.frame.length() == SHORTEST_REPLY && self.is_plausible() {
            if (self.opened.take()).is_some_and(|opened| at - opened < SHORTEST_WITHIN) {
                // Bright light can look like that once.
                self.damaged += 1;
                self.sign_of_life = self.sign_of_life.max((self.damaged > 1).then_some(at));
            }
        } else if byte == BUSY && !is_echo {
            self.busy.push_front(at);
            self.busy.truncate(BUSY_BYTES);
            if self.is_busy(at) {
                self.sign_of_life = Some(at);
            }
            return Meaning::Wait;
        }
        Meaning::Nothing
    }

    fn is_plausible(&self) -> bool {
        usize::from(self.frame.get(1)) <= self.length
    }

    /// Whether the firmware is at work on the request.
    pub fn is_busy(&self, now: Duration) -> bool {
        (self.busy.get(BUSY_BYTES - 1)).is_some_and(|&then| now - then < BUSY_WITHIN)
    }

    pub fn into_reply(self) -> Frame {
        self.frame
    }
}
