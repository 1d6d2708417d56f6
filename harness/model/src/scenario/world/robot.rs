//! `[world.robot]`, and each table of `[world.robots]`.

use std::path::Path;
use std::time::Duration;

use soarlet_agent::Options;
use soarlet_world::{Robot, Sensor, Side};
use toml::de::DeValue;

use super::super::document::{Fields, Item};
use super::super::trial::{Rigging, Trial};
use super::{ANGLES, Reader, from_seconds, members};
use crate::device::{MOTORS, Name, SENSORS};
use crate::{Error, Scenario};

const BUILD: [&str; 10] = [
    "start",
    "heading",
    "radius",
    "axle",
    "wheel_diameter",
    "speed",
    "lag_ms",
    "wheels",
    "battery",
    "keys",
];
/// What the scenario itself gives for its own robot.
const MIND: [&str; 3] = ["agent", "learn", "seed"];

const FRESH_MILLIVOLTS: i64 = 9000;
/// The firmware reads a rotation sensor every 2.048 ms, and must find each step twice.
const MOST_RPM: f64 = 900.0;

impl Reader<'_> {
    /// Another robot than the scenario's own comes with the agent that it has unless it names one.
    pub(super) fn add_robot(
        &self,
        trial: &mut Trial,
        name: &str,
        item: &Item,
        agent: Option<&Path>,
    ) -> Result<(), Error> {
        let mind = if agent.is_some() { &MIND[..] } else { &[] };
        let fields = self
            .0
            .fields(item, &[&SENSORS.map(Name::text)[..], &BUILD, mind].concat())?;
        let mut usual = Robot {
            name: name.to_owned(),
            ..Robot::default()
        };
        if let Some(track) = &trial.world.track {
            (usual.start, usual.heading) = track.start();
        }
        trial.world.robots.push(self.build(&fields, usual)?);
        self.check_last_body(&trial.world, item)?;
        let battery = fields.optional("battery", |it| self.0.integer(it, 6800..=10_000))?;
        trial.riggings.push(Rigging {
            millivolts: battery.unwrap_or(FRESH_MILLIVOLTS) as u16,
            presses: fields.list("keys", |it| self.press(it, trial.duration))?,
        });
        if let Some(agent) = agent {
            trial.others.push(self.mind(&fields, agent)?);
        }
        Ok(())
    }

    fn mind(&self, fields: &Fields, usual: &Path) -> Result<Scenario, Error> {
        let agent = fields.optional("agent", |it| self.0.file(it))?;
        let agent = agent.as_deref().unwrap_or(usual);
        let learn = fields.optional("learn", |it| self.0.boolean(it))?;
        let seed = fields.optional("seed", |it| self.0.integer(it, 0..=u32::MAX.into()))?;
        let mut scenario = Scenario::new(agent, soarlet_lang::load(agent)?, u64::MAX);
        scenario.options = Options {
            learn: learn.filter(|_| scenario.program.settings.learning.is_none()),
            seed: seed.map(|seed| seed as u32),
            ..Options::default()
        };
        Ok(scenario)
    }

    fn build(&self, fields: &Fields, usual: Robot) -> Result<Robot, Error> {
        let start = fields.optional("start", |it| self.point(it))?;
        let lag = fields.optional("lag_ms", |it| self.0.integer(it, 0..=10_000))?;
        let wheels = fields.optional("wheels", |it| self.wheels(it))?;
        let mut robot = Robot {
            start: start.unwrap_or(usual.start),
            heading: self.number_or(fields, "heading", ANGLES, usual.heading)?,
            radius: self.number_or(fields, "radius", 10.0..=1000.0, usual.radius)?,
            axle: self.number_or(fields, "axle", 10.0..=2000.0, usual.axle)?,
            wheel_diameter: self.number_or(
                fields,
                "wheel_diameter",
                10.0..=500.0,
                usual.wheel_diameter,
            )?,
            speed: self.number_or(fields, "speed", 1.0..=2000.0, usual.speed)?,
            lag: lag.map_or(usual.lag, |ms| Duration::from_millis(ms.unsigned_abs())),
            wheels: wheels.unwrap_or(usual.wheels),
            ..usual
        };
        for (port, name) in SENSORS.into_iter().enumerate() {
            robot.sensors[port] = fields.optional(name.text(), |it| self.sensor(it, &robot))?;
        }
        Ok(robot)
    }

    fn press(
        &self,
        item: &Item,
        duration: Duration,
    ) -> Result<(Name, std::ops::Range<Duration>), Error> {
        let fields = self.0.fields(item, &["key", "at", "ms"])?;
        let key = fields.required("key")?;
        let is_it = |it: &Name| key.get_ref().as_str() == Some(it.text());
        let name = [Name::View, Name::Prgm].into_iter().find(is_it);
        let name = name.ok_or_else(|| self.0.error(key.span(), r#"expected "view" or "prgm""#))?;
        let at = from_seconds(self.number(fields.required("at")?, 0.0..=duration.as_secs_f64())?);
        let ms = fields.optional("ms", |it| self.0.integer(it, 50..=600_000))?;
        Ok((
            name,
            at..at + Duration::from_millis(ms.unwrap_or(200).unsigned_abs()),
        ))
    }

    fn wheels(&self, item: &Item) -> Result<[usize; 2], Error> {
        let port = |it: &Item| {
            MOTORS
                .iter()
                .position(|&m| it.get_ref().as_str() == Some(m.text()))
        };
        match Vec::from_iter(members(item).iter().map(port))[..] {
            [Some(left), Some(right)] if left != right => Ok([left, right]),
            _ => Err(self
                .0
                .error(item.span(), "expected two motors, the left and the right")
                .help(r#"the usual are ["motor-a", "motor-c"]"#)),
        }
    }

    /// The name of a kind, or a table with a `kind` and what differs from the usual.
    fn sensor(&self, item: &Item, robot: &Robot) -> Result<Sensor, Error> {
        let DeValue::Table(table) = item.get_ref() else {
            return match self.kind(item)? {
                Sensor::Rotation { .. } => {
                    let error = self.0.error(item.span(), "a rotation sensor needs a wheel");
                    Err(error.help(r#"write `{ kind = "rotation", wheel = "left" }`"#))
                }
                usual => Ok(usual),
            };
        };
        let missing = || self.0.error(item.span(), "the key `kind` is missing");
        match self.kind(table.get("kind").ok_or_else(missing)?)? {
            Sensor::Light { ahead, left, noise } => {
                let fields = self.0.fields(item, &["kind", "ahead", "left", "noise"])?;
                let given = fields.optional("noise", |it| self.0.integer(it, 0..=100))?;
                Ok(Sensor::Light {
                    ahead: self.number_or(&fields, "ahead", -1000.0..=1000.0, ahead)?,
                    left: self.number_or(&fields, "left", -1000.0..=1000.0, left)?,
                    noise: given.map_or(noise, |noise| noise as u16),
                })
            }
            Sensor::Touch { from, to } => {
                let fields = self.0.fields(item, &["kind", "from", "to"])?;
                let from = self.number_or(&fields, "from", ANGLES, from)?;
                let to = self.number_or(&fields, "to", ANGLES, to)?;
                if from >= to {
                    let error = self.0.error(item.span(), "`from` must be less than `to`");
                    return Err(error.help("a bumper behind is `from = 135, to = 225`"));
                }
                Ok(Sensor::Touch { from, to })
            }
            Sensor::Rotation { gear, .. } => self.rotation(item, robot, gear),
        }
    }

    fn rotation(&self, item: &Item, robot: &Robot, usual_gear: f64) -> Result<Sensor, Error> {
        let fields = self.0.fields(item, &["kind", "wheel", "gear"])?;
        let side = fields.required("wheel")?;
        let wheel = match side.get_ref().as_str() {
            Some("left") => Side::Left,
            Some("right") => Side::Right,
            _ => return Err(self.0.error(side.span(), r#"expected "left" or "right""#)),
        };
        let gear = self.number_or(&fields, "gear", -100.0..=100.0, usual_gear)?;
        let rpm = robot.speed * robot.steps_a_millimetre(gear).abs() * 60.0 / 16.0;
        if rpm > MOST_RPM {
            let problem = format!(
                "at full speed this sensor turns at {rpm:.0} rpm, and the brick counts up to {MOST_RPM}"
            );
            return Err(self
                .0
                .error(item.span(), problem)
                .help("lower its `gear`, or the robot's `speed`"));
        }
        Ok(Sensor::Rotation { wheel, gear })
    }

    fn kind(&self, item: &Item) -> Result<Sensor, Error> {
        match item.get_ref().as_str() {
            Some("light") => Ok(Sensor::LIGHT),
            Some("touch") => Ok(Sensor::TOUCH),
            Some("rotation") => Ok(Sensor::Rotation {
                wheel: Side::Left,
                gear: 1.0,
            }),
            _ => Err(self
                .0
                .error(item.span(), r#"expected "light", "touch" or "rotation""#)),
        }
    }
}
