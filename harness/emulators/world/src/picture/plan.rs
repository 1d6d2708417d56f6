//! The view from above, fitted to all that there is to see.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{FAINT, INK, MARGIN, Playback, WIDTH, circle, colour, line, pair, pairs, tenths, text};
use crate::trail::{Sample, TICKS_A_SAMPLE, turn};
use crate::{Area, Journey, Point, Robot, Sensor, TICK};

const SAMPLES_A_SECOND: usize = 1000 / (TICK.as_millis() as usize * TICKS_A_SAMPLE as usize);
const MOST_HEIGHT: f64 = 420.0;

const BUMP: &str = "#d92d20";
const OBJECT: &str = "#f2c14e";
const MESSAGE: &str = "#e5484d";

const ORIGIN: Point = Point::new(0.0, 0.0);

pub(super) struct Plan<'a> {
    journey: &'a Journey,
    middle: Point,
    /// Pixels to the millimetre.
    scale: f64,
    pub height: f64,
}

impl<'a> Plan<'a> {
    pub fn of(journey: &'a Journey) -> Self {
        let world = &journey.world;
        let paths = journey.trails.iter().flat_map(|trail| {
            let poses = trail.samples.iter().map(|sample| sample.pose);
            poses.chain([trail.pose]).map(|pose| pose.centre)
        });
        let track = world.track.iter().flat_map(|track| track.points());
        let fixed = track.chain(world.walls.iter().flatten()).copied();
        let (mut low, mut high) = (world.start(0), world.start(0));
        for point in paths
            .chain(fixed)
            .chain(world.areas.iter().flat_map(Area::extent))
        {
            low = Point::new(low.x.min(point.x), low.y.min(point.y));
            high = Point::new(high.x.max(point.x), high.y.max(point.y));
        }
        let radius = (0..world.bodies())
            .map(|body| world.radius(body))
            .fold(0.0, f64::max);
        let size = high - low + Point::new(2.0, 2.0) * radius;
        let scale = ((WIDTH - 2.0 * MARGIN) / size.x).min(MOST_HEIGHT / size.y);
        Self {
            journey,
            middle: (low + high) * 0.5,
            scale,
            height: size.y * scale + 2.0 * MARGIN,
        }
    }

    pub fn draw(&self, playback: &Playback) -> Markup {
        let bodies = 0..self.journey.trails.len();
        html! {
            (self.surroundings())
            @for body in bodies.clone() { (self.path(body)) }
            @for body in bodies.rev() { (self.body(body, playback)) }
            (self.legend())
        }
    }

    fn pixel(&self, point: Point) -> Point {
        let Point { x, y } = (point - self.middle) * self.scale;
        Point::new(WIDTH / 2.0 + x, self.height / 2.0 - y)
    }

