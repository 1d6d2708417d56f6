//! A figure plotted against decisions, as inline SVG.

use std::fmt::{self, Display};

use soarlet_model::measure::Series;
use soarlet_model::text::grouped;

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 70.0;

/// A step for each point, from zero up to the peak. An empty series gives nothing.
pub(super) fn plot(title: &str, series: &Series, decisions: u64) -> impl Display {
    fmt::from_fn(move |f| {
        let Some(peak) = series.peak() else {
            return Ok(());
        };
        write!(f, "<figure><figcaption>{title}")?;
        if series.halvings > 0 {
            write!(f, " (the most in each {})", 1u64 << series.halvings)?;
        }
        write!(
            f,
            r#"</figcaption><svg class="plot" viewBox="-66 -8 474 96" role="img" aria-label="{title}"><path d="M0 {HEIGHT}"#
        )?;
        for (count, &figure) in (1u64..).zip(&series.points) {
            let last_decision = (count << series.halvings).min(decisions);
            let x = WIDTH * last_decision as f64 / decisions as f64;
            let y = HEIGHT * (1.0 - figure as f64 / peak.max(1) as f64);
            write!(f, "V{y:.1}H{x:.1}")?;
        }
        write!(f, r#"V{HEIGHT}Z"/>"#)?;
        for (x, y, anchor, label) in [
            (-6.0, 4.0, "end", grouped(peak)),
            (-6.0, HEIGHT, "end", "0".to_owned()),
            (0.0, HEIGHT + 14.0, "start", "decision 1".to_owned()),
            (WIDTH, HEIGHT + 14.0, "end", grouped(decisions)),
        ] {
            write!(
                f,
                r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{label}</text>"#
            )?;
        }
        write!(f, "</svg></figure>")
    })
}
