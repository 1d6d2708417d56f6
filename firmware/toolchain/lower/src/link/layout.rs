//! Orders a function's blocks, so that frequent jumps fall through and few branches are long.

use super::relax::reaches;
use crate::h8::{Condition, End, Function, price};
use crate::random::Random;

const TRIES_FOR_EACH_BLOCK: usize = 500;

/// A branch to a block, and how often it is run.
type Branch = (Condition, usize, f32);

pub struct Layout<'a> {
    function: &'a Function,
    /// The bytes of each block, apart from its branches to other blocks.
    sizes: Vec<usize>,
    /// How often each block goes to each of its successors.
    times: Vec<Vec<f32>>,
}

impl<'a> Layout<'a> {
    pub fn new(function: &'a Function) -> Self {
        let sizes = function.blocks.iter().map(|block| {
            let end = match block.end {
                End::Return => 2,
                End::TailCall(_) => 4,
                _ => 0,
            };
            end + block.body.iter().map(|inst| inst.size()).sum::<usize>()
        });
        let mut times = vec![Vec::new(); function.blocks.len()];
        for (from, _, taken) in function.edge_frequencies() {
            times[from].push(taken);
        }
        Self {
            function,
            sizes: sizes.collect(),
            times,
        }
    }

    /// The branches that end a block when `next` follows it.
    pub fn branches(&self, block: usize, next: Option<usize>) -> [Option<Branch>; 2] {
        let (blocks, times) = (&self.function.blocks, &self.times[block]);
        let past = |end: &End, times| match *end {
            End::Branch(condition, yes, no) if Some(no) == next => Some((condition, yes, times)),
            End::Branch(condition, yes, no) if Some(yes) == next => {
                Some((condition.inverse(), no, times))
            }
            _ => None,
        };
        match blocks[block].end {
            End::Jump(to) if Some(to) == next => [None; 2],
            // A jump to a bare branch may as well be that branch.
            End::Jump(to) => {
                let direct = past(&blocks[to].end, times[0]).filter(|_| blocks[to].body.is_empty());
                [direct.or(Some((Condition::ALWAYS, to, times[0]))), None]
            }
            End::Branch(condition, yes, no) => {
                let both = times[0] + times[1];
                match past(&blocks[block].end, both) {
                    Some(branch) => [Some(branch), None],
                    None if times[0] >= times[1] => {
                        [(condition, yes, both), (Condition::ALWAYS, no, times[1])].map(Some)
                    }
                    None => [
                        (condition.inverse(), no, both),
                        (Condition::ALWAYS, yes, times[0]),
                    ]
                    .map(Some),
                }
            }
            _ => [None; 2],
        }
    }

    fn cost(&self, order: &[usize]) -> i64 {
        let (mut starts, mut offset) = (vec![0; order.len()], 0);
        let mut branches = Vec::with_capacity(2 * order.len());
        for (position, &block) in order.iter().enumerate() {
            starts[block] = offset;
            offset += self.sizes[block];
            for branch in self
                .branches(block, order.get(position + 1).copied())
                .into_iter()
                .flatten()
            {
                branches.push((offset, branch));
                offset += 2;
            }
        }
        let cost = |(offset, (condition, to, times)): (usize, Branch)| match condition {
            _ if reaches(offset, starts[to]) => price(2, 12, times),
            Condition::ALWAYS => price(4, 14, times),
            _ => price(5, 19, times),
        };
        branches.into_iter().map(cost).sum()
    }

    /// Anneals. The entry stays first.
    pub fn order(&self) -> Vec<usize> {
        let (mut order, mut random) = (self.function.reverse_postorder(), Random::default());
        let (mut cost, tries) = (self.cost(&order), (order.len() - 1) * TRIES_FOR_EACH_BLOCK);
        for left in (0..tries).rev() {
            let new = self.shuffle(&order, &mut random);
            let new_cost = self.cost(&new);
            if random.tolerates(
                new_cost - cost,
                price(1, 0, 0.0) * left as i64 / tries as i64,
            ) {
                (order, cost) = (new, new_cost);
            }
        }
        order
    }

    /// Exchanges two neighbouring stretches of blocks. Most cuts are where nothing falls through,
    /// or make a block fall through.
    fn shuffle(&self, order: &[usize], random: &mut Random) -> Vec<usize> {
        let successors = |position: usize| self.function.blocks[order[position]].end.successors();
        let gap_from = |start: usize| {
            (start..order.len())
                .find(|&at| !successors(at - 1).contains(&order[at]))
                .unwrap_or(order.len())
        };
        let first = 1 + random.below(order.len());
        let targets = successors(first - 1);
        let second = match targets.get(random.below(3)) {
            Some(target) => order
                .iter()
                .position(|block| block == target)
                .unwrap_or(0)
                .max(1),
            None => gap_from(1 + random.below(order.len())),
        };
        let near = random.pick(&[first, second]) + random.below(13);
        let third = match random.below(3) {
            0 => gap_from(1 + random.below(order.len())),
            1 => gap_from(near.saturating_sub(6).max(1)),
            _ => near.saturating_sub(6).clamp(1, order.len()),
        };
        let (mut cuts, mut new) = ([first, second, third], order.to_vec());
        cuts.sort_unstable();
        new[cuts[0]..cuts[2]].rotate_left(cuts[1] - cuts[0]);
        new
    }
}
