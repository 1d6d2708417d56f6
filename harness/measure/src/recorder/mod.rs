//! Watching firmware from outside: a shadow call stack that charges each instruction to a
//! decision, a phase, the function that it was written in, and a node of the Rete.
//!
//! The match works for the node whose record it has read last. A firing, with what it learns, works
//! for the rule whose record it reads.

mod calls;
mod code;

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use soarlet_elf::{Firmware, Need, SourceMap};
use soarlet_model::measure::{Cycles, Phase};

use self::calls::{Calls, ROOT};
use self::code::{Code, Context};
use crate::network::Node;
use crate::profile::Profile;

/// How an instruction moved control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// To the next, or by a branch or a jump.
    Next,
    /// Into a function.
    Call,
    /// Back to a caller.
    Return,
}

/// The cost of one decision.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// All its cycles.
    pub cycles: Cycles,
    /// The most stack in use.
    pub stack_bytes: u32,
    /// The same cycles, by index in [`SourceMap::functions`].
    pub(crate) functions: Vec<u64>,
    /// Those of them that were a node's, by its address.
    pub(crate) nodes: Vec<(u16, Cycles)>,
}

#[derive(Clone, Copy)]
struct Frame {
    /// That of the call, before the callee's own code adds to it.
    context: Context,
    /// Where the call is in the tree of calls.
    call: usize,
    /// The node that the match works for.
    node: usize,
}

/// The index in [`Cost::nodes`] that stands for no node.
const NO_NODE: usize = 0;

const OUTSIDE: Frame = Frame {
    context: Context::OUTSIDE,
    call: ROOT,
    node: NO_NODE,
};

/// Is shown each step of a processor, and gives the [`Cost`] of each decision.
pub struct Recorder {
    code: Code,
    calls: Calls,
    stack_top: u32,
    /// The index of the stretch that is running, and what follows from it and from `frame`.
    at: usize,
    context: Context,
    frame: Frame,
    /// The frames to return to. Only those from the first counted one on are kept.
    callers: Vec<Frame>,
    /// As a handle, like every address of the heap that it is told of.
    heap_start: u32,
    /// The node that each word of the heap belongs to, and whether that ends a rule.
    owners: Vec<(u16, bool)>,
    /// For each word of the heap, when it was last written and from where. Empty unless wanted.
    writes: Vec<(u64, u32)>,
    write_count: u64,
    /// The rule of the firing in hand, and its cycles from before that was known.
    rule: usize,
    unclaimed: Cycles,
    cost: Cost,
    finished: VecDeque<Cost>,
}

impl Recorder {
    /// For a board that runs `firmware`.
    pub fn new(firmware: &Firmware, map: &SourceMap) -> Self {
        let (code, heap) = (Code::new(map), firmware.heap_for(Need::Nothing));
        Self {
            at: code.unknown(),
            code,
            calls: Calls::default(),
            stack_top: firmware.stack.end,
            context: Context::OUTSIDE,
            frame: OUTSIDE,
            callers: Vec::new(),
            heap_start: u32::from(soarlet_kernel::brick::TOP) - heap.len() as u32,
            owners: vec![(0, false); heap.len() / 2],
            writes: Vec::new(),
            write_count: 0,
            rule: NO_NODE,
            unclaimed: Cycles::default(),
            cost: Cost {
                functions: vec![0; map.functions.len() + 1],
                nodes: vec![Default::default()],
                ..Cost::default()
            },
            finished: VecDeque::new(),
        }
    }

