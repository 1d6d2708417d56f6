//! A profile as a flame graph, in SVG with no script.

use maud::{Markup, html};
use soarlet_measure::Profile;
use soarlet_model::text::{grouped, percent};

use super::markup::document;

const WIDTH: f64 = 1200.0;
const ROW: usize = 18;
const CHARACTER_WIDTH: f64 = 6.7;

/// Each call is a box as wide as its cycles, on top of its caller. Pointing at one gives its name.
pub fn flame_graph(profile: &Profile) -> String {
    let height = depth(profile) * ROW;
    document(html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) }
            font-family="monospace" font-size="11"
        {
            rect width="100%" height="100%" fill="white" {}
            (draw(profile, profile.cycles, 0, height - ROW))
        }
    })
}

fn depth(call: &Profile) -> usize {
    1 + call.callees.iter().map(depth).max().unwrap_or(0)
}

/// Draws a call that starts `start` cycles from the left, and all that it called.
fn draw(call: &Profile, total: u64, start: u64, y: usize) -> Markup {
    let [x, width] = [start, call.cycles].map(|cycles| WIDTH * cycles as f64 / total.max(1) as f64);
    let path = call
        .name
        .trim_end_matches("::{{closure}}")
        .rsplit_once("::");
    let (module, function) = path.unwrap_or(("", &call.name));
    let hue = module.bytes().map(usize::from).sum::<usize>() * 7 % 56;
    let room = ((width - 4.0) / CHARACTER_WIDTH) as usize;
    let label: String = function
        .chars()
        .take(if room < 3 { 0 } else { room })
        .collect();
    let starts = call.callees.iter().scan(start, |next, callee| {
        Some(std::mem::replace(next, *next + callee.cycles))
    });
    let rounded = |length: f64| format!("{length:.2}");
    html! {
        "\n"
        g {
            title { (call.name) ": " (grouped(call.cycles)) " cycles, " (percent(call.cycles, total)) }
            rect x=(rounded(x)) y=(y) width=(rounded(width)) height=(ROW)
                fill={ "hsl(" (hue) ",85%,68%)" } stroke="white" stroke-width=".5" {}
            text x=(rounded(x + 3.0)) y=(y + 13) { (label) }
        }
        @for (callee, start) in call.callees.iter().zip(starts) {
            (draw(callee, total, start, y - ROW))
        }
    }
}
