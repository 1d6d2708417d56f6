//! A journey as a picture: the plane from above, and the robots' speeds beneath it.
//!
//! It plays back by SVG's own animation elements, which need no script. A viewer that lacks them
//! shows how the journey ended.

mod chart;
mod plan;
mod playback;

use std::fmt::Display;

use maud::{Markup, html};

use crate::{Journey, Point};
use plan::Plan;
use playback::Playback;

/// The layout, in pixels.
const WIDTH: f64 = 520.0;
const MARGIN: f64 = 12.0;
const LINE_OF_TEXT: f64 = 18.0;

/// By robot.
const COLOURS: [&str; 8] = [
    "#1f6fd0", "#12855a", "#8b45c7", "#b86200", "#0b8794", "#c2378b", "#6b7a00", "#5a5f73",
];
const INK: &str = "#333";
const FAINT: &str = "#c9c9c9";

impl Journey {
    /// An SVG element, which can stand alone or within a page.
    pub fn svg(&self) -> impl Display {
        let (plan, playback) = (Plan::of(self), Playback::of(self));
        let top = plan.height + 2.0 * LINE_OF_TEXT;
        let height = (top + chart::HEIGHT + LINE_OF_TEXT).ceil();
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height)
                viewBox={ "0 0 " (WIDTH) " " (height) } role="img" font-family="sans-serif"
                font-size="11" fill=(INK) stroke-linejoin="round" stroke-linecap="round" {
                title { (self) }
                rect width="100%" height="100%" fill="white" {}
                (plan.draw(&playback))
                (chart::draw(self, &playback, top))
            }
        };
        picture.into_string() + "\n"
    }
}

fn colour(robot: usize) -> &'static str {
    COLOURS[robot % COLOURS.len()]
}

/// To a tenth of a pixel.
fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0 + 0.0
}

fn pair(Point { x, y }: Point) -> String {
    format!("{},{}", tenths(x), tenths(y))
}

fn pairs(points: impl IntoIterator<Item = Point>) -> String {
    Vec::from_iter(points.into_iter().map(pair)).join(" ")
}

fn line(points: impl IntoIterator<Item = Point>, colour: &str, width: f64) -> Markup {
    html! { polyline fill="none" stroke=(colour) stroke-width=(tenths(width)) points=(pairs(points)) {} }
}

fn circle(Point { x, y }: Point, radius: f64, fill: &str, rim: &str) -> Markup {
    html! { circle cx=(tenths(x)) cy=(tenths(y)) r=(tenths(radius)) fill=(fill) stroke=(rim) {} }
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> Markup {
    html! { text x=(tenths(x)) y=(tenths(y)) text-anchor=(anchor) { (words) } }
}
