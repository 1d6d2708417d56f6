//! The built firmware, committed so that installing soarlet needs no cross-compilation.
//! `cargo firmware` rebuilds it.

use soarlet_elf::{Error, Firmware, SourceMap, Sources};

/// The ELF file of the RCX firmware.
pub const RCX: &[u8] = include_bytes!("../rcx.elf");

/// The ELF file of the Cortex-M0 firmware.
pub const CORTEX_M0: &[u8] = include_bytes!("../cortex-m0.elf");

/// The text of the firmware's [`Sources`] when this crate was compiled. A packaged crate has none.
pub const SOURCES: Option<&str> = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// An image was not built from the sources beside it.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the committed firmware is stale: its sources have changed, so run `cargo firmware`")]
pub struct Stale;

/// Checks that an image, [`RCX`] or [`CORTEX_M0`], was built from the present [`SOURCES`].
pub fn check_fresh(image: &[u8]) -> Result<(), Stale> {
    let built_from = Sources::of(image).ok_or(Stale)?.fingerprint;
    if SOURCES.is_none_or(|now| Sources::parse(now).fingerprint == built_from) {
        Ok(())
    } else {
        Err(Stale)
    }
}

/// Where the code of any image was written. If only comments have changed since it was built, the
/// lines have their present numbers.
pub fn source_map(image: &[u8]) -> Result<SourceMap, Error> {
    let mut map = SourceMap::parse(image, &Firmware::parse(image)?)?;
    if let (Some(built_from), Some(now)) = (Sources::of(image), SOURCES.map(Sources::parse))
        && built_from.fingerprint == now.fingerprint
        && built_from != now
    {
        map.renumber(&built_from, &now);
    }
    Ok(map)
}
