//! The exit status and the reports agree, and keep a user's text text.

use roxmltree::{Document, ParsingOptions};
use rstest::rstest;

use crate::support::{ECHO, Project};

const REPORTS: &str = "--junit out/r.xml --html out/r.html --markdown out/r.md";

/// The page is written so that it is also well-formed XML.
fn parse(text: &str) -> Document<'_> {
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options).unwrap()
}

fn count(document: &Document, tag: &str) -> usize {
    let nodes = document.descendants();
    nodes.filter(|node| node.has_tag_name(tag)).count()
}

fn text(document: &Document) -> String {
    let nodes = document.descendants().filter(|node| node.is_text());
    nodes.filter_map(|node| node.text()).collect()
}

#[rstest]
#[case::passing("", 0, [0, 0, 0], "PASSED: 2 passed")]
#[case::failing("budget.rcx.heap = 1", 1, [1, 0, 0], "FAILED: 1 passed, 1 failed")]
#[case::in_error("frob = 1", 2, [0, 2, 0], "FAILED: 0 passed, 2 in error")]
#[case::not_run("targets = ['native']", 0, [0, 0, 1], "PASSED: 1 passed, 1 not run")]
fn every_report_agrees_with_the_status(
    #[case] lines: &str,
    #[case] status: i32,
    #[case] counts: [usize; 3],
    #[case] headline: &str,
) {
    let project = Project::echo(&format!("trace = false\n{lines}"));
    let ran = project.soarlet(&format!("test . --target native,rcx {REPORTS}"));
    ran.exits(status).prints(headline);

    let junit = project.read("out/r.xml");
    let junit = parse(&junit);
    let cases = junit.descendants().filter(|it| it.has_tag_name("testcase"));
    let times = cases.map(|it| it.attribute("time").unwrap().parse::<f64>());
    assert_eq!(times.flatten().count(), 2);
    assert_eq!(
        ["failure", "error", "skipped"].map(|tag| count(&junit, tag)),
        counts
    );
    let stated = ["failures", "errors", "skipped"].map(|it| junit.root_element().attribute(it));
    assert_eq!(stated.map(|number| number.unwrap().parse()), counts.map(Ok));

    let page = project.read("out/r.html");
    let page = parse(&page);
    assert!(text(&page).contains(headline));
    let cells = page.descendants().filter(|node| node.has_tag_name("td"));
    let bad = cells.filter(|cell| cell.attribute("class") == Some("bad"));
    assert_eq!(bad.count(), counts[0] + counts[1]);
    assert!(project.read("out/r.md").contains(headline));
}

#[test]
fn finding_no_scenario_replaces_old_reports() {
    let project = Project::starter();
    project.soarlet(&format!("test {REPORTS}")).exits(0);
    let ran = project.soarlet(&format!("test traces {REPORTS}"));
    ran.exits(2).says("no scenario");
    assert_eq!(count(&parse(&project.read("out/r.xml")), "error"), 1);
    for report in ["out/r.html", "out/r.md"] {
        assert!(project.read(report).contains("FAILED"));
    }
}

#[test]
fn the_page_stands_alone_and_has_its_plots_and_sizes() {
    let project = Project::starter();
    project.soarlet("test --target rcx --html r.html").exits(0);
    let page = project.read("r.html");
    assert!(
        !["src=", "url(", "http", "<script", "<link"]
            .iter()
            .any(|it| page.contains(it))
    );
    let page = parse(&page);
    assert_eq!(count(&page, "svg"), 2);
    assert!(text(&page).contains("soarlet_kernel::rete"));
}

#[cfg(unix)]
#[test]
fn a_users_text_stays_text() {
    const NAME: &str = "=1+1<b>&\"'|`";
    const WRITTEN: &str = "=cmd<script>&amp;']]>```";
    const RULE: &str = "=<i>&\"'";
    let project = Project::echo("");
    let rule =
        |text: &str| format!("sp {{|{RULE}| (state <s> ^superstate nil) --> (write |{text}|)}}");
    project.write("echo.soar", format!("{ECHO}{}", rule("plain")));
    project.write(
        &format!("scenarios/{NAME}.toml"),
        "agent = '../echo.soar'\ndecisions = 1",
    );
    project.soarlet("test --bless").exits(0);
    let baseline = project.read("traces/baseline.csv");
    assert!(baseline.contains("rcx,\"'=1+1<b>") && !baseline.contains(",\"="));
    let ran = project.soarlet("test --target rcx").exits(0);
    assert!(!ran.stdout.contains("not checked"));
    project.soarlet("profile echo.toml").exits(0).prints(RULE);

    // A trace that differs, with a character that XML forbids, and an error that quotes the rule.
    project.write(
        "echo.soar",
        format!("{ECHO}{}", rule(&format!("{WRITTEN}\u{1}"))),
    );
    project.write("bad.soar", rule("").replace("write", "halt"));
    project.write("scenarios/bad.toml", "agent = '../bad.soar'\ndecisions = 1");
    project.soarlet(&format!("test {REPORTS}")).exits(2);
    for report in ["out/r.xml", "out/r.html"] {
        let report = project.read(report);
        let report = parse(&report);
        assert!(text(&report).contains(WRITTEN) && text(&report).contains(RULE));
        assert_eq!(["b", "i", "script"].map(|tag| count(&report, tag)), [0; 3]);
        let mut names = report
            .descendants()
            .flat_map(|it| it.attribute("name").or(it.text()));
        assert!(names.any(|name| name == NAME));
    }
    let markdown = project.read("out/r.md");
    assert!(
        markdown.contains(r#"| \=1\+1&lt;b&gt;&amp;\"\'\|\` |"#),
        "{markdown}"
    );
    let fenced = markdown.split("````").nth(1).unwrap();
    assert!(fenced.contains(WRITTEN));
}
