//! What there is on the plane.

use crate::area::band_darkness;
use crate::geometry::nearest_on;
use crate::{Area, Point, Robot, Track};

/// Robots and their surroundings.
///
/// What can move is a *body*, and is a disc. Bodies are numbered: the robots, then the objects.
#[derive(Clone, Debug, PartialEq)]
pub struct World {
    /// At least one.
    pub robots: Vec<Robot>,
    /// What the robots can push.
    pub objects: Vec<Object>,
    /// The line on the floor.
    pub track: Option<Track>,
    /// The rest of the floor that is dark.
    pub areas: Vec<Area>,
    /// The walls, each a chain of points.
    pub walls: Vec<Vec<Point>>,
}

/// Something light, like a can, that moves only while it is pushed.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// What figures and pictures call it.
    pub name: String,
    /// Where its centre is at first.
    pub start: Point,
    /// The radius of the disc.
    pub radius: f64,
}

impl Default for World {
    /// One robot on an empty plane.
    fn default() -> Self {
        Self {
            robots: vec![Robot::default()],
            objects: Vec::new(),
            track: None,
            areas: Vec::new(),
            walls: Vec::new(),
        }
    }
}

impl World {
    /// How many bodies there are.
    pub fn bodies(&self) -> usize {
        self.robots.len() + self.objects.len()
    }

    /// The name of a body.
    pub fn name(&self, body: usize) -> &str {
        self.object(body)
            .map_or_else(|| &self.robots[body].name, |it| &it.name)
    }

    /// Where the centre of a body is at first.
    pub fn start(&self, body: usize) -> Point {
        self.object(body)
            .map_or_else(|| self.robots[body].start, |it| it.start)
    }

    /// The radius of a body.
    pub fn radius(&self, body: usize) -> f64 {
        self.object(body)
            .map_or_else(|| self.robots[body].radius, |it| it.radius)
    }

    pub(crate) fn object(&self, body: usize) -> Option<&Object> {
        self.objects.get(body.checked_sub(self.robots.len())?)
    }

    /// Whether a body would overlap a wall if its centre were here.
    pub fn blocks(&self, body: usize, centre: Point) -> bool {
        self.walls_within(self.radius(body), centre)
            .next()
            .is_some()
    }

    /// The first of the bodies before this one that it overlaps at the start.
    pub fn starts_on(&self, body: usize) -> Option<usize> {
        let apart = |other| (self.start(other) - self.start(body)).length();
        (0..body).find(|&other| apart(other) < self.radius(other) + self.radius(body))
    }

    /// The way from `point` to each piece of wall that is nearer than `reach`.
    pub(crate) fn walls_within(&self, reach: f64, point: Point) -> impl Iterator<Item = Point> {
        let places = self.walls.iter().flat_map(move |it| nearest_on(it, point));
        let ways = places.map(move |place| place - point);
        ways.filter(move |&way| way.dot(way) < reach * reach)
    }

    /// The share of a light sensor's spot that is dark.
    pub(crate) fn darkness(&self, spot: Point) -> f64 {
        let on_line = self.track.iter().map(|track| {
            let half = track.width / 2.0;
            band_darkness(-half, half, track.nearest(spot).distance)
        });
        let on_areas = self.areas.iter().map(|area| area.darkness(spot));
        // Where two dark things meet, each has its part of the spot.
        on_line.chain(on_areas).sum::<f64>().min(1.0)
    }
}
