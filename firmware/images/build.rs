//! In a checkout, fingerprints the sources that the images are built from.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// The crates that shape an image, from the root of the checkout.
const CRATES: [&str; 6] = [
    "kernel",
    "firmware/monitor",
    "firmware/boards/rcx",
    "firmware/boards/cortex-m0",
    "firmware/toolchain/lower",
    "firmware/toolchain/build",
];

fn fingerprint(root: &Path) -> Result<u32, Box<dyn Error>> {
    let mut hasher = crc32fast::Hasher::new();
    for source in CRATES
        .map(|name| root.join(name).join("src"))
        .iter()
        .filter(|source| source.is_dir())
    {
        println!("cargo::rerun-if-changed={}", source.display());
        for entry in walkdir::WalkDir::new(source).sort_by_file_name() {
            let path = entry?.into_path();
            // Editors leave other files about, and git may change line ends.
            if path.is_file()
                && path.extension().is_some_and(|extension| {
                    ["rs", "ll", "ld"].iter().any(|known| extension == *known)
                })
            {
                fs::read_to_string(path)?
                    .lines()
                    .for_each(|line| hasher.update(format!("{line}\n").as_bytes()));
            }
        }
    }
    Ok(hasher.finalize())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let root = Path::new("../..");
    let sources = root
        .join("firmware/toolchain/build")
        .is_dir()
        .then(|| fingerprint(root))
        .transpose()?;
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("sources.rs"),
        format!("{sources:?}"),
    )?)
}
