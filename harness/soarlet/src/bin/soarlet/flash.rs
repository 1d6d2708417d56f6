//! `soarlet flash`

use std::path::{Path, PathBuf};

use soarlet::bench::{self, Flashed};
use soarlet::board::{self, Board};
use soarlet::firmware::Firmwares;
use soarlet::output::{Outputs, kind};
use soarlet::{Error, Status};

use crate::output::{print, tell};
use crate::tower::{Line, open};

#[derive(clap::Args)]
pub struct Args {
    /// An ELF or S-record file [default: soarlet's firmware]
    image: Option<PathBuf>,
    /// The tower's device, such as /dev/ttyUSB0 or /dev/usb/legousbtower0
    #[arg(long, value_name = "DEV", required_unless_present_any = ["srec", "hex"])]
    port: Option<PathBuf>,
    #[command(flatten)]
    line: Line,
    /// Download even if the brick has this build already
    #[arg(long, requires = "port")]
    force: bool,
    /// Write the image as S-records, for another downloader
    #[arg(long, value_name = "FILE")]
    srec: Option<PathBuf>,
    /// rcx or microbit
    #[arg(long, value_name = "BOARD", default_value = "rcx", value_parser = Board::named)]
    board: &'static Board,
    /// Write the image as Intel HEX, to copy onto a micro:bit's drive
    #[arg(long, value_name = "FILE", conflicts_with_all = ["port", "srec"])]
    hex: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<Status, Error> {
    match (args.board.line, &args.hex) {
        (board::Line::Tower, None) => download(&args),
        (board::Line::Wire { .. }, Some(path)) => write_hex(&args, path),
        (board::Line::Tower, Some(_)) => {
            Err(Error::input("a brick takes no Intel HEX").help("give --board microbit, or --srec"))
        }
        (board::Line::Wire { .. }, None) => Err(Error::input(
            "this board takes its firmware through its drive, and not its port",
        )
        .help("give --hex FILE, and copy that file onto the drive")),
    }
}

fn write_hex(args: &Args, path: &Path) -> Result<Status, Error> {
    let firmwares = Firmwares::read(args.image.as_slice())?;
    firmwares.check_used_by(&[args.board.target])?;
    let output = Outputs::sparing(&args.image).open(path, &kind::HEX)?;
    output.save(firmwares.get(args.board.target)?.to_hex())?;
    tell(format_args!(
        "copy {} onto the board's drive",
        path.display()
    ));
    Ok(Status::Held)
}

fn download(args: &Args) -> Result<Status, Error> {
    let firmware = bench::image(args.image.as_deref())?;
    if let Some(path) = &args.srec {
        let output = Outputs::sparing(&args.image).open(path, &kind::S_RECORDS)?;
        output.save(firmware.image().to_srec())?;
    }
    let Some(port) = &args.port else {
        return Ok(Status::Held);
    };
    match bench::flash(
        open(port, args.board)?,
        &firmware,
        args.line.download(""),
        args.force,
    )? {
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
