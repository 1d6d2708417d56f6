//! `run`, `profile` and `diff`.

use std::fs;

use rstest::rstest;
use soarlet::targets::TargetName;

use crate::support::{ECHO, HEADER, Project, checkout};

const COUNT_UP: &str = "
sp {start (state <s> ^superstate nil -^n) --> (<s> ^operator <o>) (<o> ^name start ^to 1)}
sp {grow (state <s> ^n <n>) --> (<s> ^operator <o>) (<o> ^name grow ^from <n> ^to (* <n> 100))}
sp {add (state <s> ^operator.to <n>) --> (<s> ^n <n>)}
sp {remove (state <s> ^operator.from <n>) --> (<s> ^n <n> -)}
";

fn count(trace: &str, event: &str) -> usize {
    trace.matches(&format!(",{event},")).count()
}

#[test]
fn every_target_prints_the_recorded_trace_and_nothing_else() {
    let recorded = fs::read_to_string(checkout("traces/baseline/follower.csv")).unwrap();
    let project = Project::benchmarks();
    for target in soarlet::targets::EMULATED {
        let ran = project.soarlet(&format!(
            "run follower.toml --target {target} --metrics m.csv"
        ));
        assert_eq!(ran.exits(0).stdout, recorded);
        assert_eq!(project.column("m.csv", "decision"), Vec::from_iter(1..=200));
    }
}

#[rstest]
#[case::windows(|text: String| format!("\u{feff}{}", text.replace('\n', "\r\n")))]
#[case::old_mac(|text: String| text.replace('\n', "\r"))]
fn a_scenario_and_a_trace_may_be_saved_again(#[case] save: fn(String) -> String) {
    let project = Project::starter();
    for file in ["scenarios/bumper.toml", "traces/bumper.csv"] {
        project.write(file, save(project.read(file)));
    }
    project.soarlet("test --target native").exits(0);
}

#[test]
fn a_bare_rule_file_runs_until_it_halts_or_is_stopped() {
    let project = Project::echo("");
    project.write(
        "hi.soar",
        "sp {hi (state <s> ^superstate nil) --> (write |a,\"b\"|) (halt)}",
    );
    let ran = project.soarlet("run hi.soar").exits(0);
    let rows = "1,write,,,\"a,\"\"b\"\"\"\n1,halt,,,\n";
    assert_eq!(ran.stdout, format!("{HEADER}{rows}"));

    let ran = project
        .soarlet("run echo.soar")
        .exits(0)
        .says("--decisions");
    assert_eq!(count(&ran.stdout, "select"), 10_000);
    let ran = project.soarlet("run echo.soar --decisions 2").exits(0);
    assert_eq!(count(&ran.stdout, "select"), 2);
}

#[test]
fn a_fault_is_named_after_the_trace_so_far() {
    let project = Project::empty();
    project.write("grow.soar", COUNT_UP);
    for target in soarlet::targets::EMULATED {
        let ran = project.soarlet(&format!("run grow.soar --target {target}"));
        let ran = ran.exits(1).says("fault at decision").says("overflow");
        ran.prints("1,select,1,start,\n2,select,1,grow,\n");
    }
}

#[test]
fn the_host_runs_out_of_a_small_heap_where_the_brick_does() {
    let project = Project::benchmarks();
    let run = "run sorter-learn.toml --decisions 20";
    project
        .soarlet(&format!("{run} --heap 20000 --metrics m.csv"))
        .exits(0);
    let heap = project.column("m.csv", "heap_bytes")[2];
    let [native, rcx] = ["native", "rcx"].map(|target| {
        let ran = project.soarlet(&format!("{run} --heap {heap} --target {target}"));
        let ran = ran.exits(1).says("out of memory");
        (ran.stdout, ran.stderr)
    });
    assert_eq!(native, rcx);
}

