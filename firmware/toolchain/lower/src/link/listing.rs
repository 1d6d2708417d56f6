//! The program as text, with each routine's size and the deepest stack.

use std::collections::BTreeMap;

use super::line::{Item, Target};
use super::relax::Placed;
use super::stack::{Path, depth};
use crate::symbol::{Symbol, Symbols};

const BRANCHES: [&str; 16] = [
    "bra", "brn", "bhi", "bls", "bcc", "bcs", "bne", "beq", "bvc", "bvs", "bpl", "bmi", "bge",
    "blt", "bgt", "ble",
];

pub fn write(
    sections: &[&Placed],
    addresses: &BTreeMap<Symbol, usize>,
    deepest: &Path,
    symbols: &Symbols,
) -> String {
    let mut lines = vec![format!(
        "; The stack is deepest, at {} bytes, here:",
        depth(deepest)
    )];
    lines.extend(
        deepest
            .iter()
            .map(|&(symbol, bytes)| format!(";{bytes:4} {}", symbols.demangled(symbol))),
    );
    for (routine, offsets) in sections.iter().flat_map(|section| section.routines()) {
        let size = offsets[routine.items.len()] - offsets[0];
        lines.push(format!(
            "\n{}: ; {size} bytes",
            symbols.demangled(routine.symbol)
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
