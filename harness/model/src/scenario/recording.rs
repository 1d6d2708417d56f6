//! A scenario file that grows as a run reads the brick's sensors.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use toml_writer::ToTomlValue;

use crate::device::SENSORS;
use crate::{Error, Scenario};

/// The file is a whole scenario after each decision, since Ctrl-C is how most live runs end.
pub struct Recording {
    path: PathBuf,
    /// The agent and its settings.
    head: String,
    /// Made at the first decision, so that a brick that cannot be reached costs no earlier recording.
    file: Option<File>,
    decisions: u64,
    previous: Option<[u16; 3]>,
}

impl Recording {
    /// Prepares a file with the agent and the settings of `scenario`.
    pub fn new(path: &Path, scenario: &Scenario) -> Result<Self, Error> {
        Ok(Self {
            path: path.to_owned(),
            head: head(scenario, path).map_err(|cause| Error::writing(path, cause))?,
            file: None,
            decisions: 0,
            previous: None,
        })
    }

    /// Adds a decision that sees these readings, and tells whether any has changed.
    pub fn add(&mut self, readings: [u16; 3]) -> Result<bool, Error> {
        self.decisions += 1;
        let previous = self.previous.replace(readings);
        let changed = (0..3).filter(|&port| previous.is_none_or(|old| old[port] != readings[port]));
        let set = changed.map(|port| format!("{} = {}", SENSORS[port], readings[port]));
        let set = Vec::from_iter(set).join(", ");
        self.write(&set)
            .map_err(|cause| Error::writing(&self.path, cause))?;
        Ok(!set.is_empty())
    }

    fn write(&mut self, set: &str) -> io::Result<()> {
        let at = self.decisions;
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let file = self.file.insert(File::create(&self.path)?);
                file.write_all((first_line(at) + &self.head).as_bytes())?;
                file
            }
        };
        if !set.is_empty() {
            file.seek(io::SeekFrom::End(0))?;
            file.write_all(format!("\n[[input]]\nat = {at}\nset = {{ {set} }}\n").as_bytes())?;
        }
        file.rewind()?;
        file.write_all(first_line(at).as_bytes())
    }
}

/// It has one length, so that it can be written over.
fn first_line(decisions: u64) -> String {
    format!("decisions = {decisions:<20} # recorded from a robot's sensors\n")
}

fn head(scenario: &Scenario, path: &Path) -> io::Result<String> {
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
        scenario.complete.then(|| "complete = true\n".to_owned()),
    ];
    Ok(settings.into_iter().flatten().collect())
}
