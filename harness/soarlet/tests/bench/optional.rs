//! The code that is heap to the agents which never run it.

use rstest::rstest;
use soarlet::Scenario;
use soarlet::bench::RcxPort;
use soarlet::targets::{Native, Rig};

use crate::support::{Desk, agent, benchmark, firmware, run};

/// An agent that fires only in the top state, and takes most of its heap: by its rules as it is
/// loaded, or by its elements as it runs.
fn large(by_rules: bool) -> Scenario {
    let bytes = firmware().heap_bytes(&benchmark("counter")) - 1000;
    let start = "sp {start (state <s> ^superstate nil) --> (<s> ^n 0)}";
    agent(&match by_rules {
        true => {
            String::from_iter((0..bytes / 42).map(|n| {
                format!("sp {{r{n} (state <s> ^io.input-link.n {n}) --> (<s> ^m {n})}}\n")
            }))
        }
        false => format!(
            "{start}
            max-elaborations 1000
            sp {{more (state <s> ^n {{<n> < {}}}) --> (<s> ^n (+ <n> 1))}}",
            bytes / 48
        ),
    })
}

#[rstest]
fn the_code_that_one_agent_took_is_sent_again_for_the_next(#[values(false, true)] by_rules: bool) {
    let target = Desk::resident(RcxPort::usb).target(Rig::default());
    let (mut large, learner) = (large(by_rules), benchmark("sorter-learn"));
    large.decisions = 1;
    let too_small = large.agent(firmware().configuration(&learner));
    assert!(too_small.map_or(true, |mut agent| agent.decide().end.is_some()));
    for mut scenario in [large, benchmark("sorter"), learner] {
        scenario.decisions = scenario.decisions.min(8);
        let ((trace, ending), native) = (run(&target, &scenario), run(&Native, &scenario));
        assert_eq!((trace, ending.unwrap()), (native.0, native.1.unwrap()));
    }
}
