//! `print`, `preferences`, `matches`, `explain`, `rete`, and the manual's own sessions.

use std::fs;

use rstest::rstest;

use crate::support::{COUNTER, Folder, assert_has, checkout};

#[test]
fn the_sessions_in_the_manual_are_true() {
    let manual = fs::read_to_string(checkout("docs/debugger.md")).unwrap();
    let blocks = manual.split("```console\n").skip(1);
    let sessions = Vec::from_iter(blocks.map(|block| block.split("```").next().unwrap()));
    assert_eq!(sessions.len(), 3);
    for (session, folder) in
        sessions
            .iter()
            .zip([Folder::bumper(), Folder::sorter(), Folder::bumper()])
    {
        let (mut commands, mut answers) = (Vec::new(), String::new());
        for line in session.lines().filter(|line| !line.starts_with("$ ")) {
            match line.strip_prefix("soar> ") {
                Some(command) => commands.push(command),
                None => answers += &format!("{line}\n"),
            }
        }
        assert_eq!(folder.answer(&commands.join("; ")), answers);
    }
}

#[test]
fn the_top_state_is_named_as_in_soar() {
    assert_eq!(
        Folder::rules(COUNTER).answer("print s1 --depth 2"),
        "(S1 ^io I1 ^superstate nil ^type state)\n(I1 ^input-link I2 ^output-link I3)\n"
    );
}

#[rstest]
#[case("(* ^colour red)", "(B1 ^colour red)\n(B3 ^colour red)\n")]
#[case("( <ts> ^* B1 )", "(S1 ^belt B1)\n(S1 ^brick B1)\n")]
#[case("(* ^* O2 +)", "(S1 ^operator O2 +)\n")]
#[case("(* ^colour |B1|)", "No element fits.\n")]
fn a_pattern_finds_elements(#[case] pattern: &str, #[case] found: &str) {
    let command = format!("print {pattern}");
    assert_eq!(Folder::sorter().after("step 2", &command), found);
}

#[test]
fn a_ring_is_printed_once() {
    let ring = Folder::sorter().after("step", "print B1 --depth 1000");
    assert_eq!(ring.lines().count(), 6);
}

#[test]
fn the_stack_and_its_names_agree() {
    let folder = Folder::sorter();
    let stop = "break sorter*apply*inspect*red; run";
    assert_eq!(
        folder.after(stop, "print --stack; print <o>"),
        "==>S: S1\n   ==>S: S2 (operator tie)\n      O: O5 (inspect)\n(O5 ^name inspect)\n"
    );
    assert_eq!(
        folder.after(stop, "print <s> <ss> <ts>"),
        folder.after(stop, "print S2 S1 S1")
    );
}

#[test]
fn printed_rules_and_chunks_load_again() {
    let source = Folder::sorter().after("step 4", "print --all --full");
    let reloaded = Folder::rules(&source);
    assert_eq!(reloaded.answer("print --chunks"), "chunk*1\n");
    assert_has(&reloaded.answer("step 2"), " (drop)\n");
}

#[test]
fn a_chunk_is_unknown_until_its_wave_has_run() {
    let folder = Folder::sorter();
    let stop = "break sorter*return*best; run";
    assert_eq!(folder.after(stop, "print --chunks"), "No chunks.\n");
    assert_has(&folder.after(stop, "step; print -c"), "\nchunk*1\n");
}

#[test]
fn preferences_have_their_support_and_their_rule() {
    let rules = "
        sp {both (state <s> ^superstate nil) --> (<s> ^operator <a> <b>) (<a> ^name a) (<b> ^name b)}
        sp {rank (state <s> ^operator <a> + <b> +) (<a> ^name a) (<b> ^name b)
            --> (<s> ^operator <a> < <b>)}
        sp {keep (state <s> ^operator.name b) --> (<s> ^kept 1)}";
    assert_eq!(
        Folder::rules(rules).after("step", "preferences; pref S1 ^kept; pref S1 io; pref S1 x"),
        "preference                      support  from\n\
         (S1 ^operator O1 (a) +)         :I       both\n\
         (S1 ^operator O2 (b) +)         :I       both\n\
         (S1 ^operator O2 (b) > O1 (a))  :I       rank\n\
         preference      support  from\n\
         (S1 ^kept 1 +)  :O       keep\n\
         S1 ^io is input, or the architecture's.\n\
         No preferences for S1 ^x.\n"
    );
}

#[rstest]
#[case(
    "(<i> ^size 1)",
    "`^size 1` fails at a.soar:2\n  <i> = I2: it has no such attribute"
)]
#[case("(<i> ^n > 2)", "<i> = I2: there is only (I2 ^n 1) (I2 ^n 2)\n")]
#[case("(<i> ^n |1|)", "there is only (I2 ^n 1) (I2 ^n 2)\n")]
#[case(
    "(<i> -^n 2)",
    "`-^n 2` fails at a.soar:2\n  <i> = I2: there is (I2 ^n 2)\n"
)]
#[case("-{(<i> ^b <b>) (<b> ^c red)}", "there is (I2 ^b B1) (B1 ^c red)\n")]
#[case(
    "(<i> ^n <x> ^n <y>)",
    "4 complete matches:\n  <s> = S1, <i> = I2, <x> = 1, <y> = 1\n"
)]
#[case(
    "(<i> ^n { <x> < 1.5 })",
    "1 complete match:\n  <s> = S1, <i> = I2, <x> = 1\n"
)]
#[case("(<i> ^<a> <v> ^<b> <w>)", "\n  and 4 more\n")]
fn matches_says_what_a_condition_finds(#[case] condition: &str, #[case] said: &str) {
    let rule = format!("sp {{r (state <s> ^io.input-link <i>)\n{condition} --> (halt)}}");
    let answer = Folder::rules(&rule).answer("input set n 1 2; input set b.c red; matches r");
    assert_has(&answer, said);
}

