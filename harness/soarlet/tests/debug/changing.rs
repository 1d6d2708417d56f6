//! Changing the rules, settings and memory of an agent that runs.

use std::fs;

use rstest::rstest;

use crate::support::{COUNTER, Folder, assert_has, checkout};

const BY_TENS: &str = "sp {apply*count (state <s> ^operator.name count ^count <n>) --> (<s> ^count <n> - (+ <n> 10))}";

fn count_after(folder: &Folder, commands: &str) -> String {
    folder.after(commands, "print (* ^count *)")
}

#[rstest]
#[case::between_decisions("step 2", "step", 11)]
#[case::at_its_breakpoint("step 2; break apply*count; run; break -c", "step", 11)]
#[case::before_its_phase("step 2; run -p 3", "step", 11)]
#[case::after_it_fired("step 2; run -p 4", "step 2", 12)]
#[case::brought_back("step 5", "back 3; step", 11)]
#[case::kept_in_its_place("step 2", "step 3; back 2", 11)]
#[case::kept_in_the_middle("step 2; run -p 3", "step 3; back 2", 11)]
#[case::after_init("step 5; run -e 2", "init; step 3; back", 10)]
fn a_rule_is_replaced_where_the_run_stands(
    #[case] before: &str,
    #[case] after: &str,
    #[case] count: u32,
    #[values("--decisions 99", "--heap 4000")] options: &str,
) {
    let folder = Folder::rules(COUNTER).with(options);
    let answer = count_after(&folder, &format!("{before}; {BY_TENS}; {after}"));
    assert_eq!(answer, format!("(S1 ^count {count})\n"));
}

#[test]
fn what_an_excised_rule_supports_goes_in_the_next_wave() {
    let rules = "sp {shine (state <s> ^superstate nil) --> (<s> ^light on)}";
    let answer = Folder::rules(rules).after("step", "excise shine; matches -r; watch 4 -p 0; step");
    assert_has(
        &answer,
        "Retractions:\n  shine\nRetracting shine\n<=WM: (S1 ^light on)\n",
    );
}

/// Every kind of node is built beside live tokens, and taken away again.
#[rstest]
fn rules_that_are_typed_run_as_those_of_a_file(
    #[files("../../scenarios/conformance/*.soar")] path: std::path::PathBuf,
) {
    let rules = fs::read_to_string(checkout("").join(path)).unwrap();
    let shown = "run 8; print <ts> -d 4 -s; print -c -f";
    let loaded = Folder::rules(&rules).session(shown);
    let typed = Folder::rules("sp {other (state <s> ^other 1) --> (halt)}");
    fs::write(typed.path("b.soar"), &rules).unwrap();
    let twice = "source b.soar; run -e 4; source b.soar; run 3; excise --all; source b.soar; init";
    let typed = typed.session(format!("{twice}; srand 0; echo from here; {shown}"));
    let unnumbered = |text: &str| text.replace(|it: char| it.is_ascii_digit(), "");
    let (_, rest) = typed.stdout.split_once("from here\n").expect(&typed.stderr);
    assert_eq!(unnumbered(rest), unnumbered(&loaded.stdout));
}

#[test]
fn a_rule_may_take_several_lines() {
    let script = "sp {hello # a } in a comment\r\n (state <s> ^superstate nil)\r\n\r\n -->\r\n\
                  (write |a; b}|)\r\n}; watch 0\r\nstep\r\n";
    let session = Folder::rules(COUNTER).session(script);
    assert_eq!(
        (&*session.stdout, &*session.stderr),
        ("Added hello.\na; b}\n", "")
    );
}

#[test]
fn a_rule_that_is_never_closed_fails_the_script() {
    let session = Folder::rules(COUNTER).session("echo\nsp {open (state <s> ^a 1)\nstep\n");
    assert_eq!(session.status, Some(2));
    assert_has(&session.stderr, "line 2: error: this rule is never closed");
}

#[rstest]
#[case::a_later_error("source b.soar", "b.soar:3")]
#[case::too_deep(&format!("sp {{count (state <s> ^a 1) {}{} --> (halt)}}", "-{(<s> ^b 1) (<s> ^c 1) ".repeat(5), "}".repeat(5)), "nest at most")]
#[case::no_room(&format!("sp {{count (state <s> ^a 1) --> (write {})}}", "x ".repeat(60)), "no room")]
fn after_an_error_the_agent_is_as_it_was(
    #[case] command: &str,
    #[case] message: &str,
    #[values("step", "run -p 7")] start: &str,
) {
    let folder = Folder::rules(COUNTER).with("--heap 1700");
    fs::write(folder.path("b.soar"), "excise --all\nchunk always\nbogus\n").unwrap();
    let rest = "print -a -f; chunk; step 3; print <s>";
    let session = folder.session(format!("{start}\n{command}\n{rest}"));
    assert_has(&session.stderr, message);
    assert_eq!(session.stdout, folder.answer(&format!("{start}; {rest}")));
}