    fn pixels(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.pixel(point)).collect()
    }

    fn surroundings(&self) -> Markup {
        let world = &self.journey.world;
        html! {
            @for area in &world.areas {
                @match *area {
                    Area::Round { centre, radius, hole } => {
                        @let Point { x, y } = self.pixel(centre);
                        circle cx=(tenths(x)) cy=(tenths(y)) r=(tenths(radius.midpoint(hole) * self.scale))
                            fill="none" stroke=(FAINT) stroke-width=(tenths((radius - hole) * self.scale)) {}
                    }
                    Area::Polygon(ref corners) => {
                        polygon fill=(FAINT) fill-rule="evenodd" points=(pairs(self.pixels(corners))) {}
                    }
                }
            }
            @if let Some(track) = &world.track {
                (line(self.pixels(track.points()), FAINT, track.width * self.scale))
            }
            @for wall in &world.walls { (line(self.pixels(wall), INK, 3.0)) }
        }
    }

    fn path(&self, body: usize) -> Markup {
        let (world, trail) = (&self.journey.world, &self.journey.trails[body]);
        let samples = Vec::from_iter(trail.samples.iter().map(|it| self.pixel(it.pose.centre)));
        let mut path = [&samples[..], &[self.pixel(trail.pose.centre)]].concat();
        path.dedup();
        html! {
            @if body < world.robots.len() {
                (line(path, colour(body), 1.0))
                @for &second in samples.iter().step_by(SAMPLES_A_SECOND) {
                    (circle(second, 2.0, colour(body), "none"))
                }
                @for &bump in &trail.bumps { (circle(self.pixel(bump), 3.5, BUMP, "none")) }
                (circle(samples[0], 4.0, "white", colour(body)))
            } @else {
                (line(path, OBJECT, 1.5))
                (circle(samples[0], world.radius(body) * self.scale, "none", OBJECT))
            }
        }
    }

    /// It is drawn about the origin, and moved from there.
    fn body(&self, body: usize, playback: &Playback) -> Markup {
        let (world, trail) = (&self.journey.world, &self.journey.trails[body]);
        let (frames, radius) = (playback.frames(trail), world.radius(body) * self.scale);
        let places = frames
            .iter()
            .map(|(at, it)| (*at, pair(self.pixel(it.pose.centre))));
        html! {
            g transform={ "translate(" (pair(self.pixel(trail.pose.centre))) ")" } {
                (playback.transform("translate", places.collect()))
                @if let Some(robot) = world.robots.get(body) {
                    (self.robot(robot, colour(body), &frames, playback))
                    (signs(radius, &frames, playback))
                } @else {
                    (circle(ORIGIN, radius, OBJECT, INK))
                }
                @if world.bodies() > 1 { (text(0.0, radius + 11.0, "middle", world.name(body))) }
            }
        }
    }

    fn robot(
        &self,
        robot: &Robot,
        colour: &str,
        frames: &[(f64, Sample)],
        playback: &Playback,
    ) -> Markup {
        // Angles add up, so that no frame turns the long way round. In SVG they go clockwise.
        let angles = Vec::from_iter(frames.iter().scan(0.0, |angle, (at, it)| {
            *angle += turn(*angle, it.pose.heading);
            Some((*at, (0.0 - angle.round()).to_string()))
        }));
        let at = |ahead: f64, left: f64| Point::new(ahead, -left) * self.scale;
        html! {
            g transform={ "rotate(" (angles[angles.len() - 1].1) ")" } {
                (playback.transform("rotate", angles.clone()))
                circle r=(tenths(robot.radius * self.scale)) fill="white" fill-opacity="0.7"
                    stroke=(colour) stroke-width="2" {}
                (line([at(0.5 * robot.radius, 0.0), at(robot.radius, 0.0)], INK, 1.0))
                @for side in [robot.axle / 2.0, -robot.axle / 2.0] {
                    (line([-0.5, 0.5].map(|end| at(end * robot.wheel_diameter, side)), INK, 3.0))
                }
                @for sensor in robot.sensors {
                    @if let Some(Sensor::Light { ahead, left, .. }) = sensor {
                        (circle(at(ahead, left), 2.5, "gold", INK))
                    }
                }
            }
        }
    }

    fn legend(&self) -> Markup {
        let lengths = (1..7).flat_map(|power| [1, 2, 5].map(|it| it * 10_u32.pow(power)));
        let fitting = lengths.take_while(|&it| f64::from(it) * self.scale <= WIDTH / 4.0);
        let length = fitting.last().unwrap_or(10);
        let (y, end) = (self.height, MARGIN + f64::from(length) * self.scale);
        let key = match self.journey.trails.iter().all(|it| it.bumps.is_empty()) {
            true => "a dot each second",
            false => "a dot each second, a red one each bump",
        };
        html! {
            (line([MARGIN, end].map(|x| Point::new(x, y)), INK, 1.0))
            (text(end + 6.0, y + 4.0, "start", &format!("{length} mm")))
            (text(WIDTH - MARGIN, y + 4.0, "end", key))
        }
    }
}

/// What a brick shows, a note while it sounds, and a ring while it sends.
fn signs(radius: f64, frames: &[(f64, Sample)], playback: &Playback) -> Markup {
    let numbers = BTreeSet::from_iter(frames.iter().filter_map(|(_, it)| it.display));
    html! {
        @for number in numbers {
            @let shown = text(0.0, 4.0, "middle", &number.to_string());
            (playback.when(frames, |it| it.display == Some(number), shown))
        }
        (playback.when(frames, |it| it.has_sounded, text(radius, -radius, "middle", "♪")))
        (playback.when(frames, |it| it.has_sent, circle(ORIGIN, radius + 6.0, "none", MESSAGE)))
    }
}
