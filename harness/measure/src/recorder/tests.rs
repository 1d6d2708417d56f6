use soarlet_elf::{Function, Machine, Part, Stretch};
use soarlet_kernel::brick::TOP;

use super::Flow::{Call, Next, Return};
use super::*;

const NAMES: [&str; 8] = [
    "soarlet_monitor::main",
    "soarlet_monitor::agent::call_kernel",
    "soarlet_monitor::agent::end_decision",
    "soarlet_monitor::agent::make_room",
    "soarlet_kernel::rete::join",
    "soarlet_kernel::learn::backtrace",
    "soarlet_kernel::heap::allocate",
    "soarlet_kernel::fire::action::fire",
];
const MAIN: u32 = 0;
const KERNEL: u32 = 10;
/// A copy of `join` within `call_kernel`.
const INLINED_JOIN: u32 = 16;
const END: u32 = 20;
const LINK: u32 = 30;
const JOIN: u32 = 40;
const BACKTRACE: u32 = 50;
const ALLOCATE: u32 = 60;
const FIRE: u32 = 70;
const NODE: u16 = TOP - 16;
const RULE: u16 = TOP - 32;

fn map() -> SourceMap {
    let function = |name: &str| Function {
        name: name.into(),
        module: String::new(),
        file: String::new(),
        fingerprint: None,
        part: Part::Kernel,
    };
    let stretch = |addresses, functions: &[usize]| Stretch {
        addresses,
        symbol: functions[0],
        frames: Vec::from_iter(
            functions
                .iter()
                .map(|&function| soarlet_elf::Frame { function, line: 0 }),
        ),
    };
    let mut stretches =
        Vec::from_iter((0..8).map(|it| stretch(10 * it..10 * it + 10, &[it as usize])));
    stretches.splice(
        1..2,
        [
            stretch(KERNEL..INLINED_JOIN, &[1]),
            stretch(INLINED_JOIN..END, &[1, 4]),
        ],
    );
    SourceMap {
        functions: NAMES.map(function).into(),
        stretches,
    }
}

/// Runs one decision. Each step is what it read, how it ended, its cycles and where it went.
fn decide(steps: &[(u16, Flow, u32, u32)]) -> (Cost, Profile) {
    let firmware = Firmware {
        optional: Vec::new(),
        machine: Machine::H8,
        entry: 0,
        load_address: 0,
        image: Vec::new(),
        symbols: Vec::new(),
        build_id: 0,
        heap: 0xe000..TOP.into(),
        stack: 0..100,
    };
    let mut recorder = Recorder::new(&firmware, &map());
    recorder.add_nodes(&[NODE, RULE].map(|address| Node {
        start: 0,
        address,
        bytes: 16,
        ends_rule: address == RULE,
    }));
    let mut sp = 100;
    let start = [(0, Next, 1000, MAIN), (0, Call, 1000, KERNEL)];
    let end = [(0, Return, 0, MAIN), (0, Call, 1000, END)];
    for &(read, flow, cycles, pc) in [&start, steps, &end].concat().iter() {
        sp = sp + 2 * u32::from(flow == Return) - 2 * u32::from(flow == Call);
        recorder.read(read.into());
        recorder.step(flow, cycles, pc, sp);
    }
    (recorder.next_cost().unwrap(), recorder.profile(&map()))
}

fn by_phase(cycles: Cycles) -> [u64; 4] {
    Phase::ALL.map(|phase| cycles.of(phase))
}

#[test]
fn a_helper_works_for_its_caller_and_match_under_learning_is_learning() {
    let (cost, profile) = decide(&[
        (0, Call, 1, JOIN),
        (0, Call, 2, ALLOCATE),
        (0, Return, 4, JOIN),
        (0, Return, 8, KERNEL),
        (0, Call, 16, BACKTRACE),
        (0, Next, 32, JOIN),
        (0, Return, 64, KERNEL),
    ]);
    assert_eq!(by_phase(cost.cycles), [14, 17, 0, 96]);
    assert_eq!(cost.stack_bytes, 6);
    assert_eq!(profile.cycles, 127);
    assert_eq!(profile.functions()[NAMES[4]], (74, 78));
}

#[test]
fn an_inlined_call_counts_as_a_real_one() {
    let inside = [(NODE, Call, 2, ALLOCATE)];
    let called = [
        (0, Call, 1, JOIN),
        inside[0],
        (0, Return, 4, JOIN),
        (0, Return, 8, KERNEL),
    ];
    let inlined = [
        (0, Next, 1, INLINED_JOIN),
        inside[0],
        (0, Return, 4, INLINED_JOIN),
        (0, Next, 8, KERNEL),
    ];
    let [called, inlined] = [called, inlined].map(|steps| {
        let (cost, profile) = decide(&steps);
        (cost.cycles, cost.functions, cost.nodes, profile)
    });
    assert_eq!(called, inlined);
}

#[test]
fn the_match_works_for_the_node_that_it_read_and_a_firing_for_its_rule() {
    let (cost, _) = decide(&[
        (0, Call, 1, JOIN),
        (0, Next, 2, JOIN),
        (NODE + 6, Call, 4, ALLOCATE),
        (RULE, Return, 8, JOIN),
        (0, Return, 16, KERNEL),
        (NODE, Call, 32, FIRE),
        (0, Next, 64, FIRE),
        (RULE + 14, Call, 128, BACKTRACE),
        (NODE, Return, 256, FIRE),
        (0, Return, 512, KERNEL),
        (RULE, Next, 1024, KERNEL),
    ]);
    let nodes = Vec::from_iter(
        cost.nodes
            .iter()
            .map(|&(node, cycles)| (node, by_phase(cycles))),
    );
    assert_eq!(nodes, [(NODE, [20, 0, 0, 0]), (RULE, [8, 704, 0, 256])]);
}

#[test]
fn the_link_does_not_count() {
    let (cost, _) = decide(&[
        (0, Call, 1, LINK),
        (0, Call, 1000, ALLOCATE),
        (0, Return, 1000, LINK),
        (0, Return, 1000, KERNEL),
        (0, Next, 2, KERNEL),
    ]);
    assert_eq!(cost.cycles.total(), 3);
}

#[test]
fn recursion_counts_once() {
    let (_, profile) = decide(&[
        (0, Call, 0, JOIN),
        (0, Call, 1, JOIN),
        (0, Return, 2, JOIN),
        (0, Return, 4, KERNEL),
    ]);
    assert_eq!(profile.functions()[NAMES[4]], (7, 7));
}
