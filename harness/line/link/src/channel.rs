//! The two byte streams, over a line that loses, changes and repeats bytes.
//!
//! Each request has a number, and the firmware acts on a number once. So a retry is an empty
//! request with the same number. If the first arrived, it fetches that one's reply again; if not,
//! its own reply says that nothing was used, and the bytes go again under the next number.

use crate::Error;
use soarlet_monitor::frame::{BUSY, Frame, MAX_LENGTH};
use soarlet_monitor::protocol::{REPLY, REPLY_PAYLOAD, RESET, SEQUENCE, Sink, Source};
use soarlet_tower::{Error as TowerError, Kind, Port, listen, send};
use std::collections::VecDeque;
use std::time::Duration;

/// A link that has given not one byte for this long is dead.
pub const DEAD: Duration = Duration::from_secs(6);
/// Firmware that is busy with one request for this long hangs.
const HUNG: Duration = Duration::from_secs(60);
/// A serial tower must hear from the host this often to stay awake.
const KEEP_ALIVE: Duration = Duration::from_millis(2500);
/// So many damaged replies, or lost requests, in a row are no accident.
const MOST_FAILURES: usize = 40;

const MAX_PAYLOAD: usize = MAX_LENGTH - 1;
/// How much longer a request is than what the firmware could use of the one before.
const GROWTH: usize = 6;

pub struct Channel<P> {
    pub port: P,
    unsent: VecDeque<u8>,
    unread: VecDeque<u8>,
    sequence: u8,
    /// The most bytes in the next request. What does not get used has taken line time for nothing.
    window: usize,
    lost_requests: usize,
}

/// What came of sending a request once.
enum Heard {
    Reply(Box<Frame>),
    Busy,
    Noise,
    Nothing { echoed: bool },
}

impl<P: Port> Channel<P> {
    pub fn new(port: P) -> Self {
        Self {
            port,
            unsent: VecDeque::new(),
            unread: VecDeque::new(),
            sequence: 0,
            window: MAX_PAYLOAD,
            lost_requests: 0,
        }
    }

    /// Empties both streams at both ends. The firmware's identity is then there to be read.
    pub fn reset(&mut self, dead: Duration) -> Result<(), Error> {
        self.unsent.clear();
        self.unread.clear();
        (self.sequence, self.window, self.lost_requests) = (0, MAX_PAYLOAD, 0);
        self.request(RESET, 0, dead).map(drop)
    }

    /// Has the firmware take all that was put.
    pub fn flush(&mut self) -> Result<(), Error> {
        while !self.unsent.is_empty() {
            self.exchange()?;
        }
        Ok(())
    }

    fn exchange(&mut self) -> Result<(), Error> {
        self.sequence = (self.sequence + 1) & SEQUENCE;
        let sent = self.unsent.len().min(self.window);
        let (used, received) = self.request(self.sequence, sent, DEAD)?;
        let lost = used + received == 0;
        self.lost_requests = if lost { self.lost_requests + 1 } else { 0 };
        self.window = match () {
            () if lost && sent == 0 => return Err(Error::Protocol("it has no answer to give")),
            () if self.lost_requests > MOST_FAILURES => return Err(TowerError::Noisy.into()),
            () if lost => sent * 3 / 4 + GROWTH,
            () if used < sent => used + GROWTH,
            () => self.window + GROWTH,
        }
        .min(MAX_PAYLOAD);
        Ok(())
    }

    /// Sends `length` bytes under `header` until a reply comes. Returns how many of them the
    /// firmware used, and how many it gave.
    fn request(
        &mut self,
        header: u8,
        length: usize,
        dead: Duration,
    ) -> Result<(usize, usize), Error> {
        let started = self.port.now();
        let (mut alive, mut damaged, mut payload) = (started, 0, length);
        let reply = loop {
            let heard = self.attempt(header, std::mem::take(&mut payload))?;
            let now = self.port.now();
            match heard {
                Heard::Reply(reply) => break reply,
                Heard::Busy if now - started > HUNG => return Err(self.hung()),
                Heard::Busy => alive = now,
                Heard::Noise if damaged == MOST_FAILURES || now - started > HUNG => {
                    return Err(TowerError::Noisy.into());
                }
                Heard::Noise => (alive, damaged) = (now, damaged + 1),
                Heard::Nothing { .. } if now - alive < dead => {}
                Heard::Nothing { echoed: false } => return Err(TowerError::NoTower.into()),
                Heard::Nothing { .. } if self.port.whereabouts().is_some() => {
                    return Err(self.hung());
                }
                Heard::Nothing { .. } => return Err(TowerError::Lost.into()),
            }
        };
        let used = usize::from(reply.get(1));
        if used > length {
            return Err(Error::Protocol("it used more of a request than was sent"));
        }
        self.unsent.drain(..used);
        self.unread
            .extend((REPLY_PAYLOAD..reply.length()).map(|index| reply.get(index)));
        Ok((used, reply.length() - REPLY_PAYLOAD))
    }

    fn attempt(&mut self, header: u8, length: usize) -> Result<Heard, Error> {
        let (frame, mut line) = (Frame::new(), Vec::new());
        frame.push(header);
        self.unsent
            .iter()
            .take(length)
            .for_each(|&byte| frame.push(byte));
        frame.emit(|byte| line.push(byte));
        let kind = self.port.kind();
        let echoed = !send(&mut self.port, &line)?.is_empty() || kind != Kind::Serial;

        let (patience, limit) = match kind {
            // Busy firmware speaks every 131 ms.
            Kind::Serial => (Duration::from_millis(300), KEEP_ALIVE),
            // It shows nothing while a request, ten decisions and a reply follow each other closely.
            Kind::Usb => (Duration::from_millis(1500), KEEP_ALIVE),
            Kind::Wire => (HUNG, HUNG),
        };
        frame.clear();
        let mut last = None;
        let replied = listen(&mut self.port, patience, limit, |byte| {
            last = Some(byte);
            let whole = frame.receive(byte);
            let ours = whole && frame.length() >= REPLY_PAYLOAD && frame.get(0) == header | REPLY;
            if whole && !ours {
                frame.clear();
            }
            ours
        })?;
        Ok(match last {
            _ if replied => Heard::Reply(Box::new(frame)),
            Some(BUSY) => Heard::Busy,
            Some(_) => Heard::Noise,
            None => Heard::Nothing { echoed },
        })
    }

    fn hung(&self) -> Error {
        let advice = || format!("it has been at one request for {HUNG:?}. Take the batteries out");
        Error::Hung(self.port.whereabouts().unwrap_or_else(advice))
    }
}

impl<P> Sink for Channel<P> {
    fn put(&mut self, byte: u8) {
        self.unsent.push_back(byte);
    }
}

impl<P: Port> Source for Channel<P> {
    type Error = Error;

    fn take(&mut self) -> Result<u8, Error> {
        loop {
            match self.unread.pop_front() {
                Some(byte) => return Ok(byte),
                None => self.exchange()?,
            }
        }
    }
}
