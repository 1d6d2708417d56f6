//! What release 0.1.0 stored still opens whole.

use crate::support::{Project, checkout};

fn stored() -> Project {
    let (project, folder) = (Project::empty(), checkout("harness/soarlet/tests/release"));
    for part in ["scenarios", "traces", "reports"] {
        project.copy(&folder.join(part), part);
    }
    project
}

/// The firmware has changed since, so figures may have grown. Every gate must still compare.
#[test]
fn scenarios_logs_recordings_chunks_traces_and_the_baseline_hold() {
    let ran = stored().soarlet("test --tolerance 1000").exits(0);
    let ran = ran.prints("(firmware size)");
    assert!(!ran.stdout.contains("not "), "{}", ran.stdout);
    assert_eq!(ran.stderr, "");
}

#[test]
fn the_stored_baseline_still_gates() {
    let project = stored();
    let idle = "sp {idle (state <s> ^operator <o> ^<a> <v> ^<b> <w>) --> (<o> ^pair <p>)}";
    project.append("scenarios/bumper.soar", idle);
    let ran = project.soarlet("test --target rcx --filter logged");
    ran.exits(1).prints("mean_cycles grew by");
    project.soarlet("size --baseline").exits(0).prints("16,118");
}

#[test]
fn each_file_is_known_for_its_kind() {
    let project = stored();
    for command in [
        "test --target native --html reports/report.html --junit reports/junit.xml --markdown reports/summary.md",
        "run scenarios/room.toml --metrics reports/metrics.csv --record scenarios/recorded.toml",
        "run scenarios/chooser.soar --learn --chunks scenarios/chunks.soar",
        "test --bless",
    ] {
        project.soarlet(command).exits(0);
    }
}
