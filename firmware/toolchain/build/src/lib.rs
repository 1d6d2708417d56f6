//! Builds firmware from the crates of this workspace.

mod cargo;
pub mod microbit;
pub mod rcx;
pub mod stamp;
pub mod train;
pub mod tuning;

use std::path::{Path, PathBuf};

pub use cargo::rustc;

/// What went wrong, for a person to read.
pub type Error = Box<dyn std::error::Error>;

/// The root of the checkout.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

/// Where intermediate files and listings go.
pub fn scratch() -> PathBuf {
    root().join("target/firmware")
}
