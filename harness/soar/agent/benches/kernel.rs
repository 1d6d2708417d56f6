//! The host kernel's speed: each agent loads one part of it.

use std::fmt::Write;
use std::path::Path;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use soarlet_agent::{Agent, Configuration, Options};
use soarlet_lang::Program;

fn start(program: &Program, learn: bool) -> Agent {
    let options = Options {
        learn: Some(learn),
        ..Options::default()
    };
    Agent::new(program, &options, Configuration::Host).expect("the agent compiles")
}

fn decisions(criterion: &mut Criterion) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/agents");
    let loads = [
        ("decide", "counter", 10_000),
        ("match", "queens", 1_000),
        ("match", "grid", 100),
        ("learn", "learner", 10_000),
    ];
    for (part, name, decisions) in loads {
        let program = soarlet_lang::load(&folder.join(name).with_extension("soar"));
        let program = program.expect("the agent loads");
        let run =
            |agent: &mut Agent| (0..decisions).for_each(|_| assert_eq!(agent.decide().end, None));
        let mut group = criterion.benchmark_group(part);
        group.throughput(Throughput::Elements(decisions));
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(
                || start(&program, part == "learn"),
                run,
                BatchSize::PerIteration,
            );
        });
    }
}

fn loading(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    for rules in [1_000, 10_000] {
        let mut text = String::new();
        for n in 0..rules {
            let conditions =
                format!("^operator <o> ^item <i>) (<o> ^name n{n}) (<i> ^size < {n} -^done");
            writeln!(
                text,
                "sp {{r{n} (state <s> {conditions}) --> (<i> ^done {n})}}"
            )
            .unwrap();
        }
        let load = || {
            start(
                &soarlet_lang::parse("rules.soar", &text).expect("the rules parse"),
                false,
            )
        };
        group.throughput(Throughput::Elements(rules));
        group.bench_function(format!("{rules} rules"), |bencher| bencher.iter(load));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10);
    targets = decisions, loading
}
criterion_main!(benches);
