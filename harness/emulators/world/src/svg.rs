//! A journey as a picture: the plane from above, and the robot's speed beneath it.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use crate::journey::{Pose, TICKS_A_SAMPLE};
use crate::{Journey, Point, Sensor, TICK};

const SAMPLES_A_SECOND: usize = 1000 / (TICK.as_millis() as usize * TICKS_A_SAMPLE as usize);
/// The speed is a mean over this many samples.
const SPEED_SAMPLES: usize = SAMPLES_A_SECOND / 2;

/// The layout, in pixels.
const WIDTH: f64 = 520.0;
const MARGIN: f64 = 12.0;
const MOST_PLAN_HEIGHT: f64 = 420.0;
const CHART_HEIGHT: f64 = 60.0;
const LAP_LABEL_WIDTH: f64 = 44.0;
const LINE_OF_TEXT: f64 = 18.0;

const PATH: &str = "#1f6fd0";
const BUMP: &str = "#d92d20";
const INK: &str = "#333";
const FAINT: &str = "#c9c9c9";

impl Journey {
    /// An SVG element, which can stand alone or within a page.
    pub fn svg(&self) -> impl Display {
        fmt::from_fn(move |f| {
            let plan = Plan::of(self);
            let chart = plan.height + 2.0 * LINE_OF_TEXT;
            let height = (chart + CHART_HEIGHT + LINE_OF_TEXT).ceil();
            writeln!(
                f,
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="sans-serif" font-size="11" fill="{INK}" stroke-linejoin="round" stroke-linecap="round">
<title>{self}</title><rect width="100%" height="100%" fill="white"/>"#
            )?;
            plan.surroundings(f)?;
            plan.path(f)?;
            plan.robot(f, self.pose)?;
            plan.legend(f)?;
            speeds(f, self, chart)?;
            writeln!(f, "</svg>")
        })
    }
}

/// The view from above, fitted to all that there is to see.
struct Plan<'a> {
    journey: &'a Journey,
    middle: Point,
    /// Pixels to the millimetre.
    scale: f64,
    height: f64,
}

impl<'a> Plan<'a> {
    fn of(journey: &'a Journey) -> Self {
        let world = &journey.world;
        let path = journey.samples.iter().map(|sample| &sample.centre);
        let track = world.track.iter().flat_map(|track| track.points());
        let (mut low, mut high) = (journey.pose.centre, journey.pose.centre);
        for point in path.chain(track).chain(world.walls.iter().flatten()) {
            low = Point::new(low.x.min(point.x), low.y.min(point.y));
            high = Point::new(high.x.max(point.x), high.y.max(point.y));
        }
        let size = high - low + Point::new(2.0, 2.0) * world.robot.radius;
        let scale = ((WIDTH - 2.0 * MARGIN) / size.x).min(MOST_PLAN_HEIGHT / size.y);
        Self {
            journey,
            middle: (low + high) * 0.5,
            scale,
            height: size.y * scale + 2.0 * MARGIN,
        }
    }

    fn pixel(&self, point: Point) -> Point {
        let Point { x, y } = (point - self.middle) * self.scale;
        Point::new(WIDTH / 2.0 + x, self.height / 2.0 - y)
    }

    fn surroundings(&self, f: &mut Formatter) -> fmt::Result {
        let world = &self.journey.world;
        if let Some(track) = &world.track {
            let points = track.points().iter().map(|&point| self.pixel(point));
            line(f, points, FAINT, track.width * self.scale)?;
        }
        for wall in &world.walls {
            line(f, wall.iter().map(|&point| self.pixel(point)), INK, 3.0)?;
        }
        Ok(())
    }

    fn path(&self, f: &mut Formatter) -> fmt::Result {
        let journey = self.journey;
        let path = journey.samples.iter().map(|it| self.pixel(it.centre));
        let end = self.pixel(journey.pose.centre);
        line(f, path.clone().chain([end]), PATH, 1.0)?;
        for second in path.step_by(SAMPLES_A_SECOND) {
            circle(f, second, 2.0, PATH, "none")?;
        }
        for &bump in &journey.bumps {
            circle(f, self.pixel(bump), 3.5, BUMP, "none")?;
        }
        circle(f, self.pixel(journey.world.robot.start), 4.0, "white", PATH)
    }

