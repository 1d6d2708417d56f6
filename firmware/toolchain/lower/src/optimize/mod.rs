//! Improves a function whose registers are allocated, and gives it its entry and exit code.

mod branches;
mod facts;
mod frame;
mod merge;
mod peephole;
mod redundancy;

use crate::h8::Function;

pub fn optimize(function: &mut Function) {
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
            peephole::narrow_loads,
            merge::hoist,
        ],
    );
    frame::add_frame(function);
    repeat(
        function,
        &[branches::tidy, frame::make_tail_calls, merge::share_tails],
    );
}

/// Runs the passes until none of them changes anything.
fn repeat(function: &mut Function, passes: &[fn(&mut Function) -> bool]) {
    while passes
        .iter()
        .fold(false, |changed, pass| pass(function) | changed)
    {}
}
