//! Small rewrites within a block.

use super::merge::commute;
use crate::h8::{Flags, Function, Half, Inst, SP};

/// Leaves a value on the stack between two calls that both save it.
pub fn keep_on_stack(function: &mut Function) -> bool {
    let liveness = function.liveness();
    for (block, live) in function.blocks.iter_mut().zip(liveness) {
        for pop in 0..block.body.len() {
            let Inst::Pop(reg) = block.body[pop].it else {
                continue;
            };
            let next = (pop + 1..block.body.len()).find(|&at| {
                block.body[at].mentions(reg)
                    || block.body[at].mentions(SP)
                    || matches!(block.body[at].it, Inst::Call(_))
            });
            if let Some(push) = next.filter(|&at| block.body[at].it == Inst::Push(reg))
                && !live[push + 1].has(reg.word())
                && !live[push + 1].has_flags(Flags::ALL)
                && !live[pop + 1].has_flags(Flags::ALL)
            {
                block.body.remove(push);
                block.body.remove(pop);
                return true;
            }
        }
    }
    false
}

/// Stores only the byte that has changed since a word was loaded.
pub fn narrow_stores(function: &mut Function) -> bool {
    let (liveness, mut changed) = (function.liveness(), false);
    for (block, live) in function.blocks.iter_mut().zip(liveness) {
        for at in 2..block.body.len() {
            if let Inst::Load(word, from) = block.body[at - 2].it
                && let Inst::Alu(_, byte, _) = block.body[at - 1].it
                && let Inst::Store(to, stored) = block.body[at].it
                && (from, word) == (to, stored)
                && word.is_word()
                && !byte.is_word()
                && byte.reg == word.reg
                && to.base != Some(word.reg)
                && !to.volatile
                && !live[at + 1].has_flags(Flags::NZV)
            {
                let narrow = Inst::Store(to.plus((byte.half == Half::Low).into()), byte);
                if narrow.size() <= block.body[at].size() {
                    (block.body[at].it, changed) = (narrow, true);
                }
            }
        }
    }
    changed
}

/// Loads one byte where the other is not needed, which is as short and three states faster.
pub fn narrow_loads(function: &mut Function) -> bool {
    let (liveness, mut changed) = (function.liveness(), false);
    for (block, live) in function.blocks.iter_mut().zip(liveness) {
        for (inst, after) in block.body.iter_mut().zip(&live[1..]) {
            if let Inst::Load(to, address) = inst.it
                && to.is_word()
                && !address.volatile
                && !after.has_flags(Flags::NZV)
                && let Some(byte) = after.part_of(to.reg).filter(|part| !part.is_word())
            {
                let narrow = Inst::Load(byte, address.plus((byte.half == Half::Low).into()));
                if narrow.size() <= inst.size() {
                    (inst.it, changed) = (narrow, true);
                }
            }
        }
    }
    changed
}

/// Moves the load or copy that gives a tested value down to its test, which is then needless.
pub fn load_last(function: &mut Function) -> bool {
    let (liveness, mut changed) = (function.liveness(), false);
    for (block, live) in function.blocks.iter_mut().zip(liveness) {
        let Some((last, body)) = block.body.split_last() else {
            continue;
        };
        let Inst::Test(tested) = last.it else {
            continue;
        };
        let gives = |inst: &Inst| matches!(*inst, Inst::Load(to, _) | Inst::Move(to, _) | Inst::Store(_, to) if to == tested);
        let can_sink = |&at: &usize| {
            gives(&body[at])
                && !live[at + 1].has_flags(Flags::ALL)
                && body[at + 1..].iter().all(|later| commute(&body[at], later))
        };
        if let Some(at) = (0..body.len()).rev().find(can_sink) {
            block.body.pop();
            block.body[at..].rotate_left(1);
            changed = true;
        }
    }
    changed
}