#[test]
fn chunks_come_back_from_every_target_and_load_again() {
    let project = Project::benchmarks();
    let chunks = soarlet::targets::EMULATED.iter().map(|target| {
        let run = "run sorter-learn.toml --decisions 30 --chunks chunks.soar";
        let ran = project.soarlet(&format!("{run} --target {target}"));
        assert_eq!(count(&ran.exits(0).stdout, "learn"), 4);
        project.write("again.soar", "source sorter.soar\nsource chunks.soar");
        let ran = project.soarlet("run again.soar --decisions 30").exits(0);
        assert_eq!(count(&ran.stdout, "select"), 30);
        project.read("chunks.soar").matches("sp {").count()
    });
    assert!(Vec::from_iter(chunks).iter().all(|&rules| rules == 4));
}

/// Needs `python3` with `soar-sml`.
#[test]
fn the_bricks_chunks_have_the_same_effect_in_soar() {
    let project = Project::benchmarks();
    let learn = "run sorter-learn.toml --decisions 30 --target rcx --chunks chunks.soar";
    project.soarlet(learn).exits(0);
    project.write("again.soar", "source sorter.soar\nsource chunks.soar\n");
    project.write("again.toml", "agent = 'again.soar'\ndecisions = 30");
    let soar = std::process::Command::new("python3")
        .args([checkout("tools/soar_trace.py"), project.path("again.toml")])
        .output()
        .unwrap();
    assert!(soar.status.success(), "{soar:?}");
    let trace = project.soarlet("run again.toml").exits(0).stdout;
    assert_eq!(count(&trace, "impasse"), 0);
    assert_eq!(trace, String::from_utf8(soar.stdout).unwrap());
}

#[rstest]
#[case::learning(true, 0)]
#[case::not_learning(false, 6)]
fn init_keeps_chunks(#[case] learn: bool, #[case] impasses_after: usize) {
    let project = Project::benchmarks();
    let scenario = format!(
        "agent = 'sorter.soar'\ntrace = false\ndecisions = 39\nlearn = {learn}\ninit = [21]"
    );
    project.write("again.toml", scenario);
    project.soarlet("test again.toml").exits(0);
    let trace = project.soarlet("run again.toml").exits(0).stdout;
    let (_, after) = trace.split_once("21,select,1,start,").unwrap();
    assert_eq!(count(after, "impasse"), impasses_after);
}

#[test]
fn the_seed_decides_indifferent_choices_alike_on_every_target() {
    let project = Project::empty();
    let rules = "sp {toss (state <s> ^superstate nil -^operator)
        --> (<s> ^operator <a> + = , <b> + =) (<a> ^name heads) (<b> ^name tails)}";
    project.write("toss.soar", rules);
    let traces = [1, 2].map(|seed| {
        let scenario = format!("agent = 'toss.soar'\ntrace = false\ndecisions = 40\nseed = {seed}");
        project.write("toss.toml", scenario);
        project.soarlet("test toss.toml").exits(0);
        project
            .soarlet("run toss.toml")
            .prints("heads")
            .prints("tails")
    });
    assert_ne!(traces[0].stdout, traces[1].stdout);
}

#[rstest]
fn the_brick_does_not_leak(#[values("sorter", "sorter-learn")] name: &str) {
    use soarlet::targets::{self, Ending, RunOptions};

    let path = checkout(&format!("scenarios/baseline/{name}.toml"));
    let mut scenario = soarlet::Scenario::load(&path).unwrap();
    scenario.decisions = 20_000;
    let rcx = targets::open(TargetName::Rcx, &Default::default()).unwrap();
    let mut heap = Vec::new();
    let outcome = rcx.run(&scenario, &RunOptions::default(), &mut |step| {
        heap.push(step.metrics.heap_bytes.unwrap());
        Ok(())
    });
    assert_eq!(outcome.unwrap().ending, Ending::Limit);
    assert_eq!(heap.len(), 20_000);
    // The belt comes round in 6 decisions with chunks, and in 18 without.
    assert!(heap[100..].iter().eq(&heap[100 - 18..20_000 - 18]));
}

