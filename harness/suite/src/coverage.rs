//! Which rules a whole suite has fired.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use soarlet_measure::Charges;
use soarlet_model::text::{first_few, grouped, percent, printable};

use crate::find::{shortened, slashed};

/// How often one rule of an agent's source fired.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Firings {
    /// From the folder that the suite was run in, if it lies below that.
    pub file: String,
    /// Where its name is.
    pub line: usize,
    /// Its name.
    pub rule: String,
    /// How often.
    pub count: u64,
}

impl Firings {
    /// Those of each rule that has a source. A file has one name, however a scenario leads to it.
    pub(crate) fn of(charges: &Charges) -> Vec<Self> {
        let mut files = BTreeMap::new();
        let firings = charges.rules.iter().filter_map(|rule| {
            let source = rule.source.as_ref()?;
            let file = files.entry(&source.file).or_insert_with(|| {
                let path = Path::new(&source.file)
                    .canonicalize()
                    .map(|it| shortened(&it));
                path.map_or(source.file.clone(), |it| {
                    if it.is_relative() {
                        slashed(&it)
                    } else {
                        it.display().to_string()
                    }
                })
            });
            Some(Self {
                file: file.clone(),
                line: source.line,
                rule: rule.name.clone(),
                count: rule.firings,
            })
        });
        firings.collect()
    }
}

/// The firings of each rule in all scenarios, by file and then by line and name.
pub(crate) struct Coverage<'a>(pub BTreeMap<&'a str, BTreeMap<(usize, &'a str), u64>>);

impl<'a> Coverage<'a> {
    pub fn of(all: impl Iterator<Item = &'a Firings>) -> Self {
        let mut files = BTreeMap::<_, BTreeMap<_, u64>>::new();
        for it in all {
            let count = files
                .entry(&*it.file)
                .or_default()
                .entry((it.line, &*it.rule))
                .or_default();
            *count = count.saturating_add(it.count);
        }
        Self(files)
    }

    /// Such as `turn (robot.soar:12)`, for each rule that never fired.
    pub fn unfired(&self) -> Vec<String> {
        let of_files = self.0.iter().flat_map(|(file, rules)| {
            let idle = rules.iter().filter(|it| *it.1 == 0);
            idle.map(move |((line, name), _)| printable(&format!("{name} ({file}:{line})")))
        });
        of_files.collect()
    }

    /// The share of rules that fired and the first that did not, if there are any rules.
    pub fn line(&self) -> Option<String> {
        let (all, unfired) = (
            self.0.values().map(|it| it.len() as u64).sum(),
            self.unfired(),
        );
        let fired = all - unfired.len() as u64;
        let never = first_few(unfired).map(|it| format!("; never: {it}"));
        (all > 0).then(|| {
            format!(
                "rules fired: {} of {} ({}){}",
                grouped(fired),
                grouped(all),
                percent(fired, all),
                never.unwrap_or_default()
            )
        })
    }
}
