//! Sums up the kernel's code, so that an image can say which kernel it is for. It also sets
//! `for_size` on a board and `for_speed` elsewhere, by which some functions are inlined or not.

use std::path::Path;
use std::{env, fs, io};

/// The constants of the 32-bit FNV-1a hash.
const BASIS: u32 = 0x811c_9dc5;
const PRIME: u32 = 0x0100_0193;

/// Leaves out comments, indentation and the kind of line end.
fn add(path: &Path, sum: u32) -> io::Result<u32> {
    if path.is_dir() {
        let entries = path.read_dir()?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.is_dir() || path.extension().is_some_and(|it| it == "rs"));
        paths.sort();
        return paths.iter().try_fold(sum, |sum, path| add(path, sum));
    }
    let text = fs::read_to_string(path)?;
    let code = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("//"));
    let mix = |sum: u32, byte| (sum ^ u32::from(byte)).wrapping_mul(PRIME);
    Ok(code.flat_map(str::bytes).fold(sum, mix))
}

fn main() -> io::Result<()> {
    let is_board = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "none");
    let aim = if is_board { "for_size" } else { "for_speed" };
    println!("cargo::rustc-check-cfg=cfg(for_size, for_speed)");
    println!("cargo::rustc-cfg={aim}");
    println!("cargo::rerun-if-changed=src");
    println!(
        "cargo::rustc-env=KERNEL_VERSION={}",
        add("src".as_ref(), BASIS)?
    );
    Ok(())
}
