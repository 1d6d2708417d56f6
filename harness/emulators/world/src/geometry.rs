//! Points and straight segments.

use std::ops::{Add, Mul, Sub};

/// A place on the plane, or the way from one place to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// To the right, in a drawing.
    pub x: f64,
    /// Upward, in a drawing.
    pub y: f64,
}

impl Point {
    /// The point with these coordinates.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// One millimetre in a direction.
    pub(crate) fn toward(degrees: f64) -> Self {
        let (y, x) = libm::sincos(degrees.to_radians());
        Self { x, y }
    }

    /// Its direction, from -180 to 180.
    pub(crate) fn degrees(self) -> f64 {
        libm::atan2(self.y, self.x).to_degrees()
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The same length, a quarter turn to the left.
    pub(crate) fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The turn from its direction to that of `other`, from -180 to 180.
    pub(crate) fn turn_to(self, other: Self) -> f64 {
        Self::new(self.dot(other), self.left().dot(other)).degrees()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// For each segment of a chain of points, its place that is nearest to `point`.
pub(crate) fn nearest_on(chain: &[Point], point: Point) -> impl Iterator<Item = Point> {
    chain.array_windows().map(move |&[from, to]| {
        let way = to - from;
        match ((point - from).dot(way), way.dot(way)) {
            (..=0.0, _) => from,
            (part, whole) if part >= whole => to,
            (part, whole) => from + way * (part / whole),
        }
    })
}