#[test]
fn matches_alone_lists_the_rules_that_match() {
    let answer = Folder::rules(COUNTER).after("step", "matches");
    assert_eq!(answer, "matches  rule\n      1  count\n");
}

/// The kernel folds a chain of more than twelve firings into one.
#[rstest]
fn a_condition_is_credited_to_its_rule_however_long_ago_that_fired(#[values(2, 40)] steps: u32) {
    let rules = format!(
        "sp {{begin (state <s> ^superstate.superstate nil -^n) --> (<s> ^operator <o>) (<o> ^name begin)}}
         sp {{look (state <s> ^operator.name begin ^superstate <top>) (<top> ^type state -^done)
             -{{(<top> ^x <x>) (<x> ^y 1)}} --> (<s> ^n 0)}}
         sp {{count (state <s> ^n {{ <n> < {steps} }}) --> (<s> ^operator <o>) (<o> ^from <n>)}}
         sp {{add (state <s> ^operator.from <n>) --> (<s> ^n <n> - (+ <n> 1))}}
         sp {{finish (state <s> ^n {steps} ^superstate <top>) -{{(<top> ^p <p>) (<p> ^q 1)}}
             --> (<top> ^result 1) (interrupt)}}"
    );
    let answer = Folder::rules(&rules)
        .with("--learn")
        .after("run", "explain");
    assert_has(&answer, "from 1 result of finish (a.soar:6).");
    assert_has(&answer, "(S1 ^superstate nil) was tested by begin (");
    assert_has(&answer, "(S1 ^type state) was tested by look (");
    assert_has(
        &answer,
        "^y 1)}\n           this absence was tested by look (",
    );
    assert_has(
        &answer,
        "^q 1)}\n           this absence was tested by finish (",
    );
    assert_eq!(answer.matches("was tested by").count(), 5);
}

#[test]
fn the_rete_shares_nodes_and_keeps_text_as_text() {
    let rules = r#"sp {one (state <s> ^a |"];x\\N&lt;|) --> (halt)}
                   sp {two (state <s> ^a |"];x\\N&lt;| ^b 1) --> (halt)}"#;
    let folder = Folder::rules(rules);
    folder.answer("rete \"my rete.dot\"; rete one.gv one");
    let graph = fs::read_to_string(folder.path("my rete.dot")).unwrap();
    let label = r#"[label="(state <s> ^a |\"];x\\\\N&amp;lt;|)" "#;
    assert_eq!(graph.matches(label).count(), 1, "{graph}");
    assert_has(&graph, "[label=\"two\" ");
    let part = fs::read_to_string(folder.path("one.gv")).unwrap();
    assert!(part.contains("\"one\"") && !part.contains("\"two\""));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let folder = Folder::rules("sp {r (state <s> ^superstate nil) --> (write |a\x1b[2Jb|)}");
    assert_eq!(folder.answer("watch 0; step"), "a\\u{1b}[2Jb\n");
}

#[test]
fn a_justification_is_there_while_it_supports_its_result() {
    let rules = "sp {give (state <s> ^superstate <top>) (<top> ^superstate nil ^io.input-link <in>)
        (<in> -^stop) -{(<in> ^wall <w>) (<w> ^near yes)} --> (<top> ^gift 1)}";
    let folder = Folder::rules(rules);
    assert_eq!(folder.after("step", "print -j"), "justify*1\n");
    let printed = folder.after("step", "print justify*1");
    assert_has(&printed, "sp {justify*1\n    :justification\n");
    assert_has(&printed, "    (I1 ^input-link I2)\n");
    assert_has(&printed, "    -(I2 ^stop *)\n");
    assert_has(&printed, "    -{(I2 ^wall *) (* ^near yes)}\n");
    assert_has(&printed, "    -->\n    (S1 ^gift 1 +)}\n");
    let stopped = folder.after("step; input set stop 1; watch 0 -j", "step; print -j");
    assert_eq!(stopped, "Retracting justify*1\nNo justifications.\n");
}

#[test]
fn the_aliases_of_an_agent_are_known_and_can_be_changed() {
    let folder = Folder::rules(&format!("alias io p -d 2 I1\n{COUNTER}"));
    assert_eq!(folder.answer("io"), folder.answer("print I1 --depth 2"));
    assert_eq!(
        folder.answer("alias s echo hello; s; unalias s; s"),
        "hello\n     1:    O: O1 (start)\n"
    );
}
