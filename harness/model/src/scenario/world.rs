//! The `[world]` table.

use std::ops::RangeInclusive;
use std::time::Duration;

use soarlet_world::{Figure, Point, Robot, Sensor, Track, TrackError, World};
use toml::de::DeValue;

use super::document::{Document, Fields, Item};
use super::trial::{Bound, Trial};
use crate::Error;
use crate::device::{MOTORS, SENSORS};

/// Keys of a scenario that name decisions, with the world's way to do the same.
const BY_DECISION: [(&str, &str); 5] = [
    ("input", "the robot's sensors are the input"),
    ("log", "the robot's sensors are the input"),
    ("init", "a world is one run from start to end"),
    (
        "complete",
        "the robot completes the commands that it carries out",
    ),
    ("expect", "put what the robot must do under [world.expect]"),
];

const COORDINATES: RangeInclusive<f64> = -100_000.0..=100_000.0;
const ANGLES: RangeInclusive<f64> = -360.0..=360.0;
/// Each step of a simulation looks at every corner and wall.
const MOST_CORNERS: usize = 100;
const MOST_WALL_POINTS: usize = 1000;

const DECISION_MS: i64 = 10;

/// Reads the world of a scenario that has these fields.
pub(super) fn read(document: &Document, scenario: &Fields) -> Result<Option<Trial>, Error> {
    scenario.optional("world", |item| {
        for (key, help) in BY_DECISION {
            scenario.optional(key, |item| {
                let problem = format!("a scenario with a [world] cannot have `{key}`");
                Err::<(), _>(document.error(item.span(), problem).help(help))
            })?;
        }
        Reader(document).trial(item)
    })
}

struct Reader<'a>(&'a Document);

