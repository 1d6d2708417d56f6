//! Names the likeliest causes of a figure that has grown, or of a trace that has changed.
//!
//! What has been edited since the baseline comes before what has only grown, and rules come before
//! the kernel's functions unless the firmware is what changed.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use soarlet_measure::{Charges, Profile};
use soarlet_model::measure::Measure;
use soarlet_model::text::{change, columns, counted, grouped, printable};
use soarlet_targets::size::{ByFunction, is_edited};

use crate::figures::{Figures, NOTABLE_PERCENT, RuleFigures};

/// So many rules are named, and so many functions.
const NAMED: usize = 6;

/// What has become of a rule or a function since the baseline.
#[derive(Clone, Copy, PartialEq)]
enum Edit {
    New,
    Edited,
    Removed,
}

impl Edit {
    /// Goes by two fingerprints.
    fn between(before: Option<u32>, now: Option<u32>) -> Option<Self> {
        match (before, now) {
            _ if before == now => None,
            (None, _) => Some(Self::New),
            (_, None) => Some(Self::Removed),
            _ => Some(Self::Edited),
        }
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Edited => "edited",
            Self::Removed => "removed",
        }
    }
}

/// A rule or a function, and its share of a figure.
struct Suspect {
    name: String,
    edit: Option<Edit>,
    /// None if it was too small to be kept.
    before: Option<u64>,
    now: u64,
    /// The least that it has grown by.
    growth: i128,
    /// What decides among edited functions: their cycles with those of what they call.
    weight: u64,
}

/// The figures of the baseline and of now.
#[derive(Clone, Copy)]
pub(crate) struct Both<'a> {
    pub before: &'a Figures,
    pub now: &'a Figures,
}

/// All that is known of a run that has grown.
pub(crate) struct Evidence<'a> {
    /// Those of the run, or of the firmware if its size has grown.
    pub run: Both<'a>,
    pub firmware: Both<'a>,
    pub charges: Option<&'a Charges>,
    pub profile: Option<&'a Profile>,
}

impl Both<'_> {
    fn rule_names(&self) -> BTreeSet<&String> {
        // A baseline from before rules were kept tells nothing of them.
        let known = self.before.rules.keys().chain(self.now.rules.keys());
        known.filter(|_| !self.before.rules.is_empty()).collect()
    }

    fn rule(&self, name: &str) -> ([Option<&RuleFigures>; 2], Option<Edit>) {
        let both = [self.before, self.now].map(|it| it.rules.get(name));
        let [before, now] = both.map(|it| it.and_then(|rule| rule.fingerprint));
        (both, Edit::between(before, now))
    }
}

/// Such as "rule `drive` (edited, robot.soar:12)".
fn rule_label(name: &str, edit: Option<Edit>, charges: Option<&Charges>) -> String {
    let rule = charges.and_then(|it| it.rules.iter().find(|rule| rule.name == name));
    let place = rule.map(|it| it.place().unwrap_or("learned".into()));
    let notes = Vec::from_iter(
        edit.map(|it| it.as_str().to_owned())
            .into_iter()
            .chain(place),
    );
    match notes.is_empty() {
        true => printable(&format!("rule `{name}`")),
        false => printable(&format!("rule `{name}` ({})", notes.join(", "))),
    }
}

/// The edited ones and then those that grew by more than a trifle, as many as are named.
fn ranked(mut suspects: Vec<Suspect>) -> Vec<Suspect> {
    let most = suspects.iter().map(|it| it.growth).max().unwrap_or(0);
    suspects.retain(|it| it.edit.is_some() || it.growth > most.max(0) / 50);
    suspects.sort_by_key(|it| Reverse((it.edit.is_some(), it.growth.max(0), it.weight)));
    let edited = suspects.iter().filter(|it| it.edit.is_some()).count();
    // Many edits must not hide what grew most.
    suspects.drain(edited.min(NAMED)..edited);
    suspects.truncate(NAMED.max(edited.min(NAMED) + 2));
    suspects
}

