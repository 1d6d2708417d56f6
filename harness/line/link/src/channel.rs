//! The two byte streams, over a line that loses, changes and repeats bytes.
//!
//! Each request has a number, and the firmware acts on a number once. So a retry is an empty
//! request with the same number. If the first arrived, it fetches that one's reply again; if not,
//! its own reply says that nothing was used, and the bytes go again under the next number.

use crate::Error;
use crate::listener::Listener;
use soarlet_monitor::frame::{Frame, MAX_LENGTH};
use soarlet_monitor::protocol::{REPLY_PAYLOAD, RESET, SEQUENCE, Sink, Source};
use soarlet_tower::{Error as LineError, Kind, Line, Patience, Port};
use std::collections::VecDeque;
use std::time::Duration;

/// A link that has shown no sign of life for this long is dead.
pub const DEAD: Duration = Duration::from_secs(6);
/// Firmware that is busy with one request for this long hangs.
const HUNG: Duration = Duration::from_secs(60);
/// A serial tower must hear from the host this often to stay awake.
const KEEP_ALIVE: Duration = Duration::from_millis(2500);
/// A retry is empty, so even a USB tower shows its reply within this time.
const RETRY: Duration = Duration::from_millis(700);
/// So many damaged replies, or lost requests, in a row are no accident.
const MOST_FAILURES: usize = 40;
/// With more stray bytes than this in a second, it is noise that keeps a reply from being heard.
const MOST_STRAYS: f64 = 20.0;

const MAX_PAYLOAD: usize = MAX_LENGTH - 1;
/// How much longer a request is than what the firmware could use of the one before.
const GROWTH: usize = 6;

pub struct Channel<P> {
    pub line: Line<P>,
    /// The last request did not get across.
    pub is_broken: bool,
    patience: Patience,
    unsent: VecDeque<u8>,
    unread: VecDeque<u8>,
    sequence: u8,
    /// The most bytes in the next request. What does not get used has taken line time for nothing.
    window: usize,
    lost_requests: usize,
}

impl<P: Port> Channel<P> {
    pub fn new(port: P) -> Self {
        let (silence, limit) = match port.kind() {
            // An emulator's wire cannot fail, so its firmware need not say that it is busy.
            Kind::Wire if port.whereabouts().is_some() => (HUNG, HUNG),
            // Busy firmware speaks every 131 ms.
            Kind::Serial | Kind::Wire => (Duration::from_millis(300), KEEP_ALIVE),
            // It shows nothing while a request, ten decisions and a reply follow each other closely.
            Kind::Usb => (Duration::from_millis(1500), KEEP_ALIVE),
        };
        Self {
            line: Line::new(port),
            is_broken: false,
            patience: Patience { silence, limit },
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
        self.is_broken = self.lost_requests > MOST_FAILURES;
        self.window = match () {
            () if lost && sent == 0 => return Err(Error::Protocol("it has no answer to give")),
            () if self.is_broken => return Err(self.line.too_poor().into()),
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
        let started = self.line.port().now();
        self.is_broken = true;
        let (mut listener, mut payload) = (Listener::new(header, length), length);
        let (mut patience, mut retries, mut bytes) = (self.patience, 0, 0);
        let reply = loop {
            let request = self.frame(header, std::mem::take(&mut payload));
            let hear = |heard| listener.hear(heard);
            let exchange = self.line.exchange(&request, patience, hear)?;
            if exchange.replied {
                break listener.into_reply();
            }
            let now = self.line.port().now();
            retries += usize::from(!listener.is_busy(now));
            bytes += exchange.bytes;
            patience.silence = patience.silence.min(RETRY);
            match now - listener.sign_of_life.unwrap_or(started) {
                _ if listener.damaged > MOST_FAILURES => return Err(LineError::Noisy.into()),
                silence if silence >= dead => return Err(self.silent(bytes, now - started)),
                _ if now - started > HUNG && listener.damaged == 0 => return Err(self.hung()),
                _ if now - started > HUNG => return Err(LineError::Noisy.into()),
                _ => {}
            }
        };
        self.line.note_reply(retries);
        self.is_broken = false;
        let used = usize::from(reply.get(1));
        if used > length {
            return Err(Error::Protocol("it used more of a request than was sent"));
        }
        self.unsent.drain(..used);
        self.unread
            .extend((REPLY_PAYLOAD..reply.length()).map(|index| reply.get(index)));
        Ok((used, reply.length() - REPLY_PAYLOAD))
    }

    /// A request with the next `length` bytes, as it goes on the line.
    fn frame(&self, header: u8, length: usize) -> Vec<u8> {
        let (frame, mut line) = (Frame::new(), Vec::new());
        frame.push(header);
        (self.unsent.iter().take(length)).for_each(|&byte| frame.push(byte));
        frame.emit(|byte| line.push(byte));
        line
    }

    /// The error for a request that has had no reply, but so many other bytes, in this time.
    fn silent(&self, bytes: usize, time: Duration) -> Error {
        match self.line.port().whereabouts() {
            Some(place) => Error::Hung(place),
            None if time >= DEAD && bytes as f64 > MOST_STRAYS * time.as_secs_f64() => {
                LineError::Noisy.into()
            }
            None => LineError::Lost.into(),
        }
    }

    fn hung(&self) -> Error {
        let advice = || format!("it has been at one request for {HUNG:?}. Take the batteries out");
        Error::Hung(self.line.port().whereabouts().unwrap_or_else(advice))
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
