//! Dark areas of the floor.

use crate::Point;
use crate::geometry::nearest_on;

/// The width of the spot that a light sensor sees.
const SPOT: f64 = 16.0;

/// A part of the floor that is as dark as the track.
#[derive(Clone, Debug, PartialEq)]
pub enum Area {
    /// A disc, or with a hole a ring.
    Round {
        /// Its middle.
        centre: Point,
        /// Where it ends.
        radius: f64,
        /// The radius of its hole, or 0.
        hole: f64,
    },
    /// What lies within these corners. The last is the first again.
    Polygon(Vec<Point>),
}

impl Area {
    /// The share of a spot's width that is dark.
    pub(crate) fn darkness(&self, spot: Point) -> f64 {
        match *self {
            Self::Round {
                centre,
                radius,
                hole,
            } => {
                let inner = if hole == 0.0 { -radius } else { hole };
                band_darkness(inner, radius, (spot - centre).length())
            }
            Self::Polygon(ref corners) => {
                let distances = nearest_on(corners, spot).map(|place| (place - spot).length());
                let edge = distances.fold(f64::INFINITY, f64::min);
                let depth = if encloses(corners, spot) { edge } else { -edge };
                (0.5 + depth / SPOT).clamp(0.0, 1.0)
            }
        }
    }

    /// Points that reach as far as it does, along both axes.
    pub(crate) fn extent(&self) -> Vec<Point> {
        match *self {
            Self::Round { centre, radius, .. } => {
                let corner = Point::new(radius, radius);
                vec![centre - corner, centre + corner]
            }
            Self::Polygon(ref corners) => corners.clone(),
        }
    }
}

/// The share of a spot at `at` that lies on a band from `from` to `to`.
pub(crate) fn band_darkness(from: f64, to: f64, at: f64) -> f64 {
    let overlap = to.min(at + SPOT / 2.0) - from.max(at - SPOT / 2.0);
    overlap.max(0.0) / SPOT
}

/// Whether a ray to the right crosses an odd number of sides.
fn encloses(corners: &[Point], point: Point) -> bool {
    let crossings = corners.array_windows().filter(|&&[from, to]| {
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)
    });
    crossings.count() % 2 == 1
}
