//! The first cause that a failure names is the change.

use rstest::rstest;
use soarlet_elf::Sources;

use crate::image::Image;
use crate::support::Project;

const REPORTS: &str = "--junit r.xml --markdown r.md --html r.html";
const END: &str = "sp {motors*back";

/// The starter robot with a map of four places, blessed.
fn blessed() -> Project {
    let project = Project::starter();
    project.append(
        "scenarios/bumper.soar",
        "
sp {map (state <s> ^superstate nil) --> (<s> ^place 1 ^place 2 ^place 3 ^place 4)}
sp {nearest (state <s> ^heading <h> ^place { <p> < 2 }) --> (<s> ^near <p>)}
sp {quiet (state <s> ^heading <h>) --> (<s> ^quiet yes)}
sp {alarm (state <s> ^heading <h> -^quiet ^place <p> ^place <q>) --> (<s> ^alarm <p> ^alarm <q>)}
",
    );
    project.soarlet("test --target native,rcx --bless").exits(0);
    project
}

/// What each report has between backticks first after the start of its first problem.
fn first_causes(project: &Project, options: &str, headline: &str) -> [String; 4] {
    let ran = project
        .soarlet(&format!("test --target native,rcx {REPORTS}{options}"))
        .exits(1);
    let reports = [
        ran.stdout,
        project.read("r.xml"),
        project.read("r.md"),
        project.read("r.html"),
    ];
    reports.map(|report| {
        let (_, problem) = report.split_once(headline).expect(&report);
        let (_, cause) = problem.split_once("rule `").expect(&report);
        cause.lines().next().unwrap().to_owned()
    })
}

#[rstest]
#[case::a_new_cross_product(
    END,
    "sp {pairs (state <s> ^heading <h> ^place <a> ^place > <a>) --> (<s> ^pair <a>)}\n",
    "pairs` (new"
)]
#[case::a_new_rule_that_never_fires(
    END,
    "sp {idle (state <s> ^heading <h> ^place <a> ^place > <a> -^quiet) --> (halt)}\n",
    "idle` (new"
)]
#[case::a_new_rule_with_many_actions(
    END,
    "sp {notes (state <s> ^heading <h>) --> (<s> ^a <h> ^b <h> ^c <h> ^d <h>)}\n",
    "notes` (new"
)]
#[case::a_looser_test("< 2 }", "< 9 }", "nearest` (edited")]
#[case::a_further_join(
    "<h> ^place { <p> < 2 })",
    "<h> ^place { <p> < 2 } ^place <q>)",
    "nearest` (edited"
)]
#[case::data_that_other_rules_join(
    "^place 4)",
    "^place 4 ^place 0 ^place -1 ^place -2)",
    "map` (edited"
)]
#[case::a_guard_that_is_gone(
    "sp {quiet (state <s> ^heading <h>) --> (<s> ^quiet yes)}",
    "",
    "quiet` (removed"
)]
fn a_slower_run_names_the_rule_first(#[case] old: &str, #[case] new: &str, #[case] cause: &str) {
    let project = blessed();
    let new = if old == END {
        format!("{new}{END}")
    } else {
        new.to_owned()
    };
    project.replace("scenarios/bumper.soar", old, &new);
    project.replace("scenarios/bumper.toml", "400_000", "9_000_000");
    for found in first_causes(&project, "", "mean_cycles grew by") {
        assert!(found.starts_with(cause), "{found}");
    }
    assert!(!project.read("r.md").contains("soarlet_kernel"));
}

#[rstest]
#[case(
    "sensor-1 < 512",
    "sensor-1 < 40",
    "propose*back-away` (edited, scenarios/bumper.soar:12) no longer fires"
)]
#[case("^motor-c forward", "^motor-c reverse", "motors*ahead` (edited")]
#[case(
    "sp {map",
    "sp {greet (state <s> ^superstate nil) --> (write hello)}\nsp {map",
    "greet` (new, scenarios/bumper.soar:49) now fires"
)]
fn a_changed_trace_names_the_rule_first(#[case] old: &str, #[case] new: &str, #[case] cause: &str) {
    let project = blessed();
    project.replace("scenarios/bumper.soar", old, new);
    for found in first_causes(&project, "", " differs from ") {
        assert!(found.starts_with(cause), "{found}");
    }
}

