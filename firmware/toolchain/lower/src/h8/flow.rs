//! The shape of a function's control flow, and how often each part of it runs: by a profile, or
//! else by a guess.

use super::{ALL, Block, End, Function, Inst, Mask};
use crate::graph::{reachable, reverse_postorder};

/// The guessed chance of leaving a loop at any one of its exits.
const LOOP_EXIT: f32 = 0.25;
/// The guessed chance of taking a path that ends in a fault.
const FAULT: f32 = 0.001;

/// The guessed chance of calling a function that weighs this much less than its caller.
const RARE: f32 = 0.1;

pub fn find_rare_calls(functions: &mut [Function]) {
    let weights = Vec::from_iter(functions.iter().map(|it| (it.symbol, it.weight)));
    for function in functions {
        let rare = weights.iter().filter(|it| it.1 < RARE * function.weight);
        function.rare_callees = rare.map(|it| it.0).collect();
    }
}

/// Weighs size against speed: a byte costs as much as ten states at a frequency of 1.
pub fn price(bytes: i64, states: i64, frequency: f32) -> i64 {
    bytes * 100 + (states as f32 * 10.0 * frequency) as i64
}

impl End {
    pub fn successors(&self) -> Vec<usize> {
        match self {
            Self::Jump(target) => vec![*target],
            Self::Branch(_, yes, no) => vec![*yes, *no],
            _ => vec![],
        }
    }

    pub fn successors_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Jump(target) => vec![target],
            Self::Branch(_, yes, no) => vec![yes, no],
            _ => vec![],
        }
    }
}

impl Block {
    /// The bytes that are fetched in a run of it. Control that moves fetches two words.
    pub fn fetched(&self) -> usize {
        let end = if matches!(self.end, End::Jump(_)) {
            1
        } else {
            4
        };
        end + self.body.iter().map(|inst| inst.size()).sum::<usize>()
    }
}

impl Function {
    pub fn reverse_postorder(&self) -> Vec<usize> {
        reverse_postorder([0], |block| self.blocks[block].end.successors())
    }

    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for block in self.reverse_postorder() {
            for successor in self.blocks[block].end.successors() {
                predecessors[successor].push(block);
            }
        }
        predecessors
    }

    /// Drops the blocks that nothing leads to, and numbers the rest in reverse postorder.
    pub fn renumber_blocks(&mut self) {
        let order = self.reverse_postorder();
        let mut numbers = vec![0; self.blocks.len()];
        order
            .iter()
            .enumerate()
            .for_each(|(number, &block)| numbers[block] = number);
        self.blocks = order
            .iter()
            .map(|&block| std::mem::take(&mut self.blocks[block]))
            .collect();
        for successor in self
            .blocks
            .iter_mut()
            .flat_map(|block| block.end.successors_mut())
        {
            *successor = numbers[*successor];
        }
    }

    /// For each block, whether it can lead back to the caller.
    pub fn returning_blocks(&self) -> Vec<bool> {
        let predecessors = self.predecessors();
        let exits = (0..self.blocks.len())
            .filter(|&block| matches!(self.blocks[block].end, End::Return | End::TailCall(_)));
        let returning = reachable(exits, |block| predecessors[block].clone());
        (0..self.blocks.len())
            .map(|block| returning.contains(&block))
            .collect()
    }

    /// The real registers that it changes on its way back to the caller.
    pub fn written(&self) -> Mask {
        let blocks = self.blocks.iter().zip(self.returning_blocks());
        let all = blocks.filter(|it| it.1).flat_map(|(block, _)| &block.body);
        all.fold(0, |mask, inst| mask | inst.written_mask()) & ALL
    }

    fn loop_depths(&self) -> Vec<usize> {
        let (order, predecessors) = (self.reverse_postorder(), self.predecessors());
        let mut depths = vec![0; self.blocks.len()];
        for (position, &header) in order.iter().enumerate() {
            let later = |block: &usize| order[position..].contains(block);
            let latches = predecessors[header].iter().copied().filter(later);
            let inside = |block: usize| {
                predecessors[block]
                    .iter()
                    .copied()
                    .filter(|earlier| block != header && later(earlier))
                    .collect()
            };
            reachable(latches, inside)
                .into_iter()
                .for_each(|block| depths[block] += 1);
        }
        depths
    }

    fn calls_rare(&self, block: &Block) -> bool {
        let mut callees = block.body.iter().filter_map(|inst| match &inst.it {
            Inst::Invoke { callee, .. } => Some(*callee),
            Inst::Call(call) => call.target.symbol,
            _ => None,
        });
        let is_rare = |callee| self.rare_callees.contains(&callee);
        match &block.end {
            _ if callees.any(is_rare) => true,
            End::TailCall(call) => call.target.symbol.is_some_and(is_rare),
            End::Jump(next) if block.body.is_empty() => {
                !self.blocks[*next].body.is_empty() && self.calls_rare(&self.blocks[*next])
            }
            _ => false,
        }
    }

    /// How often each edge is taken, as (from, to, times).
    pub fn edge_frequencies(&self) -> Vec<(usize, usize, f32)> {
        let (depths, returning) = (self.loop_depths(), self.returning_blocks());
        let faults = |block: usize| !returning[block] && depths[block] == 0;
        let mut edges = Vec::new();
        for from in self.reverse_postorder() {
            let block = &self.blocks[from];
            let weight = |to: usize| match () {
                () if let (End::Branch(_, yes, _), Some(chance)) =
                    (&block.end, block.odds.chance) =>
                {
                    if to == *yes {
                        chance
                    } else {
                        1.0 - chance
                    }
                }
                () if faults(to) => FAULT,
                () if self.calls_rare(&self.blocks[to]) => RARE,
                () if depths[to] < depths[from] => LOOP_EXIT,
                () => 1.0 - LOOP_EXIT,
            };
            let successors = self.blocks[from].end.successors();
            let total: f32 = successors.iter().map(|&to| weight(to)).sum();
            edges.extend(successors.iter().map(|&to| (from, to, weight(to) / total)));
        }
        // A fixed number of rounds also bounds the count of a loop that never ends.
        let mut times = vec![0.0; edges.len()];
        let mut visits = vec![0.0; self.blocks.len()];
        visits[0] = self.weight;
        for _ in 0..16 {
            for (&(from, to, chance), taken) in edges.iter().zip(&mut times) {
                let now = visits[from] * chance;
                visits[to] += now - std::mem::replace(taken, now);
            }
        }
        edges
            .iter()
            .zip(times)
            .map(|(&(from, to, _), times)| (from, to, times))
            .collect()
    }

    /// How often each block runs.
    pub fn frequencies(&self) -> Vec<f32> {
        let mut frequencies = vec![0.0; self.blocks.len()];
        frequencies[0] = self.weight;
        self.edge_frequencies()
            .into_iter()
            .for_each(|(_, to, times)| frequencies[to] += times);
        frequencies
    }
}
