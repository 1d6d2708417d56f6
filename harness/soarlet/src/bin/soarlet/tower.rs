//! What the subcommands that reach a brick share.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;
use soarlet::Error;
use soarlet::bench::{Download, Station};
use soarlet::board::{self, Board};
use soarlet::firmware::Firmwares;
use soarlet::targets::{self, Live, Rig, Serial, Target, TargetName};
use soarlet_link::{Device, Progress, Speed, Stoppable};

use crate::output::tell;

/// How many lines tell of a download when there is no terminal for a bar.
const LINES: usize = 5;

pub fn open(port: &Path, board: &Board) -> Result<Device, Error> {
    let device = match board.line {
        board::Line::Tower => Device::open(port),
        board::Line::Wire { baud } => Device::wire(port, baud),
    };
    device.map_err(Error::target)
}

/// The way to the `serial` target.
#[derive(clap::Args)]
pub struct Tower {
    /// The device of the tower, for the target `serial`. With `test`, give it again for more bricks
    #[arg(long, value_name = "DEV")]
    port: Vec<PathBuf>,
    #[command(flatten)]
    line: Line,
    /// Let the brick's motors follow the output link
    #[arg(long, requires = "port")]
    motors: bool,
}

impl Tower {
    /// The target that a port stands for when no other is named.
    pub fn implied(&self) -> Option<TargetName> {
        self.port.first().map(|_| TargetName::Serial)
    }

    /// How many bricks there are.
    pub fn bricks(&self) -> usize {
        self.port.len()
    }

    /// With motors, Ctrl-C stops them before it ends the run. A second one ends it at once.
    fn open_port(&self, port: &Path, board: &Board) -> Result<Stoppable<Device>, Error> {
        let flag = Arc::new(AtomicBool::new(false));
        for &signal in TERM_SIGNALS.iter().filter(|_| self.motors) {
            flag::register_conditional_default(signal, flag.clone())
                .and_then(|_| flag::register(signal, flag.clone()))
                .map_err(Error::target)?;
        }
        Ok(Stoppable::new(open(port, board)?, flag))
    }

    /// Makes the targets, of which `serial` takes its input from `live` if that is given. An error
    /// comes with the target that it is of.
    pub fn open(
        &self,
        names: &[TargetName],
        firmwares: &Firmwares,
        live: Option<Live>,
    ) -> Result<Vec<Box<dyn Target>>, (TargetName, Error)> {
        if self.bricks() > 0 && !names.contains(&TargetName::Serial) {
            let problem = "--port is for `serial`, which is not among the targets";
            return Err((
                TargetName::Serial,
                Error::input(problem).help("give --target serial"),
            ));
        }
        let target = |name| {
            if name != TargetName::Serial || self.bricks() == 0 {
                return targets::open(name, firmwares);
            }
            let (motors, live) = (self.motors, live.clone());
            let (firmware, rig) = (firmwares.get(name)?, Rig { motors, live });
            Ok(Box::new(Serial::of_stations(
                self.stations(firmware.board())?,
                firmware,
                rig,
            )?) as _)
        };
        names
            .iter()
            .map(|&name| target(name).map_err(|error| (name, error)))
            .collect()
    }

    /// A port that does not open is a brick that has failed, unless it is the only one.
    fn stations(&self, board: &Board) -> Result<Vec<Station>, Error> {
        let mut devices = HashSet::new();
        let is_repeated = |it: &&PathBuf| !devices.insert(it.canonicalize().unwrap_or(it.into()));
        if let Some(port) = self.port.iter().find(is_repeated) {
            return Err(Error::input(format_args!(
                "--port names {} twice",
                port.display()
            )));
        }
        let station = |port: &PathBuf| {
            let (name, tower) = (port.display().to_string(), self.open_port(port, board));
            let (tower, label) = match self.bricks() {
                1 => (Ok(tower?), String::new()),
                _ => (tower, format!("{name}: ")),
            };
            Ok(Station {
                name,
                tower: tower.map(|device| Box::new(device) as _),
                download: self.line.download(&label),
            })
        };
        self.port.iter().map(station).collect()
    }
}

#[derive(clap::Args)]
pub struct Line {
    /// Download firmware at 2400 baud, and not at 4800
    #[arg(long, requires = "port")]
    slow: bool,
    /// Go on even if that erases chunks that have not been pulled from the brick
    #[arg(long, requires = "port")]
    replace: bool,
}

impl Line {
    /// A download that shows its progress on standard error. One of several has a `label`, and no bar.
    pub fn download(&self, label: &str) -> Download {
        let label = label.to_owned();
        let (mut bar, mut told, mut fell_back) = (None, None, false);
        let progress = move |progress: Progress| {
            let Progress {
                sent, total, left, ..
            } = progress;
            if progress.fell_back && !std::mem::replace(&mut fell_back, true) {
                tell(format_args!(
                    "{label}4800 baud fails on this line, so going on at 2400; --slow starts there"
                ));
            }
            let left = format!("{} s left", left.as_secs());
            if label.is_empty() && io::stderr().is_terminal() {
                let bar = bar.get_or_insert_with(|| new_bar(total));
                bar.set_message(left);
                bar.set_position(sent as u64);
                if sent == total {
                    bar.finish_and_clear();
                }
            } else if told.replace(sent * LINES / total) != told {
                tell(format_args!(
                    "{label}firmware: {sent} of {total} bytes, {left}"
                ));
            }
        };
        Download {
            speed: if self.slow { Speed::Slow } else { Speed::Fast },
            replace: self.replace,
            progress: Box::new(progress),
        }
    }
}

fn new_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("firmware {bar:30} {pos} of {len} bytes, {msg}");
    ProgressBar::new(total as u64).with_style(style.expect("the template is valid"))
}

#[derive(clap::Args)]
pub struct Power {
    /// Give no power to these sensor ports
    #[arg(long, value_name = "PORT,...", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..=3))]
    passive: Vec<u8>,
}

impl Power {
    /// Whether each of the three ports has an active sensor.
    pub fn ports(&self) -> [bool; 3] {
        [1, 2, 3].map(|port| !self.passive.contains(&port))
    }
}
