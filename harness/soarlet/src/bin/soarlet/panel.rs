//! What `soarlet brick` tells of the brick, and what it takes with `--panel`.

use std::time::Duration;

use soarlet_rcx::{Change, Key, Sensor, ServeError, Server, Sign};
use soarlet_world::QUADRATURE;

use crate::output::tell;

const HELP: &str = "write one of these:
  run, on-off, view, prgm       press a key and let go
  hold KEY, release KEY         one of those at a time
  sensor PORT READING           from 0 to 1023
  touch PORT pressed, or free
  light PORT PERCENT            from 0 to 100
  turn PORT STEPS               a rotation sensor, up to 1000 steps either way
  message NUMBER                from 1 to 255
  battery MILLIVOLTS            up to 10000
A port is 1, 2 or 3.";

/// The time of one step of a rotation sensor, which makes 375 rpm.
const STEP: Duration = Duration::from_millis(10);

pub fn describe(change: Change) -> String {
    match change {
        Change::Screen(screen) => format!("display {screen}\n"),
        Change::Motors([a, b, c]) => format!("motors  A {a}, B {b}, C {c}\n"),
        Change::Sign(Sign::Tone(hertz)) => format!("tone    {hertz} Hz\n"),
        Change::Sign(Sign::Message(message)) => format!("sent    message {message}\n"),
    }
}

#[derive(Default)]
pub struct Panel {
    /// The steps by which the sensor on each port has been turned.
    steps: [i64; 3],
}

enum Order {
    Press(Key),
    Set(Key, bool),
    Read(Sensor, u16),
    Turn(Sensor, i64),
    Message(u8),
    Battery(u16),
}

impl Panel {
    pub fn obey(&mut self, server: &mut Server, line: &str) -> Result<(), ServeError> {
        let line = line.to_lowercase();
        let words = Vec::from_iter(line.split_whitespace());
        match parse(&words) {
            None if words.is_empty() => {}
            None => tell(HELP),
            Some(Order::Press(key)) => server.press(key)?,
            Some(Order::Set(key, is_down)) => server.brick_mut().set_key(key, is_down),
            Some(Order::Read(sensor, reading)) => server.brick_mut().set_sensor(sensor, reading),
            Some(Order::Message(message)) => server.send_message(message)?,
            Some(Order::Battery(millivolts)) => server.brick_mut().set_battery(millivolts),
            Some(Order::Turn(sensor, steps)) => {
                for _ in 0..steps.abs() {
                    let count = &mut self.steps[sensor as usize];
                    *count += steps.signum();
                    server
                        .brick_mut()
                        .set_sensor(sensor, QUADRATURE[count.rem_euclid(4) as usize]);
                    server.wait(STEP)?;
                }
            }
        }
        Ok(())
    }
}

fn parse(words: &[&str]) -> Option<Order> {
    let within = |word: &str, least, most| {
        word.parse()
            .ok()
            .filter(|it: &i64| (least..=most).contains(it))
    };
    let sensor =
        |word| Some([Sensor::One, Sensor::Two, Sensor::Three][within(word, 1, 3)? as usize - 1]);
    Some(match *words {
        [name] => Order::Press(key(name)?),
        [verb @ ("hold" | "release"), name] => Order::Set(key(name)?, verb == "hold"),
        ["sensor", port, reading] => Order::Read(sensor(port)?, within(reading, 0, 1023)? as u16),
        ["touch", port, "pressed"] => Order::Read(sensor(port)?, 50),
        ["touch", port, "free"] => Order::Read(sensor(port)?, 1023),
        ["light", port, percent] => {
            Order::Read(sensor(port)?, 1023 - 7 * within(percent, 0, 100)? as u16)
        }
        ["turn", port, steps] => Order::Turn(sensor(port)?, within(steps, -1000, 1000)?),
        ["message", number] => Order::Message(within(number, 1, 255)? as u8),
        ["battery", millivolts] => Order::Battery(within(millivolts, 0, 10_000)? as u16),
        _ => return None,
    })
}

fn key(name: &str) -> Option<Key> {
    match name {
        "run" => Some(Key::Run),
        "on-off" => Some(Key::OnOff),
        "view" => Some(Key::View),
        "prgm" => Some(Key::Prgm),
        _ => None,
    }
}
