//! The way to the monitor on an RCX, which may hold other firmware or only its ROM.

mod firmware;

pub use firmware::Firmware;

use crate::channel::{Channel, DEAD};
use crate::link::greet;
use crate::{Error, Identity, Kind, Link, Outcome, Port, Progress, Quality, Speed};
use soarlet_monitor::protocol::{FIRMWARE_VERSION, Sink, Source, opcode};
use soarlet_tower::{Error as LineError, Found, Round, flash};
use std::time::Duration;

/// How long the monitor has to answer before each round of the ROM's requests.
const CALL: Duration = Duration::from_millis(600);

/// What a brick is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resident {
    /// Something that is not soarlet's.
    Other(Found),
    /// soarlet's firmware, with another version of the protocol.
    OtherRelease {
        /// Whether it holds a deployed agent with chunks, or cannot be asked.
        may_have_chunks: bool,
    },
    /// soarlet's firmware.
    Ours(Identity),
}

/// A brick that answers.
pub struct Contact<P> {
    channel: Channel<P>,
    resident: Resident,
}

impl<P: Port> Contact<P> {
    /// Asks a brick what it runs. An untethered agent runs on, unless the firmware is of the first
    /// release.
    pub fn new(port: P) -> Result<Self, Error> {
        let is_wire = port.kind() == Kind::Wire;
        let mut channel = Channel::new(port);
        if is_wire {
            return match monitor(&mut channel, DEAD / 2) {
                Err(Error::Tower(LineError::Lost)) => Err(Error::NoAnswer),
                resident => Ok(Self {
                    resident: resident?,
                    channel,
                }),
            };
        }
        channel.line.wake()?;
        for round in Round::ALL {
            if let Some(resident) = ask(&mut channel, round)? {
                return Ok(Self { channel, resident });
            }
        }
        Err(LineError::Silent.into())
    }

    /// What it runs.
    pub fn resident(&self) -> Resident {
        self.resident
    }

    /// Whether it runs this build of soarlet's firmware.
    pub fn runs(&self, firmware: &Firmware) -> bool {
        matches!(self.resident, Resident::Ours(it) if Some(it.build_id) == firmware.build_id())
    }

    /// How the line has behaved so far.
    pub fn quality(&self) -> Quality {
        self.channel.line.quality()
    }

    /// Counts the bytes that come unasked in this time, which a serial tower limits to three seconds.
    pub fn count_strays(&mut self, time: Duration) -> Result<usize, Error> {
        Ok(self.channel.line.pause(time)?)
    }

    /// Downloads firmware. If it is soarlet's, this succeeds only once that build has answered.
    pub fn flash(
        &mut self,
        firmware: &Firmware,
        speed: Speed,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Outcome, Error> {
        self.resident = Resident::Other(Found::Firmware(None));
        let outcome = flash(&mut self.channel.line, firmware.image(), speed, progress)?;
        if firmware.build_id().is_none() {
            return Ok(outcome);
        }
        // The download has already waited a while for firmware that is unconfirmed.
        self.resident = match monitor(&mut self.channel, DEAD / 2) {
            Err(Error::Tower(LineError::Lost)) => return Err(LineError::Unstarted.into()),
            resident => resident?,
        };
        match matches!(self.resident, Resident::OtherRelease { .. }) || self.runs(firmware) {
            true => Ok(Outcome::Running),
            false => Err(Error::Protocol("it is not the build that was downloaded")),
        }
    }

    /// The link to soarlet's firmware, if that is what it runs.
    pub fn into_link(self) -> Result<Link<P>, Error> {
        match self.resident {
            Resident::Ours(identity) => Ok(Link::greeted(self.channel, identity)),
            Resident::OtherRelease { .. } => Err(Error::Version),
            Resident::Other(_) => Err(Error::NoMonitor),
        }
    }
}

/// The monitor is asked first, as only it can say that it is busy.
fn ask(channel: &mut Channel<impl Port>, round: Round) -> Result<Option<Resident>, Error> {
    match monitor(channel, CALL) {
        Err(Error::Tower(LineError::Lost)) => {}
        resident => return resident.map(Some),
    }
    match round.ask(&mut channel.line)? {
        Some(Found::Firmware(Some(FIRMWARE_VERSION))) => monitor(channel, DEAD).map(Some),
        found => Ok(found.map(Resident::Other)),
    }
}

fn monitor(channel: &mut Channel<impl Port>, dead: Duration) -> Result<Resident, Error> {
    match greet(channel, dead) {
        Err(Error::Version) => Ok(Resident::OtherRelease {
            may_have_chunks: may_have_chunks(channel)?,
        }),
        greeting => greeting.map(Resident::Ours),
    }
}

/// Looks into firmware of version 1, which keeps no logbook, so that an upgrade loses nothing.
fn may_have_chunks(channel: &mut Channel<impl Port>) -> Result<bool, Error> {
    const BYTES_BEFORE_DEPLOYED: usize = 9;
    const NEWEST_CHUNK: u16 = 0xefcc;
    channel.reset(DEAD)?;
    if channel.take()? != 1 {
        return Ok(true);
    }
    (0..BYTES_BEFORE_DEPLOYED).try_for_each(|_| channel.take().map(drop))?;
    let (deployed, _status) = (channel.take()?, channel.take()?);
    channel.put(opcode::READ);
    channel.put_word(NEWEST_CHUNK);
    channel.put_word(1);
    Ok(channel.take_word()? != 0 && deployed != 0)
}
