//! The ROM's requests.
//!
//! The ROM does not run a request whose opcode equals the one before, but repeats its reply. So a
//! retry keeps its opcode, and a new request of the same kind flips the toggle bit.

use crate::packet::PADDING;
use crate::stub::stub;
use crate::{Error, Exchange, Heard, Image, Kind, Line, Meaning, Patience, Port, Speed, packet};
use std::time::Duration;

const PING: u8 = 0x10;
const VERSION: u8 = 0x15;
const TRANSFER: u8 = 0x45;
const DELETE: u8 = 0x65;
const START: u8 = 0x75;
const UNLOCK: u8 = 0xa5;
const TOGGLE: u8 = 0x08;

const KEY: [u8; 5] = [1, 3, 5, 7, 11];
const UNLOCK_KEY: &[u8] = b"LEGO\xae";
const UNLOCK_REPLY: &[u8] = b"Just a bit off the block!";
/// So many bytes of that reply in a row cannot be noise.
const UNLOCK_PROOF: usize = 8;

/// The ROM takes the last byte of its own reply for an opcode, and forgets it after 30 ms.
const GAP: Duration = Duration::from_millis(40);
/// For a reply to start. The ROM's slowest takes 45 ms; the rest is for adapters and busy hosts.
const PATIENCE: Duration = Duration::from_millis(250);
/// Firmware starts 300 ms after the unlock reply does.
const START_UP: Duration = Duration::from_millis(400);
/// A brick that has answered, and then not for this long, is out of reach.
pub const DEAD: Duration = Duration::from_secs(7);
const TRIES: usize = 5;
const UNLOCK_TRIES: usize = 3;

/// A major and a minor number.
pub type Version = (u16, u16);

/// What came of sending a request once.
pub enum Reply {
    Good(Vec<u8>),
    /// About as many bytes as a reply has, which may have been one.
    Garbled,
    None,
}

/// A brick that answers the ROM's protocol: its ROM, or firmware that plays along.
pub struct Rom<'a, P> {
    pub line: &'a mut Line<P>,
    last_opcode: u8,
    /// A fast request has gone unanswered. BrickBot/FOSS-RCX-ROM loses every one that is not padded,
    /// since no silence makes it forget its own last byte.
    pads: bool,
}

impl<'a, P: Port> Rom<'a, P> {
    pub fn new(line: &'a mut Line<P>) -> Self {
        Self {
            line,
            last_opcode: 0,
            pads: false,
        }
    }

    /// Whether anything answers at this speed, in so many tries.
    pub fn ping(&mut self, speed: Speed, tries: usize) -> Result<bool, Error> {
        if speed == Speed::Fast && self.line.port().kind() != Kind::Serial {
            return Ok(false);
        }
        self.line.set_speed(speed)?;
        Ok(self.request(PING, &[], 0, tries)?.is_some())
    }

    /// The versions of the ROM, and of the firmware if there is any.
    pub fn versions(&mut self, tries: usize) -> Result<Option<(Version, Option<Version>)>, Error> {
        self.line.set_speed(Speed::Slow)?;
        Ok(self.request(VERSION, &KEY, 8, tries)?.map(|data| {
            let word = |at: usize| u16::from_be_bytes([data[at], data[at + 1]]);
            let firmware = Some((word(4), word(6))).filter(|&version| version != (0, 0));
            ((word(0), word(2)), firmware)
        }))
    }

    /// Has any firmware hand over to the ROM, and announces an image. Returns whether it was taken.
    pub fn start(&mut self, image: &Image) -> Result<bool, Error> {
        Ok(self.request(DELETE, &KEY, 0, TRIES)?.is_some()
            && self.request(START, &announcement(image), 1, TRIES)? == Some(vec![0]))
    }

    /// The request for a block, which is new unless the last was not answered.
    pub fn transfer(&self, number: u16, data: &[u8]) -> Vec<u8> {
        let (number, length) = (number.to_le_bytes(), (data.len() as u16).to_le_bytes());
        let (opcode, sum) = ([self.fresh(TRANSFER)], [packet::sum(data)]);
        [&opcode[..], &number, &length, data, &sum].concat()
    }

