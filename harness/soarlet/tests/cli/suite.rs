//! Choosing scenarios, and spreading them over threads and machines.

use crate::support::Project;

fn five() -> Project {
    let project = Project::echo("");
    for name in ["a/one", "a/two", "b/three", "b/four", "b/five"] {
        let scenario = "agent = '../../echo.soar'\ndecisions = 1\ntrace = false";
        project.write(&format!("scenarios/{name}.toml"), scenario);
    }
    project
}

fn names(project: &Project, options: &str) -> Vec<String> {
    let ran = project.soarlet(&format!("test --target native {options}"));
    let grid = ran.exits(0).stdout;
    let rows = grid.lines().skip(1).take_while(|row| !row.is_empty());
    let names = rows.filter_map(|row| row.split(' ').next());
    names.map(String::from).collect()
}

#[test]
fn a_new_project_passes_on_native_and_rcx() {
    let ran = Project::starter().soarlet("test --target native,rcx");
    let ran = ran.exits(0).prints("PASSED: 2 passed").prints("rcx: .text");
    assert_eq!(ran.prints("mean cycles").stderr, "");
}

#[test]
fn shards_hold_each_scenario_once() {
    let project = five();
    let shards = [1, 2, 3].map(|index| names(&project, &format!("--shard {index}/3")));
    assert_eq!(shards.each_ref().map(Vec::len), [2, 2, 1]);
    let mut together = shards.concat();
    together.sort();
    assert_eq!(together, names(&project, "--jobs 4"));
}

#[test]
fn filters_and_paths_choose_scenarios() {
    let project = five();
    let filtered = names(&project, "--filter one --filter b/f");
    assert_eq!(filtered, ["a/one", "b/five", "b/four"]);
    let named = names(&project, "scenarios/a scenarios/a/one.toml");
    assert_eq!(named, ["a/one", "a/two"]);
}

#[test]
fn reports_do_not_depend_on_jobs() {
    let project = five();
    let [one, many] = [1, 5].map(|jobs| {
        let ran = project.soarlet(&format!("test --jobs {jobs} --html r.html"));
        (ran.exits(0).stdout, project.read("r.html"))
    });
    assert_eq!(one, many);
}

#[test]
fn a_bad_scenario_does_not_stop_the_others() {
    let project = five();
    project.write("scenarios/a/one.toml", "decisions = 1");
    let ran = project.soarlet("test --target native").exits(2);
    ran.prints("4 passed, 1 in error")
        .says("`agent` is missing");
}
