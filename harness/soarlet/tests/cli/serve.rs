//! `soarlet serve`

use std::io::Write;
use std::process::{Command, Stdio};

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::Project;

fn command(project: &Project, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_soarlet"));
    command
        .arg("serve")
        .args(arguments.split(' '))
        .current_dir(project.path(""));
    command
}

/// The exit status and the answers.
fn serve(project: &Project, arguments: &str, lines: impl AsRef<[u8]>) -> (i32, Vec<Value>) {
    project.write("lines", lines);
    let lines = std::fs::File::open(project.path("lines")).unwrap();
    let ran = command(project, arguments).stdin(lines).output().unwrap();
    let answers = serde_json::Deserializer::from_slice(&ran.stdout).into_iter();
    (
        ran.status.code().unwrap(),
        answers.map(Result::unwrap).collect(),
    )
}

#[test]
fn every_target_answers_alike_and_the_recording_replays() {
    let project = Project::echo("");
    project.append(
        "echo.soar",
        "sp {ask (state <s> ^io.output-link <out>) --> (<out> ^arm.move <a> <b>)}",
    );
    let lines = [
        "\u{feff}{}\r",
        r#"{"set": {"sensor-1": [7, "7"], "ball": {"color": "a \"b\"\n\u0001"}, "odd key.": "x"}}"#,
        r#"{"add": {"ball": [{"color": "red"}]}, "remove": ["sensor-1"], "complete": ["arm.move"]}"#,
        r#"{"complete": ["arm.move"]}"#,
        "{}",
    ];
    for target in soarlet::targets::EMULATED {
        let (status, answers) = serve(
            &project,
            &format!("echo.toml --target {target} --record r.toml"),
            lines.join("\n"),
        );
        assert_eq!((status, answers.len()), (0, 5), "{answers:?}");
        let last = &answers[4];
        assert_eq!(
            (&last["decision"], &last["operator"], &last["halted"]),
            (&json!(5), &json!("wait"), &json!(false))
        );
        assert_eq!(last["cycles"].is_u64(), target.emulates().is_some());
        assert_eq!(answers[1]["output"]["sensor"], json!([7, "7"]));
        assert_eq!(answers[2]["output"]["arm.move.status"], json!(["complete"]));
        let output = json!({
            "arm": ["*"], "arm.move": ["*", "*"], "arm.move.status": ["complete", "complete"],
            "color": ["a \"b\"\n\u{1}", "red"],
        });
        assert_eq!(last["output"], output);
    }
    assert_eq!(project.soarlet("test r.toml --bless").exits(0).stderr, "");
    let trace = project.read("r.csv");
    assert!(
        trace.contains("3,output,,color,red")
            && trace.contains("4,output,,arm.move.status,complete")
    );
}

#[rstest]
#[case::empty("", "not JSON")]
#[case::cut_short(r#"{"set": "#, "not JSON")]
#[case::not_text(b"{\"set\": {\"a\": \"\xff\"}}", "not JSON")]
#[case::array("[]", "JSON object")]
#[case::unknown_key(r#"{"set": {"sensor-1": 2}, "sett": {}}"#, "`sett`")]
#[case::null(r#"{"set": {"sensor-1": 2, "a": {"b": null}}}"#, "`set.a.b`")]
#[case::float(r#"{"set": {"sensor-1": 0.5}}"#, "is a float")]
#[case::out_of_range(r#"{"set": {"sensor-1": 16384}}"#, "out of this target's range")]
#[case::objects_to_set(r#"{"set": {"a": [{}, {}]}}"#, "only under `add`")]
#[case::path(r#"{"remove": "sensor-1"}"#, "array of dotted paths")]
#[case::no_command(
    r#"{"remove": ["sensor-1"], "complete": ["move"]}"#,
    "no command at `move`"
)]
#[case::deep(format!("{{\"set\": {}1{}}}", "{\"a\": ".repeat(33), "}".repeat(33)), "32 deep")]
#[case::deeper("[".repeat(100_000), "not JSON")]
#[case::long(" ".repeat(3 << 20) + "{}", "1 MiB")]
fn a_bad_line_is_answered_and_changes_nothing(#[case] line: impl AsRef<[u8]>, #[case] cause: &str) {
    let lines = [br#"{"set": {"sensor-1": 1}}"#, line.as_ref(), b"{}"].join(&b'\n');
    let (status, answers) = serve(&Project::echo(""), "echo.toml --heap 8000", lines);
    assert!(
        answers[1]["error"].as_str().unwrap().contains(cause),
        "{}",
        answers[1]
    );
    assert_eq!(
        (status, &answers[2]["decision"], &answers[2]["output"]),
        (0, &json!(2), &json!({"sensor": [1]}))
    );
}

#[rstest]
#[case::halt("(halt)", 0, json!(true), "has halted")]
#[case::fault("(write (* 999 999))", 1, json!(null), "fault at decision 1")]
fn an_agent_that_ends_says_so(
    #[case] action: &str,
    #[case] status: i32,
    #[case] halted: Value,
    #[case] error: &str,
) {
    let project = Project::empty();
    project.write(
        "a.soar",
        format!("sp {{end (state <s> ^superstate nil) --> {action}}}"),
    );
    let (found, answers) = serve(&project, "a.soar --target rcx", "{}\n{}\n");
    assert_eq!((found, &answers[0]["halted"]), (status, &halted));
    assert!(
        answers.last().unwrap()["error"]
            .as_str()
            .unwrap()
            .contains(error)
    );
}

#[test]
fn a_closed_pipe_ends_it_with_the_recording_whole() {
    let project = Project::echo("");
    let mut command = command(&project, "echo.toml --record r.toml");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let mut requests = child.stdin.take().unwrap();
    while requests.write_all(b"{}\n").is_ok() {}
    assert_eq!(child.wait().unwrap().code(), Some(141));
    project.soarlet("run r.toml").exits(0).prints("1,select");
}
