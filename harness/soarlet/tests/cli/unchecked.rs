//! A gate that has nothing to compare with never passes in silence.

use std::fs;
use std::num::NonZeroUsize;

use rstest::rstest;
use soarlet::firmware::{Firmware, Firmwares};
use soarlet::suite::{self, Shard, Suite};
use soarlet::targets::{self, OnStep, Outcome, RunOptions, Step, Target, TargetName};
use soarlet::{Error, Scenario, Status, report};

use crate::support::{Project, Ran};

const SCENARIO: &str = "scenarios/bumper.toml";
const TRACE: &str = "traces/bumper.csv";
const BASELINE: &str = "traces/baseline.csv";
const TEST: &str = "test --target native,rcx";

fn blessed() -> Project {
    let project = Project::starter();
    project.soarlet(&format!("{TEST} --bless")).exits(0);
    project
}

impl Project {
    fn change_rows(&self, start: &str, change: impl Fn(&str) -> String) {
        let rows = self.read(BASELINE);
        let rows = rows.lines().map(|row| match row.starts_with(start) {
            true => change(row) + "\n",
            false => format!("{row}\n"),
        });
        self.write(BASELINE, String::from_iter(rows));
    }

    /// `my.elf`, in which the recorder cannot find where the kernel is called.
    fn rename_call_kernel(&self) {
        let (mut file, name) = (soarlet_images::RCX.to_vec(), b"call_kernel");
        while let Some(at) = file.windows(name.len()).position(|it| it == name) {
            file[at] = b'w';
        }
        self.write("my.elf", file);
    }
}

impl Ran {
    #[track_caller]
    fn ends(self, text: &str) -> Self {
        let last = self.stdout.lines().last().unwrap_or_default();
        assert!(last.contains(text), "no `{text}` in `{last}`");
        self
    }
}

#[test]
fn a_pass_with_everything_to_compare_says_no_more() {
    let ran = blessed().soarlet(TEST).exits(0);
    assert!(
        ran.stdout.ends_with("\nPASSED: 3 passed\n"),
        "{}",
        ran.stdout
    );
}

type Damage = fn(&Project);

#[rstest]
#[case::trace_deleted(|it: &Project| it.remove(TRACE), "", 1, "not checked: expected trace (2 runs)")]
#[case::trace_emptied(|it: &Project| it.write(TRACE, ""), "", 2, "2 in error")]
#[case::trace_without_rows(|it: &Project| it.write(TRACE, crate::support::HEADER), "", 1, "2 failed")]
#[case::trace_waived(
    |it: &Project| { it.remove(TRACE); it.replace(SCENARIO, "decisions", "trace = false\ndecisions") },
    "", 0, "not checked: expected trace (2 runs)"
)]
#[case::baseline_deleted(|it: &Project| it.remove(BASELINE), "", 0, "not checked: baseline (1 run)")]
#[case::target_deleted(|it: &Project| it.change_rows("rcx", |_| String::new()), "", 0, "not checked: baseline")]
#[case::run_deleted(|it: &Project| it.change_rows("rcx,bumper,", |_| String::new()), "", 1, "not checked: baseline")]
#[case::totals_deleted(|it: &Project| it.change_rows("rcx,bumper,,", |_| String::new()), "", 1, "not checked: baseline")]
#[case::firmware_deleted(|it: &Project| it.change_rows("rcx,,,", |_| String::new()), "", 1, "not checked: baseline")]
#[case::stack_unmeasured(
    |it: &Project| { it.remove(BASELINE); it.append(SCENARIO, "stack = 1"); it.rename_call_kernel() },
    " --firmware my.elf", 1, "budget (1 run)"
)]
#[case::baseline_unmeasured(
    Project::rename_call_kernel,
    " --firmware my.elf",
    1,
    "not checked: baseline"
)]
#[case::blessing_unmeasured(
    Project::rename_call_kernel,
    " --firmware my.elf --bless",
    1,
    "not checked: baseline"
)]
#[case::board_left_out(|it: &Project| it.append(SCENARIO, "[budget.cortex-m0]\nheap = 1"), "", 0, "not checked: budget")]
#[case::cut_short(
    |it: &Project| it.append("scenarios/bumper.soar", "sp {big (state <s> ^heading back) --> (write (* 999 999))}"),
    " --bless", 1, "budget (1 run), expectations (1 run)"
)]
fn each_gate_fails_or_says_that_it_was_not_checked(
    #[case] damage: Damage,
    #[case] options: &str,
    #[case] status: i32,
    #[case] verdict: &str,
) {
    let project = blessed();
    damage(&project);
    let reports = "--junit r.xml --html r.html --markdown r.md";
    let ran = project.soarlet(&format!("{TEST}{options} {reports}"));
    let is_unchecked = ran
        .exits(status)
        .ends(verdict)
        .stdout
        .contains("not checked");
    for report in ["r.xml", "r.html", "r.md"] {
        assert_eq!(project.read(report).contains("not checked"), is_unchecked);
    }
}

