//! Watching firmware from outside: a shadow call stack that charges each instruction to a
//! function, a phase and a decision. It knows no instruction set.

pub(crate) mod h8;

use std::collections::VecDeque;
use std::ops::Range;

use soarlet_model::measure::{Cycles, Phase, Profile};

use crate::firmware::Firmware;

/// What entering a function means for the count, by the start of its name.
const ROLES: [(&str, Role); 7] = [
    ("soarlet_monitor::agent::call_kernel", Role::Starts),
    ("soarlet_monitor::agent::make_room", Role::Pauses),
    ("soarlet_monitor::agent::end_decision", Role::EndsDecision),
    ("soarlet_monitor::agent::fail", Role::EndsDecision),
    ("soarlet_kernel::learn::", Role::Works(Phase::Learning)),
    ("soarlet_kernel::rete::", Role::Works(Phase::Match)),
    ("soarlet_kernel::decide::", Role::Works(Phase::Deciding)),
];

/// The function at addresses that have no symbol, and the root of the tree of calls.
const UNKNOWN: usize = 0;
const ROOT: usize = 0;

#[derive(Clone, Copy)]
enum Role {
    /// Its cycles count, and those of what it calls.
    Starts,
    /// Its cycles are the link's.
    Pauses,
    EndsDecision,
    Works(Phase),
}

/// How an instruction moved control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Next,
    Call,
    Return,
}

/// The cost of one decision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cost {
    pub cycles: Cycles,
    pub stack_bytes: u32,
}

#[derive(Clone, Copy)]
struct Frame {
    function: usize,
    node: usize,
    /// None where cycles do not count.
    phase: Option<Phase>,
}

impl Frame {
    const OUTSIDE: Self = Self {
        function: UNKNOWN,
        node: ROOT,
        phase: None,
    };
}

#[derive(Default)]
struct Node {
    function: usize,
    parent: usize,
    cycles: u64,
    /// Each function called from here and its node, which for recursion is not a child.
    callees: Vec<(usize, usize)>,
}

pub(crate) struct Recorder {
    functions: Vec<(String, Role)>,
    /// Where each symbol lies, and its function. The first is for addresses that have none.
    symbols: Vec<(Range<u32>, usize)>,
    /// The symbol of each even address, from `code_start`.
    symbol_at: Vec<u16>,
    code_start: u32,
    stack_top: u32,
    /// The frames to return to. Only those from the first counted one on are kept.
    callers: Vec<Frame>,
    frame: Frame,
    nodes: Vec<Node>,
    cost: Cost,
    finished: VecDeque<Cost>,
}

impl Recorder {
    pub fn of(firmware: &Firmware) -> Self {
        let elf = firmware.elf();
        let functions = elf.functions();
        let functions = functions.map(|it| (it.address..it.address + it.size, &*it.name));
        Self::new(&Vec::from_iter(functions), elf.stack.end)
    }

    /// Watches code that has these functions, and whose stack grows down from `stack_top`.
    fn new(symbols: &[(Range<u32>, &str)], stack_top: u32) -> Self {
        let code_start = symbols.iter().map(|(at, _)| at.start).min().unwrap_or(0);
        let mut functions = vec![("(no symbol)".to_owned(), Role::Works(Phase::Firing))];
        let (mut placed, mut symbol_at) = (vec![(0..0, UNKNOWN)], Vec::new());
        for (addresses, name) in symbols {
            let [start, end] = [addresses.start, addresses.end];
            let slots = (start - code_start) as usize / 2..(end - code_start).div_ceil(2) as usize;
            symbol_at.resize(slots.end.max(symbol_at.len()), 0);
            let namesake = functions.iter().position(|(known, _)| known == name);
            let function = namesake.unwrap_or_else(|| {
                functions.push(((*name).to_owned(), role(name)));
                functions.len() - 1
            });
            symbol_at[slots].fill(placed.len() as u16);
            placed.push((addresses.clone(), function));
        }
        Self {
            functions,
            symbols: placed,
            symbol_at,
            code_start,
            stack_top,
            callers: Vec::new(),
            frame: Frame::OUTSIDE,
            nodes: vec![Node::default()],
            cost: Cost::default(),
            finished: VecDeque::new(),
        }
    }

    fn symbol(&self, pc: u32) -> &(Range<u32>, usize) {
        let slot = pc.wrapping_sub(self.code_start) as usize / 2;
        &self.symbols[self.symbol_at.get(slot).map_or(0, |&index| index.into())]
    }

    /// The code around `pc` that one [`Recorder::step`] may cover.
    pub fn stretch(&self, pc: u32) -> Range<u32> {
        self.symbol(pc).0.clone()
    }

    /// Takes in a run of instructions outside any interrupt: how and where the last one went, and
    /// the lowest stack pointer.
    #[inline]
    pub fn step(&mut self, flow: Flow, cycles: u32, pc: u32, lowest_sp: u32) {
        if let Some(phase) = self.frame.phase {
            self.cost.cycles.add(phase, cycles.into());
            self.nodes[self.frame.node].cycles += u64::from(cycles);
            let depth = self.stack_top.saturating_sub(lowest_sp);
            self.cost.stack_bytes = self.cost.stack_bytes.max(depth);
        }
        let function = self.symbol(pc).1;
        match flow {
            // A jump to another function is a tail call.
            Flow::Next if function != self.frame.function => self.enter(function),
            Flow::Next => {}
            Flow::Call => {
                if self.frame.phase.is_some() || !self.callers.is_empty() {
                    self.callers.push(self.frame);
                }
                self.enter(function);
            }
            Flow::Return => {
                self.frame = self.callers.pop().unwrap_or(Frame {
                    function,
                    ..Frame::OUTSIDE
                });
            }
        }
    }

