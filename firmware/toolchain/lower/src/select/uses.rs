//! How each local of an IR function is used, which decides where and in what form to compute it.

use crate::ir::{Binary, End, Function, Op, Type, Value, ones};

#[derive(Clone, Default)]
struct Use {
    total: usize,
    /// As the condition of a branch or a select.
    tested: usize,
    /// As the address of a load or a store.
    addressed: usize,
    /// The phis that take it.
    phis: Vec<usize>,
    /// The bits that some user looks at.
    demanded: u64,
    block: usize,
    /// Whether some user lies in another block.
    escapes: bool,
    is_comparison: bool,
    is_logic: bool,
}

pub struct Uses(Vec<Use>);

impl Uses {
    pub fn of(function: &Function) -> Self {
        let mut uses = vec![Use::default(); function.locals.len()];
        for (index, block) in function.blocks.iter().enumerate() {
            block
                .body
                .iter()
                .for_each(|&local| uses[local].block = index);
        }
        for (index, block) in function.blocks.iter().enumerate() {
            let mut note = |value: &Value, how: &dyn Fn(&mut Use)| {
                if let Value::Local(local) = value {
                    how(&mut uses[*local]);
                }
            };
            let count = |demanded| {
                move |used: &mut Use| {
                    used.total += 1;
                    used.demanded |= demanded;
                    used.escapes |= used.block != index;
                }
            };
            for &local in &block.body {
                let op = &function.locals[local].op;
                let demanded = match op {
                    Op::Binary(Binary::And, _, Value::Int { value, .. }) => *value,
                    Op::Resize { .. } => ones(function.locals[local].ty.bits()),
                    _ => u64::MAX,
                };
                op.operands()
                    .iter()
                    .for_each(|operand| note(operand, &count(demanded)));
                match op {
                    Op::Select(condition, ..) => note(condition, &|used| used.tested += 1),
                    Op::Load(access) | Op::Store(access, _) => {
                        note(&access.address, &|used| used.addressed += 1)
                    }
                    Op::Phi(incoming) => incoming
                        .iter()
                        .for_each(|(_, value)| note(value, &|used| used.phis.push(local))),
                    _ => {}
                }
            }
            block
                .end
                .operand()
                .into_iter()
                .for_each(|operand| note(operand, &count(u64::MAX)));
            if let End::Branch(condition, ..) = &block.end {
                note(condition, &|used| used.tested += 1);
            }
        }
        for (local, used) in function
            .locals
            .iter()
            .zip(&mut uses)
            .filter(|(local, _)| local.ty == Type::BOOL)
        {
            used.is_comparison = matches!(local.op, Op::Compare(..) | Op::Overflows(..));
            used.is_logic = matches!(
                local.op,
                Op::Binary(Binary::And | Binary::Or | Binary::Xor, ..)
                    | Op::Select(..)
                    | Op::Resize { .. }
            );
        }
        Self(uses)
    }

    /// Whether it is a truth value that branches compute.
    pub fn is_condition(&self, local: usize) -> bool {
        self.0[local].is_comparison || self.0[local].is_logic
    }

    /// Whether it is computed at each use, where flags may do, instead of into a register.
    pub fn is_deferred(&self, local: usize) -> bool {
        let used = &self.0[local];
        self.is_condition(local)
            && (used.total == 1 || used.is_comparison && used.tested == used.total)
    }

    pub fn demanded(&self, local: usize) -> u64 {
        self.0[local].demanded
    }

    pub fn is_only_an_address(&self, local: usize) -> bool {
        self.0[local].addressed == self.0[local].total
    }

    /// A guess at how many moves are saved if `user` takes over the register of an operand.
    pub fn gain_of_overwriting(&self, user: usize, operand: &Value) -> u8 {
        let Value::Local(local) = operand else {
            return 1;
        };
        let feeds = |phi: &usize| phi == local || self.0[*phi].phis.contains(local);
        match self.0[user].phis.iter().any(feeds) {
            true => 2,
            false => (self.0[*local].total == 1 && !self.0[*local].escapes).into(),
        }
    }
}
