//! Removes needless jumps and blocks.

use crate::h8::{End, Function};

pub fn tidy(function: &mut Function) -> bool {
    let blocks = function.blocks.len();
    let mut changed = false;
    for index in 0..blocks {
        let mut end = function.blocks[index].end.clone();
        end.successors_mut()
            .into_iter()
            .for_each(|target| *target = destination(function, *target));
        let is_only = |block: usize, end: End| {
            function.blocks[block].body.is_empty() && function.blocks[block].end == end
        };
        let end = match end {
            End::Branch(_, yes, no) if yes == no || is_only(no, End::Unreachable) => End::Jump(yes),
            End::Branch(_, yes, no) if is_only(yes, End::Unreachable) => End::Jump(no),
            End::Jump(target) if is_only(target, End::Return) => End::Return,
            end => end,
        };
        changed |= end != function.blocks[index].end;
        function.blocks[index].end = end;
    }
    let predecessors = function.predecessors();
    for index in function.reverse_postorder() {
        while let End::Jump(next) = function.blocks[index].end
            && next != 0
            && predecessors[next].len() == 1
        {
            let next = std::mem::take(&mut function.blocks[next]);
            function.blocks[index].body.extend(next.body);
            function.blocks[index].end = next.end;
            function.blocks[index].end_origin = next.end_origin;
            function.blocks[index].odds = next.odds;
        }
    }
    function.renumber_blocks();
    changed || function.blocks.len() < blocks
}

/// Where a chain of empty blocks leads. One that never ends is left as it is.
fn destination(function: &Function, start: usize) -> usize {
    let mut block = start;
    for _ in &function.blocks {
        match function.blocks[block].end {
            End::Jump(next) if function.blocks[block].body.is_empty() => block = next,
            _ => return block,
        }
    }
    start
}
