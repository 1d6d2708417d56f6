//! The baseline: the size and cycles that were last blessed, and the gate on growth past them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use soarlet_model::Error;
use soarlet_model::TargetName;
use soarlet_model::measure::{Measure, Profile, Summary};
use soarlet_model::sheet::{Sheet, from_cell, to_csv};
use soarlet_model::text::{change, columns, grouped, percent};
use soarlet_targets::size::{ByFunction, Size, changes};

/// A function is recorded if it has this percentage of a run's cycles. At the default tolerance,
/// any one function that makes a run fail therefore has a figure.
const NOTABLE_PERCENT: u64 = 2;
const FUNCTIONS_NAMED: usize = 8;

/// The name under which the firmware's size is kept, which no scenario has.
pub(super) const FIRMWARE: &str = "";

/// The figures of one run, or of one firmware.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Figures {
    pub totals: BTreeMap<Measure, u64>,
    /// Each function's share of [`Measure::Text`] or of [`Measure::MeanCycles`].
    functions: BTreeMap<Measure, ByFunction>,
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
    fn grown_functions(&self, before: &Self, measure: Measure) -> String {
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

/// The contents of a `baseline.csv`.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    path: PathBuf,
    figures: BTreeMap<(TargetName, String), Figures>,
}

impl Baseline {
    pub(super) fn empty(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            figures: BTreeMap::new(),
        }
    }

    /// Reads a baseline file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut sheet = Sheet::open(path, "target")?;
        let keys = ["target", "scenario", "function"].map(|name| sheet.column(name));
        let keys = keys.into_iter().collect::<Result<Vec<_>, _>>()?;
        let measures = Measure::ALL.map(|measure| Ok((measure, sheet.column(measure.as_str())?)));
        let measures = measures.into_iter().collect::<Result<Vec<_>, Error>>()?;
        let mut baseline = Self::empty(path);
        while sheet.advance()? {
            let damaged = |problem| {
                let help = "correct it, or delete the file and run `soarlet test --bless`";
                sheet.error(problem).help(help)
            };
            let [target, scenario, function] = [0, 1, 2].map(|n| from_cell(sheet.cell(keys[n])));
            let key = (target.parse().map_err(damaged)?, scenario.to_owned());
            let figures = baseline.figures.entry(key).or_default();
            for &(measure, column) in &measures {
                let cell = sheet.cell(column).trim();
                match (cell.parse::<u32>().map(u64::from), function) {
                    _ if cell.is_empty() => None,
                    (Err(_), _) => return Err(damaged(format!("`{cell}` is not a whole number"))),
                    (Ok(figure), "") => figures.totals.insert(measure, figure),
                    (Ok(figure), name) => {
                        let functions = figures.functions.entry(measure).or_default();
                        functions.insert(name.to_owned(), figure)
                    }
                };
            }
        }
        Ok(baseline)
    }

    pub(super) fn to_csv(&self) -> String {
        let mut rows = Vec::new();
        for ((target, scenario), figures) in &self.figures {
            let mut push = |function: &str, figures: &BTreeMap<Measure, u64>| {
                let cell = |measure| figures.get(&measure).map(u64::to_string);
                let cells = Measure::ALL.map(|measure| cell(measure).unwrap_or_default());
                let keys = [target.as_str(), scenario, function].map(String::from);
                rows.push(joined(keys, cells));
            };
            push("", &figures.totals);
            for (&measure, functions) in &figures.functions {
                for (function, &figure) in functions {
                    push(function, &[(measure, figure)].into());
                }
            }
        }
        let keys = ["target", "scenario", "function"];
        to_csv(joined(keys, Measure::ALL.map(Measure::as_str)), rows)
    }

    /// The bytes of code in each function of a target's firmware.
    pub fn functions(&self, target: TargetName) -> Result<&ByFunction, Error> {
        let figures = target
            .board()
            .and_then(|board| self.get(board.target, FIRMWARE));
        let functions = figures.and_then(|figures| figures.functions.get(&Measure::Text));
        functions.ok_or_else(|| {
            let problem = format!("{} has no sizes for {target}", self.path.display());
            Error::input(problem).help("`soarlet test --bless` records them")
        })
    }

    pub(super) fn get(&self, target: TargetName, scenario: &str) -> Option<&Figures> {
        self.figures.get(&(target, scenario.to_owned()))
    }

    pub(super) fn set(&mut self, target: TargetName, scenario: &str, figures: Figures) {
        self.figures.insert((target, scenario.to_owned()), figures);
    }

    /// Keeps only the scenarios for which `keep` holds.
    pub(super) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.figures
            .retain(|(_, scenario), _| scenario == FIRMWARE || keep(scenario));
    }

    /// A message for each measure that has grown by more than `tolerance` percent.
    pub(super) fn growth(&self, before: &Figures, now: &Figures, tolerance: f64) -> Vec<String> {
        let mut messages = Vec::new();
        for (&measure, &was) in &before.totals {
            let Some(&is) = now.totals.get(&measure) else {
                continue;
            };
            if is.saturating_sub(was) as f64 * 100.0 > was as f64 * tolerance {
                messages.push(format!(
                    "{} grew by {} from {} to {} {}, past the {tolerance}% allowed over {}\n{}",
                    measure.as_str(),
                    percent(is - was, was),
                    grouped(was),
                    grouped(is),
                    measure.unit(),
                    self.path.display(),
                    now.grown_functions(before, measure),
                ));
            }
        }
        messages
    }
}

fn joined<T>([a, b, c]: [T; 3], [d, e, f, g, h]: [T; 5]) -> [T; 8] {
    [a, b, c, d, e, f, g, h]
}
