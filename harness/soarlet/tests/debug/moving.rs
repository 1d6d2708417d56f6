//! `step`, `run`, `back`, `init`, `break`, `watch` and `input`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use rstest::rstest;

use crate::support::{COUNTER, Folder, assert_has};

/// Makes a random choice in every decision.
const DICE: &str = "
sp {roll (state <s> ^superstate nil -^operator) -->
    (<s> ^operator <a> + =, <b> + =, <c> + =) (<a> ^name a) (<b> ^name b) (<c> ^name c)}";

#[test]
fn run_stops_where_the_scenario_does_and_can_go_on() {
    let folder = Folder::rules(COUNTER).with("--decisions 2");
    assert_eq!(
        folder.answer("run; run; step 3"),
        "     1:    O: O1 (start)\n     2:    O: O2 (count)\n\
         After decision 2. Another `run` adds 2 decisions.\n     \
         3:    O: O3 (count)\n     4:    O: O4 (count)\n\
         After decision 4. Another `run` adds 2 decisions.\n     \
         5:    O: O5 (count)\n     6:    O: O6 (count)\n     7:    O: O7 (count)\n"
    );
}

#[rstest]
#[case("run -d", "step")]
#[case("run -e", "step -e")]
#[case("run 3", "step; step 2")]
fn run_with_a_count_or_a_unit_steps(#[case] run: &str, #[case] step: &str) {
    let folder = Folder::rules(COUNTER);
    assert_eq!(folder.answer(run), folder.answer(step));
}

#[test]
fn a_halt_ends_the_run_and_an_interrupt_only_stops_it() {
    let rules = "sp {rest (state <s> ^count 1) --> (interrupt)}
                 sp {end (state <s> ^count 3) --> (write |done in | <s> (crlf) bye) (halt)}";
    assert_eq!(
        Folder::rules(&format!("{COUNTER}{rules}")).answer("watch 0; run; run; step"),
        "The agent interrupted itself in decision 2.\ndone in S1\nbye\n\
         The agent halted in decision 4.\n\
         The agent halted in decision 4. `back` and `init` lead on.\n"
    );
}

#[rstest]
#[case(1, "     2:    O: O2 (count)\n")]
#[case(2, "--- apply phase ---\n")]
#[case(3, "Retracting count\n")]
#[case(4, "<=WM: (S1 ^count 0)\n")]
#[case(5, " --> (S1 ^count 0 -) :O\n")]
fn each_watch_level_adds_its_lines(#[case] level: u8, #[case] line: &str) {
    let shown = |level| Folder::rules(COUNTER).after("step", &format!("watch {level}; step"));
    assert_has(&shown(level), line);
    assert!(!shown(level - 1).contains(line));
}

#[test]
fn a_breakpoint_stops_while_its_rule_still_matches() {
    let folder = Folder::rules(COUNTER);
    let stop = "watch 0; break apply*start; run";
    assert_eq!(
        folder.answer(stop),
        "Breakpoint on apply*start.\n\
         In the apply phase of decision 1. About to fire: apply*start\n"
    );
    assert_has(&folder.after(stop, "matches apply*start"), "1 complete");
    assert!(!folder.after(stop, "print S1").contains("^count"));
    assert_has(&folder.after(stop, "step; print S1"), "^count 0");
}

#[rstest]
#[case("break apply*count count; run; run; run; break --clear; step")]
#[case("step 1; step -e 2; step -e; step; step -e; step")]
fn pausing_changes_nothing_that_a_run_shows(#[case] commands: &str) {
    let folder = Folder::rules(COUNTER);
    let paused = folder.answer(&format!("watch 5; {commands}; step 4"));
    let lines = paused.lines();
    let lines = lines.filter(|it| !it.starts_with("In the ") && !it.starts_with("Breakpoint "));
    let trace = String::from_iter(lines.map(|line| format!("{line}\n")));
    assert!(trace.len() < paused.len());
    assert!(folder.answer("watch 5; step 12").starts_with(&trace));
}

#[test]
fn breakpoints_are_listed_and_cleared() {
    let commands = "break start count; break; break -c start; break; break -c; break";
    let answer = Folder::rules(COUNTER).answer(commands);
    assert_eq!(answer, "count\nstart\ncount\nNo breakpoints.\n");
}

#[rstest]
#[case::random_choices(Folder::rules(DICE), "")]
#[case::chunks(Folder::sorter(), "")]
#[case::after_init(Folder::sorter(), "step 3; init; ")]
#[case::edits(
    Folder::bumper(),
    "input set sensor-1 3; step; init; input add a.b 1; "
)]
fn what_is_taken_back_happens_again(#[case] folder: Folder, #[case] before: &str) {
    let start = format!("{before}watch 5; step 2");
    let stretch = "print <ts> -d 9; print -c; step 7; print <ts> -d 9; print -c -f";
    assert_eq!(
        folder.after(&format!("{start}; step 7; back 7"), stretch),
        folder.after(&start, stretch)
    );
}