#[rstest]
#[case::cut_short(|row: &str| row[..row.trim_end_matches(',').rfind(',').unwrap()].into(), "this row has no `stack`")]
#[case::cut_in_its_name(|_: &str| "rcx,bump".into(), "this row has no `mean_cycles`")]
#[case::shifted(|row: &str| row.replacen(",,,", ",,", 1), "is under `text`")]
#[case::twice(|row: &str| format!("{row}\n{}0", row.trim_end_matches(',')), "an earlier row gives")]
#[case::of_the_host(|row: &str| row.replace("rcx", "native"), "native has no baseline")]
fn a_damaged_row_is_refused(#[case] change: fn(&str) -> String, #[case] cause: &str) {
    let project = blessed();
    project.change_rows("rcx,bumper,,", change);
    project
        .soarlet(TEST)
        .exits(2)
        .says("baseline.csv:")
        .says(cause);
}

#[test]
fn a_baseline_with_spaces_after_its_commas_still_gates() {
    let project = blessed();
    project.change_rows("rcx,bumper,,", |_| {
        "rcx,bumper,,,9999999,9999999,99999,1".into()
    });
    project.change_rows("", |row| row.replace(',', ", ").replace("rcx", "RCX"));
    project.soarlet(TEST).exits(1).prints("stack grew by");
}

#[test]
fn a_renamed_scenario_fails_until_it_is_blessed() {
    let project = blessed();
    fs::rename(project.path(SCENARIO), project.path("scenarios/new.toml")).unwrap();
    let ran = project
        .soarlet(TEST)
        .exits(1)
        .prints("there is no traces/new.csv");
    ran.prints("the trace traces/bumper.csv belongs to no scenario")
        .prints("the rows of `bumper` in traces/baseline.csv belong to no scenario");
    let ran = project.soarlet(&format!("{TEST} --bless")).exits(0);
    ran.prints("traces/bumper.csv belongs to no scenario, and is removed")
        .prints("bumper on rcx: rows removed");
    project.soarlet(TEST).exits(0);
}

#[test]
fn only_a_whole_folder_answers_for_its_leftovers() {
    let project = blessed();
    project.write(
        "scenarios/more/one.toml",
        "agent = '../bumper.soar'\ndecisions = 1",
    );
    project.soarlet(&format!("{TEST} --bless")).exits(0);
    project.write("traces/notes.csv", "what,why\nmine,no trace\n");
    project.write("traces/gone.csv", project.read(TRACE));
    project.write("mine.csv", project.read(TRACE));
    for (options, status) in [
        ("", 1),
        (" .", 1),
        (" --shard 1/2", 1),
        (" --shard 2/2", 0),
        (" --filter bumper", 0),
        (" scenarios/more", 0),
        (" scenarios/bumper.toml", 0),
    ] {
        project.soarlet(&format!("{TEST}{options}")).exits(status);
    }
    project.write("scenarios/loose.csv", project.read(TRACE));
    project.soarlet(&format!("{TEST} . --bless")).exits(0);
    let names = [
        "traces/gone.csv",
        "traces/notes.csv",
        "mine.csv",
        "scenarios/loose.csv.1.old",
    ];
    assert_eq!(
        names.map(|it| project.path(it).exists()),
        [false, true, true, true]
    );
    project.soarlet(TEST).exits(0);
}

#[rstest]
#[case::nothing_for_the_target("--target rcx", 2)]
#[case::in_any_shard("--target rcx --shard 2/2", 2)]
#[case::second_filter("--filter bump --filter bunp", 2)]
#[case::second_path("scenarios traces", 2)]
#[case::empty_shard("--shard 2/2", 0)]
fn a_suite_must_run_what_it_was_asked_to(#[case] options: &str, #[case] status: i32) {
    let project = blessed();
    project.replace(SCENARIO, "decisions", "targets = ['native']\ndecisions");
    project.soarlet(&format!("test {options}")).exits(status);
}

