//! The agent's words for the names of the robot's links, and what the board says in those words.

use std::collections::BTreeMap;

use soarlet_agent::{Agent, Change, Datum, Status, Value};
use soarlet_link::{Link, Port, Wiring};
use soarlet_model::Error;
use soarlet_model::device::{Devices, MOTORS, Name, SENSORS};

const MODES: [Name; 3] = [Name::Forward, Name::Reverse, Name::Brake];

/// The flags that supply these ports with power.
pub(crate) fn power_flags(powered: [bool; 3]) -> u8 {
    let flags = Wiring::POWER.into_iter().zip(powered);
    flags.map(|(flag, on)| if on { flag } else { 0 }).sum()
}

/// How an agent is joined to some of a board's devices.
#[derive(Clone, Debug)]
pub(crate) struct Wires {
    devices: Devices,
    words: BTreeMap<Name, i16>,
    flags: u8,
}

impl Wires {
    /// `flags` are those of a [`Wiring`].
    pub fn new(twin: &mut Agent, devices: Devices, flags: u8) -> Result<Self, Error> {
        // Firmware needs no word for `off`, which is what any other value does.
        let names = devices
            .names()
            .into_iter()
            .filter(|&name| name != Name::Off);
        let words = names.map(|name| Some((name, twin.symbol(name.text())?)));
        let words = words.collect::<Option<_>>().ok_or_else(|| {
            Error::input("the agent has too many symbols to add the names of the robot's links")
        })?;
        Ok(Self {
            devices,
            words,
            flags,
        })
    }

    /// Tells the board, which has just been given the agent.
    pub fn send(&self, link: &mut Link<impl Port>) -> Result<(), soarlet_link::Error> {
        let mut words = self.words.clone();
        let mut take = |names: [Name; 3]| names.map(|name| words.remove(&name).unwrap_or(0));
        let wiring = Wiring {
            sensors: take(SENSORS),
            motors: take(MOTORS),
            modes: take(MODES),
            flags: self.flags,
        };
        words
            .into_iter()
            .for_each(|(name, word)| link.name(name, word));
        link.wire(&wiring)
    }

    /// What the board's changes to one decision's input mean for `twin`, which has yet to make them.
    /// Each is an identifier, an attribute and a new value. None if they make no sense.
    pub fn change(&self, twin: &Agent, changes: &[[i16; 3]]) -> Option<Change> {
        let text = |word| {
            Some(
                self.words
                    .iter()
                    .find(|&(_, &it)| it == word)?
                    .0
                    .text()
                    .to_owned(),
            )
        };
        let mut change = Change::default();
        for &[id, attribute, value] in changes {
            if Some(&attribute) == self.words.get(&Name::Status) {
                let status = self.status(twin, id, text(value)?)?;
                if !change.status.contains(&status) {
                    change.status.push(status);
                }
            } else {
                let values = match value {
                    0 => Vec::new(),
                    _ if value & 1 == 1 => vec![Value::Integer((value >> 1).into())],
                    _ => vec![Value::Symbol(text(value)?)],
                };
                change.set.push((text(attribute)?, values));
            }
        }
        Some(change)
    }

    fn status(&self, twin: &Agent, id: i16, value: String) -> Option<Status> {
        self.devices.commands().find_map(|kind| {
            let values = twin.values(None, kind.text()).into_iter();
            let mut commands = values.filter(|it| matches!(it, Datum::Identifier(_)));
            let earlier = commands.position(|it| it == Datum::Identifier(id.into()))?;
            Some(Status {
                command: kind.text().to_owned(),
                number: earlier + 1,
                value: value.clone(),
            })
        })
    }
}
