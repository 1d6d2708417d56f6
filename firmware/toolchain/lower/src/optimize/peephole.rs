//! Small rewrites within a block.

use super::merge::commute;
use crate::h8::{Alu, Condition, End, Flags, Function, Half, Inst, Reg, SP, Source, members};

/// The frequency from which a block's speed counts, and the chance from which a test mostly holds.
const OFTEN: f32 = 0.2;
const MOSTLY: f32 = 0.6;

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

/// Where speed counts, tests for a number a byte at a time instead of in a copy. That is as short,
/// and mostly ends at the first byte.
pub fn split_comparisons(function: &mut Function) {
    let (liveness, frequencies) = (function.liveness(), function.frequencies());
    for (index, live) in liveness.iter().enumerate() {
        let block = &function.blocks[index];
        if let ([.., copy, compare], End::Branch(Condition::EQUAL, yes, no)) =
            (&block.body[..], &block.end)
            && let (&Inst::Move(scratch, from), &Inst::Compare(reg, number)) =
                (&copy.it, &compare.it)
            && scratch == reg.word()
            && !live[block.body.len()].has(scratch)
            && [yes, no]
                .iter()
                .all(|&&to| !liveness[to][0].has_flags(Flags::ALL))
            && frequencies[index] > OFTEN
            && block.odds.chance.is_none_or(|chance| chance < MOSTLY)
        {
            let [low, high] = number.to_le_bytes().map(Source::Immediate);
            let (origin, end, no) = (compare.origin, block.end.clone(), *no);
            let second = function.new_block_at(
                origin,
                vec![Inst::Alu(Alu::Cmp, from.reg.high(), high)],
                end,
            );
            function.blocks[second].odds.chance = Some(0.9);
            let block = &mut function.blocks[index];
            block.body.truncate(block.body.len() - 2);
            block
                .body
                .push(origin.mark(Inst::Alu(Alu::Cmp, from.reg.low(), low)));
            block.end = End::Branch(Condition::EQUAL, second, no);
        }
    }
}

/// Saves a value in a register that is free meanwhile, instead of on the stack.
pub fn keep_in_register(function: &mut Function) -> bool {
    let (liveness, spare) = (function.liveness(), function.clobbers | function.written());
    for (block, live) in function.blocks.iter_mut().zip(liveness) {
        for (push, before) in live.iter().enumerate().take(block.body.len()) {
            let Inst::Push(saved) = block.body[push].it else {
                continue;
            };
            let next = (push + 1..block.body.len()).find(|&at| block.body[at].mentions(SP));
            let Some((pop, &Inst::Pop(restored))) = next.map(|at| (at, &block.body[at].it)) else {
                continue;
            };
            let is_free = |reg: &Reg| {
                !before.has(reg.word()) && !block.body[push..pop].iter().any(|it| it.mentions(*reg))
            };
            if let Some(free) = members(spare).find(is_free) {
                block.body[push].it = Inst::Move(free.word(), saved.word());
                block.body[pop].it = Inst::Move(restored.word(), free.word());
                return true;
            }
        }
    }
    false
}
