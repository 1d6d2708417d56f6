//! Folds what parsing and expansion left trivial, and drops the instructions that nothing needs.

use super::{Binary, Function, Op, Value};

pub fn simplify(mut function: Function) -> Function {
    let mut changed = true;
    while changed {
        changed = false;
        for local in 0..function.locals.len() {
            let mut op = function.locals[local].op.clone();
            for operand in op.operands_mut() {
                changed |= see_through_copy(&function, operand);
            }
            let folded = fold(&function, &op, function.locals[local].ty.bits());
            changed |= folded.is_some();
            function.locals[local].op = folded.unwrap_or(op);
        }
    }
    for block in 0..function.blocks.len() {
        let mut end = std::mem::take(&mut function.blocks[block].end);
        if let Some(operand) = end.operand_mut() {
            see_through_copy(&function, operand);
        }
        function.blocks[block].end = end;
    }
    remove_unused(&mut function);
    function
}

fn see_through_copy(function: &Function, value: &mut Value) -> bool {
    match function.op_of(value) {
        Some(Op::Copy(source)) if source != value => {
            *value = source.clone();
            true
        }
        _ => false,
    }
}

fn fold(function: &Function, op: &Op, bits: u32) -> Option<Op> {
    Some(match op {
        Op::Resize { value, .. } if function.type_of(value).bits() == bits => {
            Op::Copy(value.clone())
        }
        Op::Resize {
            signed,
            value: Value::Int { bits: from, value },
        } => {
            let extended = ((value << (64 - from)) as i64 >> (64 - from)) as u64;
            Op::Copy(Value::int(bits, if *signed { extended } else { *value }))
        }
        Op::Extract(whole, index) => match function.op_of(whole)? {
            Op::Insert(_, at, member) if at == index => Op::Copy(member.clone()),
            Op::Insert(rest, ..) => Op::Extract(rest.clone(), *index),
            _ => return None,
        },
        Op::Binary(op, a, b) => return fold_binary(function, *op, a, b, bits),
        _ => return None,
    })
}

fn fold_binary(function: &Function, op: Binary, a: &Value, b: &Value, bits: u32) -> Option<Op> {
    let is_local = |value: &Value| matches!(value, Value::Local(_));
    let commutes = matches!(
        op,
        Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor
    );
    if commutes && !is_local(a) && is_local(b) {
        return Some(Op::Binary(op, b.clone(), a.clone()));
    }
    let number = |value| Value::int(bits, value);
    Some(match (op, a, b.as_int()?) {
        (Binary::Mul, Value::Int { value, .. }, factor) => {
            Op::Copy(number(value.wrapping_mul(factor)))
        }
        (Binary::Mul, _, factor) if factor.is_power_of_two() => {
            Op::Binary(Binary::Shl, a.clone(), number(factor.ilog2().into()))
        }
        (Binary::Mul | Binary::And, _, 0) => Op::Copy(b.clone()),
        (_, _, 0) => Op::Copy(a.clone()),
        (Binary::Sub, _, amount) => {
            Op::Binary(Binary::Add, a.clone(), number(amount.wrapping_neg()))
        }
        (Binary::Add, Value::Local(_), offset) => match function.op_of(a)? {
            Op::Binary(Binary::Add, base, inner) if base != a => Op::Binary(
                Binary::Add,
                base.clone(),
                inner.as_constant()?.plus(offset as u16).into(),
            ),
            _ => return None,
        },
        (Binary::Add, _, offset) => Op::Copy(a.as_constant()?.plus(offset as u16).into()),
        _ => return None,
    })
}

fn remove_unused(function: &mut Function) {
    let has_effect = |&local: &usize| match &function.locals[local].op {
        Op::Load(access) => access.volatile,
        op => matches!(op, Op::Store(..) | Op::Call(..)),
    };
    let effects = function
        .blocks
        .iter()
        .flat_map(|block| block.body.iter().copied().filter(has_effect));
    let ends = function
        .blocks
        .iter()
        .filter_map(|block| block.end.operand().cloned());
    let mut pending: Vec<_> = effects.map(Value::Local).chain(ends).collect();
    let mut needed = vec![false; function.locals.len()];
    while let Some(value) = pending.pop() {
        if let Value::Local(local) = value
            && !std::mem::replace(&mut needed[local], true)
        {
            pending.extend(function.locals[local].op.operands());
        }
    }
    for block in &mut function.blocks {
        block.body.retain(|&local| needed[local]);
    }
}