    /// Hears of nodes that have joined the network for good.
    pub fn add_nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            let depth = usize::from(soarlet_kernel::brick::TOP - node.address - node.start) / 2;
            let (start, owner) = (self.owners.len() - depth, self.cost.nodes.len() as u16);
            self.owners[start..][..usize::from(node.bytes / 2)].fill((owner, node.ends_rule));
            self.cost.nodes.push((node.address, Cycles::default()));
        }
    }

    /// The code around `pc` that one [`Recorder::step`] may cover.
    #[inline]
    pub fn stretch(&self, pc: u32) -> Range<u32> {
        match self.notes_writes() {
            true => pc..pc,
            false => self.code.stretches[self.code.index_at(pc)]
                .addresses
                .clone(),
        }
    }

    /// The same for a processor that names the instruction of each write itself.
    #[inline]
    pub fn stretch_end(&self, pc: u32) -> u32 {
        self.code.stretches[self.code.index_at(pc)].addresses.end
    }

    /// From now on keeps [`Recorder::writes`].
    pub fn note_writes(&mut self) {
        self.writes = vec![(0, 0); self.owners.len()];
    }

    /// Whether it does.
    #[inline]
    pub fn notes_writes(&self) -> bool {
        !self.writes.is_empty()
    }

    /// Takes in a write to memory by the instruction at `pc`.
    #[inline]
    pub fn wrote(&mut self, address: u32, pc: u32) {
        if let Some(write) = self
            .writes
            .get_mut(address.wrapping_sub(self.heap_start) as usize / 2)
        {
            self.write_count += 1;
            *write = (self.write_count, pc);
        }
    }

    /// For each word of the heap that was written, by its handle: the number of its last write
    /// among all writes, and the address of the instruction.
    pub fn writes(&self) -> BTreeMap<u16, (u64, u32)> {
        let handles = (0..soarlet_kernel::brick::TOP).step_by(2).rev();
        let writes = handles.zip(self.writes.iter().rev().copied());
        writes.filter(|(_, (number, _))| *number > 0).collect()
    }

    /// Takes in a read of memory by the step that is about to be reported.
    #[inline]
    pub fn read(&mut self, address: u32) {
        let word = address.wrapping_sub(self.heap_start) as usize / 2;
        let Some(&(node @ 1.., ends_rule)) = self.owners.get(word) else {
            return;
        };
        if self.context.phase == Some(Phase::Match) {
            self.frame.node = node.into();
        } else if ends_rule
            && self.context.fires
            && (self.rule == NO_NODE || self.context.phase == Some(Phase::Firing))
        {
            self.rule = node.into();
            self.cost.nodes[self.rule].1 += std::mem::take(&mut self.unclaimed);
        }
    }

    /// Takes in a run of instructions outside any interrupt: how and where the last one went, and
    /// the lowest stack pointer.
    #[inline]
    pub fn step(&mut self, flow: Flow, cycles: u32, pc: u32, lowest_sp: u32) {
        if let Some(phase) = self.context.phase {
            self.charge(phase, cycles.into());
            let depth = self.stack_top.saturating_sub(lowest_sp);
            self.cost.stack_bytes = self.cost.stack_bytes.max(depth);
        }
        let (from, to) = (self.at, self.code.index_at(pc));
        match flow {
            Flow::Next if self.code.stretches[from].symbol == self.code.stretches[to].symbol => {}
            // A jump to another symbol is a tail call.
            Flow::Next => self.enter(to),
            Flow::Call => {
                if self.context.phase.is_some() || !self.callers.is_empty() {
                    self.callers.push(self.frame);
                }
                self.enter(to);
            }
            Flow::Return => self.frame = self.callers.pop().unwrap_or(OUTSIDE),
        }
        let context = self.code.stretches[to].effect.on(self.frame.context);
        if context.phase != Some(Phase::Match) {
            self.frame.node = NO_NODE;
        }
        if self.context.fires && !context.fires {
            (self.rule, self.unclaimed) = (NO_NODE, Cycles::default());
        }
        (self.at, self.context) = (to, context);
    }

    #[inline]
    fn charge(&mut self, phase: Phase, cycles: u64) {
        let stretch = &self.code.stretches[self.at];
        self.cost.cycles.add(phase, cycles);
        self.cost.functions[stretch.function] += cycles;
        self.calls.charge(self.frame.call, stretch.place, cycles);
        match phase {
            Phase::Match => self.cost.nodes[self.frame.node].1.add(phase, cycles),
            _ if !self.context.fires => {}
            _ if self.rule == NO_NODE => self.unclaimed.add(phase, cycles),
            _ => self.cost.nodes[self.rule].1.add(phase, cycles),
        }
    }

    fn enter(&mut self, to: usize) {
        let (from, to) = (&self.code.stretches[self.at], &self.code.stretches[to]);
        self.frame.call = match (self.context.phase, to.effect.on(self.context).phase) {
            (_, None) => ROOT,
            (None, _) => self.calls.callee(ROOT, 0, to.symbol),
            _ => self.calls.callee(self.frame.call, from.place, to.symbol),
        };
        self.frame.context = self.context;
        if to.effect.ends_decision {
            self.end_decision();
            self.callers.clear();
            self.frame = OUTSIDE;
        }
    }

    /// Makes one decision of all that has been counted since the last.
    pub fn end_decision(&mut self) {
        let cost = &mut self.cost;
        if cost.cycles.total() == 0 {
            return;
        }
        let nodes = cost
            .nodes
            .iter_mut()
            .map(|(address, cycles)| (*address, std::mem::take(cycles)));
        let no_functions = vec![0; cost.functions.len()];
        self.finished.push_back(Cost {
            nodes: nodes
                .skip(1)
                .filter(|(_, cycles)| cycles.total() > 0)
                .collect(),
            cycles: std::mem::take(&mut cost.cycles),
            stack_bytes: std::mem::take(&mut cost.stack_bytes),
            functions: std::mem::replace(&mut cost.functions, no_functions),
        });
    }

    /// The cost of the oldest decision that has ended and has not been asked for.
    pub fn next_cost(&mut self) -> Option<Cost> {
        self.finished.pop_front()
    }

    /// Where the counted cycles have gone. `map` is the one that it was made with.
    pub fn profile(&self, map: &SourceMap) -> Profile {
        self.calls.profile(map)
    }
}

/// The name of a function of [`Cost::functions`].
pub(crate) fn name_of(map: &SourceMap, function: usize) -> &str {
    map.functions
        .get(function)
        .map_or("(no symbol)", |it| &it.name)
}

#[cfg(test)]
mod tests;
