//! A function as a line of instructions, labels and branches.

use super::layout::Layout;
use crate::h8::{Condition, End, Function, Inst};
use crate::origin::Origin;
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
    /// Of each item.
    pub origins: Vec<Origin>,
    /// For a profile: a branch's number, the index of its item, and whether that is its inverse.
    pub branches: Vec<(usize, usize, bool)>,
    /// The bytes that it fetches, by the frequencies of its blocks.
    pub heat: f32,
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

impl Routine {
    pub fn of(function: &Function) -> Self {
        let layout = Layout::new(function);
        let order = layout.order();
        let branches = |position: usize| {
            let next = order.get(position + 1).copied();
            layout.branches(order[position], next).into_iter().flatten()
        };
        let targets = Vec::from_iter((0..order.len()).flat_map(branches).map(|it| it.1));
        let fetches = function.blocks.iter().zip(function.frequencies());
        let mut routine = Self {
            symbol: function.symbol,
            items: Vec::new(),
            origins: Vec::new(),
            branches: Vec::new(),
            heat: fetches
                .map(|(block, times)| times * block.fetched() as f32)
                .sum(),
        };
        for (position, &index) in order.iter().enumerate() {
            let block = &function.blocks[index];
            if targets.contains(&index) {
                routine.push(Item::Label(index), block.end_origin);
            }
            for inst in &block.body {
                routine.push(Item::Inst(inst.it.clone()), inst.origin);
            }
            for (condition, to, _) in branches(position) {
                // A jump may have become the branch that it goes to.
                let decider = match block.end {
                    End::Jump(next) => &function.blocks[next],
                    _ => block,
                };
                if let (End::Branch(held, ..), Some(number)) = (&decider.end, decider.odds.number)
                    && condition != Condition::ALWAYS
                {
                    routine
                        .branches
                        .push((number, routine.items.len(), condition != *held));
                }
                let target = Target::Label(function.symbol, to);
                routine.push(Item::Branch(condition, target), block.end_origin);
            }
            match &block.end {
                End::Return => routine.push(Item::Return, block.end_origin),
                End::TailCall(call) => {
                    let jump = Item::Branch(Condition::ALWAYS, Target::Address(call.target));
                    routine.push(jump, block.end_origin);
                }
                _ => {}
            }
        }
        routine
    }

    fn push(&mut self, item: Item, origin: Origin) {
        self.items.push(item);
        self.origins.push(origin);
    }
}
