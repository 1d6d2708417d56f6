//! Mistakes in commands, and scripts as editors save them.

use std::fs;

use rstest::rstest;

use crate::support::{COUNTER, Folder, assert_has};

#[rstest]
#[case(
    "prnt S1",
    "there is no command `prnt`\n  = help: did you mean `print`?"
)]
#[case("bogus", "`help` lists the commands")]
#[case("help xyzzy", "there is no command `xyzzy`")]
#[case("step many", "invalid value 'many'")]
#[case("step 0", "see `help step`")]
#[case("watch 6", "0..=5")]
#[case("print 99", "no element has the timetag 99")]
#[case("run -p -o", "cannot be used with")]
#[case("sp {count (state <s> ^a <b>) --> (<c> ^d 1)}", "typed:1")]
#[case("source missing.soar", "cannot read `missing.soar`")]
#[case("excise", "see `help production`")]
#[case("excise apply*cont", "did you mean `apply*count`?")]
#[case("chunk bottom-only perhaps", "write `on` or `off`")]
#[case("srand 99999999999", "a whole number of 32 bits")]
#[case("production find S1", "a pattern has an identifier")]
#[case("wm add S1 ^io 1", "the architecture's to change")]
#[case("wm add S7 ^a 1", "no identifier `S7`")]
#[case("time time step", "cannot hold each other")]
#[case("unalias zz", "there is no alias `zz`")]
#[case("cd nowhere", "there is no such directory")]
#[case("popd", "there has been no `pushd`")]
#[case("print S9", "no identifier `S9` is in working memory")]
#[case("print <o>", "there is no <o> now")]
#[case("print (S1)", "a pattern has an identifier")]
#[case("print |count", "a `|` is not closed")]
#[case("matches apply*cont", "did you mean `apply*count`?")]
#[case("break count é", "there is no rule or chunk `é`")]
#[case("break --clear count", "there is no breakpoint on `count`")]
#[case("explain", "no chunk has been learned yet")]
#[case("explain count", "`count` was loaded, not learned")]
#[case("input set a", "<VALUES>")]
#[case("input set a = 1", "without `=`")]
#[case("input set a..b 1", "has an empty attribute")]
#[case("input set a 99999999999999999999", "out of range")]
#[case("input set a 9000000000000000000", "out of this target's range")]
#[case("input set a 1e999", "out of range")]
#[case(&format!("input set {}a 1", "a.".repeat(80)), "at most 80 attributes")]
#[case("rete a.soar", "ends in .dot or .gv")]
#[case("rete a.soar/r.dot", "cannot write a.soar/r.dot")]
fn a_mistake_is_named_and_changes_nothing(#[case] command: &str, #[case] message: &str) {
    let folder = Folder::rules(COUNTER);
    let session = folder.session(format!("# first\n{command}\nbreak\ninput\n"));
    assert_eq!(session.status, Some(2));
    assert_has(&session.stderr, "line 2: error: ");
    assert_has(&session.stderr, message);
    assert_eq!(session.stdout, "No breakpoints.\n(I2)\n");
    assert_eq!(fs::read_to_string(folder.path("a.soar")).unwrap(), COUNTER);
}

#[rstest]
#[case::windows("\u{feff}step\r\n\r\n\tprint  S1 # all\r\n".into())]
#[case::utf_16("\u{feff}step\r\nprint S1".encode_utf16().flat_map(u16::to_le_bytes).collect())]
#[case::old_mac("# all\rstep\rprint S1\r".into())]
#[case::quit("step\nprint S1\nquit\nstep\n".into())]
fn a_script_means_the_same_however_it_is_saved(#[case] script: Vec<u8>) {
    let folder = Folder::rules(COUNTER);
    let session = folder.session(script);
    assert_eq!(session.status, Some(0));
    assert_eq!(session.stdout, folder.answer("step; print S1"));
}

#[rstest]
#[case(vec![b'x'; 70_000], "line 1: a line may have at most 64 KiB")]
#[case(b"\nprint \xff\n".to_vec(), "line 2: stream did not contain valid UTF-8")]
fn what_is_no_script_is_refused(#[case] script: Vec<u8>, #[case] message: &str) {
    let session = Folder::rules(COUNTER).session(script);
    assert_eq!(session.status, Some(2));
    assert_has(&session.stderr, message);
}

#[test]
fn rules_that_do_not_load_start_no_session() {
    let session = Folder::rules("sp {broken").session("help");
    assert_eq!((session.status, &*session.stdout), (Some(2), ""));
    assert_has(&session.stderr, "a.soar:1");
}

#[test]
fn help_covers_every_command() {
    let folder = Folder::rules(COUNTER);
    let list = folder.answer("help");
    let lines = list.lines().take_while(|line| !line.is_empty());
    let names = Vec::from_iter(lines.filter_map(|line| line.split_whitespace().next()));
    assert!(names.contains(&"matches"));
    for name in names.into_iter().filter(|&name| name != "help") {
        let usage = format!("Usage: {name}");
        assert_has(&folder.answer(&format!("help {name}")), &usage);
    }
}
