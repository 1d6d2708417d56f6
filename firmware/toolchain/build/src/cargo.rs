//! Runs cargo for a bare target.

use std::process::Command;

use crate::{Error, root, scratch};

/// For every crate, `core` included. Legacy symbols name the module that a method is written in.
const FLAGS: [&str; 3] = [
    "-Zunstable-options",
    "-Cpanic=immediate-abort",
    "-Csymbol-mangling-version=legacy",
];

/// For the kernel. LLVM, at its smallest, leaves calls to closures and iterator adapters, whose
/// state must then live in memory. So rustc inlines those first, and nothing else.
const KERNEL_FLAGS: [&str; 3] = [
    "-Zinline-mir=yes",
    "-Zinline-mir-threshold=0",
    "-Zinline-mir-hint-threshold=1000",
];

/// Compiles a library, with `core` and all else that it needs, as one `staticlib` or `bin`.
/// `target_flags` are for every crate, and `rustc_arguments` for that library.
pub fn compile(
    package: &str,
    crate_type: &str,
    target: &str,
    target_flags: &[&str],
    rustc_arguments: &[String],
) -> Result<(), Error> {
    let status = Command::new(env!("CARGO"))
        .current_dir(root())
        // This lets a stable compiler build `core` for a target that it has no copy for.
        .env("RUSTC_BOOTSTRAP", "1")
        .env(
            "CARGO_ENCODED_RUSTFLAGS",
            [&FLAGS, target_flags].concat().join("\x1f"),
        )
        .env("CARGO_INCREMENTAL", "0")
        .envs(
            [
                ("OPT_LEVEL", "z"),
                ("LTO", "fat"),
                ("CODEGEN_UNITS", "1"),
                // Line tables alone would leave out the paths of inlined functions.
                ("DEBUG", "limited"),
                // The same sources give the same file in any folder.
                ("TRIM_PATHS", "all"),
                ("PANIC", "abort"),
            ]
            .map(|(key, value)| (format!("CARGO_PROFILE_RELEASE_{key}"), value)),
        )
        .args(["rustc", "--quiet", "--release", "--lib", "-Zbuild-std=core"])
        .args(["-Ztrim-paths", "--crate-type", crate_type])
        .args(["-Zprofile-rustflags", "--config"])
        .arg(format!(
            "profile.release.package.soarlet-kernel.rustflags={KERNEL_FLAGS:?}"
        ))
        .args(["--package", package, "--target", target, "--target-dir"])
        .arg(scratch())
        .arg("--")
        .args(rustc_arguments)
        .status()?;
    if !status.success() {
        return Err(format!(
            "cannot compile {package} for {target}; if `core` is missing, run `rustup component add rust-src`"
        )
        .into());
    }
    Ok(())
}

/// The compiler that cargo runs, such as `rustc 1.95.0 (59807616e 2026-04-14)`.
pub fn rustc() -> Result<String, Error> {
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let output = Command::new(rustc)
        .current_dir(root())
        .arg("--version")
        .output()?;
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
