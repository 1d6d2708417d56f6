//! `cargo firmware` builds the firmware, and replaces the committed images that are out of date.

use std::process::ExitCode;
use std::{env, fs};

use soarlet_build::stamp::{self, Standing};
use soarlet_build::{Error, microbit, rcx, root, rustc, scratch, train, tuning};
use soarlet_elf::{Firmware, Need, Part};
use soarlet_lower::{Image, Plan};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Update,
    /// Fails where `Update` would replace an image.
    Check,
    /// Searches with no plan, and replaces both images.
    Afresh,
    /// Replaces the profile with that of the present sources.
    Train,
}

fn committed(board: &str) -> Vec<u8> {
    fs::read(root().join(format!("firmware/images/{board}.elf"))).unwrap_or_default()
}

fn commit(board: &str, linked: &[u8], plan: &Plan, mode: Mode) -> Result<(), Error> {
    let sources = soarlet_images::SOURCES.ok_or("firmware can only be built in a checkout")?;
    let elf = stamp::stamp(linked, sources, &rustc()?, plan)?;
    let (firmware, map) = (Firmware::parse(&elf)?, soarlet_images::source_map(&elf)?);
    let image = firmware.image.len();
    let [heap, most] = [Need::Chunking, Need::Devices].map(|need| firmware.heap_for(need).len());
    let [kernel, monitor, own] = [Part::Kernel, Part::Monitor, Part::Board].map(|it| map.text(it));
    println!(
        "{board}: {image} bytes; code: kernel {kernel}, monitor {monitor}, board {own}; heap {heap} to {most}"
    );
    fs::write(scratch().join(format!("{board}.elf")), &elf)?;

    let path = format!("firmware/images/{board}.elf");
    match (stamp::standing(&committed(board), &elf)?, mode) {
        (Standing::Stale, Mode::Check) => {
            return Err(
                format!("{path} was built from other sources: run `cargo firmware`").into(),
            );
        }
        (Standing::Different, Mode::Check) => {
            return Err(
                format!("{path} is not what its sources give: run `cargo firmware`").into(),
            );
        }
        (_, Mode::Afresh) | (Standing::Stale | Standing::Different, _) => {
            fs::write(root().join(&path), elf)?;
            println!("{path} is replaced");
        }
        (Standing::Same, _) => println!("{path} is up to date"),
        (Standing::OtherCompiler(other), _) => println!(
            "{path} is up to date with its sources; its bytes were not compared, since {other} built it"
        ),
    }
    Ok(())
}

fn retrain(image: &Image) -> Result<(), Error> {
    let path = scratch().join("training.elf");
    fs::write(&path, &image.elf)?;
    fs::write(
        root().join(train::PROFILE),
        train::profile(&path, &image.probes)?,
    )?;
    println!(
        "{} is replaced: run `cargo firmware --afresh`",
        train::PROFILE
    );
    Ok(())
}

fn run() -> Result<(), Error> {
    let mode = match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => Mode::Update,
        [flag] if flag == "--check" => Mode::Check,
        [flag] if flag == "--afresh" => Mode::Afresh,
        [flag] if flag == "--train" => Mode::Train,
        _ => return Err("usage: cargo firmware [--check | --afresh | --train]".into()),
    };
    let plan = (mode != Mode::Afresh).then(|| stamp::plan(&committed("rcx")));
    let image = rcx::build("soarlet-board-rcx", plan.as_ref(), tuning::FIRMWARE)?;
    if mode == Mode::Train {
        return retrain(&image);
    }
    fs::write(scratch().join("rcx.lst"), image.listing)?;
    commit("rcx", &image.elf, &image.plan, mode)?;
    commit("cortex-m0", &microbit::build()?, &Plan::default(), mode)
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
