//! C programs give the same results on the emulated CPU as on the host.

use crate::MS;
use crate::toolchain::{PROGRAMS, Program, run};
use rstest::rstest;
use soarlet_rcx::Brick;
use std::process::Command;

fn on_host(name: &str) -> Vec<u32> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join(name);
    run(Command::new("cc")
        .arg(format!("{PROGRAMS}/{name}.c"))
        .arg("-o")
        .arg(&program));
    let output = run(&mut Command::new(program));
    output.lines().map(|line| line.parse().unwrap()).collect()
}

#[rstest]
fn same_results_as_on_the_host(
    #[values("integers", "structures")] name: &str,
    #[values("-O0", "-O2", "-Os")] optimization: &str,
) {
    let mut brick = Brick::boot(&Program::compile(name, optimization).image()).unwrap();
    // Unoptimized recursion needs more stack than the chip has.
    brick.cpu_mut().r[7] = 0xf000;
    brick.run(60_000 * MS).unwrap();

    let (count, results) = brick.memory()[0xc000..].split_first_chunk().unwrap();
    let results = results
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u32::from_be_bytes(bytes));
    let results: Vec<_> = results.take(u16::from_be_bytes(*count).into()).collect();
    assert!(results.len() >= 600);
    assert_eq!(results, on_host(name));
}
