//! The size and the cycles of a run or a firmware, in all and by function.

use std::collections::BTreeMap;

use soarlet_model::measure::{Measure, Profile, Summary};
use soarlet_model::text::{change, columns, grouped};
use soarlet_targets::size::{ByFunction, Size, changes};

use crate::results::Finding;

/// A function is recorded if it has this percentage of a run's cycles. At the default tolerance,
/// any one function that makes a run fail therefore has a figure.
const NOTABLE_PERCENT: u64 = 2;
const FUNCTIONS_NAMED: usize = 8;

/// The figures of one run, or of one firmware.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Figures {
    pub totals: BTreeMap<Measure, u64>,
    /// Each function's share of [`Measure::Text`] or of [`Measure::MeanCycles`].
    pub functions: BTreeMap<Measure, ByFunction>,
}

impl Figures {
    pub fn of_firmware(size: &Size) -> Self {
        Self {
            totals: [(Measure::Text, size.text())].into(),
            functions: [(Measure::Text, size.functions())].into(),
        }
    }

    pub fn of_run(summary: &Summary, profile: Option<&Profile>) -> Self {
        let figure = |measure| Some((measure, summary.figure(measure)?));
        let notable = profile.map(|profile| {
            let functions = profile.functions().into_iter();
            let functions = functions
                .filter(|(_, (own, _))| own * 100 >= profile.cycles * NOTABLE_PERCENT)
                .map(|(name, (own, _))| (name.to_owned(), own / summary.decisions.max(1)));
            (Measure::MeanCycles, functions.collect())
        });
        Self {
            totals: Measure::ALL.into_iter().filter_map(figure).collect(),
            functions: notable.into_iter().collect(),
        }
    }

    /// Holds one figure to a test, which says what is wrong with it. One that could not be measured
    /// is not checked.
    pub fn judge(&self, measure: Measure, test: impl FnOnce(u64) -> Option<String>) -> Finding {
        match self.totals.get(&measure) {
            Some(&figure) => Finding::unless(test(figure)),
            None => Finding::NotChecked(format!(
                "`{}` could not be measured, which needs the firmware's symbols under their own names",
                measure.as_str()
            )),
        }
    }

    /// The functions that hold most of a measure.
    pub fn largest(&self, measure: Measure) -> String {
        let (none, (measure, functions)) = (ByFunction::new(), self.shares(measure));
        let largest = changes(&none, functions.unwrap_or(&none));
        let rows = largest.iter().take(FUNCTIONS_NAMED);
        let rows = rows.map(|&(name, _, figure)| [grouped(figure), name.to_owned()]);
        match largest.is_empty() {
            true => String::new(),
            false => columns([&format!(">{}", measure.as_str()), "function"], rows),
        }
    }

    /// The figures by function that bear on a measure, and their own measure.
    fn shares(&self, measure: Measure) -> (Measure, Option<&ByFunction>) {
        let measure = match measure {
            Measure::WorstCycles => Measure::MeanCycles,
            other => other,
        };
        (measure, self.functions.get(&measure))
    }

    /// The functions whose share of a measure has grown since `before`.
    pub fn grown_functions(&self, before: &Self, measure: Measure) -> String {
        let ((measure, Some(now)), (_, Some(then))) =
            (self.shares(measure), before.shares(measure))
        else {
            return String::new();
        };
        let unrecorded = match (measure, before.totals.get(&measure)) {
            (Measure::MeanCycles, Some(total)) => total * NOTABLE_PERCENT / 100,
            _ => 0,
        };
        let bound = |name: &String| (name.clone(), *then.get(name).unwrap_or(&unrecorded));
        let bounds = now.keys().map(bound).collect();
        let mut grown = changes(&bounds, now);
        grown.retain(|(_, was, is)| is > was);
        let rows = grown.iter().take(FUNCTIONS_NAMED).map(|&(name, was, is)| {
            let (more, less) = match then.contains_key(name) || unrecorded == 0 {
                true => ("", ""),
                false => ("over ", "under "),
            };
            let growth = format!("{more}{}", change(was, is));
            let was = format!("{less}{}", grouped(was));
            [growth, was, grouped(is), name.to_owned()]
        });
        match grown.is_empty() {
            true => String::new(),
            false => columns([">growth", ">before", ">now", "function"], rows),
        }
    }
}
