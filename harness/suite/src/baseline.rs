//! The baseline: the size and cycles that were last blessed, and the gate on growth past them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use soarlet_model::measure::Measure;
use soarlet_model::sheet::{Sheet, from_cell, to_csv};
use soarlet_model::text::{change, grouped, percent, printable};
use soarlet_model::{Error, TargetName};
use soarlet_targets::size::Functions;

use crate::figures::{ByMeasure, Figures, RuleFigures};
use crate::results::Finding;

/// The name under which the firmware's size is kept, which no scenario has.
pub(crate) const FIRMWARE: &str = "";

/// What the `function` of a rule's row starts with.
const RULE: &str = "rule ";
const RULE_COLUMNS: [&str; 2] = ["firings", "fingerprint"];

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
        let measures = Measure::KEPT.map(|measure| Ok((measure, sheet.column(measure.as_str())?)));
        let measures = measures.into_iter().collect::<Result<Vec<_>, Error>>()?;
        // These only explain a failure, and the first release wrote none of them.
        let of_rules = RULE_COLUMNS.map(|name| sheet.column(name).ok());
        let mut baseline = Self {
            path: path.to_owned(),
            ..Self::default()
        };
        while sheet.advance()? {
            let names = [0, 1, 2].map(|n| from_cell(sheet.cell(keys[n]).trim()));
            let of_rule =
                of_rules.map(|column| column.map_or("", |it| from_cell(sheet.cell(it).trim())));
            let cells = measures
                .iter()
                .map(|&(measure, column)| (measure, sheet.cell(column).trim()));
            baseline.add_row(names, cells, of_rule).map_err(|problem| {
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
        [firings, fingerprint]: [&str; 2],
    ) -> Result<(), String> {
        let target: TargetName = target.parse()?;
        let row = Row::of(target, scenario, function)?;
        let mut found = ByMeasure::new();
        for (measure, cell) in cells {
            let name = measure.as_str();
            match (row.has(measure), cell.is_empty()) {
                (true, true) if row.may_lack(measure) => {}
                (true, true) => return Err(format!("this row has no `{name}`")),
                (true, false) => _ = found.insert(measure, number(cell)?),
                (false, true) => {}
                (false, false) => {
                    return Err(format!(
                        "`{cell}` is under `{name}`, which such a row does not have"
                    ));
                }
            }
        }
        let fingerprint = (!fingerprint.is_empty())
            .then(|| number(fingerprint))
            .transpose()?;
        let figures = self
            .figures
            .entry((target, scenario.to_owned()))
            .or_default();
        if let Some(rule) = function.strip_prefix(RULE) {
            let own = RuleFigures {
                firings: number(firings)?,
                fingerprint,
                shares: found,
            };
            figures.rules.insert(rule.to_owned(), own);
            return Ok(());
        }
        figures
            .fingerprints
            .extend(fingerprint.map(|it| (function.to_owned(), it)));
        for (measure, figure) in found {
            let earlier = match function {
                "" => figures.totals.insert(measure, figure),
                _ => figures
                    .functions
                    .entry(measure)
                    .or_default()
                    .insert(function.to_owned(), figure),
            };
            if let Some(earlier) = earlier.filter(|&earlier| earlier != figure) {
                return Err(format!(
                    "an earlier row gives this `{}` as {earlier}",
                    measure.as_str()
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn to_csv(&self) -> String {
        let text = |number: Option<u64>| number.map(|it| it.to_string()).unwrap_or_default();
        let mut rows = Vec::new();
        for ((target, scenario), figures) in &self.figures {
            let mut push =
                |function: &str, shares: &ByMeasure, firings, fingerprint: Option<u32>| {
                    let keys = [target.as_str(), scenario, function].map(String::from);
                    let cells = Measure::KEPT.map(|measure| text(shares.get(&measure).copied()));
                    rows.push(joined(
                        keys,
                        cells,
                        [text(firings), text(fingerprint.map(u64::from))],
                    ));
                };
            let fingerprint = |name: &str| figures.fingerprints.get(name).copied();
            if !figures.totals.is_empty() {
                push("", &figures.totals, None, fingerprint(""));
            }
            for (name, rule) in &figures.rules {
                push(
                    &format!("{RULE}{name}"),
                    &rule.shares,
                    Some(rule.firings),
                    rule.fingerprint,
                );
            }
            let mut functions = BTreeMap::<_, ByMeasure>::new();
            for (&measure, shares) in &figures.functions {
                shares.iter().for_each(|(name, &it)| {
                    _ = functions.entry(name).or_default().insert(measure, it)
                });
            }
            functions
                .iter()
                .for_each(|(name, shares)| push(name, shares, None, fingerprint(name)));
        }
        let keys = ["target", "scenario", "function"];
        to_csv(
            joined(keys, Measure::KEPT.map(Measure::as_str), RULE_COLUMNS),
            rows,
        )
    }

    /// The bytes of code and the fingerprint of each function of a target's firmware.
    pub fn functions(&self, target: TargetName) -> Result<Functions<'_>, Error> {
        let figures = target
            .board()
            .and_then(|board| self.get(board.target, FIRMWARE));
        let functions =
            figures.and_then(|it| Some((it.functions.get(&Measure::Text)?, &it.fingerprints)));
        functions.ok_or_else(|| {
            let problem = format!("{} has no sizes for {target}", self.path.display());
            Error::input(problem).help("`soarlet test --bless` records them")
        })
    }

    /// The first figures of a scenario that say which rules fired.
    pub(crate) fn firings(&self, scenario: &str) -> Option<&Figures> {
        let mut all = TargetName::all().filter_map(|target| self.get(target, scenario));
        all.find(|figures| !figures.rules.is_empty())
    }

    pub(crate) fn get(&self, target: TargetName, scenario: &str) -> Option<&Figures> {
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
    /// `blame` is given the baseline's figures, and ends the message on one that has grown.
    pub(crate) fn hold(
        &self,
        target: TargetName,
        scenario: &str,
        now: &Figures,
        tolerance: f64,
        blame: impl Fn(&Figures, Measure) -> String,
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
                        "{} grew by {} from {} to {} {}, past the {tolerance}% allowed over {path}{}",
                        measure.as_str(),
                        percent(is - was, was),
                        grouped(was),
                        grouped(is),
                        measure.unit(),
                        blame(before, measure),
                    )
                })
            })
        });
        findings.collect()
    }

    /// A line for each run whose totals are not those of `earlier`.
    pub(crate) fn moves_since(&self, earlier: &Self) -> Vec<String> {
        let keys = self.figures.keys().chain(earlier.figures.keys());
        let keys = BTreeSet::from_iter(keys.filter(|(target, _)| target.emulates().is_some()));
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

/// What a row is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Row {
    /// The firmware, or one of its functions.
    Code,
    Run,
    Function,
    Rule,
    /// A rule of a scenario that has no figures on any board.
    RuleOnHost,
}

