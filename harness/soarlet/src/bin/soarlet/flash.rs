//! `soarlet flash`

use std::path::PathBuf;

use soarlet::bench::{self, Flashed};
use soarlet::output::{Outputs, kind};
use soarlet::{Error, Status};

use crate::output::print;
use crate::tower::{Line, open};

#[derive(clap::Args)]
pub struct Args {
    /// An ELF or S-record file [default: soarlet's firmware]
    image: Option<PathBuf>,
    /// The tower's device, such as /dev/ttyUSB0 or /dev/usb/legousbtower0
    #[arg(long, value_name = "DEV", required_unless_present = "srec")]
    port: Option<PathBuf>,
    #[command(flatten)]
    line: Line,
    /// Download even if the brick has this build already
    #[arg(long, requires = "port")]
    force: bool,
    /// Write the image as S-records, for another downloader
    #[arg(long, value_name = "FILE")]
    srec: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let firmware = bench::image(args.image.as_deref())?;
    if let Some(path) = &args.srec {
        let output = Outputs::sparing(&args.image).open(path, &kind::S_RECORDS)?;
        output.save(firmware.image().to_srec())?;
    }
    let Some(port) = &args.port else {
        return Ok(Status::Held);
    };
    match bench::flash(open(port)?, &firmware, args.line.download(""), args.force)? {
        Flashed::Resident => {
            print("the brick has this firmware already; --force sends it again\n")?
        }
        Flashed::Running => print("the firmware is downloaded and running\n")?,
        Flashed::Unconfirmed => print(
            "the firmware is downloaded, and the ROM agreed to start it. Its start could not be \
             confirmed, since it does not answer\n",
        )?,
    }
    Ok(Status::Held)
}
