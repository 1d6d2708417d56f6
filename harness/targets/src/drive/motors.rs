//! What an output link asks of the motors, followed through the rows of a trace.

use soarlet_agent::{Row, RowKind};
use soarlet_model::device::{MODES, MOTORS};
use soarlet_world::Motor;

/// Which of the modes each motor has on the output link.
#[derive(Default)]
pub(super) struct Motors([[bool; 3]; 3]);

impl Motors {
    pub fn follow(&mut self, rows: &[Row]) {
        for row in rows {
            if matches!(row.event, RowKind::Output | RowKind::Retract)
                && let Some(motor) = MOTORS.iter().position(|&name| name == row.subject)
                && let Some(mode) = MODES.iter().position(|&name| name == row.value)
            {
                self.0[motor][mode] = row.event == RowKind::Output;
            }
        }
    }

    /// As in the brick's latch, forward and reverse together are a brake.
    pub fn asked(&self) -> [Motor; 3] {
        self.0.map(|modes| match modes {
            [false, false, false] => Motor::Off,
            [true, false, false] => Motor::Forward,
            [false, true, false] => Motor::Reverse,
            [true, true, _] | [.., true] => Motor::Brake,
        })
    }
}