#[test]
fn back_leaves_a_pause_and_stops_at_the_start() {
    let folder = Folder::rules(COUNTER);
    let answer = folder.after("step 3; step -e", "back; back 99");
    assert_eq!(answer, "After decision 3.\nBefore decision 1.\n");
}

#[test]
fn an_edit_overrides_the_scenario_and_lasts_until_an_earlier_one() {
    let folder = Folder::bumper();
    let edited = "step 3; input set sensor-1 900; step";
    assert_eq!(folder.after("step 4", "input"), "(I2 ^sensor-1 50)\n");
    assert_eq!(folder.after(edited, "input"), "(I2 ^sensor-1 900)\n");
    let again = format!("{edited}; back 3; step 3");
    assert_eq!(folder.after(&again, "input"), "(I2 ^sensor-1 900)\n");
    let changed = format!("{edited}; back 3; input set x 1; step 3");
    assert_eq!(folder.after(&changed, "input"), "(I2 ^sensor-1 50 ^x 1)\n");
}

#[rstest]
#[case(
    "set a -1 +2 0.5 |12| |x y| nan",
    "(I2 ^a -1 ^a 2 ^a 0.5 ^a |12| ^a nan ^a |x y|)"
)]
#[case("set ball.x 1; input set ball.y 2", "(I2 ^ball B1)\n(B1 ^x 1 ^y 2)")]
#[case("add b.x 1; input add b.x 2", "(I2 ^b B1 ^b B2)\n(B1 ^x 1)\n(B2 ^x 2)")]
#[case("set b.x 1; input set c 1; input remove b.x c", "(I2 ^b B1)\n(B1)")]
#[case("set |a.b| |\\||", "(I2 ^|a.b| |\\||)")]
fn the_input_link_can_be_changed(#[case] edit: &str, #[case] link: &str) {
    let answer = Folder::rules(COUNTER).answer(&format!("input {edit}; input"));
    assert_eq!(answer.trim_end(), link);
}

#[test]
fn init_runs_the_scenario_again_with_the_chunks() {
    let sorter = Folder::sorter();
    assert_has(&sorter.answer("step 2"), "2:    ==>S: S2 (operator tie)");
    let again = sorter.after("step 4", "init; step 2");
    assert_has(&again, "Before decision 1, with 1 chunk.\n     1:    O: O1");
    assert_has(&again, " (drop)\n");

    let answer = Folder::bumper().after("step 5; input set x 1; init; step", "input");
    assert_eq!(answer, "(I2 ^sensor-1 1023)\n");
}

#[test]
fn a_fault_fails_the_script_but_can_be_looked_at_and_taken_back() {
    let rules = "max-goal-depth 3\nsp {never (state <s> ^a 1) --> (halt)}";
    let session = Folder::rules(rules).session("run\nprint -s\nback\nstep\ninit\nstep\n");
    assert_eq!((session.status, &*session.stderr), (Some(1), ""));
    assert_has(&session.stdout, "Fault at decision 3: goal depth");
    assert_has(&session.stdout, "\n      ==>S: S3 (state no-change)\nAfter");
    assert_has(&session.stdout, "0 chunks.\n     1:    ==>S: S2");
}

#[test]
fn a_full_heap_can_be_looked_at_wherever_it_fills() {
    let mut faults = 0;
    for bytes in (1500..5000).step_by(80) {
        let folder = Folder::sorter().with(&format!("--heap {bytes}"));
        let script = "step 9\nprint <ts> -d 9 -s -c -f\npreferences\nmatches\nrete r.dot\nback\n";
        let session = folder.session(script);
        assert!(matches!(session.status, Some(0..=2)), "{}", session.stderr);
        faults += usize::from(session.stdout.contains("out of memory"));
    }
    assert!(faults > 5);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_run_and_the_session_goes_on() {
    let folder = Folder::rules(COUNTER);
    let mut command = folder.command();
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let script = b"run 5000000\nprint --stack\n";
    child.stdin.take().unwrap().write_all(script).unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next();
    let signal = format!("kill -INT {}", child.id());
    Command::new("sh").args(["-c", &signal]).status().unwrap();
    let rest = Vec::from_iter(lines.map(Result::unwrap));
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_has(&rest[rest.len() - 2], "Stopped. After decision ");
    assert_eq!(rest[rest.len() - 1], "==>S: S1");
}
