//! Scenarios with a `[world]`.

mod bad_input;
mod devices;
mod drives;
mod robots;
mod slips;

use std::fs;

use crate::support::{Project, Ran, checkout};

/// A robot so quick that a lap takes two seconds, for the agent `follower.soar`.
const RACE: &str = r#"
[world]
seconds = 3
decision_ms = 2
track = { corners = [[0, 0], [500, 0], [500, 300], [0, 300]], radius = 150 }
robot = { sensor-2 = "light", speed = 800, lag_ms = 15 }
"#;

impl Project {
    /// The robots that are shipped, and `my.toml`, which has this agent and these further lines.
    fn robots(agent: &str, lines: &str) -> Self {
        let project = Self::empty();
        for file in fs::read_dir(checkout("scenarios/robots")).unwrap() {
            let file = file.unwrap();
            let name = file.file_name().into_string().unwrap();
            fs::copy(file.path(), project.path(&name)).unwrap();
        }
        project.write("my.toml", format!("agent = '{agent}.soar'\n{lines}"));
        project
    }

    fn race(lines: &str) -> Self {
        Self::robots("follower", &format!("{RACE}{lines}"))
    }

    fn add_rules(&self, file: &str, rules: &str) {
        self.write(file, self.read(file) + rules);
    }
}

impl Ran {
    /// A figure of the journey that `run` has told of.
    #[track_caller]
    fn figure(&self, name: &str) -> f64 {
        let mut words = self.stderr.split([' ', ',', '\n']);
        let value = words.find(|&word| word == name).and(words.next());
        value.expect(&self.stderr).parse().unwrap()
    }
}