impl Evidence<'_> {
    /// The rest of a headline on the growth of `measure`, and a table of suspects below it.
    pub fn blame(&self, measure: Measure) -> String {
        let (mut rules, functions) = (self.rules(measure), self.functions(measure));
        let has_edit = |suspects: &[Suspect]| suspects.first().is_some_and(|it| it.edit.is_some());
        let rules_lead = match (has_edit(&rules), has_edit(&functions)) {
            (true, true) => self.has_outgrown_the_run(&rules[0], measure),
            (false, false) => self.fires_otherwise() || measure == Measure::Heap,
            (rule_is_edited, _) => rule_is_edited,
        };
        let advised = rules.first().filter(|_| rules_lead || functions.is_empty());
        let advice = advised.and_then(|first| {
            self.charges?
                .rules
                .iter()
                .find(|it| it.name == first.name)?
                .advice()
        });
        rules
            .iter_mut()
            .for_each(|it| it.name = rule_label(&it.name, it.edit, self.charges));
        rules.extend(self.remainder(measure).filter(|_| !rules.is_empty()));
        let mut suspects = match rules_lead {
            true => [rules, functions],
            false => [functions, rules],
        }
        .into_iter()
        .flatten()
        .peekable();
        let Some(first) = suspects.peek().map(|it| it.name.clone()) else {
            return String::new();
        };
        let rows = suspects.map(|it| {
            let was = it
                .before
                .unwrap_or(it.now.saturating_sub(it.growth.max(0) as u64));
            let (more, less) = it.before.map_or(("over ", "under "), |_| ("", ""));
            match it.before {
                None if it.growth <= 0 => [String::new(), String::new(), grouped(it.now), it.name],
                _ => [
                    format!("{more}{}", change(was, it.now)),
                    format!("{less}{}", grouped(was)),
                    grouped(it.now),
                    it.name,
                ],
            }
        });
        let heading = match measure {
            Measure::WorstCycles => "in the worst decision",
            Measure::MeanCycles => "in a mean decision",
            Measure::Heap => "in the fullest heap",
            Measure::Text => "in the code",
            _ => "since the baseline",
        };
        let table = columns([">growth", ">before", ">now", heading], rows);
        format!(
            "; look first at {first}\n{table}{}",
            printable(&advice.unwrap_or_default())
        )
    }

    /// What is no one rule's, if that has grown.
    fn remainder(&self, measure: Measure) -> Option<Suspect> {
        let [before, now] = [self.run.before, self.run.now].map(|it| {
            let shares = it.rules.values().map(|rule| rule.shares.get(&measure));
            shares.fold(it.totals.get(&measure).copied(), |rest, share| {
                Some(rest?.saturating_sub(*share?))
            })
        });
        let growth = now?.checked_sub(before?).filter(|&it| it > 0)?.into();
        Some(Suspect {
            name: Charges::REMAINDER.into(),
            edit: None,
            before,
            now: now?,
            growth,
            weight: 0,
        })
    }

    fn fires_otherwise(&self) -> bool {
        self.run.rule_names().into_iter().any(|name| {
            let [before, now] = self.run.rule(name).0.map(|it| it.map(|rule| rule.firings));
            before != now
        })
    }

    /// Whether a rule's share has grown by a point, as it would not if the kernel were slower for all.
    fn has_outgrown_the_run(&self, rule: &Suspect, measure: Measure) -> bool {
        let share = |figure: u64, of: &Figures| {
            figure * 100 / of.totals.get(&measure).map_or(1, |it| 1.max(*it))
        };
        share(rule.now, self.run.now) > share(rule.before.unwrap_or(0), self.run.before) + 1
            || self.fires_otherwise()
    }

    fn rules(&self, measure: Measure) -> Vec<Suspect> {
        let suspects = self.run.rule_names().into_iter().map(|name| {
            let (both, edit) = self.run.rule(name);
            let [before, now] = both.map(|it| {
                it.and_then(|rule| rule.shares.get(&measure).copied())
                    .unwrap_or(0)
            });
            let growth = i128::from(now) - i128::from(before);
            Suspect {
                name: name.clone(),
                edit,
                before: Some(before),
                now,
                growth,
                weight: now,
            }
        });
        ranked(suspects.collect())
    }

    /// None if the firmware is that of the baseline.
    fn functions(&self, measure: Measure) -> Vec<Suspect> {
        let Both {
            before: old,
            now: new,
        } = self.firmware;
        if old == new && !self.run.before.rules.is_empty() {
            return Vec::new();
        }
        let none = ByFunction::new();
        let [before, now] =
            [self.run.before, self.run.now].map(|it| it.functions.get(&measure).unwrap_or(&none));
        let unkept = match (measure, self.run.before.totals.get(&measure)) {
            (Measure::MeanCycles | Measure::WorstCycles, Some(total)) => {
                total * NOTABLE_PERCENT / 100
            }
            _ => 0,
        };
        let ran = self.profile.map(Profile::functions);
        let names = BTreeSet::from_iter(
            now.keys()
                .chain(new.fingerprints.keys())
                .filter(|it| !it.is_empty()),
        );
        let suspects = names.into_iter().filter_map(|name| {
            let weight = ran
                .as_ref()
                .map_or(Some(0), |ran| Some(ran.get(&**name)?.1))?;
            let edit =
                is_edited(name, &old.fingerprints, &new.fingerprints).then_some(Edit::Edited);
            let is_new = unkept == 0;
            let (before, now) = (
                before.get(name).copied().or(is_new.then_some(0)),
                *now.get(name).unwrap_or(&0),
            );
            Some(Suspect {
                name: edit.map_or(name.clone(), |_| format!("{name} (edited)")),
                edit,
                before,
                now,
                growth: i128::from(now) - i128::from(before.unwrap_or(unkept)),
                weight,
            })
        });
        ranked(suspects.collect())
    }
}

/// A line for each rule that has been edited or fires otherwise since the baseline, the likeliest
/// cause first.
pub(crate) fn changed_rules(figures: Both, charges: Option<&Charges>) -> Vec<String> {
    let changes = figures.rule_names().into_iter().filter_map(|name| {
        let (both, edit) = figures.rule(name);
        let [before, now] = both.map(|it| it.map_or(0, |rule| rule.firings));
        let times = |count| counted(count, "time");
        let how = match (before, now) {
            _ if before == now && edit.is_none() => return None,
            (0, 0) => "does not fire".to_owned(),
            (0, _) => format!("now fires, {}", times(now)),
            (_, 0) => format!("no longer fires; it did {}", times(before)),
            _ if before == now => format!("fires {} as before", times(now)),
            _ => format!("fires {}, not {}", times(now), grouped(before)),
        };
        let rank = (
            edit.is_some() && before + now > 0,
            (before == 0) != (now == 0),
            before.abs_diff(now),
        );
        Some((Reverse(rank), name, edit, how))
    });
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|it| it.0);
    let more = changes.len().saturating_sub(NAMED) as u64;
    let lines = changes.into_iter().take(NAMED);
    let lines =
        lines.map(|(_, name, edit, how)| format!("{} {how}", rule_label(name, edit, charges)));
    lines
        .chain((more > 0).then(|| format!("and {}", counted(more, "more rule"))))
        .collect()
}
