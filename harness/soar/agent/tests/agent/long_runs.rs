//! The agents of the benchmark, against what Soar 9.6.5 makes of them.

use rstest::rstest;
use soarlet_agent::{Configuration, End, RowKind};

use crate::support::load;

#[rstest]
#[case("counter", 400_001, 0, "sum of last digits 1800000")]
#[case("queens", 35_539, 0, "solutions 362")]
#[case("grid", 1_041, 0, "heat 94")]
#[case("learner", 260_841, 1_640, "total 4192080")]
fn halts_as_in_soar(
    #[case] name: &str,
    #[case] decisions: u64,
    #[case] chunks: usize,
    #[case] line: &str,
) {
    let scenario = load(format!("harness/soar/agent/benches/agents/{name}.toml"));
    let mut agent = scenario.agent(Configuration::Host).unwrap();
    let mut lines = Vec::new();
    for number in 1..=decisions {
        let decision = agent.decide();
        assert_eq!(decision.end, (number == decisions).then_some(End::Halt));
        let written = decision
            .rows
            .iter()
            .filter(|row| row.event == RowKind::Write);
        lines.extend(written.map(|row| row.value.clone()));
    }
    assert_eq!(lines, [line]);
    assert_eq!(agent.chunks().len(), chunks);
}
