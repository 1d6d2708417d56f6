//! What each instruction reads and writes.

use super::{
    Address, Alu, Argument, Call, Condition, Inst, Mask, Part, Reg, SP, Source, Unary, members,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Read,
    Write,
    Update,
}

/// A set of condition codes. N and Z count as one: code never relies on one that the last
/// instruction to set the other left alone.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flags(pub u8);

impl Flags {
    pub const NONE: Self = Self(0);
    pub const NZ: Self = Self(1);
    pub const V: Self = Self(2);
    pub const NZV: Self = Self(3);
    pub const C: Self = Self(4);
    pub const ALL: Self = Self(7);
}

impl Condition {
    pub fn flags(self) -> Flags {
        match self {
            Self::CARRY => Flags::C,
            Self::EQUAL | Self::MINUS => Flags::NZ,
            Self::OVERFLOW => Flags::V,
            _ => Flags::NZV,
        }
    }
}

impl Inst {
    /// Shows `visit` every register operand, which it may rename.
    pub fn visit(&mut self, mut visit: impl FnMut(&mut Part, Role)) {
        fn word(reg: &mut Reg, role: Role, visit: &mut impl FnMut(&mut Part, Role)) {
            let mut part = reg.word();
            visit(&mut part, role);
            *reg = part.reg;
        }
        fn base(address: &mut Address, visit: &mut impl FnMut(&mut Part, Role)) {
            address
                .base
                .iter_mut()
                .for_each(|reg| word(reg, Role::Read, visit));
        }
        let visit = &mut visit;
        match self {
            Self::Move(to, from) => {
                visit(from, Role::Read);
                visit(to, Role::Write);
            }
            Self::Set(to, _) | Self::Undefined(to) => visit(to, Role::Write),
            Self::Load(to, address) => {
                base(address, visit);
                visit(to, Role::Write);
            }
            Self::Store(address, from) => {
                base(address, visit);
                visit(from, Role::Read);
            }
            Self::Alu(op, to, source) => {
                if let Source::Reg(from) = source {
                    visit(from, Role::Read);
                }
                visit(
                    to,
                    if *op == Alu::Cmp {
                        Role::Read
                    } else {
                        Role::Update
                    },
                );
            }
            Self::Unary(_, part) => visit(part, Role::Update),
            Self::Compare(reg, _) | Self::Step(reg, _) => word(reg, Role::Update, visit),
            Self::Test(part) | Self::Btst(part, _) => visit(part, Role::Read),
            Self::WriteBit { address, .. } => base(address, visit),
            Self::Mulxu(reg, factor) => {
                visit(factor, Role::Read);
                visit(&mut reg.low(), Role::Read);
                word(reg, Role::Write, visit);
            }
            Self::Divxu(reg, divisor) => {
                visit(divisor, Role::Read);
                word(reg, Role::Update, visit);
            }
            Self::Push(reg) | Self::Pop(reg) => {
                let mut reg = *reg;
                word(
                    &mut reg,
                    if matches!(self, Self::Push(_)) {
                        Role::Read
                    } else {
                        Role::Write
                    },
                    visit,
                );
                visit(&mut SP.word(), Role::Update);
            }
            Self::Call(Call {
                reads, clobbers, ..
            }) => {
                reads
                    .iter()
                    .for_each(|part| visit(&mut part.clone(), Role::Read));
                members(*clobbers).for_each(|reg| visit(&mut reg.word(), Role::Write));
            }
            Self::Sleep { .. } | Self::MaskInterrupts(_) => {}
            Self::Invoke {
                arguments, results, ..
            } => {
                for argument in arguments {
                    if let Argument::Reg(part) = argument {
                        visit(part, Role::Read);
                    }
                }
                results
                    .iter_mut()
                    .for_each(|reg| word(reg, Role::Write, visit));
            }
            Self::InvokeRom { r6, stacked, .. } => {
                stacked
                    .iter_mut()
                    .for_each(|reg| word(reg, Role::Read, visit));
                word(r6, Role::Update, visit);
            }
        }
    }

    fn operands_except(&self, excluded: Role) -> Vec<Part> {
        let mut parts = Vec::new();
        self.clone()
            .visit(|part, role| parts.extend((role != excluded).then_some(*part)));
        parts
    }

    pub fn reads(&self) -> Vec<Part> {
        self.operands_except(Role::Write)
    }

    pub fn writes(&self) -> Vec<Part> {
        self.operands_except(Role::Read)
    }

    /// The real registers that it changes, the stack pointer among them.
    pub fn written_mask(&self) -> Mask {
        self.writes()
            .iter()
            .fold(0, |mask, part| mask | part.reg.mask())
    }

    pub fn mentions(&self, reg: Reg) -> bool {
        self.reads()
            .iter()
            .chain(&self.writes())
            .any(|part| part.reg == reg)
    }

    pub fn flags_read(&self) -> Flags {
        match self {
            Self::Alu(Alu::Addx | Alu::Subx, ..) | Self::Unary(Unary::Rotxl | Unary::Rotxr, _) => {
                Flags::C
            }
            _ => Flags::NONE,
        }
    }

    pub fn flags_written(&self) -> Flags {
        match self {
            Self::Set(to, constant) if to.is_word() && constant.as_number() == Some(0) => {
                Flags::ALL
            }
            Self::Alu(Alu::And | Alu::Or | Alu::Xor, ..)
            | Self::Move(..)
            | Self::Set(..)
            | Self::Load(..)
            | Self::Store(..)
            | Self::Test(_)
            | Self::Push(_)
            | Self::Pop(_) => Flags::NZV,
            Self::Btst(..) | Self::Divxu(..) => Flags::NZ,
            Self::Step(..)
            | Self::WriteBit { .. }
            | Self::Mulxu(..)
            | Self::Sleep { .. }
            | Self::MaskInterrupts(_)
            | Self::Undefined(_) => Flags::NONE,
            Self::Alu(..)
            | Self::Unary(..)
            | Self::Compare(..)
            | Self::Call(_)
            | Self::Invoke { .. }
            | Self::InvokeRom { .. } => Flags::ALL,
        }
    }

    /// Whether it matters beyond the registers and flags that it writes.
    pub fn has_side_effect(&self) -> bool {
        match self {
            Self::Load(_, address) => address.volatile,
            Self::Store(..)
            | Self::WriteBit { .. }
            | Self::Call(_)
            | Self::Sleep { .. }
            | Self::MaskInterrupts(_)
            | Self::Invoke { .. }
            | Self::InvokeRom { .. } => true,
            _ => self.writes().iter().any(|part| part.reg == SP),
        }
    }

    /// The destination and source of a move that sharing a register would make needless.
    pub fn as_copy(&self) -> Option<(Reg, Reg)> {
        match self {
            Self::Move(to, from) if to.half == from.half && to.reg != SP && from.reg != SP => {
                Some((to.reg, from.reg))
            }
            _ => None,
        }
    }
}
