//! The project's own scenarios, in Soar 9.6.5.

use std::fs;
use std::path::{Path, PathBuf};

use rstest::rstest;
use soarlet::Scenario;
use soarlet::targets::{Native, RunOptions};
use soarlet_random::{Manner, Run, Soar, run};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");

/// The scenario files in a folder of `scenarios/`, and in the folders inside it.
fn scenarios(folder: &str) -> Vec<PathBuf> {
    let mut paths = vec![Path::new(ROOT).join("scenarios").join(folder)];
    while let Some(index) = paths.iter().position(|path| path.is_dir()) {
        let entries = fs::read_dir(paths.swap_remove(index)).unwrap();
        paths.extend(entries.map(|entry| entry.unwrap().path()));
    }
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "toml")
    });
    paths
}

fn native(path: &Path) -> Run {
    run(
        &Native,
        &Scenario::load(path).unwrap(),
        RunOptions::default(),
    )
    .unwrap()
}

fn trace_in(soar: &mut Soar, path: &Path) -> String {
    let trace = soar.run(path, Manner::Plain).unwrap().trace;
    trace.unwrap_or_else(|| panic!("{}: Soar died", path.display()))
}

/// `soarlet test` holds the kernel to the stored traces, so this keeps those from being blessed.
#[rstest]
fn soar_gives_the_same_trace(
    #[values("found", "variations", "notes", "examples", "learning")] folder: &str,
) {
    let (mut soar, paths) = (Soar::start().unwrap(), scenarios(folder));
    assert!(!paths.is_empty());
    for path in paths {
        let trace = trace_in(&mut soar, &path);
        assert_eq!(native(&path).trace, trace, "{}", path.display());
        assert!(folder != "examples" || trace.contains(",write,,,solved"));
    }
}

/// With learning off, the agent and its chunks give one trace here and in Soar.
#[rstest]
fn learned_rules_load_again(
    #[values("conformance", "found", "variations", "notes", "examples", "learning")] folder: &str,
) {
    let (mut soar, copies) = (Soar::start().unwrap(), tempfile::tempdir().unwrap());
    let mut reloaded = 0;
    for path in scenarios(folder) {
        let chunks = native(&path).chunks;
        if chunks.is_empty() {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let (first_line, rest) = text.split_once('\n').unwrap();
        let agent = path.with_file_name(first_line.split('"').nth(1).unwrap());
        let source = format!(
            "source {{{}}}\nchunk never\n{}",
            agent.display(),
            chunks.concat()
        );
        let copy = copies.path().join("reloaded.toml");
        fs::write(copy.with_extension("soar"), source).unwrap();
        fs::write(&copy, format!("agent = \"reloaded.soar\"\n{rest}")).unwrap();
        assert_eq!(
            native(&copy).trace,
            trace_in(&mut soar, &copy),
            "{}",
            path.display()
        );
        reloaded += 1;
    }
    assert!(reloaded > 0);
}
