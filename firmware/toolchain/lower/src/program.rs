//! Gathers what the entry point needs, and checks that all of it is there.

use std::collections::BTreeMap;

use crate::graph::reverse_postorder;
use crate::h8::{Argument, End, Function, Inst};
use crate::ir::{Datum, Module};
use crate::select::select;
use crate::symbol::{Symbol, Symbols};
use crate::{Error, MAIN};

/// The symbols that a program may use without defining them.
const PROVIDED: [&str; 4] = ["__heap_start", "__heap_end", "__stack_end", "__build_id"];

pub struct Program {
    /// Callees come before their callers, except around a cycle.
    pub functions: Vec<Function>,
    pub data: Vec<Datum>,
    /// The variables that are in the 8-bit page instead, from the highest address down.
    pub page: Vec<Symbol>,
}

/// The symbols whose addresses an instruction uses.
pub fn addresses(inst: &Inst) -> Vec<Symbol> {
    match inst {
        Inst::Set(_, value) => Vec::from_iter(value.symbol),
        Inst::Load(_, address) | Inst::Store(address, _) => Vec::from_iter(address.offset.symbol),
        Inst::Invoke { arguments, .. } => arguments
            .iter()
            .filter_map(|argument| {
                if let Argument::Constant(value) = argument {
                    value.symbol
                } else {
                    None
                }
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn callees(function: &Function) -> Vec<Symbol> {
    function
        .instructions()
        .filter_map(|inst| {
            if let Inst::Invoke { callee, .. } = inst {
                Some(*callee)
            } else {
                None
            }
        })
        .collect()
}

pub fn gather(module: Module, symbols: &mut Symbols) -> Result<Program, Error> {
    let mut sources: BTreeMap<_, _> = module
        .functions
        .into_iter()
        .map(|function| (function.symbol, function))
        .collect();
    let mut unused: BTreeMap<_, _> = module
        .data
        .into_iter()
        .map(|datum| (datum.symbol, datum))
        .collect();
    let (mut functions, mut data) = (BTreeMap::new(), BTreeMap::new());
    let (mut pending, mut addressed) = (vec![symbols.intern(MAIN)], Vec::new());
    while let Some(symbol) = pending.pop() {
        let known = addressed.len();
        if let Some(source) = sources.remove(&symbol) {
            let function = select(&source, symbols).map_err(|what| Error::Function {
                name: symbols.demangled(symbol),
                what,
            })?;
            pending.extend(callees(&function));
            addressed.extend(function.instructions().flat_map(addresses));
            functions.insert(symbol, function);
        } else if let Some(datum) = unused.remove(&symbol) {
            addressed.extend(datum.words.iter().filter_map(|word| word.symbol));
            data.insert(symbol, datum);
        } else if !functions.contains_key(&symbol)
            && !data.contains_key(&symbol)
            && !PROVIDED.contains(&symbols.name(symbol))
        {
            return Err(Error::Undefined {
                name: symbols.demangled(symbol),
            });
        }
        pending.extend(&addressed[known..]);
    }
    for function in functions.values() {
        check_calls(function, &functions, symbols)?;
    }
    let mut order = reverse_postorder(functions.keys().copied(), |symbol| {
        callees(&functions[&symbol])
    });
    order.reverse();
    let mut functions: Vec<_> = order
        .iter()
        .filter_map(|symbol| functions.remove(symbol))
        .collect();
    for function in &mut functions {
        function.is_handler = addressed.contains(&function.symbol);
    }
    end_at_diverging_calls(&mut functions);
    Ok(Program {
        functions,
        data: data.into_values().collect(),
        page: Vec::new(),
    })
}

/// Refuses a call that disagrees with its callee's definition, as a wrong declaration makes it.
fn check_calls(
    function: &Function,
    functions: &BTreeMap<Symbol, Function>,
    symbols: &Symbols,
) -> Result<(), Error> {
    for inst in function.instructions() {
        if let Inst::Invoke {
            callee,
            arguments,
            results,
        } = inst
            && !functions.get(callee).is_some_and(|callee| {
                callee.parameters.len() == arguments.len() && callee.results.len() >= results.len()
            })
        {
            let what = format!("a call that does not fit `{}`", symbols.demangled(*callee));
            return Err(Error::Function {
                name: symbols.demangled(function.symbol),
                what,
            });
        }
    }
    Ok(())
}

/// Drops the code after each call of a function that never returns.
fn end_at_diverging_calls(functions: &mut [Function]) {
    let mut diverging = Vec::new();
    for function in functions {
        for block in &mut function.blocks {
            if let Some(at) = block.body.iter().position(
                |inst| matches!(&inst.it, Inst::Invoke { callee, .. } if diverging.contains(callee)),
            ) {
                block.body.truncate(at + 1);
                block.end = End::Unreachable;
            }
        }
        function.renumber_blocks();
        if !function.returning_blocks()[0] {
            diverging.push(function.symbol);
        }
    }
}
