//! The emulator's speed with the CPU busy. An element is a state, so 16 Melem/s is real time.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/brick/toolchain.rs"]
mod toolchain;

use criterion::{Criterion, Throughput};
use soarlet_rcx::{Brick, Cause, Observer, STATES_PER_SECOND, Step};
use std::ops::Range;
use toolchain::Program;

const MS: u64 = STATES_PER_SECOND / 1000;
const BUSY: u64 = 200 * MS;

/// Sums a list, over and over, with code and data on the chip: the fewest states an instruction.
const ON_CHIP: &str = "mov.w #1f,r0; mov.w #3f,r1; mov.w #0xfe00,r2; jsr @0x042a
    putw 0xfe80,0xfe84; putw 0xfe84,0xfe88; mov.w #0xfe00,r0; jmp @r0
    1: mov.w #0xfe80,r1
    2: mov.w @(2,r1),r2; add.w r2,r3; mov.w @r1,r1; bne 2b; inc r4l; bra 1b
    3: nop";

/// Watches as a profiler does, a function at a time.
struct Tally(u64);

impl Observer for Tally {
    fn stretch(&self, _: u16) -> Range<u16> {
        0x8000..0xf000
    }

    fn step(&mut self, step: &Step) {
        self.0 += u64::from(step.states);
    }
}

fn keep_busy(image: &[u8], observed: bool) {
    let mut brick = Brick::boot(image).unwrap();
    brick.cpu_mut().r[7] = 0xf000;
    if observed {
        brick.observe(Tally(0));
    }
    // Only time awake counts toward a hang, so this shows that none was skipped.
    brick.set_hang_limit(Some(BUSY));
    assert_eq!(brick.run(2 * BUSY).unwrap_err().cause, Cause::Hang);
}

fn main() {
    let compiled = Program::compile("structures", "-Os").image();
    let on_chip = Program::assemble(ON_CHIP).image();
    let polling = Program::assemble("await 6,0xdc").image();
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("emulator");
    group.throughput(Throughput::Elements(BUSY));
    for (name, image, observed) in [
        ("compiled", &compiled, false),
        ("compiled, observed", &compiled, true),
        ("on-chip loop", &on_chip, false),
        ("polling the serial port", &polling, false),
    ] {
        group.bench_function(name, |bencher| bencher.iter(|| keep_busy(image, observed)));
    }
    group.finish();
    criterion.final_summary();
}
