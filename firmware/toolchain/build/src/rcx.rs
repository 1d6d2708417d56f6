//! From Rust to the H8/300.

use std::fs;

use soarlet_lower::{Image, Options, Plan, Tuning};

use crate::{Error, cargo, scratch};

/// The heap runs up to the motor latch, over the work area of the ROM's routines.
const HEAP_END: u16 = 0xf000;

/// The H8/300 has no conditional move, so computing both arms of a branch never pays. Nor does
/// copying a block to thread a jump through it.
const LLVM_OPTIONS: [&str; 7] = [
    "-bonus-inst-threshold=0",
    "-phi-node-folding-threshold=0",
    "-simplifycfg-branch-fold-threshold=0",
    "-speculate-one-expensive-inst=false",
    "-two-entry-phi-node-folding-threshold=0",
    "-jump-threading-threshold=0",
    "-simplifycfg-max-small-block-size=0",
];

/// The LLVM IR of a package and all that it needs, for a target with 16-bit pointers.
pub fn ir(package: &str) -> Result<String, Error> {
    let path = scratch().join(format!("{package}.ll"));
    let mut arguments = Vec::from(LLVM_OPTIONS.map(|option| format!("-Cllvm-args={option}")));
    arguments.push(format!("--emit=llvm-ir={}", path.display()));
    cargo::compile(package, "staticlib", "msp430-none-elf", &[], &arguments)?;
    Ok(fs::read_to_string(path)?)
}

/// Builds a package that defines `firmware_main` and `firmware_abort`.
pub fn build(package: &str, plan: Option<&Plan>, tuning: Tuning) -> Result<Image, Error> {
    let image = soarlet_lower::compile(
        &ir(package)?,
        Options {
            plan,
            heap_end: HEAP_END,
            tuning,
        },
    );
    let place = |error: &soarlet_lower::Error| match error {
        soarlet_lower::Error::Recursion { .. } | soarlet_lower::Error::Tuning { .. } => {
            "firmware/toolchain/build/src/tuning.rs".to_owned()
        }
        _ => format!("target/firmware/{package}.ll"),
    };
    image.map_err(|error| format!("{}: {error}", place(&error)).into())
}
