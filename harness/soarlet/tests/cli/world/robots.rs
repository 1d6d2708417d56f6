//! What the robots are there to show.

use rstest::rstest;

use crate::support::Project;

/// Counts to 40 twelve times over, within the decision, whenever the light changes.
const DAWDLE: &str = "
sp {dawdle*start :o-support (state <s> ^io.input-link.sensor-2)
    --> (<s> ^a 0 ^b 0 ^c 0 ^d 0 ^e 0 ^f 0 ^g 0 ^h 0 ^i 0 ^j 0 ^k 0 ^l 0)}
sp {dawdle*count :o-support (state <s> ^{ << a b c d e f g h i j k l >> <counter> } { <n> < 40 })
    --> (<s> ^<counter> <n> - ^<counter> (+ <n> 1))}
";

#[test]
fn a_slow_agent_loses_the_line_on_the_brick_alone() {
    let project = Project::race("expect = { laps = { min = 1 }, off_line = { max = 40 } }");
    let test = "test my.toml --target native,rcx";
    // The host's trace is to stay the same.
    project.soarlet(&format!("{test} --bless")).exits(0);
    project.add_rules("follower.soar", DAWDLE);
    let ran = project.soarlet(test).exits(1).prints("1 passed, 1 failed");
    ran.prints("my on rcx:\n  my.toml:8: expected `laps` to be at least 1, but it is 0")
        .prints("expected `off_line` to be at most 40 mm, but it is ");
}

#[test]
fn the_host_loses_the_line_too_when_it_is_given_a_slow_pace() {
    let project = Project::race("");
    assert!(project.soarlet("run my.toml").figure("off_line") < 40.0);
    project.replace("my.toml", "decision_ms = 2", "decision_ms = 100");
    assert!(project.soarlet("run my.toml").figure("off_line") > 80.0);
}

#[rstest]
fn the_learner_thinks_once_for_each_move_whatever_the_noise(
    #[values("native", "rcx")] target: &str,
    #[values(3, 25)] noise: u32,
) {
    let project = Project::robots("learner", "");
    project.replace("learner.toml", "noise = 3", &format!("noise = {noise}"));
    let command = format!("run learner.toml --target {target} --chunks chunks.soar");
    let ran = project.soarlet(&command).exits(0);
    assert!(ran.stdout.rfind(",impasse,") < ran.stdout.rfind(",learn,"));
    assert_eq!(ran.stdout.matches(",learn,").count(), 3);
    assert_eq!(project.read("chunks.soar").matches("sp {").count(), 3);
}

#[test]
fn without_chunks_the_learner_crawls() {
    let project = Project::robots("learner", "");
    let [on, off] = ["learner", "learner-off"]
        .map(|name| project.soarlet(&format!("run {name}.toml")).exits(0));
    assert!(on.figure("distance") > 4.0 * off.figure("distance"));
    assert!(!off.stdout.contains(",learn,"));
}

#[test]
fn a_bumper_that_feels_nothing_stays_against_the_first_wall() {
    let project = Project::robots("bumper", "");
    project.replace("bumper.toml", "sensor-1 =", "# ");
    project.replace("bumper.toml", "sensor-3 =", "# ");
    let ran = project.soarlet("run bumper.toml").exits(1);
    ran.says("expected `bumps` to be at least 4, but it is 1")
        .says("expected `longest_contact` to be at most 2 s");
}
