//! Options that several subcommands share.

use std::path::{Path, PathBuf};

use soarlet::firmware::Firmwares;
use soarlet::targets::TargetName;
use soarlet::{Error, Scenario};

use crate::output::tell;

/// What the targets are made of.
#[derive(clap::Args)]
pub struct Bench {
    /// An ELF file to use instead of the built-in firmware of its board
    #[arg(long, value_name = "FILE")]
    firmware: Vec<PathBuf>,
}

impl Bench {
    /// The firmware for these targets.
    pub fn firmwares(&self, names: &[TargetName]) -> Result<Firmwares, Error> {
        let firmwares = Firmwares::read(&self.firmware)?;
        firmwares.check_used_by(names)?;
        Ok(firmwares)
    }

    /// The target that is named, or else the board of `--firmware`, or else `default`.
    pub fn choose(
        &self,
        named: Option<TargetName>,
        default: TargetName,
    ) -> Result<(TargetName, Firmwares), Error> {
        let firmwares = Firmwares::read(&self.firmware)?;
        let name = named.or(firmwares.boards().next()).unwrap_or(default);
        firmwares.check_used_by(&[name])?;
        Ok((name, firmwares))
    }
}

/// One scenario, and the changes to it.
#[derive(clap::Args)]
pub struct Subject {
    /// A scenario (.toml), or a rule file (.soar) to run without inputs
    #[arg(value_name = "SCENARIO")]
    path: PathBuf,
    /// Stop after this many decisions [default: the scenario's, or 10000 for a rule file]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    decisions: Option<u64>,
    /// Learn chunks in every state, whatever the files say
    #[arg(long)]
    learn: bool,
    /// Seed indifferent choices, whatever the files say
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Limit the heap, rules included. `native` then has the brick's 16-bit words
    #[arg(long, value_name = "BYTES")]
    pub heap: Option<u16>,
}

impl Subject {
    /// Loads the scenario for a run on `target` that will write `outputs`.
    pub fn load(&self, target: TargetName, outputs: &[Option<&Path>]) -> Result<Scenario, Error> {
        let scenario = self.scenario()?;
        if !scenario.is_for(target) {
            let problem = format!(
                "the `targets` of {} leave out {target}",
                self.path.display()
            );
            return Err(Error::input(problem).help("choose one of them with --target"));
        }
        if let Some(path) = outputs.iter().flatten().find(|path| scenario.reads(path)) {
            return Err(Error::writing(path, "the scenario reads it").help("name another file"));
        }
        match scenario.drives_on(target) {
            true => Ok(scenario),
            false => soarlet::targets::scripted(scenario),
        }
    }

    /// Loads the scenario, whatever targets it is for.
    pub fn scenario(&self) -> Result<Scenario, Error> {
        let mut scenario = Scenario::load(&self.path)?;
        scenario.warnings.iter().for_each(tell);
        scenario.decisions = self.decisions.unwrap_or(scenario.decisions);
        let options = &mut scenario.options;
        options.learn = self.learn.then_some(true).or(options.learn);
        options.seed = self.seed.or(options.seed);
        Ok(scenario)
    }

    /// Whether the number of decisions is one that nobody chose.
    pub fn has_default_limit(&self) -> bool {
        self.decisions.is_none() && Scenario::is_bare(&self.path)
    }
}
