//! Sensor logs, as people and spreadsheets save them.

use rstest::rstest;

use crate::support::{ECHO, HEADER, Project};

const LOG: &str = "decision,sensor-1,ball.color\n1,1778,red\n3,-12,\n";
const ROWS: &str = "\
1,select,1,wait,
1,output,,color,red
1,output,,sensor,1778
2,select,1,wait,
3,select,1,wait,
3,retract,,sensor,1778
3,output,,sensor,-12
";

fn with_log(log: impl AsRef<[u8]>) -> Project {
    let project = Project::echo("log = \"log.csv\"");
    project.write("log.csv", log);
    project
}

fn utf_16(text: &str) -> Vec<u8> {
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

#[rstest]
#[case::clean(LOG)]
#[case::windows(format!("\u{feff}{}", LOG.replace('\n', "\r\n")))]
#[case::old_mac(LOG.replace('\n', "\r"))]
#[case::semicolons(LOG.replace(',', ";"))]
#[case::unicode_text(utf_16(&LOG.replace(',', "\t")))]
#[case::spaces(LOG.replace(',', " , "))]
#[case::empty_rows(LOG.replace('\n', ",\n,,\n  \n\n"))]
#[case::title(format!("Run 7, Tuesday\n\n{LOG}"))]
#[case::header_as_words(LOG.replace("decision,sensor-1,ball.color", "DECISION,Sensor 1,Ball.Color"))]
#[case::formatted_numbers(LOG.replace("1,1778", "1.0,1.778E+03"))]
#[case::spaced_thousands(LOG.replace("1778", "1\u{202f}778"))]
#[case::other_columns("ball.color,time,sensor-1,decision\nred,9:05.5,1778,1\n,9:06,-12,3")]
#[case::units(LOG.replacen('\n', "\n#,mV,name\n", 1))]
#[case::no_decisions("time;Sensor 1;ball.color\ns;mV;\n0,1;1778;red\n0,2;1778;\n0,3;-12;")]
fn a_log_gives_the_same_trace(#[case] log: impl AsRef<[u8]>) {
    let ran = with_log(log).soarlet("run echo.toml").exits(0);
    assert_eq!(ran.stdout, format!("{HEADER}{ROWS}"));
}

#[rstest]
#[case::empty("", 1, "empty")]
#[case::no_header("5\n6", 1, "`columns = ")]
#[case::no_rows("decision,sensor-1\n", 1, "no rows")]
#[case::no_inputs("decision,light\n1,5", 1, "no column names an input")]
#[case::twice("decision,sensor-1,Sensor-1\n1,5,6", 1, "the same input")]
#[case::late_units("decision,sensor-1\n1,5\nn,lux", 3, "`n` is not a decision number")]
#[case::first_reading_missing("sensor-1\nn/a\n5", 3, "below text")]
#[case::from_zero("decision,sensor-1\n0,5", 2, "from 1")]
#[case::unsorted("decision,sensor-1\r\n2,5\r\n\r\n1,6", 4, "sort the rows")]
#[case::thousands("decision,sensor-1\r1,\"1,234\"", 2, "not a plain number")]
#[case::unquoted_thousands("decision,sensor-1\n1,1,234", 2, "has no name")]
#[case::thousands_point("decision;sensor-1\n1;1.000", 2, "thousands")]
#[case::two_numbers("decision,sensor-1\n1,12 34", 2, "not a plain number")]
#[case::fraction("decision,sensor-1\n1,0.5", 2, "targets = [\"native\"]")]
#[case::missing_reading("decision,sensor-1\n1,5\n2,n/a", 3, "below numbers")]
#[case::open_quote("decision,ball.color\n1,\"red\n2,blue\n", 2, "close the quote")]
#[case::latin_1(b"decision,ball.color\n1,red\n2,ros\xe9", 3, "not UTF-8")]
fn a_doubtful_log_is_refused(
    #[case] log: impl AsRef<[u8]>,
    #[case] line: u32,
    #[case] cause: &str,
) {
    let ran = with_log(log).soarlet("run echo.toml").exits(2);
    let ran = ran.says(&format!("log.csv:{line}:")).says(cause);
    assert_eq!(ran.stdout, "");
}

#[rstest]
#[case::one_column("sensor-1\n7\n8\n", "")]
#[case::no_header("0.1,7\n0.2,8\n", "'', 'sensor-1'")]
#[case::other_header("Run 7\nt\tA0\nms\tmV\n10\t7\n20\t8\n", "'', 'sensor-1'")]
#[case::numbered("7;1\r\n8;2\r\n", "'sensor-1', 'decision'")]
#[case::datalog("7\n8\n", "'sensor-1'")]
#[case::datalog_and_progress("Fetching Datalog..\n7\n8\n", "'sensor-1'")]
#[case::datalog_of_two("100\n7\n200\n8\n", "'', 'sensor-1'")]
#[case::full_datalog("Timer 0: 1\nSensor 1: 7\nSensor 1: 8\n", "")]
#[case::full_datalog_named("Variable 0: 7\nVariable 0: 8\n", "'sensor-1'")]
fn a_robots_own_log_has_a_row_for_each_decision(#[case] log: &str, #[case] columns: &str) {
    let project = with_log(log);
    if !columns.is_empty() {
        project.append("echo.toml", &format!("\ncolumns = [{columns}]"));
    }
    let trace = project.soarlet("run echo.toml").exits(0).stdout;
    let outputs = Vec::from_iter(trace.lines().filter(|row| row.contains("output")));
    assert_eq!(outputs, ["1,output,,sensor,7", "2,output,,sensor,8"]);
}

#[rstest]
#[case::too_few("1,2\n", "the log has 2 columns")]
#[case::too_many("1,2,3,4\n", "has no name")]
#[case::spaces("12 345 678\n", "more than one reading")]
fn columns_must_be_those_of_the_log(#[case] log: &str, #[case] cause: &str) {
    let project = with_log(log);
    project.append("echo.toml", "\ncolumns = ['', 'sensor-1', 'ball.color']");
    project
        .soarlet("run echo.toml")
        .exits(2)
        .says("log.csv:1:")
        .says(cause);
}

#[test]
fn bars_make_a_number_a_symbol() {
    let project = with_log("decision,sensor-1\n1,12\n2,|12|");
    let rule = "sp {symbol (state <s> ^io.input-link.sensor-1 |12|) --> (write symbol)}";
    project.write("echo.soar", format!("{ECHO}{rule}"));
    let ran = project.soarlet("run echo.toml").exits(0);
    assert!(!ran.prints("2,write,,,symbol").stdout.contains("1,write"));
}

#[test]
fn a_log_named_like_the_trace_is_left_alone() {
    let project = Project::echo("log = \"echo.csv\"");
    project.write("echo.csv", LOG);
    project.soarlet("test . --bless").exits(0);
    project.soarlet("test .").exits(0);
    assert_eq!(project.read("echo.csv"), LOG);
    assert_eq!(project.read("traces/echo.csv"), format!("{HEADER}{ROWS}"));
}

/// The process waits for its trace to be read, so its peak can be looked up along the way.
#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_length_of_a_run() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    const ROWS: u32 = 200_000;
    let rows = (1..=ROWS).map(|at| format!("{at},{},red\n", at % 1000));
    let project = with_log(LOG[..29].to_owned() + &String::from_iter(rows));
    let mut child = Command::new(env!("CARGO_BIN_EXE_soarlet"))
        .args(["run", "echo.toml", "--metrics", "metrics.csv"])
        .args(["--decisions", &ROWS.to_string()])
        .current_dir(project.path(""))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let [early, late] = ["1000,", "190000,"].map(|decision| {
        lines.find(|line| line.as_ref().unwrap().starts_with(decision));
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mut words = status.split_once("VmHWM:").unwrap().1.split_whitespace();
        words.next().unwrap().parse::<u64>().unwrap()
    });
    assert_eq!(lines.last().unwrap().unwrap(), "200000,output,,sensor,0");
    assert!(child.wait().unwrap().success());
    assert!(late < early + 256, "from {early} to {late} KiB");
}
