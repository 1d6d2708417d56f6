//! Worlds that are refused, each with its place and its cause.

use rstest::rstest;

use crate::support::Project;

#[rstest]
#[case("seconds = 3", "", "the key `seconds` is missing")]
#[case("seconds = 3", "seconds = 601", "from 1 to 600")]
#[case("seconds = 3", "seconds = nan", "from 1 to 600")]
#[case("seconds = 3", "seconds = '3'", "expected a number, not this string")]
#[case("seconds = 3", "second = 3", "unknown key `second`")]
#[case("decision_ms = 2", "decision_ms = 0", "at least 1")]
#[case("[500, 300], [0, 300]", "", "three corners or more")]
#[case("[0, 300]", "[0, 300], [0, 0]", "same place as the next")]
#[case("[0, 300]", "[0, 300, 0]", "expected a point")]
#[case("[0, 300]", "[0, 1e9]", "from -100000 to 100000")]
#[case("[0, 300]", &"[0, 300], ".repeat(98), "may have 100 corners")]
#[case("radius = 150", "radius = 151", "too short for bends")]
#[case("sensor-2", "sensor-4", "unknown key `sensor-4`")]
#[case(
    "\"light\"",
    "'sonar'",
    "expected \"light\", \"touch\" or \"rotation\""
)]
#[case("\"light\"", "{ ahead = 5 }", "the key `kind` is missing")]
#[case("\"light\"", "{ kind = 'light', from = 5 }", "unknown key `from`")]
#[case("\"light\"", "{ kind = 'touch', from = 135, to = -135 }", "to = 225")]
#[case("speed = 800", "wheels = ['motor-a', 'motor-a']", "two motors")]
#[case("speed = 800", "axle = 0", "from 10 to 2000")]
#[case("[world]", "input = []\n[world]", "cannot have `input`")]
#[case("[world]", "expect = []\n[world]", "[world.expect]")]
#[case("[world]", "[world]\nwalls = [[0, 0], [9, 9]]", "two points or more")]
#[case(
    "[world]",
    "[world]\nwalls = [[[0, 79], [900, 79]]]",
    "starts in a wall"
)]
#[case("[world]", &format!("[world]\nwalls = [[{}]]", "[0, 0], ".repeat(1001)), "1000 points")]
#[case("[world]", "[world]\nexpect.bumps = 0", "needs a world with walls")]
#[case("[world]", "[world]\nexpect.laps = '> 1'", "`{ min = 1 }`")]
#[case("[world]", "[world]\nexpect.laps = {}", "expects nothing")]
#[case("[world]", "[world]\nexpect.laps = { min = 2, max = 1 }", "more than")]
#[case("\"light\"", "'rotation'", "needs a wheel")]
#[case(
    "\"light\"",
    "{ kind = 'rotation', wheel = 'left', gear = 5 }",
    "1364 rpm"
)]
#[case("[world]", "[world]\nrobots.twin = {}", "`twin` starts on `robot`")]
#[case(
    "[world]",
    "[world]\nrobots.twin = { start = [0, 900], agent = 'absent.soar' }",
    "absent.soar"
)]
#[case("[world]", "[world]\nobjects = [[0, 900]]", "give each a name")]
#[case("[world]", "[world]\nobjects.robot = [0, 900]", "already a robot")]
#[case("[world]", "[world]\nobjects.time = [0, 900]", "cannot be a name")]
#[case(
    "[world]",
    "[world]\nobjects.a = [0, 900]\nexpect.a.laps = 1",
    "needs a robot"
)]
#[case(
    "[world]",
    "[world]\nexpect.ends = { from = [0, 0], by = 2 }",
    "expects nothing"
)]
#[case(
    "[world]",
    "[world]\ndark = [{ centre = [0, 0], radius = 9, hole = 9 }]",
    "from 0 to 8"
)]
#[case(
    "[world]",
    "[world]\nmessages = [{ at = 4, message = 1 }]",
    "from 0 to 3"
)]
fn a_bad_world(#[case] old: &str, #[case] new: &str, #[case] cause: &str) {
    let project = Project::race("");
    project.replace("my.toml", old, new);
    let ran = project.soarlet("run my.toml").exits(2);
    assert_eq!(ran.says("--> my.toml:").says(cause).stdout, "");
}

#[rstest]
#[case("follower.soar --svg my.svg", "--svg needs a scenario with a [world]")]
#[case("follower.soar --record x.toml", "--record needs --port, or a [world]")]
#[case("my.toml --svg wheels.soar", "this command reads it")]
#[case("my.toml --record my.toml", "this command reads it")]
fn a_bad_option(#[case] arguments: &str, #[case] cause: &str) {
    let ran = Project::race("").soarlet(&format!("run {arguments}"));
    ran.exits(2).says(cause);
}
