//! Decisions a second through `soarlet serve`, for a client that waits for each answer.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const AGENT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/starter/bumper.soar");

fn serve(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("serve");
    group.throughput(Throughput::Elements(1));
    for target in ["native", "rcx"] {
        let mut soarlet = Command::new(env!("CARGO_BIN_EXE_soarlet"))
            .args(["serve", AGENT, "--target", target])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("soarlet starts");
        let mut requests = soarlet.stdin.take().expect("it is piped");
        let mut answers = BufReader::new(soarlet.stdout.take().expect("it is piped")).lines();
        // The bumper is pressed or let go in every third decision, as in the starter scenario.
        let lines = [1023, 1023, 1023, 50, 50, 50]
            .map(|it| format!("{{\"set\": {{\"sensor-1\": {it}}}}}\n"));
        let mut lines = lines.iter().cycle();
        group.bench_function(target, |bencher| {
            bencher.iter(|| {
                let line = lines.next().expect("a cycle has no end");
                requests
                    .write_all(line.as_bytes())
                    .expect("soarlet listens");
                let answer = answers.next().and_then(Result::ok);
                assert!(answer.is_some_and(|it| it.contains("motor-a")));
            });
        });
        drop(requests);
        assert!(soarlet.wait().is_ok_and(|status| status.success()));
    }
}

criterion_group!(benches, serve);
criterion_main!(benches);