#[test]
fn metrics_add_up_and_do_not_depend_on_load_or_on_watching() {
    let project = &Project::benchmarks();
    for target in &soarlet::targets::EMULATED[1..] {
        let run = |options: &str| {
            let run = format!("run sorter-learn.toml --decisions 30 --target {target} {options}");
            project.soarlet(&run).exits(0).stdout
        };
        let alone = run("--metrics alone.csv");
        std::thread::scope(|scope| {
            for n in 0..6 {
                let (run, alone) = (&run, &alone);
                scope.spawn(move || {
                    assert_eq!(&run(&format!("--metrics {n}.csv")), alone);
                    assert_eq!(project.read(&format!("{n}.csv")), project.read("alone.csv"));
                });
            }
        });
        run("--metrics deep.csv --deep --chunks chunks.soar");
        assert_eq!(project.read("deep.csv"), project.read("alone.csv"));

        let total = |name: &str| project.column("alone.csv", name).iter().sum::<u64>();
        let phases = ["match", "firing", "deciding", "learning"];
        let phases = phases.map(|phase| total(&format!("{phase}_cycles")));
        assert!(phases.iter().all(|&cycles| cycles > 0), "{phases:?}");
        assert_eq!(phases.iter().sum::<u64>(), total("cycles"));
        assert!(total("cycles").abs_diff(total("timer_cycles")) * 50 < total("cycles"));
        let firmware = soarlet::firmware::Firmware::built_in(*target).unwrap();
        let room = soarlet_elf::Firmware::parse(firmware.file()).unwrap().stack;
        let stack = project.column("alone.csv", "stack_bytes");
        assert!(stack.iter().all(|b| (10..room.len() as u64).contains(b)));
    }
}

#[test]
fn profile_finds_the_expensive_rule() {
    let project = Project::echo("[[input]]\nat = 2\nset = { sensor-1 = 1, n = [1, 2, 3, 4] }");
    let rule = "sp {costly (state <s> ^io.input-link <i>) (<i> ^n <a> ^n { <b> > <a> } ^n > <b>)
        --> (<s> ^found <a>)}";
    project.write("echo.soar", format!("{ECHO}{rule}"));
    let ran = project
        .soarlet("profile echo.toml --flame flame.svg")
        .exits(0);
    let ran = ran.prints("99th percentile").prints("ms at 16 MHz");
    let ran = ran
        .prints("input to output")
        .prints("soarlet_kernel::rete::");
    let (_, rules) = ran.stdout.split_once("firings  rule\n").unwrap();
    assert!(
        rules.lines().next().unwrap().ends_with("4  costly"),
        "{rules}"
    );

    let svg = project.read("flame.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let mut titles = svg.descendants().filter(|node| node.has_tag_name("title"));
    project.soarlet("run echo.toml --target rcx --metrics m.csv");
    let cycles: u64 = project.column("m.csv", "cycles").iter().sum();
    let whole = titles.next().unwrap().text().unwrap().replace(',', "");
    assert_eq!(whole, format!("all: {cycles} cycles 100.0%"));
    assert!(titles.count() > 10);
}

#[test]
fn a_deep_trace_shows_a_divergence_before_the_trace_does() {
    let project = Project::echo("[[input]]\nat = 2\nset = { flag = 1 }");
    let store = |name: &str| {
        for (suffix, option) in [("", ""), ("-deep", " --deep")] {
            let ran = project.soarlet(&format!("run echo.toml{option}")).exits(0);
            project.write(&format!("{name}{suffix}.csv"), ran.stdout);
        }
    };
    store("old");
    let rule = "sp {quiet (state <s> ^io.input-link.flag) --> (<s> ^seen yes)}";
    project.write("echo.soar", format!("{ECHO}{rule}"));
    store("new");
    project.soarlet("diff old.csv new.csv").exits(0);
    let ran = project.soarlet("diff old-deep.csv new-deep.csv").exits(1);
    ran.prints("at decision 2").prints("quiet");
    let on_brick = project.soarlet("run echo.toml --deep --target rcx");
    assert_eq!(on_brick.exits(0).stdout, project.read("new-deep.csv"));
}
