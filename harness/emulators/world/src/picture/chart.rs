//! Each robot's speed against time, with the end of each of the first one's laps.

use std::time::Duration;

use maud::{Markup, html};

use super::{FAINT, INK, MARGIN, Playback, WIDTH, colour, line, tenths, text};
use crate::trail::{TICKS_A_SAMPLE, Trail};
use crate::{Journey, Point, TICK};

pub(super) const HEIGHT: f64 = 60.0;
const LAP_LABEL_WIDTH: f64 = 44.0;
/// A speed is the mean over this many samples.
const SPAN: usize = 10;

pub(super) fn draw(journey: &Journey, playback: &Playback, top: f64) -> Markup {
    let (robots, seconds) = (&journey.world.robots, journey.time().as_secs_f64());
    let full = robots.iter().map(|it| it.speed).fold(0.0, f64::max);
    let (right, bottom) = (WIDTH - MARGIN, top + HEIGHT);
    let x = |time: f64| MARGIN + (right - MARGIN) * time / seconds.max(1.0);
    let point = |(time, speed)| Point::new(x(time), bottom - HEIGHT * speed / full);
    let corners = [(MARGIN, top), (MARGIN, bottom), (right, bottom)];
    let ends = Vec::from_iter(journey.trails[0].laps.iter().map(Duration::as_secs_f64));
    let laps = if ends.is_empty() {
        ""
    } else {
        ", and the time of each lap"
    };
    let now = tenths(x(seconds));
    html! {
        (line(corners.map(|(x, y)| Point::new(x, y)), FAINT, 1.0))
        @for (&start, &end) in [0.0].iter().chain(&ends).zip(&ends) {
            (line([top, bottom].map(|y| Point::new(x(end), y)), INK, 1.0))
            @if x(end) - x(start) >= LAP_LABEL_WIDTH {
                (text(x(end) - 4.0, bottom - 4.0, "end", &format!("{:.1} s", end - start)))
            }
        }
        @for robot in 0..robots.len() {
            (line(speeds(&journey.trails[robot]).map(point), colour(robot), 1.0))
        }
        line x1=(now) x2=(now) y1=(tenths(top)) y2=(tenths(bottom)) stroke=(INK) stroke-dasharray="2 3" {
            (playback.sweep("x1", MARGIN, now))
            (playback.sweep("x2", MARGIN, now))
        }
        (text(MARGIN, top - 6.0, "start", &format!("speed from 0 to {full} mm/s{laps}")))
        (text(MARGIN, bottom + 13.0, "start", "0 s"))
        (text(right, bottom + 13.0, "end", &format!("{} s", seconds.max(1.0) as f32)))
    }
}

/// Times and speeds.
fn speeds(trail: &Trail) -> impl Iterator<Item = (f64, f64)> {
    let (period, count) = ((TICK * TICKS_A_SAMPLE).as_secs_f64(), SPAN as f64);
    let spans = trail.samples.windows(SPAN + 1).zip(0..);
    spans.map(move |(span, first)| {
        let speed = (span[SPAN].distance - span[0].distance) / (period * count);
        ((f64::from(first) + count / 2.0) * period, speed)
    })
}
