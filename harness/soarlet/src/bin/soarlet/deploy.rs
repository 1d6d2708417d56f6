//! `soarlet deploy`

use std::path::PathBuf;

use soarlet::bench::Deployment;
use soarlet::targets::TargetName;
use soarlet::{Error, Scenario, Status};

use crate::options::Bench;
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
    /// Learn chunks in every state, whatever the files say
    #[arg(long)]
    learn: bool,
    /// Seed indifferent choices, whatever the files say
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let mut scenario = Scenario::load(&args.agent)?;
    scenario.warnings.iter().for_each(tell);
    scenario.robot_slips().iter().for_each(tell);
    scenario.options.seed = args.seed.or(scenario.options.seed);
    if args.learn {
        scenario.learn_always();
    }

    let firmwares = args.bench.firmwares(&[TargetName::Serial])?;
    let firmware = firmwares.get(TargetName::Serial)?;
    firmware.host_only(&scenario).iter().for_each(tell);
    let deployment = Deployment::new(&scenario, &firmware, args.power.ports())?;
    deployment.send(open(&args.port)?, args.line.download(""))?;
    let (agent, free) = (args.agent.display(), deployment.free_bytes());
    print(format_args!(
        "{agent} is on the brick, with {free} bytes free. Run starts and stops it\n"
    ))?;
    Ok(Status::Held)
}
