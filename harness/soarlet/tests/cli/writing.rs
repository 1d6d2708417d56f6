//! No option that writes a file loses one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rstest::rstest;

use crate::support::{Project, checkout};

/// Each option that writes a file, with a name for one. `{}` stands for the file.
const WRITERS: [(&str, &str); 9] = [
    (
        "test scenarios/bumper.toml --target native,rcx --html {}",
        "out.html",
    ),
    (
        "test scenarios/bumper.toml --target native,rcx --junit {}",
        "out.xml",
    ),
    (
        "test scenarios/bumper.toml --target native,rcx --markdown {}",
        "out.md",
    ),
    ("run scenarios/sorter-learn.toml --metrics {}", "out.csv"),
    ("run scenarios/sorter-learn.toml --chunks {}", "out.soar"),
    ("run scenarios/room.toml --svg {}", "out.svg"),
    ("run scenarios/room.toml --record {}", "out.toml"),
    ("profile scenarios/bumper.toml --flame {}", "flame.svg"),
    ("flash my.elf --srec {}", "out.srec"),
];

/// A file of each kind that users have. Both agents source the empty one.
const INPUTS: [&str; 10] = [
    "scenarios/bumper.toml",
    "scenarios/room.toml",
    "scenarios/bumper.soar",
    "scenarios/empty.soar",
    "log.csv",
    "traces/bumper.csv",
    "my.elf",
    "README.md",
    "index.html",
    "logo.svg",
];

fn furnished() -> Project {
    let project = Project::starter();
    project.copy(&checkout("scenarios/baseline"), "scenarios");
    let room = "agent = 'bumper.soar'\n[world]\nseconds = 2\nrobot.sensor-1 = { kind = 'light', noise = 9 }";
    project.write("scenarios/room.toml", room);
    project.write("scenarios/empty.soar", "");
    // With a warning, even the summary is longer than a block.
    project.replace(
        "scenarios/bumper.toml",
        "decisions",
        "init = [99]\ndecisions",
    );
    for agent in ["scenarios/bumper.soar", "scenarios/sorter.soar"] {
        project.append(agent, "\nsource empty.soar\n");
    }
    project.write("log.csv", "decision,sensor-1\n1,5\n");
    project.write("my.elf", soarlet_images::RCX);
    project.write("README.md", "# Mine\n");
    project.write("index.html", "<!DOCTYPE html>\n<title>Mine</title>\n");
    project.write("logo.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"/>\n");
    project
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    });
    files.collect()
}

#[test]
fn no_option_replaces_an_input_or_a_file_of_another_kind() {
    let project = furnished();
    let before = contents(&project.path(""));
    for (command, _) in WRITERS {
        for input in INPUTS {
            // `flash` reads no agent, and an empty file holds nothing to lose.
            if !(command.starts_with("flash") && input.contains("empty")) {
                project
                    .soarlet(&command.replace("{}", input))
                    .exits(2)
                    .says(input);
            }
        }
    }
    assert!(before == contents(&project.path("")));
}

#[test]
fn each_option_replaces_its_own_kind_and_no_other_options() {
    let project = furnished();
    for (command, name) in WRITERS.iter().chain(&WRITERS) {
        project.soarlet(&command.replace("{}", name)).exits(0);
    }
    for pair in WRITERS.windows(2) {
        project
            .soarlet(&pair[0].0.replace("{}", pair[1].1))
            .exits(2);
    }
    project.soarlet("test --html both --junit ./both").exits(2);
    project.append("out.toml", "[[expect]]\nat = 1\noperator = 'drive'\n");
    project.append("out.soar", "sp {mine (state <s> ^type state) --> (halt)}\n");
    for (command, name) in [WRITERS[4], WRITERS[6]] {
        project.soarlet(&command.replace("{}", name)).exits(2);
    }
}

/// The shell's limit on a file's size makes a write fail, or kills the writer in the middle of it.
#[cfg(unix)]
#[rstest]
fn a_write_that_fails_midway_leaves_all_as_it_was(
    #[values("trap '' XFSZ", "ulimit -c 0")] setting: &str,
) {
    let project = furnished();
    let bless = "test scenarios/bumper.toml --target rcx --bless";
    for (command, name) in WRITERS.into_iter().chain([(bless, "")]) {
        let command = command.replace("{}", name);
        project.soarlet(&command).exits(0);
        if command == bless {
            project.append(
                "scenarios/bumper.soar",
                "sp {say (state <s> ^heading back) --> (write)}",
            );
        }
        let before = contents(&project.path(""));
        let status = Command::new("sh")
            .args([
                "-c",
                &format!("{setting}; ulimit -f 1; exec \"$0\" {command}"),
            ])
            .arg(env!("CARGO_BIN_EXE_soarlet"))
            .current_dir(project.path(""))
            .output()
            .unwrap()
            .status;
        assert!(
            matches!(status.code(), None | Some(2)),
            "{command}: {status}"
        );
        assert!(before == contents(&project.path("")), "{command}");
    }
}

#[test]
fn chunks_stay_when_nothing_is_learned() {
    let project = furnished();
    project
        .soarlet("run scenarios/sorter-learn.toml --chunks c.soar")
        .exits(0);
    let learned = project.read("c.soar");
    let ran = project.soarlet("run scenarios/sorter.toml --chunks c.soar");
    ran.exits(0).says("nothing was learned");
    assert!(learned.contains(":chunk") && project.read("c.soar") == learned);
}

#[cfg(unix)]
#[test]
fn streams_and_a_jobs_summary_are_added_to_and_links_are_written_through() {
    let project = Project::starter();
    let script = r#"set -e
        test="$0 test --target native --markdown"
        $test /dev/stdout | cat > piped
        { echo mine; $test /dev/stdout; echo mine; } > redirected
        echo mine > summary; export GITHUB_STEP_SUMMARY=$PWD/summary
        $test "$GITHUB_STEP_SUMMARY"
        : > linked; ln -s linked link; $test link --html /dev/null --junit /dev/null; test -L link"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_soarlet")]);
    assert!(
        shell
            .current_dir(project.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    for (name, mine) in [
        ("piped", 0),
        ("redirected", 2),
        ("summary", 1),
        ("linked", 0),
    ] {
        let text = project.read(name);
        assert!(
            text.contains("## soarlet PASSED") && text.contains("</details>"),
            "{name}"
        );
        assert_eq!(text.matches("mine\n").count(), mine, "{name}");
    }
}

#[test]
fn shards_that_bless_at_once_lose_no_row() {
    let project = Project::starter();
    for name in 1..6 {
        project.write(
            &format!("scenarios/{name}.toml"),
            "agent = 'bumper.soar'\ndecisions = 2",
        );
    }
    std::thread::scope(|scope| {
        for shard in 1..=6 {
            let (project, command) = (
                &project,
                format!("test --target rcx --bless --shard {shard}/6"),
            );
            scope.spawn(move || project.soarlet(&command).exits(0));
        }
    });
    project
        .soarlet("test --target rcx")
        .exits(0)
        .prints("PASSED: 7 passed\n");
}
