//! The baseline: the size and cycles that were last blessed, and the gate on growth past them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use soarlet_model::measure::Measure;
use soarlet_model::sheet::{Sheet, from_cell, to_csv};
use soarlet_model::text::{change, grouped, percent, printable};
use soarlet_model::{Error, TargetName};
use soarlet_targets::size::ByFunction;

use crate::figures::Figures;
use crate::results::Finding;

/// The name under which the firmware's size is kept, which no scenario has.
pub(crate) const FIRMWARE: &str = "";

/// Those of a suite, by path.
pub(crate) type Baselines = BTreeMap<PathBuf, Baseline>;

/// The contents of a `baseline.csv`.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    path: PathBuf,
    figures: BTreeMap<(TargetName, String), Figures>,
}

impl Baseline {
    /// Reads a baseline file, which has no rows if it is not there.
    pub(crate) fn read_if_there(path: &Path) -> Result<Self, Error> {
        match path.symlink_metadata() {
            Ok(_) => Self::read(path),
            Err(_) => Ok(Self {
                path: path.to_owned(),
                ..Self::default()
            }),
        }
    }

    /// Reads a baseline file, and refuses a row that lacks a figure or contradicts another.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut sheet = Sheet::open(path, "target")?;
        let keys = ["target", "scenario", "function"].map(|name| sheet.column(name));
        let keys = keys.into_iter().collect::<Result<Vec<_>, _>>()?;
        let measures = Measure::ALL.map(|measure| Ok((measure, sheet.column(measure.as_str())?)));
        let measures = measures.into_iter().collect::<Result<Vec<_>, Error>>()?;
        let mut baseline = Self {
            path: path.to_owned(),
            ..Self::default()
        };
        while sheet.advance()? {
            let names = [0, 1, 2].map(|n| from_cell(sheet.cell(keys[n]).trim()));
            let cells = measures
                .iter()
                .map(|&(measure, column)| (measure, sheet.cell(column).trim()));
            baseline.add_row(names, cells).map_err(|problem| {
                let help = "correct it, or delete the file and run `soarlet test --bless`";
                sheet.error(printable(&problem)).help(help)
            })?;
        }
        Ok(baseline)
    }

    fn add_row<'a>(
        &mut self,
        [target, scenario, function]: [&str; 3],
        cells: impl Iterator<Item = (Measure, &'a str)>,
    ) -> Result<(), String> {
        let target: TargetName = target.parse()?;
        target
            .emulates()
            .ok_or(format!("{target} has no baseline"))?;
        let figures = self
            .figures
            .entry((target, scenario.to_owned()))
            .or_default();
        for (measure, cell) in cells {
            let name = measure.as_str();
            match (is_kept(measure, scenario, function), cell.is_empty()) {
                (true, true) => return Err(format!("this row has no `{name}`")),
                (false, false) => {
                    return Err(format!(
                        "`{cell}` is under `{name}`, which such a row does not have"
                    ));
                }
                (false, true) => continue,
                (true, false) => {}
            }
            let figure = cell
                .parse()
                .or(Err(format!("`{cell}` is not a whole number")))?;
            let earlier = match function {
                "" => figures.totals.insert(measure, figure),
                _ => figures
                    .functions
                    .entry(measure)
                    .or_default()
                    .insert(function.to_owned(), figure),
            };
            if let Some(earlier) = earlier.filter(|&earlier| earlier != figure) {
                return Err(format!("an earlier row gives this `{name}` as {earlier}"));
            }
        }
        Ok(())
    }

    pub(crate) fn to_csv(&self) -> String {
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

    fn get(&self, target: TargetName, scenario: &str) -> Option<&Figures> {
        self.figures.get(&(target, scenario.trim().to_owned()))
    }

    /// Gives a run new figures, or none.
    pub(crate) fn set(&mut self, target: TargetName, scenario: &str, figures: Option<Figures>) {
        let key = (target, scenario.trim().to_owned());
        match figures {
            Some(figures) => self.figures.insert(key, figures),
            None => self.figures.remove(&key),
        };
    }

    /// The scenarios that it has rows of.
    pub(crate) fn scenarios(&self) -> impl Iterator<Item = &str> {
        let names = self.figures.keys().map(|(_, scenario)| &**scenario);
        names.filter(|&name| name != FIRMWARE)
    }

    /// Keeps only the scenarios for which `keep` holds.
    pub(crate) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.figures
            .retain(|(_, scenario), _| scenario == FIRMWARE || keep(scenario));
    }

    /// Whether it has any row of a target.
    pub(crate) fn gates(&self, target: TargetName) -> bool {
        let mut later = self.figures.range((target, String::new())..);
        later.next().is_some_and(|((found, _), _)| *found == target)
    }

    /// Holds each figure of a run, or of the [`FIRMWARE`], to `tolerance` percent over its own.
    pub(crate) fn hold(
        &self,
        target: TargetName,
        scenario: &str,
        now: &Figures,
        tolerance: f64,
    ) -> Vec<Finding> {
        let (path, bless) = (self.path.display(), "`soarlet test --bless` records them");
        if !self.gates(target) {
            let reason = format!(
                "size and cycles are not gated, as {path} has no figures for {target}; {bless}"
            );
            return vec![Finding::Waived(reason)];
        }
        let Some(before) = self
            .get(target, scenario)
            .filter(|it| !it.totals.is_empty())
        else {
            return vec![Finding::NotChecked(format!(
                "{path} has figures for {target}, but not these; {bless}"
            ))];
        };
        let findings = before.totals.iter().map(|(&measure, &was)| {
            now.judge(measure, |is| {
                (is.saturating_sub(was) as f64 * 100.0 > was as f64 * tolerance).then(|| {
                    format!(
                        "{} grew by {} from {} to {} {}, past the {tolerance}% allowed over {path}\n{}",
                        measure.as_str(),
                        percent(is - was, was),
                        grouped(was),
                        grouped(is),
                        measure.unit(),
                        now.grown_functions(before, measure),
                    )
                })
            })
        });
        findings.collect()
    }

    /// A line for each run whose totals are not those of `earlier`.
    pub(crate) fn moves_since(&self, earlier: &Self) -> Vec<String> {
        let keys = BTreeSet::from_iter(self.figures.keys().chain(earlier.figures.keys()));
        let lines = keys.into_iter().filter_map(|key @ (target, scenario)| {
            let [before, now] = [earlier, self].map(|it| it.figures.get(key).map(|it| &it.totals));
            let moves = now.into_iter().flatten().filter_map(|(measure, &is)| {
                let (name, now) = (measure.as_str(), grouped(is));
                match before.and_then(|before| before.get(measure).copied()) {
                    Some(was) if was == is => None,
                    Some(was) => {
                        let (step, share) = (change(was, is), percent(was.abs_diff(is), was));
                        Some(format!(
                            "{name} {} to {now} ({step}, {share})",
                            grouped(was)
                        ))
                    }
                    None => Some(format!("{name} {now} (new)")),
                }
            });
            let moves = now.map_or("rows removed".to_owned(), |_| {
                Vec::from_iter(moves).join(", ")
            });
            let name = if scenario == FIRMWARE {
                "the firmware"
            } else {
                scenario
            };
            (!moves.is_empty()).then(|| format!("{} on {target}: {moves}", printable(name)))
        });
        lines.collect()
    }
}

/// Whether the row of a scenario and a function has a figure for a measure. Either may be empty.
pub(crate) fn is_kept(measure: Measure, scenario: &str, function: &str) -> bool {
    match (scenario, function) {
        (FIRMWARE, _) => measure == Measure::Text,
        (_, "") => measure != Measure::Text,
        _ => measure == Measure::MeanCycles,
    }
}

fn joined<T>([a, b, c]: [T; 3], [d, e, f, g, h]: [T; 5]) -> [T; 8] {
    [a, b, c, d, e, f, g, h]
}
