//! The scenario format.

use std::collections::BTreeMap;
use std::path::Path;

use soarlet_agent::{Change, Options, Status, Table, Value};
use soarlet_lang::Learning;
use toml::de::DeValue;

use super::document::{Document, Item};
use super::inputs::Entry;
use super::log::SensorLog;
use super::vocabulary::Vocabulary;
use super::{Budget, Expectation, FLOAT_HELP, Scenario, slips};
use crate::Error;
use crate::TargetName;
use crate::board::BOARDS;
use crate::measure::Measure;
use crate::output::kind::RECORDED;

const KEYS: &[&str] = &[
    "agent",
    "decisions",
    "learn",
    "add_osk",
    "seed",
    "init",
    "complete",
    "targets",
    "trace",
    "log",
    "columns",
    "input",
    "expect",
    "budget",
    "world",
];

pub(super) fn read(path: &Path) -> Result<Scenario, Error> {
    let document = &Document::read(path)?;
    let root = document.parse()?;
    let fields = document.fields(&root, KEYS)?;

    let agent = document.file(fields.required("agent")?)?;
    let trial = super::world::read(document, &fields, &agent)?;
    let decisions = match fields.required("decisions") {
        Err(_) if trial.is_some() => u64::MAX,
        item => document.count(item?, 1)?,
    };
    let learn = fields.optional("learn", |item| document.boolean(item))?;
    let add_osk = fields.optional("add_osk", |item| document.boolean(item))?;
    let seed = fields.optional("seed", |item| document.integer(item, 0..=u32::MAX.into()))?;
    let init = fields.list("init", |item| document.count(item, 1))?;
    let complete = fields.optional("complete", |item| document.boolean(item))?;
    let targets = fields.optional("targets", |item| {
        match fields.list("targets", |name| target(document, name))? {
            names if names.is_empty() => Err(document.error(item.span(), "name a target here")),
            names => Ok(names),
        }
    })?;
    let reader = Reader {
        document,
        decisions,
        floats: targets.as_deref() == Some(&[TargetName::Native]),
    };
    let log = fields.optional("log", |item| document.file(item))?;
    let columns = fields.optional("columns", |item| match log {
        Some(_) => fields.list("columns", |name| {
            Ok(document.string(name)?.trim().to_owned())
        }),
        None => Err(document.error(
            item.span(),
            "there is no `log` whose columns these could be",
        )),
    })?;
    let has_trace = fields.optional("trace", |item| document.boolean(item))?;
    let mut entries = fields.list("input", |item| reader.entry(item))?;
    entries.sort_by_key(|entry| entry.at);
    let mut expectations = fields.list("expect", |item| reader.expectation(item))?;
    expectations.sort_by_key(|expectation| expectation.at);
    let budgets = fields.optional("budget", |item| reader.budgets(item))?;

    let scenario = Scenario::new(path, soarlet_lang::load(&agent)?, decisions);
    let learning = scenario.program.settings.learning;
    let mut scenario = Scenario {
        options: Options {
            // As in Soar, where the agent's files are sourced after the scenario's setting.
            learn: learn.filter(|_| learning.is_none()),
            add_osk,
            seed: seed.map(|seed| seed as u32),
        },
        has_trace: has_trace.unwrap_or(true),
        agent_path: agent,
        init: init.into_iter().collect(),
        complete: complete.unwrap_or(false),
        targets,
        entries,
        trial,
        expectations,
        budgets: budgets.unwrap_or_default(),
        ..scenario
    };

    let vocabulary = Vocabulary::of(&scenario.program);
    let is_recording = document.first_line().ends_with(RECORDED);
    let mut slips = slips::of(&scenario, &vocabulary, is_recording);
    let mut slip = |key, text| {
        slips.extend(
            fields
                .required(key)
                .map(|it| (document.line(&it.span()), text)),
        )
    };
    if let Some(learn) =
        learn.filter(|&learn| learning.is_some_and(|it| learn == (it == Learning::Never)))
    {
        slip(
            "learn",
            format!("the agent's own `chunk` or `learn` command overrides `learn = {learn}`"),
        );
    }
    if let Some(at) = scenario.init.last().filter(|&&at| at > decisions) {
        slip(
            "init",
            format!("decision {at} is after the run's last ({decisions})"),
        );
    }
    for board in scenario
        .budgets
        .keys()
        .filter(|&&board| !scenario.is_for(board) && !scenario.is_for(TargetName::Serial))
    {
        slip(
            "budget",
            format!("the budget for {board} is never checked, as `targets` leaves that out"),
        );
    }
    let mut warnings = Vec::from_iter(
        slips
            .iter()
            .map(|(line, slip)| document.warning(*line, slip)),
    );
    if let Some(log) = log {
        let log = SensorLog::open(&log, columns, &vocabulary, reader.floats, &mut warnings)?;
        warnings.extend(log.slips(&vocabulary, decisions)?);
        scenario.log = Some(log);
    }
    warnings.extend(
        scenario
            .trial
            .iter()
            .flat_map(|it| it.slips(&scenario.program)),
    );
    scenario.warnings.extend(warnings);
    Ok(scenario)
}

