//! Finding out what a brick runs, and making it run our firmware.

use crate::channel::{Channel, DEAD};
use crate::link::greet;
use crate::{Error, Firmware, Identity, Link, Port, Progress, Speed};
use soarlet_monitor::protocol::FIRMWARE_VERSION;
use soarlet_tower::{Error as TowerError, Rom, Versions, flash, wake};
use std::time::Duration;

/// How long the monitor has to answer before the ROM is asked.
const FIRST_CALL: Duration = Duration::from_millis(900);

/// What a brick is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resident {
    /// Only its ROM, of this version.
    Rom(u16, u16),
    /// Other firmware, of this version.
    Foreign(u16, u16),
    /// brickOS, which only its user can remove.
    BrickOs,
    /// soarlet's firmware, with another version of the protocol.
    OtherRelease,
    /// soarlet's firmware.
    Ours(Identity),
}

/// Asks a brick what it runs. That stops an untethered agent, and changes nothing else.
pub fn examine(port: impl Port) -> Result<Resident, Error> {
    match ask(&mut Channel::new(port)) {
        Err(Error::Tower(TowerError::BrickOs)) => Ok(Resident::BrickOs),
        answer => answer,
    }
}

fn ask(channel: &mut Channel<impl Port>) -> Result<Resident, Error> {
    wake(&mut channel.port)?;
    // The monitor is asked first, as only it can say that it is busy.
    let greeting = match greet(channel, FIRST_CALL) {
        Err(Error::Tower(TowerError::Lost)) => match Rom::find(&mut channel.port)?.versions()? {
            Versions {
                rom,
                firmware: None,
            } => return Ok(Resident::Rom(rom.0, rom.1)),
            Versions {
                firmware: Some(FIRMWARE_VERSION),
                ..
            } => greet(channel, DEAD),
            Versions {
                firmware: Some((major, minor)),
                ..
            } => return Ok(Resident::Foreign(major, minor)),
        },
        greeting => greeting,
    };
    match greeting {
        Err(Error::Version) => Ok(Resident::OtherRelease),
        greeting => greeting.map(Resident::Ours),
    }
}

impl<P: Port> Link<P> {
    /// Reaches a brick through a tower, and downloads `firmware` unless that build is there.
    pub fn connect(
        port: P,
        firmware: &Firmware,
        speed: Speed,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Self, Error> {
        let mut channel = Channel::new(port);
        let identity = match ask(&mut channel)? {
            Resident::Ours(identity) if Some(identity.build_id) == firmware.build_id() => identity,
            _ => {
                flash(&mut channel.port, firmware.image(), speed, progress)?;
                greet(&mut channel, DEAD)?
            }
        };
        Ok(Self::greeted(channel, identity))
    }
}
