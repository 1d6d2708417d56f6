//! Small rewrites within a block.

use crate::h8::{Flags, Function, Half, Inst, SP};

/// Leaves a value on the stack between two calls that both save it.
pub fn keep_on_stack(function: &mut Function) -> bool {
    let liveness = function.liveness();
    for (block, live) in function.blocks.iter_mut().zip(liveness) {
        for pop in 0..block.body.len() {
            let Inst::Pop(reg) = block.body[pop] else {
                continue;
            };
            let next = (pop + 1..block.body.len()).find(|&at| {
                block.body[at].mentions(reg)
                    || block.body[at].mentions(SP)
                    || matches!(block.body[at], Inst::Call(_))
            });
            if let Some(push) = next.filter(|&at| block.body[at] == Inst::Push(reg))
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

/// Loads one byte where the other is not needed, which is as short and three states faster.
pub fn narrow_loads(function: &mut Function) -> bool {
    let (liveness, mut changed) = (function.liveness(), false);
    for (block, live) in function.blocks.iter_mut().zip(liveness) {
        for (inst, after) in block.body.iter_mut().zip(&live[1..]) {
            if let Inst::Load(to, address) = *inst
                && to.is_word()
                && !address.volatile
                && !after.has_flags(Flags::NZV)
                && let Some(byte) = after.part_of(to.reg).filter(|part| !part.is_word())
            {
                let narrow = Inst::Load(byte, address.plus((byte.half == Half::Low).into()));
                if narrow.size() <= inst.size() {
                    (*inst, changed) = (narrow, true);
                }
            }
        }
    }
    changed
}
