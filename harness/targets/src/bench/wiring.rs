//! What firmware is told of an agent's sensors and motors.

use soarlet_agent::Agent;
use soarlet_link::Wiring;
use soarlet_model::Error;
use soarlet_model::device::{MODES, MOTORS, SENSORS};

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
