//! The `[world]` table.

mod expect;
mod robot;

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use soarlet_world::{Area, Object, Point, Track, TrackError, World};
use toml::de::DeValue;

use super::document::{Document, Fields, Item};
use super::trial::Trial;
use crate::Error;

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
/// Each step of a simulation looks at every corner, wall and body.
const MOST_ROBOTS: usize = 8;
const MOST_OBJECTS: usize = 50;
const MOST_AREAS: usize = 50;
const MOST_CORNERS: usize = 100;
const MOST_WALL_POINTS: usize = 1000;

const DECISION_MS: i64 = 10;
/// That of a drinks can.
const OBJECT_RADIUS: f64 = 33.0;

/// Reads the world of a scenario that has these fields, and this agent.
pub(super) fn read(
    document: &Document,
    scenario: &Fields,
    agent: &Path,
) -> Result<Option<Trial>, Error> {
    scenario.optional("world", |item| {
        for (key, help) in BY_DECISION {
            scenario.optional(key, |item| {
                let problem = format!("a scenario with a [world] cannot have `{key}`");
                Err::<(), _>(document.error(item.span(), problem).help(help))
            })?;
        }
        Reader(document).trial(item, agent)
    })
}

struct Reader<'a>(&'a Document);

impl Reader<'_> {
    fn trial(&self, item: &Item, agent: &Path) -> Result<Trial, Error> {
        let keys = [
            "seconds",
            "decision_ms",
            "track",
            "dark",
            "walls",
            "objects",
            "robot",
            "robots",
            "messages",
            "expect",
        ];
        let fields = self.0.fields(item, &keys)?;
        let seconds = self.number(fields.required("seconds")?, 1.0..=600.0)?;
        let pace = fields.optional("decision_ms", |it| self.0.integer(it, 1..=10_000))?;
        let mut trial = Trial {
            world: World {
                robots: Vec::new(),
                objects: Vec::new(),
                track: fields.optional("track", |it| self.track(it))?,
                areas: self.areas(&fields)?,
                walls: self.walls(&fields)?,
            },
            duration: from_seconds(seconds),
            pace: Duration::from_millis(pace.unwrap_or(DECISION_MS).unsigned_abs()),
            riggings: Vec::new(),
            others: Vec::new(),
            messages: fields.list("messages", |it| self.message(it, seconds))?,
            bounds: Vec::new(),
        };
        trial.messages.sort();
        self.add_robot(&mut trial, "robot", fields.required("robot")?, None)?;
        fields.optional("robots", |table| {
            self.bodies(table, MOST_ROBOTS - 1, "more robots", |name, item| {
                self.add_robot(&mut trial, name, item, Some(agent))
            })
        })?;
        fields.optional("objects", |table| {
            self.bodies(table, MOST_OBJECTS, "objects", |name, item| {
                trial.world.objects.push(self.object(name, item)?);
                self.check_last_body(&trial.world, item)
            })
        })?;
        let bounds = fields.optional("expect", |it| self.bounds(it, &trial.world))?;
        trial.bounds = bounds.unwrap_or_default();
        Ok(trial)
    }

    /// Visits a table of robots or objects by their names.
    fn bodies(
        &self,
        item: &Item,
        most: usize,
        what: &str,
        mut visit: impl FnMut(&str, &Item) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let table = self
            .0
            .table(item)
            .map_err(|error| error.help("give each a name, as in `{ one = …, two = … }`"))?;
        if table.len() > most {
            return Err(self
                .0
                .error(item.span(), format!("a world may have {most} {what}")));
        }
        for (key, item) in table {
            let name: &str = key.get_ref();
            if name.is_empty() || name.contains(char::is_control) || expect::keys().contains(&name)
            {
                let error = self.0.error(key.span(), "this cannot be a name");
                return Err(error.help("choose one that is no key of [world.expect]"));
            }
            visit(name, item)?;
        }
        Ok(())
    }

    /// The body that was added last must have a name of its own, and room to start.
    fn check_last_body(&self, world: &World, item: &Item) -> Result<(), Error> {
        let body = world.bodies() - 1;
        let (name, start, radius) = (world.name(body), world.start(body), world.radius(body));
        let who = if body == 0 {
            "the robot".to_owned()
        } else {
            format!("`{name}`")
        };
        let place = format!("[{:.0}, {:.0}]", start.x, start.y);
        let (problem, help) = if (0..body).any(|other| world.name(other) == name) {
            (
                format!("there is already a robot called `{name}`"),
                "choose another name".to_owned(),
            )
        } else if world.blocks(body, start) {
            let help = format!("give it a `start` that is {radius} mm or more from every wall");
            (format!("{who} starts in a wall, at {place}"), help)
        } else if let Some(other) = world.starts_on(body) {
            let help = format!(
                "start them {} mm or more apart",
                radius + world.radius(other)
            );
            (
                format!("{who} starts on `{}`, at {place}", world.name(other)),
                help,
            )
        } else {
            return Ok(());
        };
        Err(self.0.error(item.span(), problem).help(help))
    }

    /// A point, or a table with that as its `start`.
    fn object(&self, name: &str, item: &Item) -> Result<Object, Error> {
        let (start, radius) = if item.get_ref().is_table() {
            let fields = self.0.fields(item, &["start", "radius"])?;
            (
                fields.required("start")?,
                self.number_or(&fields, "radius", 5.0..=1000.0, OBJECT_RADIUS)?,
            )
        } else {
            (item, OBJECT_RADIUS)
        };
        Ok(Object {
            name: name.to_owned(),
            start: self.point(start)?,
            radius,
        })
    }

    fn areas(&self, fields: &Fields) -> Result<Vec<Area>, Error> {
        let mut count = 0;
        fields.list("dark", |item| {
            count += 1;
            if count > MOST_AREAS {
                return Err(self.0.error(
                    item.span(),
                    format!("a world may have {MOST_AREAS} dark areas"),
                ));
            }
            self.area(item)
        })
    }

    fn area(&self, item: &Item) -> Result<Area, Error> {
        if let Some(list) = self.0.table(item)?.get("corners") {
            self.0.fields(item, &["corners"])?;
            let mut corners = self.points(list)?;
            if !(3..=MOST_CORNERS).contains(&corners.len()) {
                return Err(self.0.error(
                    list.span(),
                    format!("an area has from 3 to {MOST_CORNERS} corners"),
                ));
            }
            corners.push(corners[0]);
            return Ok(Area::Polygon(corners));
        }
        let fields = self
            .0
            .fields(item, &["centre", "radius", "hole", "corners"])?;
        let radius = self.number(fields.required("radius")?, 1.0..=100_000.0)?;
        Ok(Area::Round {
            centre: self.point(fields.required("centre")?)?,
            radius,
            hole: self.number_or(&fields, "hole", 0.0..=radius - 1.0, 0.0)?,
        })
    }

    fn message(&self, item: &Item, seconds: f64) -> Result<(Duration, u8), Error> {
        let fields = self.0.fields(item, &["at", "message"])?;
        let at = self.number(fields.required("at")?, 0.0..=seconds)?;
        Ok((
            from_seconds(at),
            self.0.integer(fields.required("message")?, 1..=255)? as u8,
        ))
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

/// To the millisecond.
fn from_seconds(seconds: f64) -> Duration {
    Duration::from_millis((seconds * 1000.0).round() as u64)
}
