//! From Rust to the Cortex-M0, by rustc and the linker that comes with it.

use std::fs;

use crate::{Error, cargo, scratch};

const PACKAGE: &str = "soarlet-board-cortex-m0";

/// Builds the firmware, and gives its ELF file.
pub fn build() -> Result<Vec<u8>, Error> {
    let path = scratch().join("cortex-m0.linked");
    let arguments = [
        format!("--emit=link={}", path.display()),
        "-Clink-arg=--script=firmware/boards/cortex-m0/src/memory.ld".to_owned(),
        "-Clink-arg=--defsym=BUILD_ID=0".to_owned(),
        // Segments are not padded to pages.
        "-Clink-arg=--nmagic".to_owned(),
    ];
    cargo::compile(PACKAGE, "bin", "thumbv6m-none-eabi", &arguments)?;
    Ok(fs::read(path)?)
}
