//! The animation: in real time, then a pause on how it ended, and again.

use maud::{Markup, html};

use crate::trail::{Sample, TICKS_A_SAMPLE, Trail};
use crate::{Journey, TICK};

const PAUSE_SECONDS: f64 = 2.0;
/// A long journey has fewer frames to the second, so that the picture stays small.
const MOST_FRAMES: usize = 1200;

pub(super) struct Playback {
    /// The journey's.
    seconds: f64,
    /// The samples to a frame.
    stride: usize,
}

impl Playback {
    pub fn of(journey: &Journey) -> Self {
        Self {
            seconds: journey.time().as_secs_f64(),
            stride: journey.trails[0].samples.len().div_ceil(MOST_FRAMES).max(2),
        }
    }

    /// A body's frames, with their times in seconds. A sound or a message between two is kept.
    pub fn frames(&self, trail: &Trail) -> Vec<(f64, Sample)> {
        let period = (TICK * TICKS_A_SAMPLE).as_secs_f64() * self.stride as f64;
        let groups = trail.samples.chunks(self.stride).zip(0..);
        let mut frames = Vec::from_iter(groups.map(|(group, number)| {
            let sample = Sample {
                has_sounded: group.iter().any(|it| it.has_sounded),
                has_sent: group.iter().any(|it| it.has_sent),
                ..group[0]
            };
            ((period * f64::from(number)).min(self.seconds), sample)
        }));
        let end = Sample {
            pose: trail.pose,
            ..trail.samples[trail.samples.len() - 1]
        };
        frames.push((
            self.seconds,
            Sample {
                has_sounded: false,
                has_sent: false,
                ..end
            },
        ));
        frames
    }

    /// Takes the parent's transform of this kind through `values`.
    pub fn transform(&self, kind: &str, values: Vec<(f64, String)>) -> Markup {
        html! {
            @if let Some((times, values)) = self.lists(values) {
                animateTransform attributeName="transform" type=(kind) values=(values) keyTimes=(times)
                    dur=(self.duration()) repeatCount="indefinite" {}
            }
        }
    }

    /// Moves a line across from `from` to `to`.
    pub fn sweep(&self, attribute: &str, from: f64, to: f64) -> Markup {
        let ends = vec![(0.0, from.to_string()), (self.seconds, to.to_string())];
        self.animate(attribute, "linear", ends)
    }

    /// `content`, in those frames for which `is_shown` holds.
    pub fn when(
        &self,
        frames: &[(f64, Sample)],
        is_shown: impl Fn(&Sample) -> bool,
        content: Markup,
    ) -> Markup {
        let visibility = |it| if is_shown(it) { "visible" } else { "hidden" };
        let mut values = Vec::from_iter(
            frames
                .iter()
                .map(|(at, it)| (*at, visibility(it).to_owned())),
        );
        values.dedup_by(|later, earlier| later.1 == earlier.1);
        html! {
            @if frames.iter().any(|(_, it)| is_shown(it)) {
                g visibility=(values[values.len() - 1].1) {
                    (self.animate("visibility", "discrete", values.clone()))
                    (content)
                }
            }
        }
    }

    fn animate(&self, attribute: &str, mode: &str, values: Vec<(f64, String)>) -> Markup {
        html! {
            @if let Some((times, values)) = self.lists(values) {
                animate attributeName=(attribute) calcMode=(mode) values=(values) keyTimes=(times)
                    dur=(self.duration()) repeatCount="indefinite" {}
            }
        }
    }

    fn duration(&self) -> String {
        format!("{:.3}s", self.seconds + PAUSE_SECONDS)
    }

    /// The times, as shares of a round, and the values, unless those are all the same.
    fn lists(&self, mut values: Vec<(f64, String)>) -> Option<(String, String)> {
        let (whole, (_, last)) = (self.seconds + PAUSE_SECONDS, values.last()?.clone());
        values.iter().find(|(_, value)| *value != last)?;
        values.push((whole, last));
        let is_needed = |&at: &usize| {
            let is_same =
                |other: Option<usize>| values.get(other?).filter(|it| it.1 == values[at].1);
            is_same(at.checked_sub(1))
                .and(is_same(Some(at + 1)))
                .is_none()
        };
        let kept = (0..values.len()).filter(is_needed).map(|at| &values[at]);
        let share = |seconds: f64| ((seconds / whole * 1e5).round() / 1e5).to_string();
        let (times, values): (Vec<_>, Vec<_>) =
            kept.map(|(at, it)| (share(*at), it.as_str())).unzip();
        Some((times.join(";"), values.join(";")))
    }
}
