//! Counts where the H8/300 goes from each instruction, for the compiler to tune the firmware by.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use soarlet_elf::Part;
use soarlet_link::Link;
use soarlet_model::{Error, Scenario};
use soarlet_rcx::{Flow, Observer, Step};

use crate::bench::RcxPort;
use crate::firmware::Firmware;
use crate::run::RunOptions;
use crate::tethered::Twin;

/// The cycles of the kernel that counts are given for, which is about a decision.
const UNIT: f64 = 100_000.0;

/// The times that each step was taken, and the states that it took.
#[derive(Default)]
struct Counter(HashMap<(u16, u16), (u64, u64)>);

impl Observer for Counter {
    fn stretch(&self, pc: u16) -> Range<u16> {
        pc..pc
    }

    fn step(&mut self, step: &Step) {
        if !matches!(step.flow, Flow::Interrupt | Flow::InterruptReturn) {
            let (times, states) = self.0.entry((step.pc, step.next_pc)).or_default();
            *times += 1;
            *states += u64::from(step.states);
        }
    }
}

/// How often a scenario's scripted run goes from one instruction to another, in 100,000 cycles of
/// the kernel. A run that ends early counts as far as it goes.
pub fn count_steps(
    firmware: &Firmware,
    scenario: &Scenario,
) -> Result<BTreeMap<(u16, u16), f64>, Error> {
    let image = soarlet_link::Firmware::parse(firmware.file())?;
    let boot = || {
        let mut port = RcxPort::boot(&image)?;
        port.brick_mut().observe(Counter::default());
        Link::open(port)
    };
    let mut link = boot().map_err(|cause| firmware.failure(cause))?;
    Twin::new(firmware, scenario, &RunOptions::default())?.run(&mut link, &mut |_| Ok(()))?;
    let counter = link.port_mut().brick_mut().observer::<Counter>();
    let steps = counter.map(std::mem::take).unwrap_or_default().0;
    let is_kernels = |pc: u16| {
        firmware
            .elf()
            .function_at(pc.into())
            .is_some_and(|it| it.part == Part::Kernel)
    };
    let cycles: u64 = steps
        .iter()
        .filter(|it| is_kernels(it.0.0))
        .map(|it| it.1.1)
        .sum();
    let rate = |(step, (times, _))| (step, times as f64 * UNIT / cycles as f64);
    Ok(steps.into_iter().map(rate).collect())
}
