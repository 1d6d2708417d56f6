//! Tests of the generator, and of the kernel against it and against Soar 9.6.5.

mod generator;
mod kernel;
mod scenarios;

use soarlet::Scenario;
use soarlet_random::Case;

/// The scenario of a case, by way of its files.
fn scenario(case: &Case) -> Scenario {
    let folder = tempfile::tempdir().unwrap();
    Scenario::load(&case.write(folder.path(), "case").unwrap()).unwrap()
}