    /// Starts the image, and waits for it. Returns whether the ROM was heard to agree.
    ///
    /// The ROM refuses in silence, and firmware cannot repeat its reply. So a part of that will do.
    pub fn unlock(&mut self) -> Result<bool, Error> {
        let speed = self.line.speed();
        let request = packet::emit(&[&[self.fresh(UNLOCK)], UNLOCK_KEY].concat(), speed);
        let reply = packet::emit(UNLOCK_REPLY, speed);
        for retries in 0..UNLOCK_TRIES {
            let mut heard = Vec::new();
            let agreed = self.send(&request, reply.len(), |byte| {
                heard.push(byte);
                let last = &heard[heard.len().saturating_sub(UNLOCK_PROOF)..];
                reply.windows(UNLOCK_PROOF).any(|part| part == last)
            })?;
            if agreed.replied {
                self.line.note_reply(retries);
                self.line.pause(START_UP)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Turns a fast ROM slow without hearing it, for a tower that sends at 4800 baud but cannot
    /// hear at that speed. Firmware, which listens at 2400, makes nothing of this.
    pub fn rescue(&mut self) -> Result<(), Error> {
        if self.line.port().kind() != Kind::Serial {
            return Ok(());
        }
        self.line.set_speed(Speed::Fast)?;
        let image = stub(Speed::Slow, &[]);
        let requests = [
            // No download toggles its start request, so the ROM runs this one.
            [&[START | TOGGLE], &announcement(&image)[..]].concat(),
            self.transfer(1, image.bytes()),
            [&[UNLOCK], UNLOCK_KEY].concat(),
        ];
        for request in requests {
            let bytes = [&PADDING[..], &packet::emit(&request, Speed::Fast)].concat();
            self.line.port_mut().write(&bytes)?;
            self.line.pause(Speed::Fast.time(bytes.len()) + 3 * GAP)?;
        }
        self.line.pause(START_UP)?;
        Ok(self.line.set_speed(Speed::Slow)?)
    }

    /// Sends a message once, and listens for a reply with `length` bytes of data.
    pub fn attempt(&mut self, message: &[u8], length: usize) -> Result<Reply, Error> {
        let (opcode, speed) = (message[0], self.line.speed());
        let reply_bytes = packet::reply_bytes(length, speed);
        let (mut heard, mut data) = (Vec::new(), None);
        let exchange = self.send(&packet::emit(message, speed), reply_bytes, |byte| {
            heard.push(byte);
            data = packet::parse(&heard, opcode, length, speed);
            data.is_some()
        })?;
        Ok(match data {
            Some(data) => {
                self.last_opcode = opcode;
                Reply::Good(data)
            }
            None if exchange.bytes + 1 >= reply_bytes => Reply::Garbled,
            None => Reply::None,
        })
    }

    /// Sends bytes, and gives those that come to `is_reply`.
    pub fn send(
        &mut self,
        request: &[u8],
        reply_bytes: usize,
        mut is_reply: impl FnMut(u8) -> bool,
    ) -> Result<Exchange, Error> {
        let reply_time = self.line.speed().time(reply_bytes);
        // A USB tower shows nothing until all of the reply has come.
        let is_usb = self.line.port().kind() == Kind::Usb;
        let patience = Patience {
            silence: PATIENCE + reply_time * u32::from(is_usb),
            limit: 2 * PATIENCE + reply_time,
        };
        self.line.pause(GAP)?;
        let is_fast = self.line.speed() == Speed::Fast;
        let padding: &[u8] = if is_fast && self.pads { &PADDING } else { &[] };
        let hear = |it: Heard| Meaning::reply_if(is_reply(it.byte));
        let exchange = (self.line).exchange(&[padding, request].concat(), patience, hear)?;
        self.pads |= is_fast && !exchange.replied;
        Ok(exchange)
    }

    /// Fails if the brick has been silent for too long.
    pub fn check_alive(&self) -> Result<(), Error> {
        (self.line.silence() <= DEAD)
            .then_some(())
            .ok_or(Error::Lost)
    }

    fn fresh(&self, opcode: u8) -> u8 {
        if opcode == self.last_opcode {
            opcode | TOGGLE
        } else {
            opcode
        }
    }

    fn request(
        &mut self,
        opcode: u8,
        arguments: &[u8],
        length: usize,
        tries: usize,
    ) -> Result<Option<Vec<u8>>, Error> {
        let message = [&[self.fresh(opcode)], arguments].concat();
        for retries in 0..tries {
            if let Reply::Good(data) = self.attempt(&message, length)? {
                self.line.note_reply(retries);
                return Ok(Some(data));
            }
            // Long blocks may have used the time up, so a short request always gets a second try.
            if retries > 0 {
                self.check_alive()?;
            }
        }
        Ok(None)
    }
}

/// The arguments of the start request.
fn announcement(image: &Image) -> Vec<u8> {
    let (entry, sum) = (image.entry().to_le_bytes(), image.sum().to_le_bytes());
    [&entry[..], &sum, &[0]].concat()
}
