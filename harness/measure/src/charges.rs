//! What each rule of a run did and cost, and how to show it on the rule's source.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use soarlet_model::measure::{Cycles, Measure, Phase};
use soarlet_model::text::{columns, counted, grouped, percent, printable};

const RULES_NAMED: usize = 6;

/// Where a rule is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// As the scenario led to it.
    pub file: String,
    /// The number of the first of `lines`, which has its name.
    pub line: usize,
    /// Up to its last action. A very long one is cut short.
    pub lines: Vec<String>,
}

/// A count of partial matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matches {
    /// Over the whole run.
    pub all: u64,
    /// The most in one wave.
    pub at_once: u64,
}

/// The work of one condition.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConditionCost {
    /// With all shorthand spelt out.
    pub text: String,
    /// Where it is written. A chunk's is nowhere.
    pub line: Option<usize>,
    /// Storing the partial matches that reach it, joining them, and taking them back.
    pub cycles: u64,
    /// The partial matches that have reached it.
    pub reached: Matches,
    /// Those that it has passed on.
    pub passed: Matches,
}

/// The work of a rule or a chunk. Only an emulator gives cycles, and only a board's heap is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleCost {
    /// Without bars.
    pub name: String,
    /// None for a chunk that the run learned.
    pub source: Option<Source>,
    /// Changes with any edit but to comments and layout.
    pub fingerprint: u32,
    /// How often it fired.
    pub firings: u64,
    /// Its share of the whole run.
    pub cycles: Cycles,
    /// Its share of the worst decision.
    pub cycles_in_worst: u64,
    /// Its share of the match in the decision that has most.
    pub match_in_worst_match: u64,
    /// Its nodes, its matches and what they support, when the heap was fullest.
    pub heap_bytes: u64,
    /// In join order.
    pub conditions: Vec<ConditionCost>,
}

/// All the cycles of some decisions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Total {
    /// By phase.
    pub cycles: Cycles,
    /// By the function that they were written in.
    pub functions: BTreeMap<String, u64>,
}

/// Where the cycles and the heap of a run went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charges {
    /// The decisions whose cycles were counted.
    pub decisions: u64,
    /// Their cycles.
    pub all: Total,
    /// Those of the slowest.
    pub worst: Total,
    /// The most cycles of match in one.
    pub worst_match: u64,
    /// The most heap in use.
    pub heap_bytes: u64,
    /// The agent's rules in their order, and then its chunks.
    pub rules: Vec<RuleCost>,
}

impl ConditionCost {
    /// By how much it multiplies the matches of a wave, rounded down.
    fn fan_out(&self) -> u64 {
        self.passed.at_once / self.reached.at_once.max(1)
    }

    fn describe(&self) -> String {
        let line = self.line.map(|line| format!(" on line {line}"));
        format!("{}{}", self.text, line.unwrap_or_default())
    }
}

impl RuleCost {
    /// The partial matches that its conditions have made.
    pub fn matches(&self) -> u64 {
        self.conditions.iter().map(|it| it.passed.all).sum()
    }

    /// Such as `agent.soar:12`.
    pub fn place(&self) -> Option<String> {
        self.source
            .as_ref()
            .map(|it| format!("{}:{}", it.file, it.line))
    }

    /// The index of the join that adds the most partial matches, if any multiplies them.
    fn multiplier(&self) -> Option<usize> {
        let joins = self
            .conditions
            .iter()
            .enumerate()
            .filter(|it| it.1.fan_out() >= 2);
        joins
            .max_by_key(|(_, it)| it.passed.at_once.saturating_sub(it.reached.at_once))
            .map(|it| it.0)
    }

    /// What is likeliest to make it cheaper, if anything stands out.
    pub fn advice(&self) -> Option<String> {
        let Some(index) = self.multiplier() else {
            let changes_often = |it: &&ConditionCost| it.passed.all > 10 * it.reached.all.max(1);
            let join = self.conditions.split_last()?.1.iter().find(changes_often)?;
            return (join.passed.all > 4 * self.firings).then(|| format!(
                "{} changes often, and what follows it is joined anew each time. Try testing an elaboration that changes less.",
                join.describe()
            ));
        };
        let (join, later) = (&self.conditions[index], &self.conditions[index + 1..]);
        let what = if join.reached.at_once > 1 {
            "That is a cross product with the joins before it. Try tying it to them by a variable, or have an operator take one value at a time."
        } else if later.iter().any(|it| 2 * it.passed.all < it.reached.all) {
            "A later condition turns most of them away. Try a test on its own value, or `multi-attributes` to have it joined later."
        } else {
            "Try testing only for the values that matter, or keeping fewer."
        };
        let [reached, passed] = [join.reached, join.passed].map(|it| grouped(it.at_once));
        Some(format!(
            "{} multiplies the matches, from {reached} to {passed} in one wave. {what}",
            join.describe()
        ))
    }

