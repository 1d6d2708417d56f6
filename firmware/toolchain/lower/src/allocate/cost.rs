//! What a colouring of the whole program costs in moves and saves, kept up to date as colours
//! change.
//!
//! A register that is live across a call which changes it is saved either around that call or,
//! once for all calls, by the callee, whichever is cheaper.

use std::collections::BTreeMap;

use super::color::Coloring;
use crate::graph::reachable;
use crate::h8::{ALL, Argument, Function, Inst, Mask, R6, REGISTERS, Reg, members, price};

/// A virtual register.
#[derive(Default)]
pub struct Node {
    pub color: usize,
    pub is_settled: bool,
    pub neighbours: Vec<usize>,
    /// The nodes that it is copied to or from.
    pub partners: Vec<usize>,
    terms: Vec<usize>,
}

/// Something whose cost depends on colours.
enum Term {
    /// A function gives a node a value. That is free if it is a copy within one colour.
    Write {
        function: usize,
        to: usize,
        from: Option<usize>,
        price: i64,
    },
    /// A call, with the nodes live across it and the source of each parameter.
    Call {
        callee: usize,
        across: Vec<usize>,
        arguments: Vec<(usize, Option<usize>)>,
        price: i64,
    },
}

#[derive(Default)]
struct Convention {
    callees: Vec<usize>,
    callers: Vec<usize>,
    results: Vec<usize>,
    is_recursive: bool,
    /// How many writes go to each register.
    writes: [i64; REGISTERS],
    /// What saving each register would cost the callers, and what saving one would cost here.
    callers_price: [i64; REGISTERS],
    own_price: i64,
    clobbers: Mask,
    cost: i64,
}

#[derive(Default)]
pub struct Model {
    pub nodes: Vec<Node>,
    pub cost: i64,
    first_nodes: Vec<usize>,
    terms: Vec<Term>,
    conventions: Vec<Convention>,
    stale: Vec<usize>,
}

impl Model {
    pub fn new(functions: &[Function], colorings: &[Coloring]) -> Self {
        let mut model = Self::default();
        for (function, coloring) in functions.iter().zip(colorings) {
            let first = model.nodes.len();
            model.first_nodes.push(first);
            for (neighbours, &color) in coloring.graph.iter().zip(&coloring.colors) {
                model.nodes.push(Node {
                    color,
                    is_settled: coloring.is_settled,
                    neighbours: neighbours.iter().map(|reg| first + reg).collect(),
                    ..Node::default()
                });
            }
            let results = function
                .results
                .iter()
                .map(|part| first + part.reg.0)
                .collect();
            let mut convention = Convention {
                results,
                // A recursion saves it at each level, and the stack takes room from the code on the chip.
                own_price: price(4 * function.nesting as i64, 0, 0.0),
                ..Convention::default()
            };
            if function.is_handler {
                members(ALL & !R6.mask())
                    .for_each(|reg| convention.callers_price[reg.0] = i64::from(i32::MAX));
            }
            model.conventions.push(convention);
        }
        (0..functions.len()).for_each(|index| model.add_function(functions, index));
        for index in 0..functions.len() {
            let callees = |caller: usize| model.conventions[caller].callees.clone();
            model.conventions[index].is_recursive =
                reachable(callees(index), callees).contains(&index);
        }
        (0..model.terms.len()).for_each(|term| model.account(term, 1));
        model.stale.extend(0..functions.len());
        model.settle();
        model
    }

    fn add_function(&mut self, functions: &[Function], index: usize) {
        let by_symbol: BTreeMap<_, _> = functions
            .iter()
            .map(|function| function.symbol)
            .zip(0..)
            .collect();
        let (function, first_nodes) = (&functions[index], self.first_nodes.clone());
        let node = |reg: Reg| first_nodes[index] + reg.0;
        let write = |to, from, price| Term::Write {
            function: index,
            to,
            from,
            price,
        };
        let (frequencies, returning) = (function.frequencies(), function.returning_blocks());
        for (at, (block, live)) in function.blocks.iter().zip(function.liveness()).enumerate() {
            let (moving, saving) = (price(2, 6, frequencies[at]), price(4, 20, frequencies[at]));
            for (inst, after) in block.body.iter().zip(&live[1..]) {
                let Inst::Invoke {
                    callee,
                    arguments,
                    results,
                } = &inst.it
                else {
                    let from = inst.as_copy().map(|(_, from)| node(from));
                    inst.writes().iter().for_each(|to| {
                        self.add(write(node(to.reg), from, from.map_or(0, |_| moving)))
                    });
                    continue;
                };
                let callee = by_symbol[callee];
                let parameters = functions[callee]
                    .parameters
                    .iter()
                    .map(|part| first_nodes[callee] + part.reg.0);
                let sources = arguments.iter().map(|argument| {
                    if let Argument::Reg(part) = argument {
                        Some(node(part.reg))
                    } else {
                        None
                    }
                });
                let arguments: Vec<_> = parameters.zip(sources).collect();
                arguments
                    .iter()
                    .for_each(|&(to, from)| self.add(write(to, from, from.map_or(0, |_| moving))));
                for (&to, from) in results
                    .iter()
                    .zip(self.conventions[callee].results.clone())
                    .filter(|(to, _)| after.has(to.word()))
                {
                    self.add(write(node(to), Some(from), moving));
                }
                let across = after
                    .parts()
                    .filter(|part| !results.contains(&part.reg))
                    .map(|part| node(part.reg))
                    .collect();
                self.add(Term::Call {
                    callee,
                    across,
                    arguments,
                    price: saving,
                });
                self.conventions[callee].own_price += price(0, 20, frequencies[at]);
                if returning[at] && !self.conventions[index].callees.contains(&callee) {
                    self.conventions[index].callees.push(callee);
                    self.conventions[callee].callers.push(index);
                }
            }
        }
    }