#[test]
fn a_duplicate_is_left_out_with_a_warning() {
    let again = "sp {again (state <x> ^operator.name start) --> (<x> ^count 0)}; production";
    let answer = Folder::rules(COUNTER).answer(again);
    assert_has(&answer, "it is a duplicate of `apply*start`");
    assert_has(&answer, "4 productions");
}

#[test]
fn a_seed_that_is_typed_overrides_the_option_and_no_other_setting_restarts_it() {
    let dice = "sp {roll (state <s> ^superstate nil -^operator) -->
        (<s> ^operator <a> + =, <b> + =, <c> + =) (<a> ^name a) (<b> ^name b) (<c> ^name c)}";
    let seeded = |seed| Folder::rules(dice).with(&format!("--seed {seed}"));
    assert_eq!(
        seeded(1).after("srand 2", "run 30"),
        seeded(2).answer("run 30")
    );
    assert_ne!(seeded(1).answer("run 30"), seeded(2).answer("run 30"));
    assert_eq!(
        seeded(1).after("run 5; chunk always", "run 30"),
        seeded(1).after("run 5", "run 30")
    );
}

#[test]
fn chunk_only_heeds_the_rules_that_were_loaded_before_it() {
    let rules =
        "sp {mark (state <s> ^superstate.superstate nil) --> (force-learn <s>) (<s> ^marked t)}
                 sp {give (state <s> ^marked t ^superstate <top>) --> (<top> ^gift 1)}";
    let answer = Folder::rules(rules).answer("chunk only; step");
    assert_has(&answer, "Learned chunk*1");
}

#[test]
fn an_element_that_a_rule_made_can_be_removed() {
    let folder = Folder::rules(COUNTER);
    let element = folder.after("step 3", "print -i (* ^count *)");
    let (timetag, _) = element[1..].split_once(':').unwrap();
    let answer = folder.after(&format!("step 3; wm remove {timetag}; step; back"), "step");
    assert_has(&answer, "(start)");
}

#[test]
fn single_elements_and_paths_change_one_input_link() {
    let edits = "input set ball.x 1; wm add B1 ^y 2; input set ball.y 3; print B1; wm remove 6; \
                 step; input set ball.z 4; input";
    let answer = Folder::rules(COUNTER).answer(edits);
    assert_has(&answer, "(B1 ^x 1 ^y 3)\n");
    assert_has(&answer, "(I2 ^ball B2)\n(B2 ^z 4)\n");
}

#[test]
fn a_scenario_completes_commands_here_too() {
    let name = "scenarios/commands/handshake";
    let answer = Folder::copy(name, name).answer("watch 0; run; back 5; run");
    assert_eq!(
        answer
            .matches("three moves\nThe agent halted in decision 7.")
            .count(),
        2
    );
}

#[rstest]
fn no_command_writes_over_what_is_not_its_own(
    #[values("save agent @", "save chunks @", "ctf @ print S1")] command: &str,
    #[values("sorter.soar", "notes.soar")] file: &str,
) {
    let folder = Folder::sorter();
    fs::write(folder.path("notes.soar"), "# mine\n").unwrap();
    let before = fs::read(folder.path(file)).unwrap();
    let session = folder.session(format!("run 4; {}", command.replace('@', file)));
    assert_has(&session.stderr, &format!("cannot write {file}"));
    assert_eq!(fs::read(folder.path(file)).unwrap(), before);
}

#[test]
fn an_answer_replaces_the_last_or_is_added_to_it() {
    let folder = Folder::rules(COUNTER);
    folder.answer("ctf out echo one; ctf out echo two; ctf -a out echo three");
    assert_eq!(
        fs::read_to_string(folder.path("out")).unwrap(),
        "two\nthree\n"
    );
}

#[rstest]
#[case("(state <s> ^reward-link <r> ^superstate nil)")]
#[case("(state <s> ^superstate nil ^epmem.present-id 1)")]
#[case("(state <s> ^superstate nil) (<any> ^name count)")]
fn a_late_rule_finds_all_that_it_would_have_in_a_file(
    #[case] conditions: &str,
    #[values("step 2", "step; run -p")] start: &str,
) {
    let late = format!("{start}; sp {{late {conditions} --> (write found)}}; watch 0");
    assert_has(&Folder::rules(COUNTER).after(&late, "step"), "found\n");
}

#[test]
fn a_phase_that_is_cut_short_says_so() {
    let rules = "sp {flicker (state <s> ^superstate nil -^on) --> (<s> ^on t)}";
    let answer = Folder::rules(rules).answer("max-elaborations 3; run -p 2; stats");
    assert_has(&answer, "Warning: the phase ends at max-elaborations");
    assert_has(&answer, "3 elaboration cycles");
}
