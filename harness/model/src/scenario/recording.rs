//! A scenario file that grows as a run reads a robot's sensors.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use soarlet_agent::Change;
use toml_writer::ToTomlValue;

use super::document::MAX_BYTES;
use crate::output::Output;
use crate::output::kind::RECORDED;
use crate::{Error, Scenario};

/// The file is a whole scenario after each save, since Ctrl-C is how most live runs end.
pub struct Recording {
    path: PathBuf,
    /// Is committed by the first save, so that a brick that cannot be reached costs no earlier one.
    output: Option<Output>,
    /// What the file lacks so far.
    unsaved: String,
    decisions: u64,
}

impl Recording {
    /// Starts with the agent and the settings of `scenario`.
    pub fn new(output: Output, scenario: &Scenario) -> Result<Self, Error> {
        let path = output.path().to_owned();
        if scenario.overrules_agent {
            let problem = "a scenario cannot overrule the agent's `chunk` command, as --learn does";
            return Err(Error::writing(&path, problem).help("change that command instead"));
        }
        Ok(Self {
            unsaved: head(scenario, &path).map_err(|cause| Error::writing(&path, cause))?,
            path,
            output: Some(output),
            decisions: 0,
        })
    }

    /// Adds a decision, with its input.
    pub fn add(&mut self, change: &Change) {
        self.decisions += 1;
        let (at, keys) = (self.decisions, super::script::keys(change).join("\n"));
        if !keys.is_empty() {
            self.unsaved += &format!("\n[[input]]\nat = {at}\n{keys}\n");
        }
    }

    /// Brings the file up to date.
    pub fn save(&mut self) -> Result<(), Error> {
        // The first line has one length, so that it can be written over.
        let first_line = format!("decisions = {:<20} {RECORDED}\n", self.decisions);
        let rest = std::mem::take(&mut self.unsaved);
        match self.output.take() {
            Some(output) => output.save(first_line + &rest),
            None => extend(&self.path, &first_line, &rest)
                .map_err(|cause| Error::writing(&self.path, cause)),
        }
    }
}

/// Adds entries, all or none, and only then counts their decisions.
fn extend(path: &Path, first_line: &str, entries: &str) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let length = file.seek(io::SeekFrom::End(0))?;
    if length + entries.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(
            "it is full, as a scenario may hold 64 MiB",
        ));
    }
    if let Err(cause) = file.write_all(entries.as_bytes()) {
        return file.set_len(length).and(Err(cause));
    }
    file.rewind()?;
    file.write_all(first_line.as_bytes())
}

pub(super) fn head(scenario: &Scenario, path: &Path) -> io::Result<String> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let agent = scenario.agent_path.canonicalize()?;
    let agent = pathdiff::diff_paths(&agent, folder.canonicalize()?).unwrap_or(agent);
    let agent = agent
        .to_str()
        .ok_or_else(|| io::Error::other("the agent's path is not UTF-8"))?;
    let options = &scenario.options;
    let init = Vec::from_iter(&scenario.init);
    let settings = [
        Some(format!("agent = {}\n", agent.to_toml_value())),
        options.learn.map(|on| format!("learn = {on}\n")),
        options.add_osk.map(|on| format!("add_osk = {on}\n")),
        options.seed.map(|seed| format!("seed = {seed}\n")),
        (!init.is_empty()).then(|| format!("init = {init:?}\n")),
        scenario
            .allows_floats()
            .then(|| "targets = [\"native\"]\n".to_owned()),
        scenario.complete.then(|| "complete = true\n".to_owned()),
    ];
    Ok(settings.into_iter().flatten().collect())
}
