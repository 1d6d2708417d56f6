//! `soarlet deploy`

use std::path::PathBuf;

use soarlet::bench::Deployment;
use soarlet::targets::TargetName;
use soarlet::{Error, Status, board};

use crate::options::{Bench, Settings};
use crate::output::{print, tell};
use crate::tower::{Line, Power, open};

#[derive(clap::Args)]
pub struct Args {
    /// A rule file (.soar), or a scenario (.toml) whose agent and settings to take
    agent: PathBuf,
    /// The tower's device, such as /dev/ttyUSB0 or /dev/usb/legousbtower0
    #[arg(long, value_name = "DEV")]
    port: PathBuf,
    #[command(flatten)]
    line: Line,
    #[command(flatten)]
    bench: Bench,
    #[command(flatten)]
    power: Power,
    #[command(flatten)]
    settings: Settings,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let scenario = args.settings.load(&args.agent)?;
    scenario.robot_slips().iter().for_each(tell);
    let firmwares = args.bench.firmwares(&[TargetName::Serial])?;
    let firmware = firmwares.get(TargetName::Serial)?;
    firmware.host_only(&scenario).iter().for_each(tell);
    let deployment = Deployment::new(&scenario, &firmware, args.power.ports())?;
    deployment.send(open(&args.port, firmware.board())?, args.line.download(""))?;
    let (agent, free) = (args.agent.display(), deployment.free_bytes());
    let (place, start) = match firmware.board().line {
        board::Line::Tower => ("brick", "Run starts and stops it"),
        board::Line::Wire { .. } => ("board", "It starts in a second"),
    };
    print(format_args!(
        "{agent} is on the {place}, with {free} bytes free. {start}\n"
    ))?;
    Ok(Status::Held)
}
