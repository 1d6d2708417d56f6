//! The program as text, with each routine's size and use of stack.

use std::collections::BTreeMap;

use super::line::{Item, Routine, Target};
use super::relax::Placed;
use crate::h8::{Alu, Condition, Inst, SP};
use crate::symbol::{Symbol, Symbols};

const BRANCHES: [&str; 16] = [
    "bra", "brn", "bhi", "bls", "bcc", "bcs", "bne", "beq", "bvc", "bvs", "bpl", "bmi", "bge",
    "blt", "bgt", "ble",
];

/// The most bytes that a routine pushes, and how many are pushed when each callee starts.
fn own_stack(routine: &Routine) -> (usize, Vec<(Symbol, usize)>) {
    let (mut deepest, mut calls, mut seen) = (0, Vec::new(), vec![false; routine.items.len()]);
    let mut pending = vec![(0, 0)];
    while let Some((at, mut depth)) = pending.pop() {
        let Some(item) = routine
            .items
            .get(at)
            .filter(|_| !std::mem::replace(&mut seen[at], true))
        else {
            continue;
        };
        match (item, &routine.items[at.saturating_sub(1)]) {
            (Item::Inst(Inst::Push(_) | Inst::Step(SP, ..0)), _) => depth += 2,
            (Item::Inst(Inst::Pop(_) | Inst::Step(SP, _)), _) => depth -= 2,
            (Item::Inst(Inst::Alu(op, to, _)), Item::Inst(Inst::Set(_, bytes))) if to.reg == SP => {
                depth += isize::from(bytes.offset as i16) * if *op == Alu::Sub { 1 } else { -1 };
            }
            _ => {}
        }
        deepest = deepest.max(depth);
        match item.target() {
            Some(Target::Label(_, label)) => pending.extend(
                routine
                    .items
                    .iter()
                    .position(|item| *item == Item::Label(label))
                    .map(|at| (at, depth)),
            ),
            Some(Target::Address(target)) => {
                let pushed =
                    depth.max(0) as usize + if matches!(item, Item::Inst(_)) { 2 } else { 0 };
                calls.extend(target.symbol.map(|callee| (callee, pushed)));
            }
            None => {}
        }
        if !matches!(item, Item::Return | Item::Branch(Condition::ALWAYS, _)) {
            pending.push((at + 1, depth));
        }
    }
    (deepest as usize, calls)
}

#[derive(Default)]
struct Stacks {
    own: BTreeMap<Symbol, (usize, Vec<(Symbol, usize)>)>,
    total: BTreeMap<Symbol, (usize, bool)>,
}

impl Stacks {
    /// The deepest stack with callees, counting no routine twice, and whether any recurs.
    fn total(&mut self, symbol: Symbol) -> (usize, bool) {
        if let Some(&known) = self.total.get(&symbol) {
            return known;
        }
        self.total.insert(symbol, (0, true));
        let (own, calls) = self.own[&symbol].clone();
        let total = calls
            .into_iter()
            .fold((own, false), |(deepest, recurs), (callee, pushed)| {
                let below = self.total(callee);
                (deepest.max(pushed + below.0), recurs || below.1)
            });
        self.total.insert(symbol, total);
        total
    }
}

pub fn write(
    sections: &[&Placed],
    addresses: &BTreeMap<Symbol, usize>,
    symbols: &Symbols,
) -> String {
    let routines = || sections.iter().flat_map(|section| section.routines());
    let mut stacks = Stacks {
        own: routines()
            .map(|(routine, _)| (routine.symbol, own_stack(routine)))
            .collect(),
        ..Stacks::default()
    };
    let mut lines = Vec::new();
    for (routine, offsets) in routines() {
        let (own, (total, recurs)) = (stacks.own[&routine.symbol].0, stacks.total(routine.symbol));
        let (name, size) = (
            symbols.demangled(routine.symbol),
            offsets[routine.items.len()] - offsets[0],
        );
        let recursion = if recurs { " plus recursion" } else { "" };
        lines.push(format!(
            "\n{name}: ; {size} bytes; stack {own}, with callees {total}{recursion}"
        ));
        for (item, offset) in routine.items.iter().zip(offsets) {
            let text = match item {
                Item::Label(label) => {
                    lines.push(format!(".{label}:"));
                    continue;
                }
                Item::Inst(inst) => inst.text(symbols),
                Item::Branch(condition, Target::Label(_, label)) => {
                    format!("{} .{label}", BRANCHES[usize::from(condition.0)])
                }
                Item::Branch(condition, Target::Address(target)) => format!(
                    "{} {}",
                    BRANCHES[usize::from(condition.0)],
                    target.text(symbols)
                ),
                Item::Return => "rts".to_owned(),
            };
            lines.push(format!(
                "  {:04x} {text}",
                addresses[&routine.symbol] + offset - offsets[0]
            ));
        }
    }
    lines.join("\n") + "\n"
}
