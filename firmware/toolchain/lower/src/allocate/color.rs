//! Finds a colouring of one function, spilling until there is one.

use std::collections::BTreeSet;

use super::pressure::Pressure;
use super::spill::spill;
use crate::h8::{Function, Inst, REGISTERS, Reg, SP};

/// For each register, those that it cannot share a real register with.
pub type Graph = Vec<BTreeSet<usize>>;

pub struct Coloring {
    pub graph: Graph,
    pub colors: Vec<usize>,
    /// Whether the search must leave it as it is.
    pub is_settled: bool,
}

impl Coloring {
    /// Whether these would be a colouring too.
    pub fn admits(&self, colors: &[usize]) -> bool {
        let is_apart = |(neighbours, &color): (&BTreeSet<usize>, _)| {
            neighbours.iter().all(|&it| colors[it] != color)
        };
        colors.len() == self.graph.len() && self.graph.iter().zip(colors).all(is_apart)
    }
}

pub fn color(function: &mut Function) -> Option<Coloring> {
    coalesce(function);
    let (spillable, whole) = (function.registers, interference(function));
    let (mut spills, mut slots) = (
        Pressure::of(function, spillable).spills(),
        Vec::<(Reg, u16)>::new(),
    );
    loop {
        for reg in spills {
            // Values that are never live together share a slot.
            let is_free = |&slot: &u16| {
                slots
                    .iter()
                    .all(|other| other.1 != slot || !whole[reg.0].contains(&other.0.0))
            };
            let slot = slots
                .iter()
                .map(|other| other.1)
                .find(is_free)
                .unwrap_or_else(|| function.reserve(2));
            slots.push((reg, slot));
            spill(function, reg, slot);
        }
        let graph = interference(function);
        match assign(&graph) {
            Ok(colors) => {
                return Some(Coloring {
                    graph,
                    colors,
                    is_settled: false,
                });
            }
            Err(crowded) => spills = vec![Pressure::of(function, spillable).cheapest(&crowded)?],
        }
    }
}

impl Function {
    /// Renames every register but the stack pointer, and drops the moves that become needless.
    pub(super) fn rename(&mut self, rename: impl Fn(Reg) -> Reg) {
        let rename = |reg| if reg == SP { SP } else { rename(reg) };
        for block in &mut self.blocks {
            block
                .body
                .iter_mut()
                .for_each(|inst| inst.visit(|part, _| part.reg = rename(part.reg)));
            block
                .body
                .retain(|inst| !matches!(inst.it, Inst::Move(to, from) if to == from));
        }
        self.parameters
            .iter_mut()
            .chain(&mut self.results)
            .for_each(|part| part.reg = rename(part.reg));
    }
}

fn interference(function: &Function) -> Graph {
    let mut graph = vec![BTreeSet::new(); function.registers];
    let mut separate = |a: Reg, b: Reg| {
        if a != b {
            graph[a.0].insert(b.0);
            graph[b.0].insert(a.0);
        }
    };
    for together in [&function.parameters, &function.results] {
        together
            .iter()
            .for_each(|a| together.iter().for_each(|b| separate(a.reg, b.reg)));
    }
    for (block, live) in function.blocks.iter().zip(function.liveness()) {
        for (inst, after) in block.body.iter().zip(&live[1..]) {
            let (writes, source) = (inst.writes(), inst.as_copy().map(|(_, from)| from));
            for written in &writes {
                let others = after
                    .parts()
                    .chain(writes.iter().copied())
                    .filter(|other| Some(other.reg) != source);
                others
                    .filter(|other| written.reg.part(other.half).overlaps(*written))
                    .for_each(|other| separate(written.reg, other.reg));
            }
        }
    }
    graph
}

/// Merges the two ends of every copy that allows it, the most often run first. Parameters and
/// results stay apart, for the search to place.
fn coalesce(function: &mut Function) {
    let (mut graph, mut copies) = (interference(function), Vec::new());
    for (block, frequency) in function.blocks.iter().zip(function.frequencies()) {
        copies.extend(
            block
                .body
                .iter()
                .filter_map(|inst| inst.as_copy())
                .map(|copy| (frequency, copy)),
        );
    }
    copies.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut merged: Vec<_> = (0..function.registers).collect();
    for (_, (to, from)) in copies {
        let (kept, gone) = (merged[from.0], merged[to.0]);
        if kept == gone
            || graph[kept].contains(&gone)
            || function.is_interface(to)
            || function.is_interface(from)
        {
            continue;
        }
        for neighbour in std::mem::take(&mut graph[gone]) {
            graph[neighbour].remove(&gone);
            graph[neighbour].insert(kept);
            graph[kept].insert(neighbour);
        }
        merged
            .iter_mut()
            .filter(|reg| **reg == gone)
            .for_each(|reg| *reg = kept);
    }
    function.rename(|reg| Reg(merged[reg.0]));
}

/// Colours in the reverse of the order that always removes a register of least degree. Fails
/// with a register that no colour is left for, and its neighbours.
fn assign(graph: &Graph) -> Result<Vec<usize>, Vec<Reg>> {
    let mut degrees: Vec<_> = graph.iter().map(BTreeSet::len).collect();
    let mut left: BTreeSet<_> = degrees.iter().copied().zip(0..).collect();
    let mut order = Vec::new();
    while let Some((_, reg)) = left.pop_first() {
        order.push(reg);
        for &neighbour in &graph[reg] {
            if left.remove(&(degrees[neighbour], neighbour)) {
                degrees[neighbour] -= 1;
                left.insert((degrees[neighbour], neighbour));
            }
        }
    }
    let mut colors = vec![REGISTERS; graph.len()];
    for reg in order.into_iter().rev() {
        let free = (0..REGISTERS).find(|&color| {
            graph[reg]
                .iter()
                .all(|&neighbour| colors[neighbour] != color)
        });
        colors[reg] = free.ok_or_else(|| {
            graph[reg]
                .iter()
                .copied()
                .chain([reg])
                .map(Reg)
                .collect::<Vec<_>>()
        })?;
    }
    Ok(colors)
}
