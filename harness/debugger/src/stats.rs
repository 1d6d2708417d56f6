//! Counting: `stats`, `production firing-counts` and `production memory-usage`.

use std::cmp::Reverse;

use soarlet_inspect::NodeKind;
use soarlet_lang::{Kind, Rule};
use soarlet_model::Error;
use soarlet_model::text::{columns, counted, grouped};

use super::Debugger;
use super::command::{Ranking, Stats};
use super::moment::Moment;

impl Debugger<'_> {
    pub(super) fn stats(&mut self, what: &Stats) -> String {
        let heap = format!(
            "{} of heap in use",
            counted(self.timeline.recorded.agent.heap_bytes(), "byte")
        );
        let decisions = self.timeline.decisions;
        if what.decision {
            return decisions.to_string();
        } else if what.learning {
            return self.learning_stats();
        } else if what.memory {
            return heap;
        } else if what.rete {
            return self.rete_stats();
        }
        let moment = self.moment();
        let tally = &self.timeline.tally;
        let changes = counted(tally.additions + tally.removals, "wme change");
        let (additions, removals) = (
            counted(tally.additions, "addition"),
            counted(tally.removals, "removal"),
        );
        let size = moment.memory.wmes.len() as u64;
        let lines = [
            moment.census(),
            counted(decisions, "decision"),
            counted(tally.waves, "elaboration cycle"),
            counted(tally.all_firings, "production firing"),
            format!("{changes} ({additions}, {removals})"),
            format!(
                "WM size: {} current, {} maximum",
                grouped(size),
                grouped(tally.largest.max(size))
            ),
            heap,
        ];
        lines.join("\n")
    }

    pub(super) fn learning_stats(&self) -> String {
        let (timeline, tally) = (&self.timeline, &self.timeline.tally);
        let firings = timeline
            .learned_at
            .keys()
            .filter_map(|chunk| tally.firings.get(chunk));
        format!(
            "{} learned, {} since the last `init`\n{}",
            counted(timeline.learned_at.len() as u64, "chunk"),
            grouped(tally.chunks),
            counted(firings.sum(), "chunk firing"),
        )
    }

    fn rete_stats(&mut self) -> String {
        let moment = self.moment();
        let nodes = self
            .timeline
            .recorded
            .network(&Vec::from_iter(moment.rules()));
        let name = |kind| match kind {
            NodeKind::Memory => "memory",
            NodeKind::Join => "join",
            NodeKind::Negative => "negative",
            NodeKind::Conjunctive | NodeKind::Partner(_) => "conjunctive",
            NodeKind::Production => "production",
        };
        let rows = ["memory", "join", "negative", "conjunctive", "production"].map(|kind| {
            let count = nodes.iter().filter(|node| name(node.kind) == kind).count();
            [grouped(count as u64), kind.to_owned()]
        });
        columns([">nodes", "kind"], rows)
    }

    pub(super) fn firing_counts(&mut self, what: &Ranking) -> Result<String, Error> {
        let (moment, firings) = (self.moment(), &self.timeline.tally.firings);
        moment.rank(what, ">firings", |rule| {
            firings.get(&rule.name).copied().unwrap_or(0)
        })
    }
}

impl Moment {
    /// How many rules there are of each kind.
    pub fn census(&self) -> String {
        let count = |kind| grouped(self.rules().filter(|rule| rule.kind == kind).count() as u64);
        let [default, user, chunks] = [Kind::Default, Kind::User, Kind::Chunk].map(count);
        let all = counted(self.rules().count() as u64, "production");
        let justifications = counted(self.memory.justifications.len() as u64, "justification");
        format!("{all} ({default} default, {user} user, {chunks} chunks), {justifications}")
    }

    pub fn memory_usage(&self, what: &Ranking) -> Result<String, Error> {
        self.rank(what, ">tokens", |rule| {
            self.memory.matches(rule, 0).counts.iter().sum()
        })
    }

    /// The rules that `what` means, by their `figure` from the highest down.
    fn rank(
        &self,
        what: &Ranking,
        heading: &str,
        figure: impl Fn(&Rule) -> u64,
    ) -> Result<String, Error> {
        if what.kinds.justifications {
            return Err(Error::input("`--justifications` is not supported here")
                .help("each matches once, and `print --justifications` lists them"));
        }
        let most = what.which.as_ref().and_then(|word| word.parse().ok());
        let rules = match (&what.which, most) {
            (Some(word), None) => vec![self.rule(word)?],
            _ => self.rules_of(&what.kinds).collect(),
        };
        let mut ranked = Vec::from_iter(rules.into_iter().map(|rule| (figure(rule), &rule.name)));
        ranked.sort_by_key(|&(figure, _)| Reverse(figure));
        ranked.retain(|&(figure, _)| figure > 0 || !what.fired);
        match most {
            Some(0) => ranked.retain(|&(figure, _)| figure == 0),
            _ => ranked.truncate(most.unwrap_or(usize::MAX)),
        }
        let rows = ranked
            .into_iter()
            .map(|(figure, name)| [grouped(figure), name.clone()]);
        Ok(columns([heading, "rule"], rows))
    }
}