#[test]
fn other_inputs_name_the_rules_that_no_longer_fire() {
    let project = blessed();
    project.replace("scenarios/bumper.toml", "sensor-1 = 50", "sensor-1 = 600");
    let ran = project.soarlet("test --target native").exits(1);
    ran.prints("rule `motors*back` (scenarios/bumper.soar:44) no longer fires; it did 1 time");
    project.remove("traces/baseline.csv");
    project
        .soarlet("test --target native")
        .exits(1)
        .prints("what fired in that decision: ");
}

#[test]
fn a_failure_of_the_worst_decision_breaks_that_one_down() {
    let project = Project::starter();
    project.replace("scenarios/bumper.toml", "decisions = 8", "decisions = 200");
    project.append("scenarios/bumper.soar", "
sp {once (state <s> ^heading back ^io <io> ^superstate <a>) --> (<s> ^a 1 ^a 2 ^a 3 ^a 4 ^a 5 ^a 6 ^a 7 ^a 8 ^a 9)}");
    project.replace(
        "scenarios/bumper.toml",
        "worst_cycles = 400_000",
        "worst_cycles = 1\nmean_cycles = 1",
    );
    let ran = project
        .soarlet("run scenarios/bumper.toml --target rcx")
        .exits(1);
    let first_row = |heading| {
        ran.stderr
            .split_once(heading)
            .unwrap()
            .1
            .lines()
            .nth(1)
            .unwrap()
    };
    assert!(
        first_row("of the worst decision").contains("`once`"),
        "{}",
        ran.stderr
    );
    assert!(
        first_row("of a mean decision").contains("`propose*wait`"),
        "{}",
        ran.stderr
    );
}

/// The image is one whose source differs in a function, and which is slower all over.
#[test]
fn an_edited_function_leads_a_diff_and_the_causes_of_a_slower_run() {
    let (project, mut image) = (blessed(), Image::new());
    project.write("old.elf", &image.file);
    let functions = image.by_cycles(&project);
    image.slow(&functions[0], functions.last().unwrap());
    let sources = soarlet_elf::section(&image.file, Sources::SECTION).unwrap();
    let start = sources.as_ptr() as usize - image.file.as_ptr() as usize;
    let digit = start
        + sources
            .windows(14)
            .position(|it| it == b"\nfn add_input ")
            .unwrap()
        + 14;
    image.file[digit] = if image.file[digit] == b'0' {
        b'1'
    } else {
        b'0'
    };
    project.write("my.elf", &image.file);

    let name = "soarlet_kernel::io::Agent::add_input (edited)";
    let ran = project
        .soarlet("test --target rcx --firmware my.elf")
        .exits(1);
    ran.prints(&format!("look first at {name}\n"));
    let table = project
        .soarlet("size --firmware my.elf --diff old.elf")
        .exits(0)
        .stdout;
    assert!(table.lines().nth(1).unwrap().ends_with(name), "{table}");
}

#[test]
fn a_pass_shows_gains_and_losses() {
    let project = blessed();
    project
        .soarlet("test --target rcx --markdown r.md")
        .exits(0);
    assert!(
        project
            .read("r.md")
            .contains("All 5 figures are those of the baseline.")
    );
    project.replace("scenarios/bumper.soar", "< 2 }", "< 0 }");
    project
        .soarlet("test --target rcx --markdown r.md")
        .exits(0);
    let summary = project.read("r.md");
    let row = summary
        .lines()
        .find(|it| it.starts_with("| bumper | rcx | mean_cycles |"));
    assert!(row.expect(&summary).contains("| -"), "{summary}");
}
