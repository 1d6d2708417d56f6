//! Finds the bits that each value of a whole program can have set. Most enums and counters turn out
//! to need one byte of their word.

use std::collections::BTreeMap;

use super::{Binary, End, Function, Op, Predicate, Type, Value, ones};
use crate::graph::reachable;
use crate::symbol::Symbol;

/// The possible ones of an integer, or of each member of an aggregate.
type Bits = Vec<u64>;

fn unknown(ty: &Type) -> Bits {
    match ty {
        Type::Int(bits) => vec![ones(*bits)],
        _ => vec![u64::MAX; ty.members().len()],
    }
}

/// All the bits up to the highest of a number.
fn up_to(most: u64) -> u64 {
    ones(u64::BITS - most.leading_zeros())
}

/// Starts from no bits at all, and adds them until nothing calls for more.
pub fn find_ranges(functions: &mut [Function]) {
    let mut solver = Solver {
        functions,
        indices: functions.iter().map(|it| it.symbol).zip(0..).collect(),
        locals: Vec::from_iter(functions.iter().map(|function| {
            let none = |ty| vec![0; unknown(ty).len()];
            Vec::from_iter(function.locals.iter().map(|local| none(&local.ty)))
        })),
        changed: true,
    };
    let limits = Vec::from_iter(functions.iter().map(counters));
    while std::mem::take(&mut solver.changed) {
        for (index, limits) in limits.iter().enumerate() {
            for &local in functions[index].blocks.iter().flat_map(|it| &it.body) {
                let counted = limits.get(&local).map(|&limit| vec![up_to(limit)]);
                let bits = counted.unwrap_or_else(|| solver.evaluate(index, local));
                solver.add(index, local, bits);
            }
        }
    }
    for (index, locals) in solver.locals.into_iter().enumerate() {
        let first = |bits: Bits| bits.first().copied().unwrap_or(0);
        functions[index].possible_ones = locals.into_iter().map(first).collect();
    }
}

struct Solver<'a> {
    functions: &'a [Function],
    indices: BTreeMap<Symbol, usize>,
    /// Of each local of each function.
    locals: Vec<Vec<Bits>>,
    changed: bool,
}

impl Solver<'_> {
    fn add(&mut self, function: usize, local: usize, more: Bits) {
        let most = unknown(&self.functions[function].locals[local].ty);
        for ((bits, more), most) in self.locals[function][local].iter_mut().zip(more).zip(most) {
            self.changed |= more & most & !*bits != 0;
            *bits |= more & most;
        }
    }

    fn of(&self, function: usize, value: &Value) -> Bits {
        let member = |it: &Value| it.as_int().unwrap_or(u64::MAX);
        match value {
            Value::Local(local) => self.locals[function][*local].clone(),
            Value::Int { value, .. } => vec![*value],
            Value::Aggregate(_, members) => members.iter().map(member).collect(),
            _ => unknown(&self.functions[function].type_of(value)),
        }
    }

    fn union<'v>(&self, function: usize, values: impl Iterator<Item = &'v Value>) -> Bits {
        let join = |a: Bits, b: Bits| a.iter().zip(b).map(|(a, b)| a | b).collect();
        let all = values.map(|value| self.of(function, value));
        all.reduce(join).unwrap_or_default()
    }

    /// A call also gives its callee's parameters their bits.
    fn evaluate(&mut self, function: usize, local: usize) -> Bits {
        let (functions, local) = (self.functions, &self.functions[function].locals[local]);
        let integer = |value: &Value| match functions[function].type_of(value) {
            Type::Int(_) => self.of(function, value)[0],
            _ => u64::MAX,
        };
        match &local.op {
            Op::Copy(value)
            | Op::Resize {
                signed: false,
                value,
            } => self.of(function, value),
            Op::Select(_, a, b) => self.union(function, [a, b].into_iter()),
            Op::Phi(edges) => self.union(function, edges.iter().map(|edge| &edge.1)),
            Op::Binary(op, a, b) => vec![match (op, b.as_int()) {
                (Binary::And, _) => integer(a) & integer(b),
                (Binary::Or | Binary::Xor, _) => integer(a) | integer(b),
                (Binary::Add, _) => up_to(integer(a).saturating_add(integer(b))),
                (Binary::Shl, Some(count @ ..64)) => integer(a) << count,
                (Binary::Lshr, Some(count @ ..64)) => integer(a) >> count,
                _ => u64::MAX,
            }],
            Op::Extract(whole, member) if local.ty.bits() > 0 => {
                vec![self.of(function, whole)[*member]]
            }
            Op::Insert(whole, member, value) => {
                let mut bits = self.of(function, whole);
                bits[*member] = integer(value);
                bits
            }
            Op::Call(callee, arguments) if self.indices.contains_key(callee) => {
                let callee = self.indices[callee];
                for (parameter, argument) in (0..functions[callee].parameters).zip(arguments) {
                    self.add(callee, parameter, self.of(function, argument));
                }
                let results = functions[callee]
                    .blocks
                    .iter()
                    .filter_map(|it| match &it.end {
                        End::Return(result) => result.as_ref(),
                        _ => None,
                    });
                self.union(callee, results)
            }
            _ => unknown(&local.ty),
        }
    }
}

/// The phis that count up from one number to another, with the latter.
fn counters(function: &Function) -> BTreeMap<usize, u64> {
    let counter = |header: usize| {
        let End::Branch(test, yes, no) = &function.blocks[header].end else {
            return None;
        };
        let (counter, limit, exit) = match function.op_of(test)? {
            Op::Compare(Predicate::Equal, a, b) => (a, b.as_int()?, *yes),
            Op::Compare(Predicate::NotEqual, a, b) => (a, b.as_int()?, *no),
            _ => return None,
        };
        let (&Value::Local(phi), Op::Phi(edges)) = (counter, function.op_of(counter)?) else {
            return None;
        };
        let first = edges.iter().find_map(|edge| edge.1.as_int())?;
        // A way back that the exit leads to could pass the limit.
        let after_exit = reachable([exit], |block| match block == header {
            true => Vec::new(),
            false => function.blocks[block].end.successors(),
        });
        let mut steps = Vec::new();
        for (from, value) in edges.iter().filter(|edge| edge.1.as_int() != Some(first)) {
            match function.op_of(value)? {
                Op::Binary(Binary::Add, base, step)
                    if base == counter && !after_exit.contains(from) =>
                {
                    steps.push(step.as_int()?);
                }
                _ => return None,
            }
        }
        steps.dedup();
        let arrives = matches!(steps[..], [step] if limit.checked_sub(first)?.is_multiple_of(step));
        (arrives && exit != header && function.blocks[header].body.contains(&phi))
            .then_some((phi, limit))
    };
    (0..function.blocks.len()).filter_map(counter).collect()
}
