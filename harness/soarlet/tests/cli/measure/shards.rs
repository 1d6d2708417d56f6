//! `--json`, `--coverage` and `report`.

use std::process::Command;

use crate::support::Project;

const TEST: &str = "test --target native,rcx";

/// Four scenarios of one agent, of which one fails and none fires the rule `un,used`.
fn suite() -> Project {
    let project = Project::starter();
    project.append(
        "scenarios/bumper.soar",
        "\nsp {|un,used| (state <s> ^heading up) --> (halt)}\n",
    );
    for name in ["a", "deep/b", "z"] {
        let agent = if name.contains('/') {
            "../bumper.soar"
        } else {
            "bumper.soar"
        };
        project.write(
            &format!("scenarios/{name}.toml"),
            format!("agent = \"{agent}\"\ndecisions = 3"),
        );
    }
    project.soarlet(&format!("{TEST} --bless")).exits(0);
    project.replace("scenarios/bumper.toml", "sensor-1 = 50", "sensor-1 = 600");
    project
}

#[test]
fn three_shards_joined_give_one_run_and_a_missing_one_fails() {
    let project = suite();
    let reports = |name| format!("--markdown {name}.md --html {name}.html --coverage {name}.info");
    let whole = project
        .soarlet(&format!("{TEST} {}", reports("whole")))
        .exits(1);
    for shard in 1..=3 {
        project.soarlet(&format!("{TEST} --shard {shard}/3 --json {shard}.json"));
    }
    let joined = project.soarlet(&format!(
        "report 3.json 1.json 2.json 1.json {}",
        reports("joined")
    ));
    assert_eq!(joined.exits(1).stdout, whole.stdout);
    for kind in ["md", "html", "info"] {
        assert!(
            project.read(&format!("joined.{kind}")) == project.read(&format!("whole.{kind}")),
            "{kind}"
        );
    }

    let results: serde_json::Value = serde_json::from_str(&project.read("1.json")).unwrap();
    let case = &results["results"]["entries"][0]["cases"][1];
    assert_eq!(
        (&results["status"], &case["target"]),
        (&0.into(), &"rcx".into())
    );
    assert_eq!(
        case["figures"]["mean_cycles"].as_u64().unwrap(),
        case["baseline"]["mean_cycles"]
    );

    project
        .soarlet("report 1.json 3.json")
        .exits(1)
        .prints("shard 2/3 of a suite of 4 are missing");
    project
        .soarlet("report 1.json 3.json 4.json")
        .exits(2)
        .says("cannot read 4.json");
    project.write("2.json", &project.read("2.json")[..500]);
    project
        .soarlet("report 1.json 2.json 3.json")
        .exits(2)
        .says("cannot read 2.json");
    project.soarlet("report 1.json --json 1.json").exits(2);
}

#[test]
fn benches_join_by_target_and_shards_of_other_suites_do_not() {
    let project = suite();
    for (target, shard) in [("native", "1/1"), ("rcx", "1/1"), ("rcx", "1/2")] {
        let file = format!("{target}{}.json", &shard[2..]);
        project
            .soarlet(&format!(
                "test --filter a --filter z --target {target} --shard {shard} --json {file}"
            ))
            .exits(0);
    }
    project
        .soarlet("report native1.json rcx1.json")
        .exits(0)
        .prints("PASSED: 5 passed");
    project
        .soarlet("test --filter deep --filter z --target rcx --shard 2/2 --json other.json")
        .exits(0);
    project
        .soarlet("report rcx2.json other.json")
        .exits(1)
        .prints("are missing");
}

#[test]
fn genhtml_reads_the_coverage_of_a_whole_suite() {
    let project = suite();
    project.replace("scenarios/bumper.toml", "sensor-1 = 600", "sensor-1 = 50");
    let ran = project
        .soarlet("test --target native --coverage rules.info")
        .exits(0);
    ran.prints("rules fired: 7 of 8 (87.5%); never: un,used (scenarios/bumper.soar:49)");
    let mut genhtml = Command::new("genhtml");
    let output = genhtml
        .args(["rules.info", "--output-directory", "html"])
        .current_dir(project.path(""))
        .output();
    let output = output.expect("genhtml is in Debian's lcov, which ci/setup installs");
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
    assert!(
        text.contains("(7 of 8 lines)") && text.contains("(7 of 8 functions)"),
        "{text}"
    );
}
