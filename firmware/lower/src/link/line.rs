//! Puts a function's blocks in a line, so that most jumps fall through.

use crate::h8::{Condition, End, Function, Inst};
use crate::symbol::{Constant, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Target {
    /// A label of the routine with this symbol.
    Label(Symbol, usize),
    Address(Constant),
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Item {
    Label(usize),
    Inst(Inst),
    Branch(Condition, Target),
    Return,
}

#[derive(Clone)]
pub struct Routine {
    pub symbol: Symbol,
    pub items: Vec<Item>,
}

impl Item {
    pub fn target(&self) -> Option<Target> {
        match self {
            Self::Inst(Inst::Call(call)) => Some(Target::Address(call.target)),
            Self::Branch(_, target) => Some(*target),
            _ => None,
        }
    }
}

/// Joins blocks into chains along the edges whose falling through saves most.
fn block_order(function: &Function) -> Vec<usize> {
    let mut edges = function.edge_frequencies();
    // A branch has a second edge that may fall through, and takes as long either way.
    let is_jump = |from: usize| matches!(function.blocks[from].end, End::Jump(_));
    let ways_in = function.predecessors();
    edges.sort_by(|a, b| {
        let rank = |&(from, to, _): &(usize, usize, f32)| {
            (is_jump(from), !is_jump(from) && ways_in[to].len() == 1)
        };
        rank(b).cmp(&rank(a)).then(b.2.total_cmp(&a.2))
    });
    let mut chains: Vec<_> = function
        .reverse_postorder()
        .into_iter()
        .map(|block| vec![block])
        .collect();
    for (from, to, _) in edges {
        let first = chains.iter().position(|chain| chain.last() == Some(&from));
        let second = chains.iter().position(|chain| chain.first() == Some(&to));
        if let (Some(first), Some(second)) = (first, second)
            && first != second
            && to != 0
        {
            let joined = [
                std::mem::take(&mut chains[first]),
                std::mem::take(&mut chains[second]),
            ]
            .concat();
            chains[first.min(second)] = joined;
        }
    }
    chains.concat()
}

impl Routine {
    pub fn of(function: &Function) -> Self {
        let (order, mut items) = (block_order(function), Vec::new());
        let branch =
            |condition, block| Item::Branch(condition, Target::Label(function.symbol, block));
        for (position, &index) in order.iter().enumerate() {
            let (block, next) = (&function.blocks[index], order.get(position + 1).copied());
            items.push(Item::Label(index));
            items.extend(block.body.iter().cloned().map(Item::Inst));
            items.extend(match block.end {
                End::Jump(target) if Some(target) == next => vec![],
                End::Jump(target) => vec![branch(Condition::ALWAYS, target)],
                End::Branch(condition, yes, no) if Some(no) == next => vec![branch(condition, yes)],
                End::Branch(condition, yes, no) if Some(yes) == next => {
                    vec![branch(condition.inverse(), no)]
                }
                End::Branch(condition, yes, no) => {
                    vec![branch(condition, yes), branch(Condition::ALWAYS, no)]
                }
                End::Return => vec![Item::Return],
                End::TailCall(ref call) => vec![Item::Branch(
                    Condition::ALWAYS,
                    Target::Address(call.target),
                )],
                End::Unreachable => vec![],
            });
        }
        let targets: Vec<_> = items.iter().filter_map(Item::target).collect();
        items.retain(|item| !matches!(*item, Item::Label(label) if !targets.contains(&Target::Label(function.symbol, label))));
        Self {
            symbol: function.symbol,
            items,
        }
    }
}
