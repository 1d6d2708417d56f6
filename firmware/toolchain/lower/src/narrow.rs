//! Passes one byte where the other is never read, in the whole program and before allocation.

use std::collections::{BTreeMap, BTreeSet};

use crate::h8::{Argument, Function, Half, Inst, Part};
use crate::symbol::{Constant, Symbol};

pub fn narrow(functions: &mut [Function]) {
    while narrow_interfaces(functions) {}
    for function in functions {
        function.remove_dead_code();
        let liveness = function.liveness();
        for (block, live) in function.blocks.iter_mut().zip(liveness) {
            for (inst, after) in block.body.iter_mut().zip(&live[1..]) {
                if let Inst::Set(to, value) = inst.it
                    && let Some(number @ 1..) = value.as_number()
                    && to.is_word()
                    && after.part_of(to.reg) == Some(to.reg.low())
                {
                    inst.it = Inst::Set(to.reg.low(), Constant::number(number & 0xff));
                }
            }
        }
    }
}

/// Narrows the parameters and the results whose high bytes are dead, and says if there were any.
fn narrow_interfaces(functions: &mut [Function]) -> bool {
    // Each as a function and a number.
    let mut wide_results = BTreeSet::<(Symbol, usize)>::new();
    let mut narrow_parameters = BTreeMap::new();
    for function in functions.iter() {
        let liveness = function.liveness();
        let is_narrow = |part: &Part| !liveness[0][0].has(part.reg.high());
        narrow_parameters.insert(
            function.symbol,
            Vec::from_iter(function.parameters.iter().map(is_narrow)),
        );
        for (block, live) in function.blocks.iter().zip(&liveness) {
            for (inst, after) in block.body.iter().zip(&live[1..]) {
                if let Inst::Invoke {
                    callee, results, ..
                } = &inst.it
                {
                    let wide = results
                        .iter()
                        .zip(0..)
                        .filter(|(reg, _)| after.has(reg.high()));
                    wide_results.extend(wide.map(|(_, number)| (*callee, number)));
                }
            }
        }
    }
    let mut changed = false;
    for function in functions {
        let parameters = function
            .parameters
            .iter_mut()
            .zip(narrow_parameters[&function.symbol].clone());
        let results = function.results.iter_mut().zip(0..);
        let results = results
            .map(|(part, number)| (part, !wide_results.contains(&(function.symbol, number))));
        for (part, _) in parameters.chain(results).filter(|it| it.1) {
            changed |= std::mem::replace(&mut part.half, Half::Low) != Half::Low;
        }
        for inst in function.blocks.iter_mut().flat_map(|block| &mut block.body) {
            if let Inst::Invoke {
                callee, arguments, ..
            } = &mut inst.it
            {
                let all = arguments.iter_mut().zip(&narrow_parameters[callee]);
                for (argument, _) in all.filter(|it| *it.1) {
                    match argument {
                        Argument::Reg(part) => part.half = Half::Low,
                        Argument::Constant(value) if value.symbol.is_none() => value.offset &= 0xff,
                        _ => {}
                    }
                }
            }
        }
    }
    changed
}
