//! A function's entry and exit: saving registers, and making room on the stack.

use crate::h8::{Alu, End, Function, Inst, Mask, SP, Source, members};
use crate::symbol::Constant;

/// Moves the stack pointer, in one instruction or in steps that an interrupt may come between.
fn adjust_stack(op: Alu, bytes: u16, free: Mask) -> Vec<Inst> {
    match members(free).next().filter(|_| bytes > 6) {
        Some(scratch) => vec![
            Inst::Set(scratch.word(), Constant::number(bytes)),
            Inst::Alu(op, SP.word(), Source::Reg(scratch.word())),
        ],
        None => vec![Inst::Step(SP, if op == Alu::Add { 2 } else { -2 }); usize::from(bytes / 2)],
    }
}

pub fn add_frame(function: &mut Function) {
    let saved = function.written() & !function.clobbers;
    if saved == 0 && function.frame == 0 {
        return;
    }
    let free = |used: &[crate::h8::Part]| {
        used.iter().fold(function.clobbers | saved, |mask, part| {
            mask & !part.reg.mask()
        })
    };
    let entry = members(saved)
        .rev()
        .map(Inst::Push)
        .chain(adjust_stack(
            Alu::Sub,
            function.frame,
            free(&function.parameters),
        ))
        .collect();
    let exit = adjust_stack(Alu::Add, function.frame, free(&function.results))
        .into_iter()
        .chain(members(saved).map(Inst::Pop))
        .collect();
    let (old_entry, exit) = (
        function.new_block(entry, End::Jump(0)),
        function.new_block(exit, End::Return),
    );
    function.blocks.swap(0, old_entry);
    for block in &mut function.blocks[..exit] {
        if block.end == End::Return {
            block.end = End::Jump(exit);
        }
        block
            .end
            .successors_mut()
            .into_iter()
            .filter(|target| **target == 0)
            .for_each(|target| *target = old_entry);
    }
}

/// Jumps to a function instead of calling it last, or calling it never to return.
pub fn make_tail_calls(function: &mut Function) -> bool {
    let mut changed = false;
    for block in &mut function.blocks {
        if let (Some(last), End::Return | End::Unreachable) = (block.body.last(), &block.end)
            && let Inst::Call(call) = &last.it
        {
            (block.end, changed) = (End::TailCall(call.clone()), true);
            block.end_origin = last.origin;
            block.body.pop();
        }
    }
    changed
}
