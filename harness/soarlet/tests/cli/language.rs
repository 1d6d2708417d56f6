//! Agents that only partly run on a target, or only partly as in Soar.

use std::process::Command;

use rstest::rstest;

use crate::support::{ECHO, Project, checkout};

#[rstest]
fn a_rule_that_needs_the_host_stops_the_brick_only_when_it_fires(
    #[values("100000", "0.5", "(sqrt 4)")] value: &str,
) {
    let project = Project::echo("");
    let rule = format!("sp {{rare (state <s> ^io.input-link.sensor-1 7) --> (<s> ^n {value})}}");
    project.write("echo.soar", format!("{ECHO}{rule}"));
    let checked = project.soarlet("check echo.toml").exits(0);
    checked.says("echo.soar:7:").says("if `rare` fires");
    project.soarlet("run echo.toml --target rcx").exits(0);

    project.append("echo.toml", "\n[[input]]\nat = 2\nset = { sensor-1 = 7 }");
    project.soarlet("run echo.toml").exits(0);
    let ran = project.soarlet("run echo.toml --target rcx").exits(1);
    ran.says("fault at decision 2: needs the host")
        .says("in `rare`");
}

#[test]
fn symbols_that_the_brick_cannot_order_are_a_fault() {
    let words = Vec::from_iter((10..30).map(|n| format!("\"word-{n}\"")));
    let input = format!(
        "[[input]]\nat = 1\nset = {{ word = [{}] }}",
        words.join(", ")
    );
    let project = Project::echo(&input);
    let rule = "sp {late (state <s> ^io.input-link.word { <w> > word }) --> (write <w>)}";
    project.write("echo.soar", rule);
    project.soarlet("run echo.toml").exits(0).prints("word-29");
    let ran = project.soarlet("run echo.toml --target rcx").exits(1);
    ran.says("lacks the names to compare `word-");
}

#[test]
fn a_phase_that_does_not_settle_is_warned_of() {
    let project = Project::echo("trace = false");
    project.write(
        "echo.soar",
        "sp {flicker (state <s> ^superstate nil -^on) --> (<s> ^on yes)}",
    );
    for command in ["run echo.toml", "run echo.toml --target rcx", "test ."] {
        project
            .soarlet(command)
            .exits(0)
            .says("max-elaborations in decision 1");
    }
}

/// Needs `python3` with `soar-sml`.
#[test]
fn a_folder_of_agents_is_compared_with_soar() {
    let project = Project::empty();
    let rule = |actions| format!("sp {{rule (state <s> ^superstate nil -^n) --> {actions}}}\n");
    let coin = "sp {toss :o-support (state <s> ^superstate nil) --> (<s> ^side heads tails ^n 0)}
        sp {call (state <s> ^side <x> ^n <n>) --> (<s> ^operator <o> + =) (<o> ^name <x>)}
        sp {count (state <s> ^operator <o> ^n <n>) --> (<s> ^n <n> - (+ <n> 1))}";
    project.write("agents/coin.soar", coin);
    project.write("agents/whole.soar", "source parts/part.soar\n");
    project.write("agents/parts/part.soar", rule("(write <s>) (succeeded)"));
    project.write("agents/recall.soar", "smem --enable\n");
    project.write("agents/outside.soar", rule("(exec look)"));
    // Soar drops one of two equality tests.
    project.write(
        "agents/odd.soar",
        "sp {odd (state <s> ^type { nil state }) --> (halt)}
sp {even (state <s> ^superstate { nil state }) --> (halt)}",
    );
    let output = Command::new("python3")
        .arg("-B")
        .arg(checkout("tools/soar_compare.py"))
        .args([
            "agents",
            "--decisions",
            "20",
            "--soarlet",
            env!("CARGO_BIN_EXE_soarlet"),
        ])
        .current_dir(project.path(""))
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let verdicts = printed.lines().take_while(|line| !line.is_empty());
    assert_eq!(
        Vec::from_iter(verdicts.filter_map(|line| line.split(':').next())),
        [
            "agents/coin.soar agrees, given the same indifferent choices",
            "agents/odd.soar differs",
            "agents/outside.soar faults",
            "agents/recall.soar needs another memory or reinforcement learning",
            "agents/whole.soar agrees",
        ],
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert_eq!(output.status.code(), Some(1));
}
