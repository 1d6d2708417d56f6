//! Finding out what is in front of a tower.

use crate::rom::{Rom, Version};
use crate::{Error, Line, Port, Speed};

/// A packet of brickOS's own protocol, which asks the brick with address 0 to take address 0.
const BRICKOS_REQUEST: [u8; 7] = [0xf1, 0x04, 0x00, 0x80, 0x07, 0x00, 0x7b];
const BRICKOS_ACKNOWLEDGEMENT: [u8; 6] = [0xf1, 0x03, 0x80, 0x00, 0x00, 0x73];

/// What answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// The ROM, with no firmware.
    Rom(Version),
    /// The ROM, which an interrupted download left at 4800 baud.
    FastRom,
    /// Firmware that plays along with the ROM's protocol, and its version if it gives one.
    Firmware(Option<Version>),
    /// brickOS, which ignores that protocol.
    BrickOs,
}

/// A round of requests. Asking changes no firmware, and a caller may ask in its own protocol
/// between the rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    /// Both speeds, and then a rescue of a ROM that this tower cannot hear.
    Gentle,
    /// A ping, which some firmware takes as the order to stop its program.
    Last,
}

impl Round {
    /// The rounds in their order. A brick that answers in none is [`Error::Silent`].
    pub const ALL: [Self; 3] = [Self::Gentle, Self::Gentle, Self::Last];

    /// Makes the requests, and leaves the line at the speed of whatever answered.
    pub fn ask(self, line: &mut Line<impl Port>) -> Result<Option<Found>, Error> {
        let mut rom = Rom::new(line);
        if self == Self::Gentle {
            let found = rom.look(2, true)?;
            if found.is_none() {
                rom.rescue()?;
            }
            return Ok(found);
        }
        if rom.ping(Speed::Slow, 2)? {
            return Ok(rom.look(4, false)?.or(Some(Found::Firmware(None))));
        }
        Ok((rom.runs_brickos()? || rom.runs_brickos()?).then_some(Found::BrickOs))
    }
}

impl<P: Port> Rom<'_, P> {
    /// Makes each kind of request so many times, if need be.
    pub(crate) fn look(&mut self, tries: usize, fast_too: bool) -> Result<Option<Found>, Error> {
        Ok(match self.versions(tries)? {
            Some((version, None)) => Some(Found::Rom(version)),
            Some((_, version)) => Some(Found::Firmware(version)),
            None if fast_too && self.ping(Speed::Fast, tries)? => Some(Found::FastRom),
            None => self.runs_brickos()?.then_some(Found::BrickOs),
        })
    }

    /// Whether brickOS answers at its default address.
    fn runs_brickos(&mut self) -> Result<bool, Error> {
        self.line.set_speed(Speed::Slow)?;
        let mut heard = Vec::new();
        let exchange = self.send(&BRICKOS_REQUEST, BRICKOS_ACKNOWLEDGEMENT.len(), |byte| {
            heard.push(byte);
            heard.ends_with(&BRICKOS_ACKNOWLEDGEMENT)
        })?;
        if exchange.replied {
            self.line.note_reply(0);
        }
        Ok(exchange.replied)
    }
}
