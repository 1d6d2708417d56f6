//! `soarlet doctor`

use std::path::PathBuf;

use soarlet::firmware::Firmware;
use soarlet::targets::TargetName;
use soarlet::{Error, Status, bench};

use crate::output::print;
use crate::tower::open;

#[derive(clap::Args)]
pub struct Args {
    /// The tower's device, such as /dev/ttyUSB0 or /dev/usb/legousbtower0
    #[arg(long, value_name = "DEV")]
    port: PathBuf,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let firmware = Firmware::built_in(TargetName::Serial)?;
    print(bench::diagnose(open(&args.port)?, &firmware)?)?;
    Ok(Status::Held)
}
