//! No agent that the brick accepts overruns its stack, and an overrun would not pass unnoticed.

use rstest::rstest;
use soarlet_kernel::brick::{MAX_EXPRESSION_NESTING, MAX_NEGATION_NESTING};

use crate::image::Image;
use crate::support::Project;

/// What an interrupt may add at the deepest point, and the guard below that.
const INTERRUPT_BYTES: u64 = 48;

/// A result that is learned from a rule with these conditions on `<top>`, and has this value.
fn learner(conditions: &str, value: &str) -> String {
    format!(
        "chunk always
        sp {{seed (state <s> ^superstate nil) --> (<s> ^n 1 ^next <s>)}}
        sp {{result (state <s> ^superstate <top>) (<top> ^superstate nil ^n <n>) {conditions}
            --> (<top> ^result {value})}}
        sp {{stop (state <s> ^result) --> (halt)}}"
    )
}

fn negations(depth: usize) -> String {
    // Each level denies the one inside it, and the outermost holds for want of `^absent`.
    let open = (0..depth).map(|level| format!("-{{ (<top> ^next <v{level}>) "));
    let nest = String::from_iter(open) + &"(<top> ^n 1) }".repeat(depth);
    learner(&nest.replacen("^next", "^absent", 1), "1")
}

fn arithmetic(depth: usize) -> String {
    let value = format!("{}<n>{}", "(+ <n> ".repeat(depth), ")".repeat(depth));
    learner("", &value)
}

fn long_rule(length: usize) -> String {
    let links = (0..length).map(|n| format!("(<v{n}> ^next <v{}>)", n + 1));
    learner(
        &format!("(<top> ^next <v0>) {}", String::from_iter(links)),
        "1",
    )
}

/// A result that goes up through every state, and is learned in each.
fn deep_goals(depth: usize) -> String {
    format!(
        "chunk always
        sp {{top (state <s> ^superstate nil) --> (<s> ^depth 1)}}
        sp {{down (state <s> ^superstate.depth <d>) --> (<s> ^depth (+ <d> 1))}}
        sp {{bottom (state <s> ^depth {depth} ^superstate <up>) --> (<up> ^done yes)}}
        sp {{up (state <s> ^done yes ^superstate <up>) (<up> ^depth) --> (<up> ^done yes)}}
        sp {{stop (state <s> ^superstate nil ^done yes) --> (halt)}}"
    )
}

#[rstest]
#[case::negations(negations(MAX_NEGATION_NESTING))]
#[case::arithmetic(arithmetic(MAX_EXPRESSION_NESTING))]
#[case::long_rule(long_rule(40))]
#[case::deep_goals(deep_goals(12))]
fn the_deepest_agents_leave_room_for_an_interrupt(#[case] rules: String) {
    let project = Project::empty();
    project.write("deep.soar", rules);
    let ran = project.soarlet("run deep.soar --target rcx --metrics m.csv");
    ran.exits(0).prints(",learn,").prints(",halt,");
    let deepest = project.column("m.csv", "stack_bytes").into_iter().max();
    let room = Image::new().elf.stack.len() as u64;
    assert!(deepest.unwrap() + INTERRUPT_BYTES <= room, "{deepest:?}");
}

#[rstest]
#[case::negations(negations(MAX_NEGATION_NESTING + 1), 2, "deep.soar:")]
#[case::arithmetic(arithmetic(MAX_EXPRESSION_NESTING + 1), 1, "in `result`, calls nest at most")]
fn deeper_nesting_is_refused_for_the_brick_or_faults_as_it_fires(
    #[case] rules: String,
    #[case] status: i32,
    #[case] cause: &str,
) {
    let project = Project::empty();
    project.write("deep.soar", rules);
    project.soarlet("run deep.soar").exits(0).prints(",halt,");
    let ran = project.soarlet("run deep.soar --target rcx");
    ran.exits(status).says(cause);
}

#[test]
fn an_endless_goal_stack_ends_in_a_named_fault_with_no_more_stack() {
    let project = Project::empty();
    project.write(
        "sink.soar",
        "sp {idle (state <s> ^type state) --> (<s> ^idle yes)}",
    );
    let ran = project.soarlet("run sink.soar --target rcx --metrics m.csv");
    ran.exits(1).says("fault at decision");
    let stack = project.column("m.csv", "stack_bytes");
    assert!(
        stack.len() > 30 && stack.last() == stack.get(5),
        "{stack:?}"
    );
}

#[test]
fn an_overrun_stops_the_run() {
    let (project, mut image) = (Project::starter(), Image::new());
    image.limit_stack(40);
    project.write("my.elf", image.file);
    let ran = project.soarlet("run scenarios/bumper.toml --firmware my.elf");
    ran.exits(3).says("the stack went below");
}
