//! `cargo firmware` rebuilds the committed images. With `--check` it only compares them with a
//! new build.

use std::process::ExitCode;
use std::{env, fs};

use soarlet_build::{Error, cortex_m0, rcx, root, scratch, tuning};
use soarlet_elf::{Firmware, Part};

fn commit(board: &str, elf: &[u8], only_check: bool) -> Result<(), Error> {
    let (path, firmware) = (
        format!("firmware/images/{board}.elf"),
        Firmware::parse(elf)?,
    );
    let [kernel, monitor, board] =
        [Part::Kernel, Part::Monitor, Part::Board].map(|part| firmware.text(part));
    let (image, heap) = (firmware.image.len(), firmware.heap.len());
    println!(
        "{path}: {image} bytes; code: kernel {kernel}, monitor {monitor}, board {board}; heap {heap}"
    );
    match fs::read(root().join(&path)) {
        Ok(committed) if committed == elf => Ok(()),
        _ if only_check => {
            Err(format!("{path} differs from a new build, by its sources or by the version of rustc: run `cargo firmware`").into())
        }
        _ => Ok(fs::write(root().join(&path), elf)?),
    }
}

fn run() -> Result<(), Error> {
    let only_check = match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => false,
        [flag] if flag == "--check" => true,
        _ => return Err("usage: cargo firmware [--check]".into()),
    };
    let build_id = soarlet_images::SOURCES.ok_or("firmware can only be built in a checkout")?;
    let image = rcx::build("soarlet-board-rcx", build_id, tuning::FIRMWARE)?;
    fs::write(scratch().join("rcx.lst"), image.listing)?;
    commit("rcx", &image.elf, only_check)?;
    commit("cortex-m0", &cortex_m0::build(build_id)?, only_check)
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
