//! Traces recorded from Soar 9.6.5.

use std::path::PathBuf;

use rstest::rstest;
use soarlet_agent::Configuration;

use crate::support::{BRICK, load, run};

#[rstest]
fn both_configurations_give_the_trace(
    #[files("../../../scenarios/conformance/*.toml")]
    #[files("../../../scenarios/baseline/*.toml")]
    #[files("../../../scenarios/commands/*.toml")]
    path: PathBuf,
) {
    let folder = path.parent().unwrap().file_name().unwrap();
    let trace = crate::support::root()
        .join("traces")
        .join(folder)
        .join(path.file_name().unwrap());
    let expected = std::fs::read_to_string(trace.with_extension("csv")).unwrap();
    let scenario = load(&path);
    for configuration in [Configuration::Host, BRICK] {
        assert_eq!(run(&scenario, configuration).unwrap().trace, expected);
    }
}
