//! Loading time for agents of growing size. The throughput should stay level.

#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

fn agent(rules: u64) -> String {
    let rule = |n| {
        format!(
            "sp {{rule*{n} (state <s> ^name task ^io.input-link <in> ^block <b> -^done {n})
                (<in> ^reading > {n}) (<b> ^size <size> ^on.size > <size>)
                --> (<s> ^operator <o> + =) (<o> ^name act ^block <b> ^slot-{n} (+ <size> 1))}}\n"
        )
    };
    (0..rules).map(rule).collect()
}

fn load(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10);
    for rules in [100, 1_000, 10_000] {
        let text = agent(rules);
        group.throughput(Throughput::Elements(rules));
        group.bench_function(BenchmarkId::from_parameter(rules), |bencher| {
            bencher.iter(|| soarlet_lang::parse("agent.soar", &text).expect("the agent loads"));
        });
    }
    group.finish();
}

criterion_group!(benches, load);
criterion_main!(benches);
