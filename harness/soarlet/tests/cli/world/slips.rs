//! Warnings of what rules expect and the robot lacks.

use rstest::rstest;
use soarlet_model::device::{Name, Role, Values};

use crate::support::{Project, checkout};

fn project(conditions: &str, actions: &str) -> Project {
    let project = Project::robots(
        "my",
        "trace = false\n[world]\nseconds = 1\nrobot = { sensor-1 = 'touch' }",
    );
    let rules = format!(
        "sp {{links (state <s> ^io <io>) (<io> ^input-link <in> ^output-link <out>)
         --> (<s> ^senses <in> ^limbs <out>) (<out> ^motor-b off)}}
         sp {{slip (state <s> ^senses <in> ^limbs <out>)
         {conditions} --> {actions} (<s> ^done yes)}}\nsource operators.soar"
    );
    project.write("my.soar", rules);
    project
}

#[rstest]
#[case("", "(<out> ^motor_c forward)", "did you mean `^motor-c`?")]
#[case("", "(<out> ^motor-a foward)", "did you mean `forward`?")]
#[case("", "(<out> ^motor-a Forward)", "did you mean `forward`?")]
#[case("(<in> ^sensor1 < 512)", "", "did you mean `^sensor-1`?")]
#[case("-(<in> ^compass)", "", "it has `^touch-1`, ")]
#[case("(<in> ^motor-a forward)", "", "input link has no `^motor-a`")]
#[case("(<in> ^touch-1 << free presed >>)", "", "did you mean `pressed`?")]
#[case("(<in> ^touch-1 1)", "", "it is one of `pressed`, `free`")]
#[case("(<in> ^sensor-1 > 1023)", "", "`^sensor-1` is never `> 1023`")]
#[case("", "(<out> ^power-a 255)", "an integer from 0 to 100")]
#[case("", "(<out> ^timer 500)", "write `(<out> ^timer <c>) (<c> ^ms N)`")]
#[case(
    "",
    "(<out> ^tone <t>) (<t> ^hertz 440 ^ms 9)",
    "no rule gives a `^tone` its `^hz`"
)]
#[case("(<out> ^timer.status done)", "", "it is one of `complete`, `error`")]
#[case("(<out> ^timer.staus complete)", "", "did you mean `^status`?")]
fn a_slip_is_told_with_its_line(
    #[case] conditions: &str,
    #[case] actions: &str,
    #[case] help: &str,
) {
    let project = project(conditions, actions);
    project
        .soarlet("check my.soar")
        .exits(0)
        .says("my.soar:4")
        .says(help);
    project
        .soarlet("deploy my.soar --port absent")
        .exits(3)
        .says(help);
    let ran = project.soarlet("test my.toml --target native").exits(0);
    assert!((ran.stdout + &ran.stderr).contains(help));
}

#[test]
fn a_world_knows_what_is_on_each_port() {
    let project = project("(<in> ^light-1 < 50 ^rotation-2 0)", "");
    let ran = project.soarlet("check my.toml").exits(0);
    ran.says("`robot` has a touch sensor on port 1")
        .says("`robot` has nothing on port 2");
}

#[test]
fn what_is_right_or_another_environments_draws_no_warning() {
    let project = project(
        "(<in> ^touch-1 <> free) (<out> ^timer.name mine)",
        "(<out> ^timer <t>) (<t> ^ms 5 ^name mine)",
    );
    project.write("eater.soar", "sp {eat (state <s> ^io <io>) (<io> ^input-link.food ^output-link <o>) --> (<o> ^move.direction north)}");
    let ran =
        project.soarlet("check my.toml eater.soar square.toml cans.toml relay.toml follower.toml");
    assert_eq!(ran.exits(0).stderr, "");
}

#[test]
fn the_manual_has_each_attribute_with_its_values() {
    let manual = std::fs::read_to_string(checkout("docs/robot.md")).unwrap();
    let values = |name: Name| match name.values() {
        Some(Values::Range(range)) => format!("{} to {}", range.start(), range.end()),
        Some(Values::OneOf(all)) => {
            Vec::from_iter(all.iter().map(|it| format!("`{}`", it.text()))).join(", ")
        }
        None => String::new(),
    };
    for &name in Name::ALL {
        let cell = match name.role() {
            Role::Input(_) | Role::Output(_) => values(name),
            Role::Command(all) => Vec::from_iter(
                all.iter()
                    .map(|&it| format!("`^{}` {}", it.text(), values(it))),
            )
            .join(", "),
            Role::Parameter(_) | Role::Value => continue,
        };
        let mut rows = manual.lines().map(|line| Vec::from_iter(line.split(" | ")));
        let row =
            rows.find(|row| row.len() == 3 && row[0].contains(&format!("`^{}`", name.text())));
        assert_eq!(row.map(|row| row[1]), Some(&*cell), "{name:?}");
    }
}
