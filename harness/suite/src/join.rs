//! Joining the results of shards and benches into one verdict.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use soarlet_model::TargetName;
use soarlet_model::text::first_few;

use crate::results::{Case, Entry, Finding, Results, Verdict};

const GATE: &str = "shards";

impl Results {
    /// The results of all `parts` as those of one suite. It fails if a shard of any of them is
    /// missing, or if they ran different firmware on one target.
    pub fn join(parts: Vec<Self>) -> Self {
        let (mut all, mut failures) = (Self::default(), BTreeSet::new());
        let mut places = HashMap::new();
        for part in parts {
            for target in part.targets {
                match all.targets.iter().find(|known| known.name == target.name) {
                    None => all.targets.push(target),
                    Some(known)
                        if known.firmware.is_none()
                            || target.firmware.is_none()
                            || known.firmware == target.firmware => {}
                    Some(_) => {
                        _ = failures.insert((
                            target.name,
                            "the results are of different firmware".to_owned(),
                        ))
                    }
                }
            }
            for entry in part.entries {
                let place = *places
                    .entry(entry.name.clone())
                    .or_insert(all.entries.len());
                match all.entries.get_mut(place) {
                    Some(known) => known.absorb(entry),
                    None => all.entries.push(entry),
                }
            }
            add_new(&mut all.notes, part.notes);
            add_new(&mut all.shares, part.shares);
        }
        all.targets.sort_by_key(|target| target.name);
        let names = all.shares.iter().flat_map(|share| &share.scenarios);
        let mut order = HashMap::new();
        names
            .zip(0..)
            .for_each(|(name, place)| _ = order.entry(name).or_insert(place));
        all.entries
            .sort_by_key(|entry| order.get(&entry.name).copied().unwrap_or(usize::MAX));

        failures.extend(all.missing_shards());
        let mut cases = BTreeMap::new();
        for (target, failure) in failures {
            let case = cases.entry(target).or_insert(Case::on(target));
            case.hold_to(GATE, vec![Finding::unless(Some(failure))]);
        }
        if !cases.is_empty() {
            all.entries.push(Entry {
                name: format!("({GATE})"),
                cases: cases.into_values().collect(),
                ..Entry::default()
            });
        }
        all
    }

    fn missing_shards(&self) -> Vec<(TargetName, String)> {
        let mut present = BTreeMap::<_, BTreeSet<_>>::new();
        for share in &self.shares {
            for &target in &share.targets {
                present
                    .entry((target, share.of, &share.scenarios))
                    .or_default()
                    .insert(share.shard);
            }
        }
        let missing = present
            .into_iter()
            .filter_map(|((target, of, scenarios), shards)| {
                let missing = (1..=of).filter(|it| !shards.contains(it)).take(1000);
                let list = first_few(missing.map(|it| format!("{it}/{of}")).collect())?;
                let count = scenarios.len();
                Some((
                    target,
                    format!("the results of shard {list} of a suite of {count} are missing"),
                ))
            });
        missing.collect()
    }
}

impl Entry {
    /// Takes in other results of the same scenario. Of two on one target, the worse stands.
    fn absorb(&mut self, other: Self) {
        let rank = |case: &Case| (case.status(), case.verdict() != Verdict::NotRun);
        for case in other.cases {
            match self
                .cases
                .iter_mut()
                .find(|known| known.target == case.target)
            {
                Some(known) if rank(known) < rank(&case) => *known = case,
                Some(known) => add_new(&mut known.problems, case.problems),
                None => self.cases.push(case),
            }
        }
        self.cases.sort_by_key(|case| case.target);
        add_new(&mut self.warnings, other.warnings);
        add_new(&mut self.journeys, other.journeys);
        add_new(&mut self.files, other.files);
        if self.firings.is_empty() {
            self.firings = other.firings;
        }
    }
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    if *known != more {
        let new = Vec::from_iter(more.into_iter().filter(|it| !known.contains(it)));
        known.extend(new);
    }
}
