//! The devices in a world, which must come to the same on the host and on the brick.

use rstest::rstest;

use crate::support::{Project, Ran};

/// Has `conditions` on its input link `<in>` and output link `<out>`.
fn rule(name: &str, conditions: &str, actions: &str) -> String {
    format!(
        "sp {{{name} (state <s> ^io <io>) (<io> ^input-link <in> ^output-link <out>) {conditions} --> {actions}}}\n"
    )
}

fn project(rules: &[String], world: &str) -> Project {
    let project = Project::robots("my", &format!("trace = false\n[world]\n{world}"));
    project.write("my.soar", rules.concat() + "source operators.soar");
    project
}

/// Also sees that what it recorded replays on the other targets.
fn drive(project: &Project, target: &str) -> Ran {
    let ran = project
        .soarlet(&format!("run my.toml --target {target} --record seen.toml"))
        .exits(0);
    for other in ["native", "rcx"].into_iter().filter(|&it| it != target) {
        let replay = project.soarlet(&format!("run seen.toml --target {other}"));
        assert_eq!(replay.exits(0).stdout, ran.stdout);
    }
    ran
}

const SECONDS: &str = "seconds = 3\nrobot = { speed = 1000, lag_ms = 0 }\n";

/// At a metre a second, each millimetre is a millisecond.
#[rstest]
fn a_timer_keeps_time_whatever_else_the_agent_does(
    #[values("native", "rcx")] target: &str,
    #[values(0, 20)] more: usize,
) {
    let mut rules = vec![
        rule("time", "", "(<out> ^timer.ms 2000)"),
        rule(
            "go",
            "-(<out> ^timer.status complete)",
            "(<out> ^motor-a forward ^motor-c forward)",
        ),
    ];
    // A quarter of these fire in every decision.
    let other = |n| {
        let name = if n % 4 == 0 { "wait" } else { "other" };
        format!(
            "sp {{other*{n} (state <s> ^operator <o> +) (<o> ^name {name}) --> (<o> ^note {n})}}\n"
        )
    };
    rules.extend((0..more).map(other));
    let project = project(&rules, SECONDS);
    let distance = project
        .soarlet(&format!("run my.toml --target {target}"))
        .exits(0)
        .figure("distance");
    println!("{target}, {more} more rules: {distance} ms");
    assert!((2000.0..=2025.0).contains(&distance), "{distance}");
}

#[rstest]
fn distance_goes_with_power(
    #[values("native", "rcx")] target: &str,
    #[values(10, 50, 85)] power: u8,
) {
    let go = format!("(<out> ^motor-a forward ^motor-c forward ^power-a {power} ^power-c {power})");
    let project = project(
        &[rule("go", "", &go)],
        "seconds = 2\nrobot = { speed = 1000 }",
    );
    let distance = project
        .soarlet(&format!("run my.toml --target {target}"))
        .exits(0)
        .figure("distance");
    println!("{target}, power {power}: {distance} mm");
    assert!(
        (distance / f64::from(power) - 19.2).abs() < 0.4,
        "{distance}"
    );
}

#[rstest]
fn commands_end_in_order_and_the_malformed_get_an_error(#[values("native", "rcx")] target: &str) {
    let commands = [
        ("slow", "timer", "^ms 500"),
        ("quick", "timer", "^ms 100"),
        ("negative", "timer", "^ms -1"),
        ("empty", "timer", ""),
        ("first", "tone", "^hz 440 ^ms 200"),
        ("low", "tone", "^hz 30 ^ms 200"),
        ("large", "send", "^message 256"),
    ];
    let mut rules = Vec::from_iter(commands.map(|(name, kind, rest)| {
        rule(
            name,
            "",
            &format!("(<out> ^{kind} <c>) (<c> ^name {name} {rest})"),
        )
    }));
    rules.push(rule(
        "second",
        "(<out> ^timer <t>) (<t> ^name quick ^status)",
        "(<out> ^tone <c>) (<c> ^name second ^hz 440 ^ms 100)",
    ));
    rules.push(rule(
        "tell",
        "(<out> ^<kind> <c>) (<c> ^name <name> ^status <status>)",
        "(write <name> |=| <status>)",
    ));
    let ran = drive(&project(&rules, "seconds = 1\nrobot = {}"), target);
    let mut told = Vec::from_iter(
        ran.stdout
            .lines()
            .filter_map(|it| Some(it.split_once(",write,,,")?.1)),
    );
    told[..4].sort();
    let errors = ["empty=error", "large=error", "low=error", "negative=error"];
    assert_eq!(
        told,
        [
            errors,
            [
                "quick=complete",
                "first=complete",
                "second=complete",
                "slow=complete"
            ]
        ]
        .concat()
    );
    assert!((ran.figure("sound") - 0.3).abs() < 0.01);
}

#[rstest]
fn the_ninth_timer_is_an_error(#[values("native", "rcx")] target: &str) {
    let rules = [rule(
        "nine",
        "",
        &format!("(<out> {})", "^timer.ms 100 ".repeat(9)),
    )];
    let ran = drive(&project(&rules, "seconds = 1\nrobot = {}"), target);
    let count = |status| {
        ran.stdout
            .matches(&format!("output,,timer.status,{status}"))
            .count()
    };
    assert_eq!([count("complete"), count("error")], [8, 1]);
}

