//! From Rust to the micro:bit's Cortex-M0, by rustc and the linker that comes with it.

use std::fs;

use crate::{Error, cargo, scratch};

const PACKAGE: &str = "soarlet-board-microbit";

/// Builds the firmware, and gives its ELF file.
pub fn build() -> Result<Vec<u8>, Error> {
    let path = scratch().join("cortex-m0.linked");
    let arguments = [
        format!("--emit=link={}", path.display()),
        "-Clink-arg=--script=firmware/boards/microbit/src/memory.ld".to_owned(),
        "-Clink-arg=--defsym=BUILD_ID=0".to_owned(),
        // Segments are not padded to pages.
        "-Clink-arg=--nmagic".to_owned(),
    ];
    // The board keeps the base of the heap in this register.
    let flags = ["-Ctarget-feature=+reserve-r9", "-Awarnings"];
    cargo::compile(PACKAGE, "bin", "thumbv6m-none-eabi", &flags, &arguments)?;
    Ok(fs::read(path)?)
}
