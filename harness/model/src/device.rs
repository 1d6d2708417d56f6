//! The names by which an agent meets a robot's sensors and motors.

use soarlet_agent::{Change, Value};

/// The attributes of the input link, by port.
pub const SENSORS: [&str; 3] = ["sensor-1", "sensor-2", "sensor-3"];
/// The attributes of the output link, by port.
pub const MOTORS: [&str; 3] = ["motor-a", "motor-b", "motor-c"];
/// What a motor can be asked for.
pub const MODES: [&str; 3] = ["forward", "reverse", "brake"];

/// What firmware does to the input link when it has read the sensors.
pub fn sensor_change(readings: [u16; 3]) -> Change {
    let set = |(name, reading): (&str, u16)| (name.into(), vec![Value::Integer(reading.into())]);
    Change {
        set: SENSORS.into_iter().zip(readings).map(set).collect(),
        ..Change::default()
    }
}

/// Whether an attribute of the input link can have these values. Any can, but a sensor.
pub fn allows(path: &str, values: &[Value]) -> bool {
    !SENSORS.contains(&path) || matches!(values, [Value::Integer(0..=1023)])
}
