//! A scratch folder in which `soarlet debug` reads a script.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// Counts for ever, one step in each decision.
pub const COUNTER: &str = "
sp {start (state <s> ^superstate nil -^count) --> (<s> ^operator <o>) (<o> ^name start)}
sp {apply*start (state <s> ^operator.name start) --> (<s> ^count 0)}
sp {count (state <s> ^count <n>) --> (<s> ^operator <o>) (<o> ^name count)}
sp {apply*count (state <s> ^operator.name count ^count <n>) --> (<s> ^count <n> - (+ <n> 1))}
";

pub fn checkout(path: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    root.join(path)
}

pub struct Folder {
    directory: TempDir,
    arguments: String,
}

pub struct Session {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    fn new(arguments: &str) -> Self {
        Self {
            directory: TempDir::new().unwrap(),
            arguments: arguments.to_owned(),
        }
    }

    /// `a.soar` with these rules.
    pub fn rules(rules: &str) -> Self {
        let folder = Self::new("a.soar");
        fs::write(folder.path("a.soar"), rules).unwrap();
        folder
    }

    /// Copies of a scenario of the checkout and its agent, each without its extension.
    pub fn copy(scenario: &str, agent: &str) -> Self {
        let files = [format!("{scenario}.toml"), format!("{agent}.soar")];
        let names = files.each_ref().map(|it| it.rsplit('/').next().unwrap());
        let folder = Self::new(names[0]);
        for (file, name) in files.iter().zip(names) {
            fs::copy(checkout(file), folder.path(name)).unwrap();
        }
        folder
    }

    /// The agent that `soarlet new` writes.
    pub fn bumper() -> Self {
        let name = "harness/soarlet/src/starter/bumper";
        Self::copy(name, name)
    }

    /// An agent that ties in decision 2, and learns to break that tie in decision 3.
    pub fn sorter() -> Self {
        Self::copy(
            "scenarios/baseline/sorter-learn",
            "scenarios/baseline/sorter",
        )
    }

    pub fn with(mut self, options: &str) -> Self {
        self.arguments += &format!(" {options}");
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_soarlet"));
        command.arg("debug").args(self.arguments.split(' '));
        command.current_dir(self.directory.path());
        command
    }

    pub fn session(&self, script: impl AsRef<[u8]>) -> Session {
        fs::write(self.path("script"), script).unwrap();
        let script = File::open(self.path("script")).unwrap();
        let output = self.command().stdin(script).output().unwrap();
        Session {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// What these commands print. They are set apart by `; `, and none may fail.
    #[track_caller]
    pub fn answer(&self, commands: &str) -> String {
        let session = self.session(commands.replace("; ", "\n"));
        assert_eq!((session.status, &*session.stderr), (Some(0), ""));
        session.stdout
    }

    /// What `commands` print after those `before` them.
    #[track_caller]
    pub fn after(&self, before: &str, commands: &str) -> String {
        let whole = self.answer(&format!("{before}; {commands}"));
        whole.strip_prefix(&self.answer(before)).unwrap().to_owned()
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in\n{text}");
}
