//! Each kind of bad input gets its cause, its place and status 2.

use rstest::rstest;

use crate::support::{ECHO, Project};

#[rstest]
#[case::not_toml("learn = yes", 3, "a scenario is a TOML file")]
#[case::unknown_key("Learn = true", 3, "unknown key `Learn`")]
#[case::mistyped("learn = 1", 3, "`true` or `false`")]
#[case::seed("seed = 4294967296", 3, "out of the range")]
#[case::unknown_target("targets = [\"nxt\"]", 3, "no target `nxt`")]
#[case::no_targets("targets = []", 3, "name a target")]
#[case::missing_log("log = \"gone.csv\"", 3, "no file gone.csv")]
#[case::single_brackets("[input]\nat = 1", 3, "[[input]]")]
#[case::no_at("[[input]]\nset = { a = 1 }", 3, "`at` is missing")]
#[case::at_zero("[[input]]\nat = 0", 4, "at least 1")]
#[case::boolean("[[input]]\nat = 1\nset = { a = true }", 5, "put it in quotes")]
#[case::float("[[input]]\nat = 1\nset = { a = 1.5 }", 5, "targets = [\"native\"]")]
#[case::tables_in_set("[[input]]\nat = 1\nset = { a = [{}] }", 5, "only under `add`")]
#[case::nested_array("[[input]]\nat = 1\nadd = { a = [[1]] }", 5, "not this array")]
#[case::huge("[[input]]\nat = 1\nset = { a = 99999999999999999999 }", 5, "range")]
#[case::empty_expectation("[[expect]]\nat = 1", 3, "expects nothing")]
#[case::late_expectation("[[expect]]\nat = 4\noperator = \"x\"", 4, "ends with decision 3")]
#[case::native_budget("[budget.native]\nheap = 1", 3, "unknown key `native`")]
#[case::unknown_budget("[budget.rcx]\ncycles = 1", 4, "mean_cycles")]
fn a_malformed_scenario(#[case] lines: &str, #[case] line: u32, #[case] cause: &str) {
    let project = Project::echo(lines);
    for command in ["run", "test", "check"] {
        let ran = project.soarlet(&format!("{command} echo.toml")).exits(2);
        let ran = ran.says(&format!("echo.toml:{line}:")).says(cause);
        assert!(command == "test" || ran.stdout.is_empty());
    }
}

#[rstest]
#[case("[".repeat(100_000))]
#[case("{ a = ".repeat(100_000))]
#[case(format!("{{ {}a = 1 }}", "a.".repeat(100_000)))]
fn endless_nesting_is_refused(#[case] value: String) {
    let project = Project::echo(&format!("[[input]]\nat = 1\nadd = {value}"));
    project.soarlet("run echo.toml").exits(2).says("echo.toml:");
}

#[rstest]
#[case("run gone.toml", "gone.toml")]
#[case("run gone.soar", "gone.soar")]
#[case("test gone", "gone")]
#[case("test", "scenarios")]
#[case("test . --filter zebra", "zebra")]
#[case("test . --shard 3/2", "I/N")]
#[case("test . --jobs 0", "--jobs")]
#[case("diff gone.csv gone.csv", "gone.csv")]
#[case("diff echo.toml echo.toml", "no header row")]
#[case("run echo.toml --target nxt", "the targets are")]
#[case("run echo.toml --firmware gone.elf", "gone.elf")]
#[case("size --firmware echo.soar", "ELF")]
#[case("size --target native", "no firmware")]
#[case("run echo.toml --target rcx --heap 60000", "bytes of heap")]
#[case("run echo.toml --metrics echo.toml/metrics.csv", "cannot write")]
#[case("run echo.toml --chunks echo.soar", "this command reads it")]
fn a_missing_file_or_a_bad_option(#[case] command: &str, #[case] cause: &str) {
    let project = Project::echo("");
    let ran = project.soarlet(command).exits(2).says(cause);
    assert_eq!(ran.stdout, "");
    assert_eq!(project.read("echo.soar"), ECHO);
}

#[test]
fn check_reports_every_malformed_rule() {
    let project = Project::echo("");
    let rules = "sp {one (state <s> ^superstate nil) --> (<x> ^a 1)}\nsp {two (state <s> ^a) --> (div 1)}\n";
    project.write("echo.soar", rules);
    for command in ["check echo.soar", "run echo.toml", "test ."] {
        let ran = project.soarlet(command).exits(2);
        ran.says("echo.soar:1:").says("echo.soar:2:");
    }
}

#[rstest]
#[case::input_out_of_range("[[input]]\nat = 2\nset = { sensor-1 = 100000 }", "", "echo.toml:3:")]
#[case::too_large("", &many_rules(), "heap")]
fn what_only_the_host_can_run(#[case] lines: &str, #[case] rules: &str, #[case] cause: &str) {
    let project = Project::echo(lines);
    project.write("echo.soar", format!("{ECHO}{rules}"));
    project.soarlet("run echo.toml").exits(0);
    project.soarlet("check echo.toml --target native").exits(0);
    project.soarlet("check echo.toml").exits(2).says(cause);
    project.soarlet("test .").exits(2).says(cause);
    let ran = project.soarlet("run echo.toml --target rcx").exits(2);
    assert_eq!(ran.says(cause).says("targets = [\"native\"]").stdout, "");

    project.replace(
        "echo.toml",
        "decisions",
        "targets = [\"native\"]\ntrace = false\ndecisions",
    );
    project.soarlet("check echo.toml").exits(0);
    project.soarlet("test .").exits(0).prints("not run");
    let ran = project.soarlet("run echo.toml --target rcx");
    ran.exits(2).says("leave out rcx");
}

#[test]
fn a_rule_file_need_fit_the_brick_only_if_that_is_asked() {
    let project = Project::empty();
    project.write("many.soar", many_rules());
    let ran = project.soarlet("check many.soar").exits(0);
    ran.prints("1000 rules")
        .prints("but not on rcx")
        .prints("heap");
    let ran = project.soarlet("check many.soar --target rcx");
    ran.exits(2).says("heap");
}

fn many_rules() -> String {
    let rule = |n| format!("sp {{r{n} (state <s> ^a{n} {n}) --> (<s> ^b{n} {n})}}\n");
    (0..1000).map(rule).collect()
}

#[test]
fn new_overwrites_nothing() {
    let project = Project::empty();
    project.write("traces/bumper.csv", "mine");
    project.soarlet("new .").exits(2).says("exists already");
    assert_eq!(project.read("traces/bumper.csv"), "mine");
    assert!(!project.path("scenarios").exists());
}

#[cfg(not(feature = "cortex-m0"))]
#[test]
fn a_build_without_unicorn_says_how_to_get_it() {
    let ran = Project::echo("").soarlet("run echo.toml --target cortex-m0");
    ran.exits(2).says("--features cortex-m0");
}