impl Row {
    fn of(target: TargetName, scenario: &str, function: &str) -> Result<Self, String> {
        let is_rule = function.starts_with(RULE);
        match (scenario, function) {
            _ if is_rule && target == TargetName::Native => Ok(Self::RuleOnHost),
            _ if target.emulates().is_none() => Err(format!("{target} has no baseline")),
            (FIRMWARE, _) => Ok(Self::Code),
            (_, "") => Ok(Self::Run),
            _ if is_rule => Ok(Self::Rule),
            _ => Ok(Self::Function),
        }
    }

    pub fn has(self, measure: Measure) -> bool {
        match self {
            Self::Code => measure == Measure::Text,
            Self::Run => measure != Measure::Text,
            Self::Function => matches!(measure, Measure::MeanCycles | Measure::WorstCycles),
            Self::Rule => RuleFigures::SHARED.contains(&measure),
            Self::RuleOnHost => false,
        }
    }

    /// The first release kept only a function's mean.
    fn may_lack(self, measure: Measure) -> bool {
        (self, measure) == (Self::Function, Measure::WorstCycles)
    }
}

fn number<T: std::str::FromStr>(cell: &str) -> Result<T, String> {
    cell.parse()
        .or(Err(format!("`{cell}` is not a whole number")))
}

fn joined<T>([a, b, c]: [T; 3], [d, e, f, g, h]: [T; 5], [i, j]: [T; 2]) -> [T; 10] {
    [a, b, c, d, e, f, g, h, i, j]
}
