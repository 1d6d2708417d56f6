//! `soarlet doctor`

use std::path::PathBuf;

use soarlet::targets::TargetName;
use soarlet::{Error, Status, bench};

use crate::options::Bench;
use crate::output::print;
use crate::tower::open;

#[derive(clap::Args)]
pub struct Args {
    /// The tower's device, such as /dev/ttyUSB0 or /dev/usb/legousbtower0
    #[arg(long, value_name = "DEV")]
    port: PathBuf,
    #[command(flatten)]
    bench: Bench,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let firmwares = args.bench.firmwares(&[TargetName::Serial])?;
    let firmware = firmwares.get(TargetName::Serial)?;
    print(bench::diagnose(
        open(&args.port, firmware.board())?,
        &firmware,
    )?)?;
    Ok(Status::Held)
}