fn target(document: &Document, item: &Item) -> Result<TargetName, Error> {
    let name = document.string(item)?.parse();
    name.map_err(|problem| document.error(item.span(), problem))
}

/// Reads the tables of a scenario.
struct Reader<'a> {
    document: &'a Document,
    decisions: u64,
    floats: bool,
}

impl Reader<'_> {
    fn entry(&self, item: &Item) -> Result<Entry, Error> {
        let document = self.document;
        let fields = document.fields(item, &["at", "status", "remove", "set", "add"])?;
        let status = fields.optional("status", |table| self.statuses(table))?;
        let set = fields.optional("set", |table| self.table(table, false))?;
        let add = fields.optional("add", |table| self.table(table, true))?;
        Ok(Entry {
            at: document.count(fields.required("at")?, 1)?,
            line: document.line(&item.span()),
            change: Change {
                status: status.unwrap_or_default(),
                remove: fields.list("remove", |path| Ok(document.string(path)?.to_owned()))?,
                set: set.unwrap_or_default(),
                add: add.unwrap_or_default(),
            },
        })
    }

    /// Each key is a command's attribute, with `#2` after it for the second oldest of those.
    fn statuses(&self, item: &Item) -> Result<Vec<Status>, Error> {
        let statuses = self.document.table(item)?.iter().map(|(key, value)| {
            let (command, number) = key
                .get_ref()
                .split_once('#')
                .unwrap_or((key.get_ref(), "1"));
            let Ok(number @ 1..) = number.parse() else {
                return Err(self
                    .document
                    .error(key.span(), "a `#` is followed by a number from 1"));
            };
            let value = self.document.string(value)?.to_owned();
            Ok(Status {
                command: command.to_owned(),
                number,
                value,
            })
        });
        statuses.collect()
    }

    fn table(&self, item: &Item, tables_in_arrays: bool) -> Result<Table, Error> {
        let mut table = Table::new();
        for (attribute, item) in self.document.table(item)? {
            let values = match item.get_ref() {
                DeValue::Array(members) => members
                    .iter()
                    .map(|member| self.member(member, tables_in_arrays))
                    .collect::<Result<_, _>>()?,
                _ => vec![self.value(item, tables_in_arrays)?],
            };
            table.push((attribute.get_ref().to_string(), values));
        }
        Ok(table)
    }

    fn member(&self, item: &Item, tables_in_arrays: bool) -> Result<Value, Error> {
        if item.get_ref().is_table() && !tables_in_arrays {
            let problem = "only under `add` may an array hold a table";
            return Err(self.document.error(item.span(), problem));
        }
        self.value(item, tables_in_arrays)
    }

    fn value(&self, item: &Item, tables_in_arrays: bool) -> Result<Value, Error> {
        let document = self.document;
        let mistyped = || document.mistyped(item, "an integer, a string or a table");
        match item.get_ref() {
            DeValue::Integer(_) => Ok(Value::Integer(document.integer(item, i64::MIN..=i64::MAX)?)),
            DeValue::String(symbol) => Ok(Value::Symbol(symbol.to_string())),
            DeValue::Table(_) => Ok(Value::Object(self.table(item, tables_in_arrays)?)),
            DeValue::Float(digits) => match digits.as_str().parse::<f64>() {
                Ok(number) if number.is_finite() && self.floats => Ok(Value::Float(number)),
                Ok(number) if number.is_finite() => Err(mistyped().help(FLOAT_HELP)),
                _ => Err(document.error(item.span(), "this is not a finite number")),
            },
            DeValue::Array(_) => Err(mistyped()),
            _ => Err(mistyped().help("put it in quotes to make it a symbol")),
        }
    }

    fn expectation(&self, item: &Item) -> Result<Expectation, Error> {
        let document = self.document;
        let fields = document.fields(item, &["at", "within", "operator", "output"])?;
        let operator = fields.optional("operator", |name| Ok(document.string(name)?.to_owned()))?;
        let output = fields.optional("output", |table| self.table(table, false))?;
        let output = output.unwrap_or_default();
        if operator.is_none() && output.is_empty() {
            let error = document.error(item.span(), "this entry expects nothing");
            return Err(error.help("give it an `operator`, an `output` table or both"));
        }
        let at = fields.required("at")?;
        let decision = document.count(at, 1)?;
        if decision > self.decisions {
            let problem = format!("the run ends with decision {}", self.decisions);
            return Err(document.error(at.span(), problem).help("raise `decisions`"));
        }
        let within = fields.optional("within", |item| document.count(item, 0))?;
        let line = document.line(&item.span());
        Ok(Expectation::new(
            decision,
            within.unwrap_or(0),
            line,
            operator,
            &output,
        ))
    }

    fn budgets(&self, item: &Item) -> Result<BTreeMap<TargetName, Budget>, Error> {
        let document = self.document;
        let boards = BOARDS.each_ref().map(|board| board.target);
        let fields = document.fields(item, &boards.map(TargetName::as_str))?;
        let mut budgets = BTreeMap::new();
        for board in &BOARDS {
            let budget =
                fields.optional(board.target.as_str(), |item| self.budget(item, board.hertz))?;
            budgets.extend(budget.map(|budget| (board.target, budget)));
        }
        Ok(budgets)
    }

    fn budget(&self, item: &Item, hertz: u64) -> Result<Budget, Error> {
        let document = self.document;
        let in_ms = Measure::ALL.map(Measure::in_ms);
        let keys = Measure::ALL
            .map(Measure::as_str)
            .into_iter()
            .chain(in_ms.iter().flatten().map(|it| &**it));
        let fields = document.fields(item, &Vec::from_iter(keys))?;
        let mut budget = Budget::new();
        for (measure, in_ms) in Measure::ALL.into_iter().zip(&in_ms) {
            let name = measure.as_str();
            let limit = fields.optional(name, |item| document.count(item, 0))?;
            let time =
                fields.optional(in_ms.as_deref().unwrap_or_default(), |item| match limit {
                    Some(_) => {
                        Err(document
                            .error(item.span(), format!("`{name}` gives this limit already")))
                    }
                    None => Ok((self.milliseconds(item)? * hertz as f64 / 1000.0).round() as u64),
                })?;
            budget.extend(limit.or(time).map(|limit| (measure, limit)));
        }
        Ok(budget)
    }

    fn milliseconds(&self, item: &Item) -> Result<f64, Error> {
        let document = self.document;
        match item.get_ref() {
            DeValue::Integer(_) => Ok(document.count(item, 0)? as f64),
            DeValue::Float(digits) => match digits.as_str().parse::<f64>() {
                Ok(number) if number.is_finite() && number >= 0.0 => Ok(number),
                _ => Err(document.error(item.span(), "this must be a time from 0 up")),
            },
            _ => Err(document.mistyped(item, "a number of milliseconds")),
        }
    }
}