    fn robot(&self, f: &mut Formatter, Pose { centre, heading }: Pose) -> fmt::Result {
        let (robot, forward) = (&self.journey.world.robot, Point::toward(heading));
        let at = |ahead, left| self.pixel(centre + forward * ahead + forward.left() * left);
        circle(f, at(0.0, 0.0), robot.radius * self.scale, "none", INK)?;
        line(f, [at(0.0, 0.0), at(robot.radius, 0.0)], INK, 1.0)?;
        for side in [robot.axle / 2.0, -robot.axle / 2.0] {
            let wheel = [-0.3, 0.3].map(|end| at(end * robot.radius, side));
            line(f, wheel, INK, 3.0)?;
        }
        for sensor in robot.sensors {
            if let Some(Sensor::Light { ahead, left, .. }) = sensor {
                circle(f, at(ahead, left), 2.5, "gold", INK)?;
            }
        }
        Ok(())
    }

    fn legend(&self, f: &mut Formatter) -> fmt::Result {
        let lengths = (1..7).flat_map(|power| [1, 2, 5].map(|it| it * 10_u32.pow(power)));
        let fitting = lengths.take_while(|&it| f64::from(it) * self.scale <= WIDTH / 4.0);
        let length = fitting.last().unwrap_or(10);
        let (y, end) = (self.height, MARGIN + f64::from(length) * self.scale);
        line(f, [MARGIN, end].map(|x| Point::new(x, y)), INK, 1.0)?;
        text(f, end + 6.0, y + 4.0, "start", format_args!("{length} mm"))?;
        let key = match self.journey.bumps[..] {
            [] => "a dot each second",
            _ => "a blue dot each second, a red one each bump",
        };
        text(f, WIDTH - MARGIN, y + 4.0, "end", key)
    }
}

/// A chart of speed against time, with the end of each lap.
fn speeds(f: &mut Formatter, journey: &Journey, top: f64) -> fmt::Result {
    let (full, seconds) = (journey.world.robot.speed, journey.time().as_secs_f64());
    let (right, bottom) = (WIDTH - MARGIN, top + CHART_HEIGHT);
    let x = |time: f64| MARGIN + (right - MARGIN) * time / seconds.max(1.0);
    let corners = [(MARGIN, top), (MARGIN, bottom), (right, bottom)];
    line(f, corners.map(|(x, y)| Point::new(x, y)), FAINT, 1.0)?;
    let mut start = 0.0;
    for end in journey.laps.iter().map(Duration::as_secs_f64) {
        line(f, [top, bottom].map(|y| Point::new(x(end), y)), INK, 1.0)?;
        if x(end) - x(start) >= LAP_LABEL_WIDTH {
            let label = format_args!("{:.1} s", end - start);
            text(f, x(end) - 4.0, bottom - 4.0, "end", label)?;
        }
        start = end;
    }
    let spans = journey.samples.windows(SPEED_SAMPLES + 1).zip(0..);
    let points = spans.map(|(span, first)| {
        let (rate, count) = (SAMPLES_A_SECOND as f64, SPEED_SAMPLES as f64);
        let speed = (span[SPEED_SAMPLES].distance - span[0].distance) * rate / count;
        let time = (f64::from(first) + count / 2.0) / rate;
        Point::new(x(time), bottom - CHART_HEIGHT * speed / full)
    });
    line(f, points, PATH, 1.0)?;
    let laps = match journey.laps[..] {
        [] => "",
        _ => ", and the time of each lap",
    };
    let title = format_args!("speed from 0 to {full} mm/s{laps}");
    text(f, MARGIN, top - 6.0, "start", title)?;
    text(f, MARGIN, bottom + 13.0, "start", "0 s")?;
    let end = format_args!("{} s", seconds.max(1.0) as f32);
    text(f, right, bottom + 13.0, "end", end)
}

fn line(
    f: &mut Formatter,
    points: impl IntoIterator<Item = Point>,
    colour: &str,
    width: f64,
) -> fmt::Result {
    write!(
        f,
        r#"<polyline fill="none" stroke="{colour}" stroke-width="{width:.1}" points=""#
    )?;
    for Point { x, y } in points {
        write!(f, "{x:.1},{y:.1} ")?;
    }
    writeln!(f, r#""/>"#)
}

fn circle(f: &mut Formatter, centre: Point, radius: f64, fill: &str, rim: &str) -> fmt::Result {
    let Point { x, y } = centre;
    writeln!(
        f,
        r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="{rim}"/>"#
    )
}

fn text(f: &mut Formatter, x: f64, y: f64, anchor: &str, words: impl Display) -> fmt::Result {
    writeln!(
        f,
        r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#
    )
}
