//! The ROM's requests.
//!
//! The ROM does not run a request whose opcode equals the one before, but repeats its reply. So a
//! retry keeps its opcode, and a new request of the same kind flips the toggle bit.

use crate::brickos::runs_brickos;
use crate::{Error, Image, Kind, Port, Speed, listen, packet, send};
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
const UNLOCK_REPLY_BYTES: usize = "Just a bit off the block!".len();

/// For a reply to start. The ROM's slowest takes 45 ms; the rest is for adapters and busy hosts.
const PATIENCE: Duration = Duration::from_millis(250);
/// Firmware starts 300 ms after the unlock reply does.
const START_UP: Duration = Duration::from_millis(400);
const TRIES: usize = 5;
const BLOCK_TRIES: usize = 10;
/// When blocks have gone unanswered for this long, a ping tells a dead link from bad luck.
const BLOCK_SILENCE: Duration = Duration::from_secs(4);

/// The versions that a brick reports, each as a major and a minor number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    /// The ROM's.
    pub rom: (u16, u16),
    /// That of the firmware, if there is any.
    pub firmware: Option<(u16, u16)>,
}

/// How a block fared.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delivery {
    /// Acknowledged at the first try.
    Sure,
    /// After a retry, or with a damaged acknowledgement.
    Likely,
    /// The ROM has lost its place, or found the image wrong. The download must start again.
    Spoiled,
}

enum Reply {
    Good(Vec<u8>),
    /// At least half as many bytes as a reply has.
    Damaged,
    None,
}

/// A brick that answers the ROM's protocol: its ROM, or firmware that plays along.
pub struct Rom<'a, P> {
    port: &'a mut P,
    speed: Speed,
    last_opcode: u8,
}

impl<'a, P: Port> Rom<'a, P> {
    /// Pings at both speeds, since an interrupted download leaves the ROM fast.
    pub fn find(port: &'a mut P) -> Result<Self, Error> {
        let mut rom = Self {
            port,
            speed: Speed::Slow,
            last_opcode: 0,
        };
        if rom.find_speed(Speed::Slow)? {
            Ok(rom)
        } else if runs_brickos(rom.port)? {
            Err(Error::BrickOs)
        } else {
            Err(Error::Silent)
        }
    }

    /// Asks for the versions of ROM and firmware.
    pub fn versions(&mut self) -> Result<Versions, Error> {
        let data = self.request(VERSION, &KEY, 8)?.ok_or(Error::Lost)?;
        let word = |at: usize| u16::from_be_bytes([data[at], data[at + 1]]);
        Ok(Versions {
            rom: (word(0), word(2)),
            firmware: Some((word(4), word(6))).filter(|&version| version != (0, 0)),
        })
    }

    pub(crate) fn speed(&self) -> Speed {
        self.speed
    }

    pub(crate) fn now(&self) -> Duration {
        self.port.now()
    }

    /// Whether the brick answers at the likely speed, or else at the other.
    pub(crate) fn find_speed(&mut self, likely: Speed) -> Result<bool, Error> {
        let speeds: &[Speed] = match (self.port.kind(), likely) {
            (Kind::Serial, Speed::Slow) => &[Speed::Slow, Speed::Fast],
            (Kind::Serial, Speed::Fast) => &[Speed::Fast, Speed::Slow],
            _ => &[Speed::Slow],
        };
        for &speed in speeds {
            self.set_speed(speed)?;
            if self.ping()? {
                return Ok(true);
            }
        }
        self.set_speed(Speed::Slow)?;
        Ok(false)
    }

    pub(crate) fn set_speed(&mut self, speed: Speed) -> Result<(), Error> {
        self.speed = speed;
        Ok(self.port.set_speed(speed)?)
    }

    fn ping(&mut self) -> Result<bool, Error> {
        Ok(self.request(PING, &[], 0)?.is_some())
    }