    /// Its source with each condition's work below its line, and what to try.
    pub fn listing(&self) -> String {
        let multiplier = self.multiplier();
        let below = |line| {
            let conditions = self
                .conditions
                .iter()
                .enumerate()
                .filter(move |it| it.1.line == line);
            conditions.map(|(index, it)| {
                let cycles =
                    (self.cycles.total() > 0).then(|| format!("{:>11} cycles", grouped(it.cycles)));
                let mark = if multiplier == Some(index) {
                    "  <- multiplies"
                } else {
                    ""
                };
                let [reached, passed] = [it.reached.all, it.passed.all].map(grouped);
                let text = printable(&it.text);
                format!(
                    "      |{} {reached:>7} in {passed:>7} out  {}. {text}{mark}\n",
                    cycles.unwrap_or_default(),
                    index + 1
                )
            })
        };
        let mut text = String::new();
        for (number, line) in self.source.iter().flat_map(|it| (it.line..).zip(&it.lines)) {
            let line = line.replace('\t', "    ");
            text += &format!("{number:>5} | {}\n", printable(line.trim_end()));
            text.extend(below(Some(number)));
        }
        text.extend(below(None));
        text.extend(
            self.advice()
                .map(|it| format!("      = {}\n", printable(&it))),
        );
        text
    }
}

impl Charges {
    /// What tables call the [remainder](Self::remainder).
    pub const REMAINDER: &str = "(remainder: no one rule's)";

    /// The cycles of a phase that were no one rule's: finding joins, keeping the agenda
    /// and working memory, deciding, and matching justifications.
    pub fn remainder(&self, phase: Phase) -> u64 {
        let rules = self.rules.iter().map(|it| it.cycles.of(phase));
        rules.fold(self.all.cycles.of(phase), u64::saturating_sub)
    }

    /// A rule's share of a figure. The 99th percentile goes by the worst decision, and a reaction by
    /// the mean.
    pub fn share(&self, rule: &RuleCost, measure: Measure) -> Option<u64> {
        let decisions = Some(self.decisions).filter(|&it| it > 0)?;
        match measure {
            Measure::Text | Measure::Stack => None,
            Measure::MeanCycles | Measure::ReactionCycles => Some(rule.cycles.total() / decisions),
            Measure::WorstCycles | Measure::P99Cycles => Some(rule.cycles_in_worst),
            Measure::MeanMatchCycles => Some(rule.cycles.of(Phase::Match) / decisions),
            Measure::WorstMatchCycles => Some(rule.match_in_worst_match),
            Measure::Heap => Some(rule.heap_bytes),
        }
    }

    /// A table of the rules that hold most of a figure and of the rest, and what to try on the first.
    pub fn largest(&self, measure: Measure) -> String {
        let whole = RuleCost {
            cycles: self.all.cycles,
            cycles_in_worst: self.worst.cycles.total(),
            match_in_worst_match: self.worst_match,
            heap_bytes: self.heap_bytes,
            ..RuleCost::default()
        };
        let Some(total) = self.share(&whole, measure) else {
            return String::new();
        };
        let mut rules = Vec::from_iter(
            self.rules
                .iter()
                .filter_map(|it| Some((self.share(it, measure)?, it))),
        );
        rules.sort_by_key(|it| Reverse(it.0));
        let remainder = rules.iter().map(|it| it.0).fold(total, u64::saturating_sub);
        let others = rules.split_off(rules.len().min(RULES_NAMED));
        let named = |&(share, rule): &(u64, &RuleCost)| {
            (
                share,
                format!(
                    "rule `{}` ({})",
                    rule.name,
                    rule.place().unwrap_or("learned".into())
                ),
            )
        };
        let others = (!others.is_empty()).then(|| {
            (
                others.iter().map(|it| it.0).sum(),
                format!("({})", counted(others.len() as u64, "more rule")),
            )
        });
        let rows = rules
            .iter()
            .map(named)
            .chain(others)
            .chain([(remainder, Self::REMAINDER.to_owned())]);
        let heading = match measure {
            Measure::Heap => "of the fullest heap",
            Measure::WorstCycles | Measure::P99Cycles => "of the worst decision",
            Measure::WorstMatchCycles => "of that decision's match",
            Measure::MeanMatchCycles => "of a mean decision's match",
            _ => "of a mean decision",
        };
        let rows = rows.map(|(share, name)| [grouped(share), percent(share, total), name]);
        let advice = rules
            .first()
            .and_then(|it| it.1.advice())
            .map(|it| printable(&it) + "\n");
        columns([&format!(">{}", measure.unit()), ">share", heading], rows)
            + &advice.unwrap_or_default()
    }

