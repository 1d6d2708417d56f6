//! Spells out each call, now that every value has its register.

use std::collections::BTreeMap;

use crate::h8::{
    Address, Argument, Call, Function, Inst, Live, Mask, Part, R6, Reg, SP, add_number, members,
};
use crate::symbol::Constant;

pub fn expand_calls(functions: &mut [Function]) {
    let interfaces: BTreeMap<_, _> = functions
        .iter()
        .map(|function| (function.symbol, (function.call(), function.results.clone())))
        .collect();
    for function in functions {
        let liveness = function.liveness();
        for (block, live) in function.blocks.iter_mut().zip(liveness) {
            for (inst, after) in std::mem::take(&mut block.body).into_iter().zip(&live[1..]) {
                let expanded = match inst.it {
                    Inst::Undefined(_) => Vec::new(),
                    Inst::Invoke {
                        callee,
                        arguments,
                        results,
                    } => {
                        let (call, returned) = &interfaces[&callee];
                        let results = results
                            .iter()
                            .zip(returned)
                            .filter(|(to, _)| after.has(to.word()));
                        invoke(
                            call,
                            &arguments,
                            results
                                .map(|(to, from)| (to.word(), Argument::Reg(*from)))
                                .collect(),
                            after,
                        )
                    }
                    Inst::InvokeRom {
                        address,
                        r6,
                        stacked,
                    } => invoke_rom(address, r6, &stacked),
                    inst => vec![inst],
                };
                block.body.extend(inst.origin.mark_all(expanded));
            }
        }
    }
}

fn saving(saved: Mask, body: Vec<Inst>) -> Vec<Inst> {
    members(saved)
        .rev()
        .map(Inst::Push)
        .chain(body)
        .chain(members(saved).map(Inst::Pop))
        .collect()
}

fn invoke(
    call: &Call,
    arguments: &[Argument],
    results: Vec<(Part, Argument)>,
    after: &Live,
) -> Vec<Inst> {
    let arguments: Vec<_> = call
        .reads
        .iter()
        .copied()
        .zip(arguments.iter().copied())
        .filter(is_needed)
        .collect();
    let overwritten = arguments
        .iter()
        .fold(call.clobbers, |mask, (to, _)| mask | to.reg.mask());
    let saved = results
        .iter()
        .fold(after.mask() & overwritten, |mask, (to, _)| {
            mask & !to.reg.mask()
        });
    let pushed = 2 * saved.count_ones() as u16;
    saving(
        saved,
        [
            move_all(arguments, pushed),
            vec![Inst::Call(call.clone())],
            move_all(results, pushed),
        ]
        .concat(),
    )
}

fn invoke_rom(target: Constant, first: Reg, stacked: &[Reg]) -> Vec<Inst> {
    let mut body: Vec<_> = stacked.iter().rev().copied().map(Inst::Push).collect();
    body.push(Inst::Move(R6.word(), first.word()));
    body.push(Inst::Call(Call {
        target,
        reads: vec![R6.word()],
        clobbers: R6.mask(),
        tested: None,
    }));
    body.push(Inst::Move(first.word(), R6.word()));
    body.extend(add_number(SP, 2 * stacked.len() as u16));
    saving(R6.mask() & !first.mask(), body)
}

fn is_needed((to, from): &(Part, Argument)) -> bool {
    !matches!(from, Argument::Reg(from) if from.reg == to.reg) && *from != Argument::Undefined
}

/// Makes all the moves as if at once. `pushed` bytes lie below the frame.
fn move_all(mut moves: Vec<(Part, Argument)>, pushed: u16) -> Vec<Inst> {
    moves.retain(is_needed);
    let reads = |from: &Argument, reg: Reg| matches!(from, Argument::Reg(from) if from.reg == reg);
    let (mut code, mut pops) = (Vec::new(), Vec::new());
    while !moves.is_empty() {
        let ready = moves
            .iter()
            .position(|(to, _)| !moves.iter().any(|(_, from)| reads(from, to.reg)));
        let (to, from) = moves.remove(ready.unwrap_or(0));
        match from {
            // Only cycles are left: one value goes round by the stack.
            Argument::Reg(from) if ready.is_none() => {
                code.push(Inst::Push(from.reg));
                pops.push(Inst::Pop(to.reg));
            }
            Argument::Reg(from) => code.push(Inst::Move(to.reg.part(from.half), from)),
            Argument::Constant(value) => code.push(Inst::Set(to, value)),
            Argument::Spilled(slot) => code.push(Inst::Load(
                to.reg.word(),
                Address::indexed(SP, slot + pushed + 2 * pops.len() as u16),
            )),
            Argument::Undefined => {}
        }
    }
    code.extend(pops.into_iter().rev());
    code
}
