//! Improves functions whose registers are allocated, and gives each its entry and exit code.

mod branches;
mod facts;
mod frame;
mod merge;
mod peephole;
mod redundancy;
mod results;

use std::collections::BTreeMap;

use crate::h8::{Function, Inst};

/// Callees come first, so that their callers know what they leave in the flags.
pub fn optimize(functions: &mut [Function]) {
    let (mut tested, mut tests) = (BTreeMap::new(), BTreeMap::new());
    for callee in functions.iter().flat_map(results::tested_callees) {
        *tests.entry(callee).or_default() += 1;
    }
    for function in functions {
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.body) {
            if let Inst::Call(call) = &mut inst.it {
                call.tested = call.target.symbol.and_then(|it| *tested.get(&it)?);
            }
        }
        improve(function);
        results::test_for_callers(function, tests.get(&function.symbol).copied().unwrap_or(0));
        tested.insert(function.symbol, results::tested_result(function));
    }
}

fn improve(function: &mut Function) {
    repeat(
        function,
        &[
            branches::tidy,
            redundancy::reuse_values,
            Function::remove_dead_code,
            redundancy::reuse_flags,
            redundancy::drop_known_branches,
            branches::tidy,
            redundancy::skip_known_tests,
            redundancy::lift_tests,
            peephole::load_last,
            peephole::narrow_stores,
            peephole::keep_on_stack,
            peephole::keep_in_register,
            peephole::narrow_loads,
            merge::hoist,
        ],
    );
    peephole::split_comparisons(function);
    frame::add_frame(function);
    repeat(
        function,
        &[branches::tidy, frame::make_tail_calls, merge::share_tails],
    );
    merge::copy_tails(function);
}

/// Runs the passes until none of them changes anything.
fn repeat(function: &mut Function, passes: &[fn(&mut Function) -> bool]) {
    while passes
        .iter()
        .fold(false, |changed, pass| pass(function) | changed)
    {}
}
