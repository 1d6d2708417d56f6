//! A function as a line of instructions, labels and branches.

use super::layout::Layout;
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

impl Routine {
    pub fn of(function: &Function) -> Self {
        let layout = Layout::new(function);
        let (order, mut items) = (layout.order(), Vec::new());
        for (position, &index) in order.iter().enumerate() {
            let block = &function.blocks[index];
            items.push(Item::Label(index));
            items.extend(block.body.iter().cloned().map(Item::Inst));
            let branches = layout.branches(index, order.get(position + 1).copied());
            items.extend(branches.into_iter().flatten().map(|(condition, to, _)| {
                Item::Branch(condition, Target::Label(function.symbol, to))
            }));
            items.extend(match &block.end {
                End::Return => Some(Item::Return),
                End::TailCall(call) => Some(Item::Branch(
                    Condition::ALWAYS,
                    Target::Address(call.target),
                )),
                _ => None,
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
