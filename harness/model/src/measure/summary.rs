//! The cost of a whole run, gathered in memory that does not grow with its length.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Cycles, Measure, Phase};
use crate::Step;
use crate::text::{columns, counted, grouped, percent};

/// The most points that a plot has.
const POINTS: usize = 256;

/// A number of spans of time, in cycles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Latency {
    /// How often each length occurred.
    lengths: BTreeMap<u64, u64>,
    count: u64,
    total: u64,
}

impl Latency {
    fn add(&mut self, cycles: u64) {
        *self.lengths.entry(cycles).or_default() += 1;
        self.count += 1;
        self.total += cycles;
    }

    /// The mean, rounded up so that a limit holds exactly.
    pub fn mean(&self) -> Option<u64> {
        (self.count > 0).then(|| self.total.div_ceil(self.count))
    }

    /// The least length that 99 in 100 of the spans do not exceed.
    pub fn percentile_99(&self) -> Option<u64> {
        let mut seen = 0;
        self.lengths.iter().find_map(|(&length, count)| {
            seen += count;
            (seen * 100 >= self.count * 99).then_some(length)
        })
    }

    /// The longest.
    pub fn worst(&self) -> Option<u64> {
        self.lengths.keys().next_back().copied()
    }
}

/// A figure over a run. Each point is the greatest in a stretch of `2^halvings` decisions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Series {
    /// In the order of the run.
    pub points: Vec<u64>,
    /// How often neighbouring points have been merged.
    pub halvings: u32,
}

impl Series {
    fn add(&mut self, decision: u64, figure: u64) {
        if (decision - 1) >> self.halvings >= POINTS as u64 {
            let pairs = self.points.chunks(2);
            self.points = pairs.flat_map(|pair| pair.iter().max()).copied().collect();
            self.halvings += 1;
        }
        match self
            .points
            .get_mut(((decision - 1) >> self.halvings) as usize)
        {
            Some(point) => *point = figure.max(*point),
            None => self.points.push(figure),
        }
    }

    /// The greatest figure of the run.
    pub fn peak(&self) -> Option<u64> {
        self.points.iter().max().copied()
    }
}

/// What a run has cost so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// How many decisions ran.
    pub decisions: u64,
    /// The cycles of each decision.
    pub per_decision: Latency,
    /// The same on the emulator, if those are a real brick's.
    pub emulated: Latency,
    /// The cycles of match in each decision.
    pub matching: Latency,
    /// The cycles from an input to a change of output that depends on it.
    pub reaction: Latency,
    /// The first of the slowest decisions.
    pub worst_decision: u64,
    /// The first that has the most cycles of match.
    worst_match_decision: u64,
    /// The one that ended the slowest reaction.
    worst_reaction_decision: u64,
    /// The cycles of each decision, to plot.
    pub cycles: Series,
    /// The bytes of heap after each decision, to plot.
    pub heap: Series,
    stack: Option<u64>,
    phases: Cycles,
}

impl Summary {
    /// Takes in the next decision.
    pub fn observe(&mut self, step: &Step) {
        let metrics = &step.metrics;
        self.decisions = step.decision;
        self.stack = self.stack.max(metrics.stack_bytes);
        if let Some(bytes) = metrics.heap_bytes {
            self.heap.add(step.decision, bytes);
        }
        self.phases += metrics.phases.unwrap_or_default();
        let matching = metrics.phases.map(|it| it.of(Phase::Match));
        if matching > self.matching.worst() {
            self.worst_match_decision = step.decision;
        }
        if metrics.reaction_cycles > self.reaction.worst() {
            self.worst_reaction_decision = step.decision;
        }
        for (latency, cycles) in [
            (&mut self.emulated, metrics.emulated_cycles),
            (&mut self.matching, matching),
            (&mut self.reaction, metrics.reaction_cycles),
        ] {
            cycles.into_iter().for_each(|cycles| latency.add(cycles));
        }
        let Some(cycles) = metrics.cycles else { return };
        if Some(cycles) > self.per_decision.worst() {
            self.worst_decision = step.decision;
        }
        self.per_decision.add(cycles);
        self.cycles.add(step.decision, cycles);
    }