    fn add(&mut self, term: Term) {
        let nodes = match &term {
            Term::Write { to, from, .. } => {
                if let Some(from) = from {
                    self.nodes[*to].partners.push(*from);
                    self.nodes[*from].partners.push(*to);
                }
                from.iter().chain([to]).copied().collect()
            }
            Term::Call { across, .. } if across.is_empty() => return,
            Term::Call {
                callee,
                across,
                arguments,
                ..
            } => {
                let arguments = arguments
                    .iter()
                    .flat_map(|&(to, from)| from.into_iter().chain([to]));
                [
                    across.clone(),
                    arguments.collect(),
                    self.conventions[*callee].results.clone(),
                ]
                .concat()
            }
        };
        nodes
            .into_iter()
            .for_each(|node| self.nodes[node].terms.push(self.terms.len()));
        self.terms.push(term);
    }

    fn mask(&self, nodes: &[usize]) -> Mask {
        nodes
            .iter()
            .fold(0, |mask, &node| mask | 1 << self.nodes[node].color)
    }

    /// Adds a term's cost under the present colours, or with a sign of -1 takes it away.
    fn account(&mut self, term: usize, sign: i64) {
        let color = |node: usize| self.nodes[node].color;
        match &self.terms[term] {
            Term::Write { to, from, .. } if from.map(color) == Some(color(*to)) => {}
            Term::Write {
                function,
                to,
                price,
                ..
            } => {
                self.conventions[*function].writes[color(*to)] += sign;
                self.cost += sign * price;
                self.stale.push(*function);
            }
            Term::Call {
                callee,
                across,
                arguments,
                price,
            } => {
                let moved = arguments
                    .iter()
                    .filter(|(to, from)| from.map(color) != Some(color(*to)));
                let overwritten = moved.fold(
                    self.mask(&self.conventions[*callee].results),
                    |mask, (to, _)| mask | 1 << color(*to),
                );
                let across = self.mask(across);
                self.cost += sign * price * i64::from((across & overwritten).count_ones());
                members(across & !overwritten)
                    .for_each(|reg| self.conventions[*callee].callers_price[reg.0] += sign * price);
                self.stale.push(*callee);
            }
        }
    }

    /// Decides again who saves what, for each function whose inputs have changed.
    fn settle(&mut self) {
        self.stale.sort_unstable_by(|a, b| b.cmp(a));
        self.stale.dedup();
        while let Some(index) = self.stale.pop() {
            let convention = &self.conventions[index];
            let written = members(ALL)
                .filter(|reg| convention.is_recursive || convention.writes[reg.0] > 0)
                .fold(0, |mask, reg| mask | reg.mask());
            let changed = convention.callees.iter().fold(written, |mask, &callee| {
                mask | self.conventions[callee].clobbers
            });
            let (mut clobbers, mut cost) = (self.mask(&convention.results), 0);
            for reg in members(changed) {
                cost += convention.callers_price[reg.0].min(convention.own_price);
                if convention.callers_price[reg.0] < convention.own_price {
                    clobbers |= reg.mask();
                }
            }
            if clobbers != convention.clobbers {
                self.stale.extend(&convention.callers);
            }
            self.cost += cost - convention.cost;
            (
                self.conventions[index].clobbers,
                self.conventions[index].cost,
            ) = (clobbers, cost);
        }
    }

    /// Exchanges two colours among some nodes, each of which has one of them.
    pub fn exchange(&mut self, nodes: &[usize], a: usize, b: usize) {
        let mut terms: Vec<_> = nodes
            .iter()
            .flat_map(|&node| &self.nodes[node].terms)
            .copied()
            .collect();
        terms.sort_unstable();
        terms.dedup();
        terms.iter().for_each(|&term| self.account(term, -1));
        nodes
            .iter()
            .for_each(|&node| self.nodes[node].color ^= a ^ b);
        terms.iter().for_each(|&term| self.account(term, 1));
        self.settle();
    }

    /// The nodes that instructions mention, and whose colours may change.
    pub fn open_nodes(&self) -> Vec<usize> {
        (0..self.nodes.len())
            .filter(|&node| !self.nodes[node].terms.is_empty() && !self.nodes[node].is_settled)
            .collect()
    }

    pub fn color_of(&self, function: usize, reg: Reg) -> Reg {
        Reg(self.nodes[self.first_nodes[function] + reg.0].color)
    }

    pub fn clobbers(&self, function: usize) -> Mask {
        self.conventions[function].clobbers
    }
}
