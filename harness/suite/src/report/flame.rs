//! A profile as a flame graph, in SVG with no script.

use std::fmt::{self, Display, Formatter};

use soarlet_model::measure::Profile;
use soarlet_model::text::{grouped, percent};

use super::markup::Escaped;

const WIDTH: f64 = 1200.0;
const ROW: usize = 18;
const CHARACTER_WIDTH: f64 = 6.7;

/// Each call is a box as wide as its cycles, on top of its caller. Pointing at one gives its name.
pub fn flame_graph(profile: &Profile) -> impl Display {
    fmt::from_fn(move |f| {
        let height = depth(profile) * ROW;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="monospace" font-size="11">"#
        )?;
        writeln!(f, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
        draw(f, profile, profile.cycles, 0, height - ROW)?;
        writeln!(f, "</svg>")
    })
}

fn depth(call: &Profile) -> usize {
    1 + call.callees.iter().map(depth).max().unwrap_or(0)
}

/// Draws a call that starts `start` cycles from the left, and all that it called.
fn draw(f: &mut Formatter, call: &Profile, total: u64, mut start: u64, y: usize) -> fmt::Result {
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
    let (name, label) = (Escaped(&call.name), Escaped(label));
    let (cycles, share) = (grouped(call.cycles), percent(call.cycles, total));
    writeln!(
        f,
        r#"<g><title>{name}: {cycles} cycles, {share}</title><rect x="{x:.2}" y="{y}" width="{width:.2}" height="{ROW}" fill="hsl({hue},85%,68%)" stroke="white" stroke-width=".5"/><text x="{:.2}" y="{}">{label}</text></g>"#,
        x + 3.0,
        y + 13,
    )?;
    for callee in &call.callees {
        draw(f, callee, total, start, y - ROW)?;
        start += callee.cycles;
    }
    Ok(())
}