/// The new timer is made in the decision that drops the old, and can get its very cell.
#[rstest]
fn a_timer_that_is_replaced_starts_again(#[values("native", "rcx")] target: &str) {
    let rules = [
        rule("now", "(<in> ^seconds { <n> < 2 })", "(<s> ^now <n>)"),
        rule("soon", "(<s> ^now <n>)", "(<s> ^soon <n>)"),
        rule(
            "time",
            "(<in> ^seconds <n>) (<s> ^soon <n>)",
            "(<out> ^timer.ms 1500 ^tone <t>) (<t> ^hz 900 ^ms 1500)",
        ),
    ];
    let ran = drive(&project(&rules, "seconds = 3\nrobot = {}"), target);
    assert!(!ran.stdout.contains("status"));
    assert!((ran.figure("sound") - 2.0).abs() < 0.03);
}

#[rstest]
fn the_world_gives_keys_messages_and_a_battery(#[values("native", "rcx")] target: &str) {
    let rules = [
        rule("key", "(<in> ^key <key>)", "(write <key>)"),
        rule("message", "(<in> ^message <n>)", "(write <n>)"),
        rule(
            "battery",
            "(<in> ^battery { <mv> > 7450 < 7550 })",
            "(write low)",
        ),
    ];
    let world = r#"seconds = 1
        messages = [{ at = 0.3, message = 5 }, { at = 0.7, message = 6 }, { at = 0.72, message = 7 }]
        robot = { battery = 7500, keys = [{ key = "prgm", at = 0.1 }, { key = "view", at = 0.5 }] }"#;
    let ran = drive(&project(&rules, world), target);
    let told = ran
        .stdout
        .lines()
        .filter_map(|it| Some(it.split_once(",write,,,")?.1));
    // The last two messages overlap, and both are lost.
    assert_eq!(Vec::from_iter(told), ["low", "prgm", "5", "view"]);
}

#[rstest]
fn two_robots_count_to_ten_by_message(#[values("native", "rcx")] target: &str) {
    let answer = rule(
        "answer",
        "(<in> ^message { <n> < 10 })",
        "(<out> ^display <n> ^send.message (+ <n> 1))",
    );
    let world = "seconds = 2\nrobot = {}\nrobots.other = { agent = 'other.soar', start = [500, 0] }
        expect = { sent = 5, display = 8, other = { sent = 5, display = 9 } }";
    let project = project(
        &[answer.clone(), rule("open", "", "(<out> ^send.message 1)")],
        world,
    );
    project.write("other.soar", answer + "source operators.soar");
    drive(&project, target);
}

#[rstest]
fn the_fault_of_another_robot_fails_the_run(#[values("native", "rcx")] target: &str) {
    let project = project(
        &[],
        "seconds = 2\nrobot = {}\nrobots.other = { agent = 'other.soar', start = [500, 0] }",
    );
    project.write(
        "other.soar",
        "soar max-goal-depth 5\nsp {nothing (state <s> ^never so) --> (halt)}",
    );
    let ran = project.soarlet(&format!("run my.toml --target {target}"));
    ran.exits(1)
        .says("robot `other`: fault at decision 5: goal depth");
}

#[rstest]
#[case("x = { max = -1 }", "`x` to be at most -1 mm, but it is 388 mm")]
#[case(
    "heading = { min = 170, max = 190 }",
    "`heading` to be from 170 to 190°, but it is 0°"
)]
#[case("display = 3", "`display` to be 3, but it showed no number")]
#[case(
    "can.at_rest = { max = 1 }",
    "`at_rest` of `can` to be at most 1 s, but it is "
)]
#[case(
    "can.ends = { from = [0, 0], max = 50 }",
    "`can` to end at most 50 mm from [0, 0], but it is 501 mm"
)]
#[case(
    "can.ends = { from = [0, 0], min = 400, by = 1 }",
    "from [0, 0] by 1 s, but that took 1.55 s"
)]
fn an_outcome_says_where_and_when(#[case] bound: &str, #[case] message: &str) {
    let world =
        format!("seconds = 2.01\nrobot = {{}}\nobjects.can = [200, 0]\n[world.expect]\n{bound}");
    let project = project(
        &[rule("go", "", "(<out> ^motor-a forward ^motor-c forward)")],
        &world,
    );
    project.soarlet("run my.toml").exits(1).says(message);
}

/// Before there were devices to pay for, the monitor took 9,446 of this agent's 46,233 cycles.
#[test]
fn an_agent_with_only_raw_sensors_and_motors_pays_for_no_other_device() {
    let sensors = "(<in> ^sensor-1 > 5 ^sensor-2 > 5 ^sensor-3 > 5)";
    let project = project(
        &[rule("go", sensors, "(<out> ^motor-a forward)")],
        "seconds = 5\nrobot = {}",
    );
    project
        .soarlet("run my.toml --target rcx --metrics my.csv")
        .exits(0);
    let kernel = project.column("my.csv", "cycles");
    // The first 30 ms go on letting go of the Run key.
    let monitor = (4970 * 16_000 - kernel.iter().sum::<u64>()) / kernel.len() as u64;
    println!("{monitor} cycles a decision outside the kernel");
    assert!(monitor <= 9446 + 46_233 / 50, "{monitor}");
}
