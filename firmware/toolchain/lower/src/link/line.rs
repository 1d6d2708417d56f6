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
            let origin = block.end_origin;
            items.push((Item::Label(index), origin));
            items.extend(
                block
                    .body
                    .iter()
                    .map(|inst| (Item::Inst(inst.it.clone()), inst.origin)),
            );
            let branches = layout.branches(index, order.get(position + 1).copied());
            items.extend(branches.into_iter().flatten().map(|(condition, to, _)| {
                (
                    Item::Branch(condition, Target::Label(function.symbol, to)),
                    origin,
                )
            }));
            let exit = match &block.end {
                End::Return => Some(Item::Return),
                End::TailCall(call) => Some(Item::Branch(
                    Condition::ALWAYS,
                    Target::Address(call.target),
                )),
                _ => None,
            };
            items.extend(exit.map(|item| (item, origin)));
        }
        let targets: Vec<_> = items.iter().filter_map(|it| it.0.target()).collect();
        let is_target = |label| targets.contains(&Target::Label(function.symbol, label));
        items.retain(|it| !matches!(it.0, Item::Label(label) if !is_target(label)));
        let (items, origins) = items.into_iter().unzip();
        Self {
            symbol: function.symbol,
            items,
            origins,
        }
    }
}
