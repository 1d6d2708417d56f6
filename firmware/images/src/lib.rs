//! The built firmware, committed so that installing soarlet needs no cross-compilation.
//! `cargo firmware` rebuilds it.

use soarlet_elf::Firmware;

/// The ELF file of the RCX firmware.
pub const RCX: &[u8] = include_bytes!("../rcx.elf");

/// The ELF file of the Cortex-M0 firmware.
pub const CORTEX_M0: &[u8] = include_bytes!("../cortex-m0.elf");

/// The fingerprint of the firmware's sources when this crate was compiled, which is the build id
/// of an image built from them. A packaged crate has no such sources.
pub const SOURCES: Option<u32> = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// An image was not built from the sources beside it.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the committed firmware is stale: its sources have changed, so run `cargo firmware`")]
pub struct Stale;

/// Checks that an image, [`RCX`] or [`CORTEX_M0`], was built from the present [`SOURCES`].
pub fn check_fresh(image: &[u8]) -> Result<(), Stale> {
    let built_from = Firmware::parse(image).map_err(|_| Stale)?.build_id;
    if SOURCES.is_none_or(|sources| sources == built_from) {
        Ok(())
    } else {
        Err(Stale)
    }
}