    /// The rules, the dearest first.
    pub fn ranked(&self) -> Vec<&RuleCost> {
        let mut rules = Vec::from_iter(&self.rules);
        rules.sort_by_key(|it| Reverse((it.cycles.total(), it.matches(), it.firings)));
        rules
    }

    /// The `most` dearest rules, in a table whose rows add up to the whole run.
    pub fn table(&self, most: usize) -> String {
        let (ranked, total) = (self.ranked(), self.all.cycles.total());
        let (shown, others) = ranked.split_at(most.min(ranked.len()));
        let counts = |rules: &[&RuleCost]| {
            let sum = |figure: fn(&RuleCost) -> u64| rules.iter().map(|it| figure(it)).sum::<u64>();
            [
                sum(|it| it.heap_bytes),
                sum(RuleCost::matches),
                sum(|it| it.firings),
            ]
        };
        let of = |rules: &[&RuleCost], name: String| {
            let cycles = Phase::ALL.map(|phase| rules.iter().map(|it| it.cycles.of(phase)).sum());
            (cycles, counts(rules), name)
        };
        let mut rows = Vec::from_iter(shown.iter().map(|&it| of(&[it], it.name.clone())));
        if !others.is_empty() {
            rows.push(of(
                others,
                format!("({})", counted(others.len() as u64, "more rule")),
            ));
        }
        if total == 0 {
            let rows = rows
                .into_iter()
                .map(|(_, [_, matches, firings], name)| [grouped(matches), grouped(firings), name]);
            return columns([">matches", ">firings", "rule"], rows);
        }
        let [heap, matches, firings] = counts(&ranked);
        let remainder = Phase::ALL.map(|phase| self.remainder(phase));
        rows.push((
            remainder,
            [self.heap_bytes.saturating_sub(heap), 0, 0],
            Self::REMAINDER.into(),
        ));
        rows.push((
            Phase::ALL.map(|it| self.all.cycles.of(it)),
            [self.heap_bytes, matches, firings],
            "total".into(),
        ));
        let rows = rows
            .into_iter()
            .map(|(cycles, counts, name): ([u64; 4], _, _)| {
                let (sum, [a, b, c, d], [heap, matches, firings]) = (
                    cycles.iter().sum(),
                    cycles.map(grouped),
                    counts.map(grouped),
                );
                [
                    grouped(sum),
                    percent(sum, total),
                    a,
                    b,
                    c,
                    d,
                    heap,
                    matches,
                    firings,
                    name,
                ]
            });
        let header = [
            ">cycles",
            ">share",
            ">match",
            ">firing",
            ">deciding",
            ">learning",
            ">heap",
            ">matches",
            ">firings",
            "rule",
        ];
        columns(header, rows)
    }

    /// A heading and a listing for each of the `most` dearest rules.
    pub fn listings(&self, most: usize) -> Vec<(String, String)> {
        let total = self.all.cycles.total();
        let listing = |rule: &RuleCost| {
            let place = rule.place().unwrap_or("learned".into());
            let share = (total > 0)
                .then(|| format!(", {} of the cycles", percent(rule.cycles.total(), total)));
            let heading = format!(
                "{} ({place}): {}{}",
                rule.name,
                counted(rule.firings, "firing"),
                share.unwrap_or_default()
            );
            (printable(&heading), rule.listing())
        };
        self.ranked().into_iter().take(most).map(listing).collect()
    }
}
