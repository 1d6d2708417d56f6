//! Options that several subcommands share.

use std::path::{Path, PathBuf};

use soarlet::board::Board;
use soarlet::firmware::Firmwares;
use soarlet::output::Outputs;
use soarlet::targets::TargetName;
use soarlet::{Error, Scenario};

use crate::output::tell;

/// What the targets are made of.
#[derive(clap::Args)]
pub struct Bench {
    /// An ELF file to use instead of the built-in firmware of its board
    #[arg(long, value_name = "FILE")]
    firmware: Vec<PathBuf>,
    /// The real board of the target `serial`: rcx or microbit [default: rcx]
    #[arg(long, value_name = "BOARD", value_parser = Board::named)]
    board: Option<&'static Board>,
}

impl Bench {
    /// The files of a command that reads this firmware, and these others.
    pub fn outputs<'a>(&'a self, inputs: impl IntoIterator<Item = &'a Path>) -> Outputs {
        Outputs::sparing(self.firmware.iter().map(PathBuf::as_path).chain(inputs))
    }

    /// The firmware for these targets.
    pub fn firmwares(&self, names: &[TargetName]) -> Result<Firmwares, Error> {
        let firmwares = Firmwares::read(&self.firmware)?.with_real(self.board);
        self.check_used_by(&firmwares, names)?;
        Ok(firmwares)
    }

    /// The target that is named, or else the board of `--firmware`, or else `default`.
    pub fn choose(
        &self,
        named: Option<TargetName>,
        default: TargetName,
    ) -> Result<(TargetName, Firmwares), Error> {
        let firmwares = Firmwares::read(&self.firmware)?.with_real(self.board);
        let name = named
            .or(self.board.map(|_| TargetName::Serial))
            .or(firmwares.boards().next())
            .unwrap_or(default);
        self.check_used_by(&firmwares, &[name])?;
        Ok((name, firmwares))
    }

    fn check_used_by(&self, firmwares: &Firmwares, names: &[TargetName]) -> Result<(), Error> {
        if self.board.is_some() && !names.contains(&TargetName::Serial) {
            return Err(
                Error::input("--board is for `serial`, which is not among the targets")
                    .help("give --port DEV"),
            );
        }
        firmwares.check_used_by(names)
    }
}

/// What overrules the settings in an agent's files.
#[derive(clap::Args)]
pub struct Settings {
    /// Learn chunks in every state, whatever the files say
    #[arg(long)]
    learn: bool,
    /// Seed indifferent choices, whatever the files say
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl Settings {
    /// Loads a scenario or a rule file, and tells of its warnings.
    pub fn load(&self, path: &Path) -> Result<Scenario, Error> {
        let mut scenario = Scenario::load(path)?;
        scenario.warnings.iter().for_each(tell);
        scenario.options.seed = self.seed.or(scenario.options.seed);
        if self.learn {
            scenario.learn_always();
        }
        Ok(scenario)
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
    pub decisions: Option<u64>,
    #[command(flatten)]
    settings: Settings,
    /// Limit the heap, rules included. `native` then has the brick's 16-bit words
    #[arg(long, value_name = "BYTES")]
    pub heap: Option<u16>,
}

impl Subject {
    /// Loads the scenario for a run on `target`.
    pub fn load(&self, target: TargetName, firmwares: &Firmwares) -> Result<Scenario, Error> {
        let scenario = self.scenario()?;
        if !scenario.is_for_board(target, firmwares.board(target)) {
            let problem = format!(
                "the `targets` of {} leave out {target}",
                self.path.display()
            );
            return Err(Error::input(problem).help("choose one of them with --target"));
        }
        Ok(scenario)
    }

    /// Loads the scenario, whatever targets it is for.
    pub fn scenario(&self) -> Result<Scenario, Error> {
        let mut scenario = self.settings.load(&self.path)?;
        scenario.decisions = self.decisions.unwrap_or(scenario.decisions);
        Ok(scenario)
    }

    /// Whether the number of decisions is one that nobody chose.
    pub fn has_default_limit(&self) -> bool {
        self.decisions.is_none() && Scenario::is_bare(&self.path)
    }
}

/// Reads the name of a recording.
pub fn scenario_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_toml = text.to_lowercase().ends_with(".toml");
    is_toml
        .then(|| text.into())
        .ok_or("a scenario's name ends in .toml")
}
