//! What there is on the plane.

use crate::geometry::nearest_on;
use crate::{Point, Robot, Track};

/// A robot and its surroundings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    /// The robot.
    pub robot: Robot,
    /// The line on the floor.
    pub track: Option<Track>,
    /// The walls, each a chain of points.
    pub walls: Vec<Vec<Point>>,
}

impl World {
    /// Whether the robot would overlap a wall if its centre were here.
    pub fn blocks(&self, centre: Point) -> bool {
        self.walls_within(self.robot.radius, centre)
            .next()
            .is_some()
    }

    /// The way from `point` to each piece of wall that is nearer than `reach`.
    pub(crate) fn walls_within(&self, reach: f64, point: Point) -> impl Iterator<Item = Point> {
        let places = self.walls.iter().flat_map(move |it| nearest_on(it, point));
        let ways = places.map(move |place| place - point);
        ways.filter(move |&way| way.dot(way) < reach * reach)
    }
}
