//! A closed line on the floor.

use crate::geometry::{Point, nearest_on};

/// A bend is made of straight pieces, each of which turns by no more than this.
const DEGREES_A_PIECE: f64 = 7.5;
/// Lengths that differ by less than this are the same.
const HAIR: f64 = 1e-6;

/// A closed dark line on a light floor.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// The width of the line.
    pub width: f64,
    /// The middle of the line. It starts and ends halfway along the first straight.
    points: Vec<Point>,
    /// How far along the line each point is.
    along: Vec<f64>,
    heading: f64,
}

/// Why corners make no track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrackError {
    /// There are fewer than three.
    #[error("a track needs three corners or more")]
    TooFewCorners,
    /// The corner of this index is in the same place as the next.
    #[error("this corner is in the same place as the next, which for the last is the first")]
    Repeated(usize),
    /// The bends at the corner of this index and at the next would overlap.
    #[error("the side from this corner to the next is too short for bends of this radius")]
    TooTight(usize),
}

/// The place on a track that is nearest to some point.
pub(crate) struct Nearest {
    pub distance: f64,
    /// How far it is from the start, by the line.
    pub along: f64,
}

impl Track {
    /// The width of insulating tape.
    pub const WIDTH: f64 = 19.0;

    /// A polygon whose corners are rounded to bends of `radius`.
    pub fn new(corners: &[Point], radius: f64) -> Result<Self, TrackError> {
        let count = corners.len();
        if count < 3 {
            return Err(TrackError::TooFewCorners);
        }
        let side = |index: usize| corners[(index + 1) % count] - corners[index % count];
        if let Some(index) = (0..count).find(|&index| side(index).length() < HAIR) {
            return Err(TrackError::Repeated(index));
        }
        let turn = |index: usize| side(index + count - 1).turn_to(side(index));
        // How much of each of its sides a bend takes.
        let cut = |index| radius * libm::tan(turn(index).abs().to_radians() / 2.0);
        let straight = |index| side(index).length() - cut(index) - cut(index + 1);
        if let Some(index) = (0..count).find(|&index| straight(index) < -HAIR) {
            return Err(TrackError::TooTight(index));
        }

        let heading = side(0).degrees();
        let start = corners[0] + Point::toward(heading) * (cut(0) + straight(0) / 2.0);
        let mut points = vec![start];
        for index in 1..=count {
            let heading = side(index - 1).degrees();
            let entry = corners[index % count] - Point::toward(heading) * cut(index);
            points.extend(bend(entry, heading, turn(index), radius));
        }
        points.push(start);
        let mut along = vec![0.0];
        for &[from, to] in points.array_windows() {
            along.push(along[along.len() - 1] + (to - from).length());
        }
        Ok(Self {
            width: Self::WIDTH,
            points,
            along,
            heading,
        })
    }

    /// The length of a lap.
    pub fn length(&self) -> f64 {
        self.along[self.along.len() - 1]
    }

    /// The middle of the first straight, and its direction.
    pub fn start(&self) -> (Point, f64) {
        (self.points[0], self.heading)
    }

    pub(crate) fn points(&self) -> &[Point] {
        &self.points
    }

    pub(crate) fn nearest(&self, point: Point) -> Nearest {
        let (mut least, mut index, mut place) = (f64::INFINITY, 0, point);
        for candidate in nearest_on(&self.points, point).enumerate() {
            let way = candidate.1 - point;
            if way.dot(way) < least {
                (least, (index, place)) = (way.dot(way), candidate);
            }
        }
        Nearest {
            distance: least.sqrt(),
            along: self.along[index] + (place - self.points[index]).length(),
        }
    }
}

/// The points of an arc that is entered at `entry` on `heading`.
fn bend(entry: Point, heading: f64, turn: f64, radius: f64) -> impl Iterator<Item = Point> {
    let to_centre = move |heading| Point::toward(heading).left() * radius.copysign(turn);
    let centre = entry + to_centre(heading);
    let pieces = (turn.abs() / DEGREES_A_PIECE).ceil().max(1.0);
    (0..=pieces as u32).map(move |i| centre - to_centre(heading + turn * f64::from(i) / pieces))
}