impl Reader<'_> {
    fn trial(&self, item: &Item) -> Result<Trial, Error> {
        let keys = [
            "seconds",
            "decision_ms",
            "track",
            "walls",
            "robot",
            "expect",
        ];
        let fields = self.0.fields(item, &keys)?;
        let seconds = self.number(fields.required("seconds")?, 1.0..=600.0)?;
        let pace = fields.optional("decision_ms", |it| self.0.integer(it, 1..=10_000))?;
        let mut world = World {
            track: fields.optional("track", |it| self.track(it))?,
            walls: self.walls(&fields)?,
            ..World::default()
        };
        if let Some(track) = &world.track {
            (world.robot.start, world.robot.heading) = track.start();
        }
        let robot = fields.required("robot")?;
        world.robot = self.robot(robot, world.robot)?;
        if world.blocks(world.robot.start) {
            let (Point { x, y }, radius) = (world.robot.start, world.robot.radius);
            let problem = format!("the robot starts in a wall, at [{x:.0}, {y:.0}]");
            let help = format!("give it a `start` that is {radius} mm or more from every wall");
            return Err(self.0.error(robot.span(), problem).help(help));
        }
        let bounds = fields.optional("expect", |it| self.bounds(it, &world))?;
        Ok(Trial {
            world,
            duration: Duration::from_millis((seconds * 1000.0).round() as u64),
            pace: Duration::from_millis(pace.unwrap_or(DECISION_MS).unsigned_abs()),
            bounds: bounds.unwrap_or_default(),
        })
    }

    fn track(&self, item: &Item) -> Result<Track, Error> {
        let fields = self.0.fields(item, &["corners", "radius", "width"])?;
        let list = fields.required("corners")?;
        let corners = self.points(list)?;
        if corners.len() > MOST_CORNERS {
            let problem = format!("a track may have {MOST_CORNERS} corners");
            return Err(self.0.error(list.span(), problem));
        }
        let radius = self.number_or(&fields, "radius", 0.0..=100_000.0, 0.0)?;
        let mut track = Track::new(&corners, radius).map_err(|problem| {
            let (place, help) = match problem {
                TrackError::TooFewCorners => (list, "it closes by itself"),
                TrackError::Repeated(at) => (&members(list)[at], "leave one of them out"),
                TrackError::TooTight(at) => (&members(list)[at], "lower `radius`"),
            };
            self.0.error(place.span(), problem).help(help)
        })?;
        track.width = self.number_or(&fields, "width", 1.0..=1000.0, track.width)?;
        Ok(track)
    }

    fn walls(&self, fields: &Fields) -> Result<Vec<Vec<Point>>, Error> {
        let mut count = 0;
        fields.list("walls", |wall| {
            if members(wall).len() < 2 || !members(wall)[0].get_ref().is_array() {
                let error = self.0.error(wall.span(), "a wall is two points or more");
                return Err(error.help("one wall alone is `walls = [[[0, 0], [900, 0]]]`"));
            }
            count += members(wall).len();
            if count > MOST_WALL_POINTS {
                let problem = format!("walls may have {MOST_WALL_POINTS} points in all");
                return Err(self.0.error(wall.span(), problem));
            }
            self.points(wall)
        })
    }

    fn robot(&self, item: &Item, usual: Robot) -> Result<Robot, Error> {
        let build = [
            "start", "heading", "radius", "axle", "speed", "lag_ms", "wheels",
        ];
        let fields = self.0.fields(item, &[&SENSORS[..], &build].concat())?;
        let start = fields.optional("start", |it| self.point(it))?;
        let lag = fields.optional("lag_ms", |it| self.0.integer(it, 0..=10_000))?;
        let wheels = fields.optional("wheels", |it| self.wheels(it))?;
        let [one, two, three] = SENSORS.map(|port| fields.optional(port, |it| self.sensor(it)));
        Ok(Robot {
            start: start.unwrap_or(usual.start),
            heading: self.number_or(&fields, "heading", ANGLES, usual.heading)?,
            radius: self.number_or(&fields, "radius", 10.0..=1000.0, usual.radius)?,
            axle: self.number_or(&fields, "axle", 10.0..=2000.0, usual.axle)?,
            speed: self.number_or(&fields, "speed", 1.0..=2000.0, usual.speed)?,
            lag: lag.map_or(usual.lag, |ms| Duration::from_millis(ms.unsigned_abs())),
            wheels: wheels.unwrap_or(usual.wheels),
            sensors: [one?, two?, three?],
        })
    }

    fn wheels(&self, item: &Item) -> Result<[usize; 2], Error> {
        let port = |it: &Item| {
            MOTORS
                .iter()
                .position(|&m| it.get_ref().as_str() == Some(m))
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
    fn sensor(&self, item: &Item) -> Result<Sensor, Error> {
        let DeValue::Table(table) = item.get_ref() else {
            return self.kind(item);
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
        }
    }

    fn kind(&self, item: &Item) -> Result<Sensor, Error> {
        match item.get_ref().as_str() {
            Some("light") => Ok(Sensor::LIGHT),
            Some("touch") => Ok(Sensor::TOUCH),
            _ => Err(self.0.error(item.span(), r#"expected "light" or "touch""#)),
        }
    }

    fn bounds(&self, item: &Item, world: &World) -> Result<Vec<Bound>, Error> {
        let fields = self.0.fields(item, &Figure::ALL.map(Figure::as_str))?;
        let bound = |figure: Figure| {
            fields.optional(figure.as_str(), |item| {
                if let Some(lacking) = figure.lacking(world) {
                    let problem = format!("`{}` needs a world with {lacking}", figure.as_str());
                    return Err(self.0.error(item.span(), problem));
                }
                Ok(Bound {
                    figure,
                    range: self.range(item)?,
                    line: self.0.line(&item.span()),
                })
            })
        };
        let bounds = Figure::ALL.into_iter().map(bound);
        bounds.filter_map(Result::transpose).collect()
    }

    fn range(&self, item: &Item) -> Result<RangeInclusive<f64>, Error> {
        const ANY: RangeInclusive<f64> = 0.0..=1e9;
        let help = "write `{ min = 1 }`, `{ max = 5 }` or both";
        if !item.get_ref().is_table() {
            let exactly = self.number(item, ANY).map_err(|error| error.help(help))?;
            return Ok(exactly..=exactly);
        }
        let fields = self.0.fields(item, &["min", "max"])?;
        let min = self.number_or(&fields, "min", ANY, f64::NEG_INFINITY)?;
        let max = self.number_or(&fields, "max", ANY, f64::INFINITY)?;
        if min.is_infinite() && max.is_infinite() {
            Err(self.0.error(item.span(), "this expects nothing").help(help))
        } else if min > max {
            Err(self.0.error(item.span(), "`min` is more than `max`"))
        } else {
            Ok(min..=max)
        }
    }

    fn points(&self, item: &Item) -> Result<Vec<Point>, Error> {
        let points = item.get_ref().as_array();
        let points = points.ok_or_else(|| self.0.mistyped(item, "an array of points"))?;
        points.iter().map(|point| self.point(point)).collect()
    }

    fn point(&self, item: &Item) -> Result<Point, Error> {
        let [x, y] = members(item) else {
            let problem = "expected a point, as [x, y] in millimetres";
            return Err(self.0.error(item.span(), problem));
        };
        let [x, y] = [x, y].map(|it| self.number(it, COORDINATES));
        Ok(Point::new(x?, y?))
    }

    fn number_or(
        &self,
        fields: &Fields,
        key: &str,
        range: RangeInclusive<f64>,
        usual: f64,
    ) -> Result<f64, Error> {
        let given = fields.optional(key, |it| self.number(it, range))?;
        Ok(given.unwrap_or(usual))
    }

    fn number(&self, item: &Item, range: RangeInclusive<f64>) -> Result<f64, Error> {
        let number = match item.get_ref() {
            DeValue::Integer(_) => Some(self.0.integer(item, i64::MIN..=i64::MAX)? as f64),
            DeValue::Float(digits) => digits.as_str().parse().ok(),
            _ => return Err(self.0.mistyped(item, "a number")),
        };
        number.filter(|it| range.contains(it)).ok_or_else(|| {
            let problem = format!("this must be from {} to {}", range.start(), range.end());
            self.0.error(item.span(), problem)
        })
    }
}

/// Those of an array. Anything else has none.
fn members<'a, 'b>(item: &'a Item<'b>) -> &'a [Item<'b>] {
    item.get_ref().as_array().map_or(&[], |array| array)
}
