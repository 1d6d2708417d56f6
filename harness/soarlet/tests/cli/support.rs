//! A scratch project, and assertions on what the binary does there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const HEADER: &str = "decision,event,depth,subject,value\n";

/// Copies `^sensor-1` and `^ball.color` to the output link, and waits.
pub const ECHO: &str = "
sp {echo*sensor (state <s> ^io <io>) (<io> ^input-link.sensor-1 <v> ^output-link <out>)
    --> (<out> ^sensor <v>)}
sp {echo*color (state <s> ^io <io>) (<io> ^input-link.ball.color <v> ^output-link <out>)
    --> (<out> ^color <v>)}
sp {wait (state <s> ^superstate nil -^operator.name wait) --> (<s> ^operator <o>) (<o> ^name wait)}
";

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(path)
}

pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// What `soarlet new` writes.
    pub fn starter() -> Self {
        let project = Self::empty();
        project.soarlet("new .").exits(0);
        project
    }

    /// `echo.toml`, which runs [`ECHO`] for three decisions and has these further lines.
    pub fn echo(lines: &str) -> Self {
        let project = Self::empty();
        project.write("echo.soar", ECHO);
        let scenario = format!("agent = \"echo.soar\"\ndecisions = 3\n{lines}");
        project.write("echo.toml", scenario);
        project
    }

    /// Copies of the benchmark scenarios, without their traces.
    pub fn benchmarks() -> Self {
        let project = Self::empty();
        project.copy(&checkout("scenarios/baseline"), "");
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Copies the files of a folder into one of the project's.
    pub fn copy(&self, from: &Path, to: &str) {
        for file in fs::read_dir(from).unwrap() {
            let file = file.unwrap();
            let name = Path::new(to).join(file.file_name());
            self.write(name.to_str().unwrap(), fs::read(file.path()).unwrap());
        }
    }

    pub fn append(&self, name: &str, text: &str) {
        self.write(name, self.read(name) + text);
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replacen(old, new, 1));
    }

    /// The figures in one column of a CSV file.
    pub fn column(&self, file: &str, name: &str) -> Vec<u64> {
        let mut reader = csv::Reader::from_path(self.path(file)).unwrap();
        let column = reader.headers().unwrap().iter().position(|it| it == name);
        let cells = reader
            .records()
            .map(|row| row.unwrap()[column.unwrap()].parse());
        cells.map(Result::unwrap).collect()
    }

    pub fn soarlet(&self, arguments: &str) -> Ran {
        let output = Command::new(env!("CARGO_BIN_EXE_soarlet"))
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        Ran {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Standard output holds this.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no `{text}` in\n{}",
            self.stdout
        );
        self
    }

    /// Standard error holds this.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in\n{}",
            self.stderr
        );
        self
    }
}
