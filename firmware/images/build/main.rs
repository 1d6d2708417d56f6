//! In a checkout, lists the sources that the images are built from, as `soarlet_elf::Sources`.

mod outline;

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use outline::Outline;

/// The folders of the crates that shape an image, from the root of the checkout.
const FOLDERS: [&str; 4] = [
    "kernel",
    "firmware/monitor",
    "firmware/boards",
    "firmware/toolchain",
];
/// Folders within those that do not.
const OTHERS: [&str; 6] = ["benches", "cases", "examples", "fuzz", "target", "tests"];
/// Editors leave other files about.
const EXTENSIONS: [&str; 6] = ["rs", "toml", "ll", "profile", "ld", "x"];

fn list(root: &Path) -> Result<String, Box<dyn Error>> {
    let (mut all, mut text) = (crc32fast::Hasher::new(), String::new());
    for folder in FOLDERS.map(|name| root.join(name)) {
        println!("cargo::rerun-if-changed={}", folder.display());
        let entries = walkdir::WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter();
        for entry in entries.filter_entry(|it| !OTHERS.iter().any(|name| it.file_name() == *name)) {
            let path = entry?.into_path();
            let extension = path.extension().unwrap_or_default();
            if !path.is_file() || !EXTENSIONS.iter().any(|known| extension == *known) {
                continue;
            }
            // Git may change line ends.
            let source = fs::read_to_string(&path)?.replace('\r', "");
            let name = path
                .strip_prefix(root)?
                .to_string_lossy()
                .replace('\\', "/");
            all.update(name.as_bytes());
            if extension != "rs" {
                all.update(source.as_bytes());
                continue;
            }
            let outline = Outline::of(&source);
            all.update(&outline.fingerprint.to_le_bytes());
            if !name.starts_with("firmware/toolchain") {
                writeln!(text, "file {name}\ncode {}", outline.lines)?;
                for (function, fingerprint) in outline.functions {
                    writeln!(text, "fn {function} {fingerprint:08x}")?;
                }
            }
        }
    }
    Ok(format!("sources {:08x}\n{text}", all.finalize()))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build");
    let root = Path::new("../..");
    let is_checkout = root.join("firmware/toolchain/build").is_dir();
    let sources = is_checkout.then(|| list(root)).transpose()?;
    let path = Path::new(&env::var("OUT_DIR")?).join("sources.rs");
    Ok(fs::write(path, format!("{sources:?}"))?)
}
