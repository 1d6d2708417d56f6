//! What an output link asks of the motors and the display.

use soarlet_agent::{Agent, Datum};
use soarlet_model::device::names::FULL_POWER;
use soarlet_model::device::{MOTORS, Name};
use soarlet_world::{Effort, Motor, Outputs};

const POWERS: [Name; 3] = [Name::PowerA, Name::PowerB, Name::PowerC];

pub(super) fn read(agent: &Agent) -> Outputs {
    let oldest = |name: Name| agent.values(None, name.text()).into_iter().next();
    let effort = |port: usize| {
        let full = i64::from(FULL_POWER);
        let power = match oldest(POWERS[port]) {
            None => full,
            Some(Datum::Integer(power)) => power.clamp(0, full),
            Some(_) => 0,
        };
        match mode(&agent.values(None, MOTORS[port].text())) {
            Motor::Brake => Effort {
                motor: Motor::Brake,
                power: 1.0,
            },
            _ if power == 0 => Effort::default(),
            motor => Effort {
                motor,
                power: power as f64 / full as f64,
            },
        }
    };
    Outputs {
        motors: std::array::from_fn(effort),
        display: match oldest(Name::Display) {
            Some(Datum::Integer(number)) => Some(number.clamp(-9999, 9999) as i16),
            _ => None,
        },
        ..Outputs::default()
    }
}

/// As in the brick's latch, forward and reverse together are a brake.
fn mode(values: &[Datum]) -> Motor {
    let has = |name: Name| {
        values
            .iter()
            .any(|it| matches!(it, Datum::Text(text) if text == name.text()))
    };
    match [Name::Forward, Name::Reverse, Name::Brake].map(has) {
        [false, false, false] => Motor::Off,
        [true, false, false] => Motor::Forward,
        [false, true, false] => Motor::Reverse,
        [true, true, _] | [.., true] => Motor::Brake,
    }
}