#[test]
fn a_missing_tower_is_the_serial_targets_error() {
    let project = Project::starter();
    let ran = project.soarlet("test --target native,serial --port nowhere --junit r.xml");
    ran.exits(3);
    let report = project.read("r.xml");
    assert!(report.contains(r#"classname="serial" time="#) && !report.contains("native"));
}

/// The emulated brick in the place of a real one, whose cycles are so many percent of its own.
struct Hasty(Box<dyn Target>, u64);

impl Target for Hasty {
    fn name(&self) -> TargetName {
        TargetName::Serial
    }

    fn firmware(&self) -> Option<&Firmware> {
        self.0.firmware()
    }

    fn run(
        &self,
        scenario: &Scenario,
        options: &RunOptions,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error> {
        self.0.run(scenario, options, &mut |step| {
            let mut metrics = step.metrics;
            metrics.emulated_cycles = metrics.cycles;
            metrics.cycles = metrics.cycles.map(|cycles| cycles * self.1 / 100);
            on_step(&Step { metrics, ..*step })
        })
    }
}

#[rstest]
#[case(40, Status::Failed)]
#[case(105, Status::Held)]
#[case(160, Status::Failed)]
fn a_real_board_must_take_the_time_of_its_emulator(#[case] percent: u64, #[case] status: Status) {
    let project = Project::starter();
    let rcx = targets::open(TargetName::Rcx, &Firmwares::default()).unwrap();
    let suite = Suite {
        targets: &[Box::new(Hasty(rcx, percent))],
        shard: Shard::WHOLE,
        jobs: NonZeroUsize::MIN,
        tolerance: Suite::TOLERANCE,
        bless: false,
    };
    let scenarios = suite::find(&[project.path("scenarios")], &[]).unwrap();
    let results = suite.run(&scenarios, &|_, _| {}).unwrap();
    assert_eq!(results.status(), status);
    let text = report::console(&results).to_string();
    assert_eq!(
        text.contains("60.0% apart"),
        status == Status::Failed,
        "{text}"
    );
}

const WORLD: &str = "agent = 'a.soar'\ntrace = false\n[world]\nrobot = { sensor-1 = 'touch' }\n";

/// Adds `step` to a count in each decision.
fn counter(step: u32) -> String {
    format!(
        "sp {{start (state <s> ^superstate nil -^n) --> (<s> ^operator <o>) (<o> ^n 0)}}
         sp {{count (state <s> ^n <n>) --> (<s> ^operator <o>) (<o> ^n (+ <n> {step}))}}
         sp {{new (state <s> ^operator.n <n>) --> (<s> ^n <n>)}}
         sp {{old (state <s> ^operator.n <n> ^n {{<old> < <n>}}) --> (<s> ^n <old> -)}}\n"
    )
}

#[test]
fn the_decision_in_which_a_world_ends_counts() {
    let project = Project::empty();
    let stall = "soar max-elaborations 30000
        sp {begin :o-support (state <s> ^n 5 -^k) --> (<s> ^k 0)}
        sp {spin :o-support (state <s> ^k {<k> < 5000}) --> (<s> ^k <k> - (+ <k> 1))}";
    project.write("a.soar", counter(1) + stall);
    project.write(
        "a.toml",
        format!("{WORLD}seconds = 1\n[budget.rcx]\nworst_cycles = 400_000"),
    );
    let ran = project.soarlet("test a.toml --target rcx").exits(1);
    ran.prints("cycles at decision 6, over the budget");
}

#[cfg(feature = "cortex-m0")]
#[rstest]
#[case::late_fault(15, "seconds = 15", "fault at decision 1093")]
#[case::outcome(1, "seconds = 1\nexpect.distance.min = 1", "expected `distance`")]
fn a_board_that_replays_a_world_is_held_to_all_of_it(
    #[case] step: u32,
    #[case] lines: &str,
    #[case] failure: &str,
) {
    let project = Project::empty();
    project.write("a.soar", counter(step));
    project.write("a.toml", format!("{WORLD}{lines}"));
    project
        .soarlet("test a.toml --target cortex-m0")
        .exits(1)
        .prints(failure);
    project
        .soarlet("run a.toml --target cortex-m0")
        .exits(1)
        .says(failure);
}