    /// Has any firmware hand over to the ROM, and announces an image. Returns whether it was taken.
    pub(crate) fn start(&mut self, image: &Image) -> Result<bool, Error> {
        self.request(DELETE, &KEY, 0)?.ok_or(Error::Lost)?;
        let (entry, sum) = (image.entry().to_le_bytes(), image.sum().to_le_bytes());
        let reply = self.request(START, &[&entry[..], &sum, &[0]].concat(), 1)?;
        Ok(reply.ok_or(Error::Lost)? == [0])
    }

    /// Sends a block. Number 0 marks the last, and has the ROM check the image's sum.
    pub(crate) fn transfer(&mut self, number: u16, data: &[u8]) -> Result<Delivery, Error> {
        let (number, length) = (number.to_le_bytes(), (data.len() as u16).to_le_bytes());
        let opcode = [self.fresh(TRANSFER)];
        let message = [&opcode[..], &number, &length, data, &[packet::sum(data)]].concat();
        let mut alive = self.now();
        for attempt in 0..BLOCK_TRIES {
            match self.attempt(&message, 1)? {
                Reply::Good(status) if status != [0] => break,
                Reply::Good(_) if attempt == 0 => return Ok(Delivery::Sure),
                // The ROM answers only a block that came whole, and stores a retry over it even if
                // that is damaged. So going on is safer than asking again.
                Reply::Good(_) | Reply::Damaged => {
                    self.last_opcode = opcode[0];
                    return Ok(Delivery::Likely);
                }
                Reply::None if self.now() - alive < BLOCK_SILENCE => {}
                Reply::None if self.ping()? => alive = self.now(),
                Reply::None => return Err(Error::Lost),
            }
        }
        Ok(Delivery::Spoiled)
    }

    /// Starts the image, and waits for it. Returns whether the ROM was heard to agree.
    ///
    /// Firmware cannot repeat a damaged reply. But the ROM refuses in silence, so half of one will do.
    pub(crate) fn unlock(&mut self) -> Result<bool, Error> {
        let request = packet::emit(&[&[self.fresh(UNLOCK)], UNLOCK_KEY].concat(), self.speed);
        let reply_bytes = packet::reply_bytes(UNLOCK_REPLY_BYTES, self.speed);
        for _ in 0..TRIES {
            send(self.port, &request)?;
            let (patience, mut heard) = (self.patience(request.len() + reply_bytes), 0);
            listen(self.port, patience, patience + START_UP, |_| {
                heard += 1;
                heard == reply_bytes
            })?;
            if heard >= reply_bytes / 2 {
                listen(self.port, START_UP, START_UP, |_| false)?;
                return Ok(true);
            }
        }
        Ok(false)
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
    ) -> Result<Option<Vec<u8>>, Error> {
        let message = [&[self.fresh(opcode)], arguments].concat();
        for _ in 0..TRIES {
            if let Reply::Good(data) = self.attempt(&message, length)? {
                return Ok(Some(data));
            }
        }
        Ok(None)
    }

    /// Sends a message once, and listens for a reply with `length` bytes of data.
    fn attempt(&mut self, message: &[u8], length: usize) -> Result<Reply, Error> {
        let (opcode, speed) = (message[0], self.speed);
        let request = packet::emit(message, speed);
        if send(self.port, &request)?.is_empty() && self.port.kind() == Kind::Serial {
            crate::wake(self.port)?;
            self.set_speed(speed)?;
        }
        let reply_bytes = packet::reply_bytes(length, speed);
        let patience = self.patience(request.len() + reply_bytes);
        let (mut heard, mut data) = (Vec::new(), None);
        listen(
            self.port,
            patience,
            patience + speed.time(reply_bytes),
            |byte| {
                heard.push(byte);
                data = packet::parse(&heard, opcode, length, speed);
                data.is_some()
            },
        )?;
        Ok(match data {
            Some(data) => {
                self.last_opcode = opcode;
                Reply::Good(data)
            }
            None if heard.len() > reply_bytes / 2 => Reply::Damaged,
            None => Reply::None,
        })
    }

    /// A USB tower shows nothing until both request and reply have crossed the line.
    fn patience(&self, bytes_both_ways: usize) -> Duration {
        match self.port.kind() {
            Kind::Usb => PATIENCE + self.speed.time(bytes_both_ways),
            _ => PATIENCE,
        }
    }
}