    fn enter(&mut self, function: usize) {
        let phase = match self.functions[function].1 {
            Role::Starts => Some(Phase::Firing),
            Role::Works(phase) => self.frame.phase.map(|outer| outer.max(phase)),
            Role::Pauses => None,
            Role::EndsDecision => {
                self.end_decision();
                self.callers.clear();
                None
            }
        };
        self.frame = Frame {
            function,
            node: phase.map_or(ROOT, |_| self.callee(self.frame.node, function)),
            phase,
        };
    }

    fn callee(&mut self, caller: usize, function: usize) -> usize {
        let mut known = self.nodes[caller].callees.iter();
        if let Some(&(_, node)) = known.find(|&&(callee, _)| callee == function) {
            return node;
        }
        let mut node = caller;
        while node != ROOT && self.nodes[node].function != function {
            node = self.nodes[node].parent;
        }
        if node == ROOT {
            node = self.nodes.len();
            self.nodes.push(Node {
                function,
                parent: caller,
                ..Node::default()
            });
        }
        self.nodes[caller].callees.push((function, node));
        node
    }

    /// Makes one decision of all that has been counted since the last.
    pub fn end_decision(&mut self) {
        if self.cost != Cost::default() {
            self.finished.push_back(std::mem::take(&mut self.cost));
        }
    }

    /// The cost of the oldest decision that has ended and has not been asked for.
    pub fn next_cost(&mut self) -> Option<Cost> {
        self.finished.pop_front()
    }

    /// Where the counted cycles have gone.
    pub fn profile(&self) -> Profile {
        Profile {
            name: "all".to_owned(),
            ..self.subtree(ROOT)
        }
    }

    fn subtree(&self, index: usize) -> Profile {
        let node = &self.nodes[index];
        let children = node.callees.iter().filter(|&&(_, callee)| callee > index);
        let mut callees = Vec::from_iter(children.map(|&(_, child)| self.subtree(child)));
        callees.sort_by(|one, other| one.name.cmp(&other.name));
        Profile {
            name: self.functions[node.function].0.clone(),
            own_cycles: node.cycles,
            cycles: node.cycles + callees.iter().map(|callee| callee.cycles).sum::<u64>(),
            callees,
        }
    }
}

fn role(function: &str) -> Role {
    let function = function.trim_start_matches('<');
    let known = ROLES.iter().find(|(start, _)| function.starts_with(start));
    known.map_or(Role::Works(Phase::Firing), |&(_, role)| role)
}

#[cfg(test)]
mod tests {
    use super::Flow::{Call, Next, Return};
    use super::*;

    const NAMES: [&str; 7] = [
        "soarlet_monitor::main",
        "soarlet_monitor::agent::call_kernel",
        "soarlet_monitor::agent::end_decision",
        "soarlet_monitor::agent::make_room",
        "soarlet_kernel::rete::join",
        "soarlet_kernel::learn::backtrace",
        "soarlet_kernel::heap::allocate",
    ];
    const MAIN: u32 = 0;
    const KERNEL: u32 = 10;
    const END: u32 = 20;
    const LINK: u32 = 30;
    const JOIN: u32 = 40;
    const BACKTRACE: u32 = 50;
    const ALLOCATE: u32 = 60;

    /// Runs one decision. Each step is an instruction, its cycles and where it went.
    fn decide(steps: &[(Flow, u32, u32)]) -> (Cost, Profile) {
        let addresses = (0..).step_by(10).map(|start| start..start + 10);
        let mut recorder = Recorder::new(&Vec::from_iter(addresses.zip(NAMES)), 100);
        let mut sp = 100;
        let start = [(Next, 1000, MAIN), (Call, 1000, KERNEL)];
        let end = [(Return, 0, MAIN), (Call, 1000, END)];
        for &(flow, cycles, pc) in [&start, steps, &end].concat().iter() {
            sp = sp + 2 * u32::from(flow == Return) - 2 * u32::from(flow == Call);
            recorder.step(flow, cycles, pc, sp);
        }
        (recorder.next_cost().unwrap(), recorder.profile())
    }

    #[test]
    fn a_helper_works_for_its_caller_and_match_under_learning_is_learning() {
        let (cost, profile) = decide(&[
            (Call, 1, JOIN),
            (Call, 2, ALLOCATE),
            (Return, 4, JOIN),
            (Return, 8, KERNEL),
            (Call, 16, BACKTRACE),
            (Next, 32, JOIN),
            (Return, 64, KERNEL),
        ]);
        let by_phase = Phase::ALL.map(|phase| cost.cycles.of(phase));
        assert_eq!(by_phase, [14, 17, 0, 96]);
        assert_eq!(cost.stack_bytes, 6);
        assert_eq!(profile.cycles, 127);
        assert_eq!(profile.functions()[NAMES[4]], (74, 78));
    }

    #[test]
    fn the_link_does_not_count() {
        let (cost, _) = decide(&[
            (Call, 1, LINK),
            (Call, 1000, ALLOCATE),
            (Return, 1000, LINK),
            (Return, 1000, KERNEL),
            (Next, 2, KERNEL),
        ]);
        assert_eq!(cost.cycles.total(), 3);
    }

    #[test]
    fn recursion_counts_once() {
        let (_, profile) = decide(&[
            (Call, 0, JOIN),
            (Call, 1, JOIN),
            (Return, 2, JOIN),
            (Return, 4, KERNEL),
        ]);
        assert_eq!(profile.functions()[NAMES[4]], (7, 7));
    }
}