    /// The figure for a measure, if runs have one and this target could take it.
    pub fn figure(&self, measure: Measure) -> Option<u64> {
        match measure {
            Measure::Text => None,
            Measure::MeanCycles => self.per_decision.mean(),
            Measure::WorstCycles => self.per_decision.worst(),
            Measure::Heap => self.heap.peak(),
            Measure::Stack => self.stack,
            Measure::P99Cycles => self.per_decision.percentile_99(),
            Measure::MeanMatchCycles => self.matching.mean(),
            Measure::WorstMatchCycles => self.matching.worst(),
            Measure::ReactionCycles => self.reaction.worst(),
        }
    }

    /// The decision that a measure's figure comes from, if it is the worst of one.
    pub fn decision_of(&self, measure: Measure) -> Option<u64> {
        match measure {
            Measure::WorstCycles => Some(self.worst_decision),
            Measure::WorstMatchCycles => Some(self.worst_match_decision),
            Measure::ReactionCycles => Some(self.worst_reaction_decision),
            _ => None,
        }
    }

    /// Lays the figures out as text, with times at a clock of `hertz`.
    pub fn describe(&self, hertz: u64) -> String {
        let mut rows = Vec::new();
        for (name, latency) in [
            ("decision", &self.per_decision),
            ("emulated decision", &self.emulated),
            ("match in a decision", &self.matching),
            ("reaction: input to output", &self.reaction),
        ] {
            for (statistic, cycles) in [
                ("mean", latency.mean()),
                ("99th percentile", latency.percentile_99()),
                ("worst", latency.worst()),
            ] {
                rows.extend(cycles.map(|cycles| {
                    let time = milliseconds(cycles, hertz);
                    [format!("{name}, {statistic}"), grouped(cycles), time]
                }));
            }
        }
        let mut text = String::new();
        if !rows.is_empty() {
            let title = counted(self.decisions, "decision");
            let clock = format!(">ms at {} MHz", hertz as f64 / 1e6);
            text += &columns([&title, ">cycles", &clock], rows);
            text += &format!("worst decision: {}\n", self.worst_decision);
        }
        if self.phases.total() > 0 {
            let share = |phase| percent(self.phases.of(phase), self.phases.total());
            let shares = Phase::ALL.map(|phase| format!("{} {}", phase.as_str(), share(phase)));
            text += &format!("cycles by phase: {}\n", shares.join(", "));
        }
        for (name, bytes) in [("heap", self.heap.peak()), ("stack", self.stack)] {
            text.extend(bytes.map(|bytes| format!("peak {name}: {}\n", counted(bytes, "byte"))));
        }
        text
    }
}

/// The time that cycles take at a clock of `hertz`, to two places.
pub fn milliseconds(cycles: u64, hertz: u64) -> String {
    format!("{:.2}", cycles as f64 * 1000.0 / hertz as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::Metrics;

    fn summary(decisions: impl IntoIterator<Item = u64>) -> Summary {
        let mut summary = Summary::default();
        for (decision, cycles) in (1..).zip(decisions) {
            summary.observe(&Step {
                decision,
                rows: &[],
                details: &[],
                had_input: false,
                metrics: Metrics {
                    cycles: Some(cycles),
                    ..Metrics::default()
                },
            });
        }
        summary
    }

    #[test]
    fn statistics_of_one_to_two_hundred() {
        let summary = summary((1..=200).rev());
        assert_eq!(summary.per_decision.mean(), Some(101));
        assert_eq!(summary.per_decision.percentile_99(), Some(198));
        assert_eq!(summary.per_decision.worst(), Some(200));
        assert_eq!(summary.worst_decision, 1);
    }

    #[test]
    fn a_long_series_keeps_its_spikes_in_few_points() {
        let cycles = (1..=10_000).map(|decision| if decision == 777 { 9 } else { 1 });
        let series = summary(cycles).cycles;
        assert_eq!((series.points.len(), series.halvings), (157, 6));
        assert_eq!(series.points.iter().position(|&p| p == 9), Some(776 / 64));
    }
}
