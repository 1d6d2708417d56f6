//! An agent inside someone's own firmware, on QEMU's micro:bit.

use std::process::Command;

use crate::support::{Project, checkout};

/// Those of `examples/firmware/src/main.rs`.
const GRAMS: [u32; 6] = [120, 120, 900, 900, 75, 640];

/// The lines that the firmware must print, from the host's trace, in no order within a decision.
fn on_the_host() -> Vec<String> {
    let project = Project::empty();
    let rules = std::fs::read(checkout("examples/firmware/sorter.soar")).unwrap();
    project.write("sorter.soar", rules);
    let inputs = (1..).zip(GRAMS).map(|(at, grams)| {
        format!("[[input]]\nat = {at}\nset.parcel = {{ number = {at}, grams = {grams} }}\n")
    });
    project.write(
        "a.toml",
        format!(
            "agent = 'sorter.soar'\ndecisions = 6\n{}",
            String::from_iter(inputs)
        ),
    );
    let trace = project.soarlet("run a.toml").exits(0).stdout;
    let (mut lines, mut bin) = (Vec::new(), "none");
    for at in 1..=GRAMS.len() {
        for row in trace
            .lines()
            .filter_map(|row| row.strip_prefix(&format!("{at},")))
        {
            match Vec::from_iter(row.split(','))[..] {
                ["select", _, name, _] => lines.push(format!("{at} select {name}")),
                ["impasse", _, _, kind] => lines.push(format!("{at} impasse {kind}")),
                ["learn", ..] => lines.push(format!("{at} learn")),
                ["output", _, "bin", value] => bin = value,
                _ => {}
            }
        }
        lines.push(format!("{at} bin {bin}"));
    }
    lines
}

#[test]
fn the_example_faults_in_a_small_buffer_and_then_learns_as_the_host_does() {
    let ran = Command::new(env!("CARGO"))
        .current_dir(checkout("examples/firmware"))
        // With this, the target's own copy of `core` need not be installed.
        .env("RUSTC_BOOTSTRAP", "1")
        .args([
            "run",
            "--locked",
            "--release",
            "-Zbuild-std=core",
            "--target-dir",
        ])
        .arg(checkout("target/example"))
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
    let printed = String::from_utf8(ran.stdout).unwrap();
    let (_, rest) = printed
        .split_once("out of memory: the heap is full\n")
        .expect(&printed);
    let (mut lines, mut expected) = (Vec::from_iter(rest.lines()), on_the_host());
    lines.sort();
    expected.sort();
    assert_eq!(lines, expected);
    assert!(lines.contains(&"1 learn") && lines.contains(&"2 select put-left"));
}

#[test]
fn build_writes_the_agent_as_constants() {
    let project = Project::starter();
    for _ in 0..2 {
        project
            .soarlet("build scenarios/bumper.soar --rust a.rs")
            .exits(0)
            .says("words");
    }
    assert!(project.read("a.rs").contains("pub const BACK_AWAY: Name"));
    project.write("main.rs", "fn main() {}");
    project
        .soarlet("build scenarios/bumper.toml --rust main.rs")
        .exits(2);
}
