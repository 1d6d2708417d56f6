//! The size and the cycles of a run or a firmware: in all, by function and by rule.

use std::collections::BTreeMap;

use soarlet_measure::Charges;
use soarlet_model::measure::{Measure, Summary};
use soarlet_targets::size::{ByFunction, Fingerprints, Size};

use crate::results::Finding;

/// A function is kept if it has this percentage of a run's cycles. At the default tolerance,
/// any one function that makes a run fail therefore has a figure.
pub(crate) const NOTABLE_PERCENT: u64 = 2;

/// A figure for each of some measures.
pub(crate) type ByMeasure = BTreeMap<Measure, u64>;

/// The figures of one run, or of one firmware.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Figures {
    pub totals: ByMeasure,
    /// Each function's share of the code, or of the mean and the worst decision.
    pub functions: BTreeMap<Measure, ByFunction>,
    /// Of a firmware: those of its functions, and its checksum under no name.
    pub fingerprints: Fingerprints,
    pub rules: BTreeMap<String, RuleFigures>,
}

/// What one rule did in a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RuleFigures {
    pub firings: u64,
    /// None for a chunk that the run learned.
    pub fingerprint: Option<u32>,
    /// Of [`RuleFigures::SHARED`], on a board.
    pub shares: ByMeasure,
}

impl RuleFigures {
    pub const SHARED: [Measure; 3] = [Measure::MeanCycles, Measure::WorstCycles, Measure::Heap];
}

impl Figures {
    pub fn of_firmware(size: &Size) -> Self {
        let mut fingerprints = size.fingerprints().clone();
        fingerprints.insert(String::new(), size.checksum());
        // A function that only calls others has no bytes, and can be edited all the same.
        let mut functions =
            ByFunction::from_iter(size.fingerprints().keys().map(|name| (name.clone(), 0)));
        functions.extend(size.functions());
        Self {
            totals: [(Measure::Text, size.text())].into(),
            functions: [(Measure::Text, functions)].into(),
            fingerprints,
            rules: BTreeMap::new(),
        }
    }

    pub fn of_run(summary: &Summary, charges: Option<&Charges>) -> Self {
        let figure = |measure| Some((measure, summary.figure(measure)?));
        let mut figures = Self {
            totals: Measure::ALL.into_iter().filter_map(figure).collect(),
            ..Self::default()
        };
        let Some(charges) = charges else {
            return figures;
        };
        for rule in &charges.rules {
            let share = |measure| Some((measure, charges.share(rule, measure)?));
            let own = RuleFigures {
                firings: rule.firings,
                fingerprint: rule.source.as_ref().map(|_| rule.fingerprint),
                shares: RuleFigures::SHARED.into_iter().filter_map(share).collect(),
            };
            figures.rules.insert(rule.name.clone(), own);
        }
        if charges.decisions > 0 {
            let all = charges.all.functions.iter();
            let mean = all
                .clone()
                .map(|(name, cycles)| (name.clone(), cycles / charges.decisions));
            let worst = all.map(|(name, _)| {
                (
                    name.clone(),
                    charges.worst.functions.get(name).copied().unwrap_or(0),
                )
            });
            figures.functions = [
                (Measure::MeanCycles, mean.collect()),
                (Measure::WorstCycles, worst.collect()),
            ]
            .into();
        }
        figures
    }

    /// As much of a run's as a baseline keeps.
    pub fn kept(mut self) -> Self {
        self.totals
            .retain(|measure, _| Measure::KEPT.contains(measure));
        let all = self.functions.clone();
        let is_notable = |name: &String| {
            let total = |measure| self.totals.get(measure).copied().unwrap_or(0);
            all.iter()
                .any(|(measure, shares)| shares[name] * 100 >= total(measure) * NOTABLE_PERCENT)
        };
        self.functions
            .values_mut()
            .for_each(|shares| shares.retain(|name, _| is_notable(name)));
        self
    }

    /// Holds one figure to a test, which says what is wrong with it. One that could not be measured
    /// is not checked.
    pub fn judge(&self, measure: Measure, test: impl FnOnce(u64) -> Option<String>) -> Finding {
        let has_cycles = self.totals.contains_key(&Measure::MeanCycles);
        match self.totals.get(&measure) {
            Some(&figure) => Finding::unless(test(figure)),
            None if measure == Measure::ReactionCycles && has_cycles => Finding::NotChecked(
                "there is no reaction time, as no change of output depended on an input".into(),
            ),
            None => Finding::NotChecked(format!(
                "`{}` could not be measured, which needs the firmware's symbols under their own names",
                measure.as_str()
            )),
        }
    }
}
