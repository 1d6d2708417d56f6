//! Moves loads and cheap operations down to where their values are wanted. They then run less
//! often, hold a register for less long, and often set the flags for the test that follows.

use std::collections::BTreeSet;

use super::{Block, End, Function, Local, Op, Value};
use crate::graph::{reachable, reverse_postorder};
use crate::symbol::Symbol;

impl Op {
    /// Whether it may change memory, given the functions that do not.
    fn writes(&self, readers: &BTreeSet<Symbol>) -> bool {
        match self {
            Self::Load(access) => access.volatile,
            Self::Store(..) => true,
            Self::Call(callee, _) => !readers.contains(callee),
            _ => false,
        }
    }

    /// Whether moving it down keeps no more values alive than before.
    fn may_sink(&self) -> bool {
        match self {
            Self::Load(access) => !access.volatile,
            Self::Binary(_, _, Value::Local(_)) => false,
            Self::Binary(..) | Self::Resize { .. } | Self::Compare(..) => true,
            _ => false,
        }
    }
}

pub fn sink(functions: &mut [Function]) {
    let mut readers = BTreeSet::new();
    while let Some(reader) = functions.iter().find(|function| {
        !readers.contains(&function.symbol)
            && !function
                .locals
                .iter()
                .any(|local| local.op.writes(&readers))
    }) {
        readers.insert(reader.symbol);
    }
    for function in functions {
        funnel_edges(function);
        let flow = Flow::of(function);
        for &block in flow.order.iter().rev() {
            for local in function.blocks[block].body.clone().into_iter().rev() {
                if function.locals[local].op.may_sink() {
                    sink_one(function, &flow, &readers, block, local);
                }
            }
        }
    }
}

struct Flow {
    order: Vec<usize>,
    predecessors: Vec<BTreeSet<usize>>,
    /// For each block, those that every path to it goes through, itself among them.
    dominators: Vec<BTreeSet<usize>>,
}

impl Flow {
    fn of(function: &Function) -> Self {
        let successors = |block: usize| function.blocks[block].end.successors();
        let order = reverse_postorder([0], successors);
        let mut predecessors = vec![BTreeSet::new(); function.blocks.len()];
        let mut dominators = predecessors.clone();
        for &block in &order {
            successors(block)
                .into_iter()
                .for_each(|next| _ = predecessors[next].insert(block));
            let around = reachable([0], |from| {
                if from == block {
                    Vec::new()
                } else {
                    successors(from)
                }
            });
            let dominated = order
                .iter()
                .filter(|&&other| other == block || !around.contains(&other));
            dominated.for_each(|&other| _ = dominators[other].insert(block));
        }
        Self {
            order,
            predecessors,
            dominators,
        }
    }

    /// The blocks that can run after the last run of `from` and before a run of `to`.
    fn between(&self, from: usize, to: usize) -> BTreeSet<usize> {
        let earlier = |block: usize| {
            self.predecessors[block]
                .iter()
                .copied()
                .filter(|&block| block != from)
                .collect::<Vec<_>>()
        };
        reachable(earlier(to), earlier)
    }
}

/// Makes places to sink to: one block on all the ways back to the start of a loop, and one on
/// each other edge into a block with phis.
fn funnel_edges(function: &mut Function) {
    let flow = Flow::of(function);
    for &block in &flow.order {
        let is_phi = |&local: &usize| matches!(function.locals[local].op, Op::Phi(_));
        let phis: Vec<_> = function.blocks[block]
            .body
            .iter()
            .copied()
            .filter(is_phi)
            .collect();
        let (back, forward): (Vec<_>, Vec<_>) = flow.predecessors[block]
            .iter()
            .partition(|&&from| flow.dominators[from].contains(&block));
        for group in forward
            .chunks(1)
            .chain([&back[..]])
            .filter(|group| !group.is_empty() && !phis.is_empty())
        {
            funnel(function, group, block, &phis);
        }
    }
}

fn funnel(function: &mut Function, sources: &[usize], target: usize, phis: &[usize]) {
    let (new, mut body) = (function.blocks.len(), Vec::new());
    let origin = function.blocks[sources[0]].end_origin;
    for &phi in phis {
        let (ty, merged) = (function.locals[phi].ty.clone(), function.locals.len());
        let Op::Phi(incoming) = &mut function.locals[phi].op else {
            continue;
        };
        let taken: Vec<_> = incoming
            .extract_if(.., |(from, _)| sources.contains(from))
            .collect();
        match &taken[..] {
            [(_, value), rest @ ..] if rest.iter().all(|(_, other)| other == value) => {
                incoming.push((new, value.clone()))
            }
            _ => {
                incoming.push((new, Value::Local(merged)));
                function.locals.push(Local {
                    ty,
                    op: Op::Phi(taken),
                    origin,
                });
                body.push(merged);
            }
        }
    }
    for &source in sources {
        let edges = function.blocks[source].end.successors_mut();
        edges
            .into_iter()
            .filter(|to| **to == target)
            .for_each(|to| *to = new);
    }
    function.blocks.push(Block {
        body,
        end: End::Jump(target),
        end_origin: origin,
    });
}

/// The blocks that want a value. A phi wants it at the end of a predecessor.
fn wanting(function: &Function, flow: &Flow, value: &Value) -> Vec<usize> {
    let mut blocks = Vec::new();
    for &index in &flow.order {
        let block = &function.blocks[index];
        blocks.extend((block.end.operand() == Some(value)).then_some(index));
        for &user in &block.body {
            match &function.locals[user].op {
                Op::Phi(incoming) => blocks.extend(
                    incoming
                        .iter()
                        .filter(|edge| edge.1 == *value && flow.order.contains(&edge.0))
                        .map(|edge| edge.0),
                ),
                op => blocks.extend(op.operands().contains(value).then_some(index)),
            }
        }
    }
    blocks
}

fn sink_one(
    function: &mut Function,
    flow: &Flow,
    readers: &BTreeSet<Symbol>,
    home: usize,
    local: usize,
) {
    let (value, locals) = (Value::Local(local), &function.locals);
    let is_barrier = |&other: &usize| {
        matches!(locals[local].op, Op::Load(_)) && locals[other].op.writes(readers)
    };
    let body = &function.blocks[home].body;
    let position = body.iter().take_while(|&&other| other != local).count();
    let users = wanting(function, flow, &value);
    let suits = |&&block: &&usize| {
        let is_clear = || {
            let between = flow.between(home, block);
            let passed = between
                .iter()
                .flat_map(|&block| &function.blocks[block].body);
            !between.contains(&block) && !passed.chain(&body[position..]).any(is_barrier)
        };
        flow.dominators[block].contains(&home)
            && users
                .iter()
                .all(|&user| flow.dominators[user].contains(&block))
            && (block == home || is_clear())
    };
    let target = *flow.order.iter().rev().find(suits).unwrap_or(&home);
    let stops = |other: &usize| {
        is_barrier(other)
            || !matches!(locals[*other].op, Op::Phi(_))
                && locals[*other].op.operands().contains(&value)
    };
    function.blocks[home].body.remove(position);
    let (start, body) = (
        if target == home { position } else { 0 },
        &mut function.blocks[target].body,
    );
    let at = body[start..]
        .iter()
        .position(stops)
        .map_or(body.len(), |at| start + at);
    body.insert(at, local);
}
