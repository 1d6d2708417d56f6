//! Returns with the flags set by a result, so that callers need not test it.

use super::facts::Facts;
use crate::h8::{End, Function, Inst, Part};
use crate::symbol::Symbol;

/// The callee of each call that a test of a register which it writes follows at once.
pub fn tested_callees(function: &Function) -> impl Iterator<Item = Symbol> {
    let pairs = function.blocks.iter().flat_map(|it| it.body.windows(2));
    pairs.filter_map(|pair| match (&pair[0].it, &pair[1].it) {
        (Inst::Call(call), Inst::Test(part)) if call.clobbers & part.reg.mask() != 0 => {
            call.target.symbol
        }
        _ => None,
    })
}

/// The blocks that go back to the caller with N and Z not describing `result`.
fn untested_exits(function: &Function, result: Part) -> Vec<usize> {
    let blocks = function.blocks.iter().zip(Facts::at_entries(function));
    let untested = blocks
        .enumerate()
        .filter_map(|(index, (block, mut facts))| {
            block.body.iter().for_each(|inst| facts.step(inst));
            match &block.end {
                End::Return if !facts.describes(result) => Some(index),
                End::TailCall(call) if call.tested != Some(result) => Some(index),
                _ => None,
            }
        });
    untested.collect()
}

/// Tests the function's one result at its exits, if they are fewer than the callers' `tests`.
pub fn test_for_callers(function: &mut Function, tests: usize) {
    let [result] = function.results[..] else {
        return;
    };
    let exits = untested_exits(function, result);
    if exits.len() < tests
        && exits
            .iter()
            .all(|&it| function.blocks[it].end == End::Return)
    {
        for exit in exits {
            let block = &mut function.blocks[exit];
            block.body.push(block.end_origin.mark(Inst::Test(result)));
        }
    }
}

/// The result that N and Z describe on every way back to the caller.
pub fn tested_result(function: &Function) -> Option<Part> {
    let mut results = function.results.iter().copied();
    results.find(|&result| untested_exits(function, result).is_empty())
}
