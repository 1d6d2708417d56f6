//! The names by which an agent meets the brick's sensors and motors.

use soarlet_agent::{Agent, Change, Value};
use soarlet_link::Wiring;

use crate::Error;

pub(crate) const SENSORS: [&str; 3] = ["sensor-1", "sensor-2", "sensor-3"];
pub(crate) const MOTORS: [&str; 3] = ["motor-a", "motor-b", "motor-c"];
pub(crate) const MODES: [&str; 3] = ["forward", "reverse", "brake"];

/// What firmware does to the input link when it has read the sensors.
pub fn sensor_change(readings: [u16; 3]) -> Change {
    let set = |(name, reading): (&str, u16)| (name.into(), vec![Value::Integer(reading.into())]);
    Change {
        set: SENSORS.into_iter().zip(readings).map(set).collect(),
        ..Change::default()
    }
}

/// The flags that supply these ports with power.
pub(crate) fn power_flags(powered: [bool; 3]) -> u8 {
    let flags = Wiring::POWER.into_iter().zip(powered);
    flags.map(|(flag, on)| if on { flag } else { 0 }).sum()
}

/// The agent's words for those names.
pub(crate) fn wiring(agent: &mut Agent, flags: u8) -> Result<Wiring, Error> {
    let mut words = |names: [&str; 3]| match names.map(|name| agent.symbol(name)) {
        [Some(a), Some(b), Some(c)] => Ok([a, b, c]),
        _ => Err(Error::input(
            "the agent has too many symbols to add the names of sensors and motors",
        )),
    };
    Ok(Wiring {
        sensors: words(SENSORS)?,
        motors: words(MOTORS)?,
        modes: words(MODES)?,
        flags,
    })
}
