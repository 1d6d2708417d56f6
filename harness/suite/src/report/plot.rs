//! A figure plotted against decisions, as inline SVG.

use maud::{Markup, html};
use soarlet_model::measure::Series;
use soarlet_model::text::grouped;

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 70.0;

/// A step for each point, from zero up to the peak. An empty series gives nothing.
pub(super) fn plot(title: &str, series: &Series, decisions: u64) -> Markup {
    let Some(peak) = series.peak() else {
        return Markup::default();
    };
    let steps = (1u64..).zip(&series.points).map(|(count, &figure)| {
        let last_decision = (count << series.halvings).min(decisions);
        let x = WIDTH * last_decision as f64 / decisions as f64;
        let y = HEIGHT * (1.0 - figure as f64 / peak.max(1) as f64);
        format!("V{y:.1}H{x:.1}")
    });
    let outline = format!("M0 {HEIGHT}{}V{HEIGHT}Z", String::from_iter(steps));
    let labels = [
        (-6.0, 4.0, "end", grouped(peak)),
        (-6.0, HEIGHT, "end", "0".to_owned()),
        (0.0, HEIGHT + 14.0, "start", "decision 1".to_owned()),
        (WIDTH, HEIGHT + 14.0, "end", grouped(decisions)),
    ];
    html! {
        figure {
            figcaption {
                (title)
                @if series.halvings > 0 { " (the most in each " (1u64 << series.halvings) ")" }
            }
            svg.plot viewBox="-66 -8 474 96" role="img" aria-label=(title) {
                path d=(outline) {}
                @for (x, y, anchor, label) in labels {
                    text x=(x) y=(y) text-anchor=(anchor) { (label) }
                }
            }
        }
    }
}
