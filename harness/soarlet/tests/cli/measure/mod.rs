//! Reaction time, what rules are charged, and the gates and reports that rest on those.

mod blame;
mod budgets;
mod charges;
mod reaction;
mod shards;
mod worst;

use soarlet::Scenario;
use soarlet::firmware::Firmwares;
use soarlet::measure::{Charges, Summary};
use soarlet::targets::{self, RunOptions, TargetName};

fn run(scenario: &Scenario, target: TargetName, options: RunOptions) -> (Summary, Option<Charges>) {
    let (target, mut summary) = (
        targets::open(target, &Firmwares::default()),
        Summary::default(),
    );
    let outcome = target.unwrap().run(scenario, &options, &mut |step| {
        summary.observe(step);
        Ok(())
    });
    (summary, outcome.unwrap().charges)
}

fn measured(scenario: &Scenario, target: TargetName) -> (Summary, Charges) {
    let options = RunOptions {
        measure: true,
        rules: true,
        ..RunOptions::default()
    };
    let (summary, charges) = run(scenario, target, options);
    (summary, charges.unwrap())
}
