//! What is known about registers and flags at each point.

use crate::h8::{
    Address, Alu, Block, Condition, End, Flags, Function, Inst, Live, Part, Reg, SP, Source,
};
use crate::origin::Marked;
use crate::symbol::Constant;

#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Number(Part, u8),
    NotZero(Part),
    Address(Reg, Constant),
    /// The first was copied from the second.
    Copy(Part, Part),
    Memory(Part, Address),
    /// N and Z describe this.
    Flags(Part),
    NoOverflow,
    /// No pointer leads into the frame, so only the function's own stores change it.
    PrivateFrame,
}

#[derive(Clone, Default, PartialEq)]
pub struct Facts(Vec<Fact>);

impl Fact {
    fn depends_on(self, part: Part) -> bool {
        match self {
            Self::Number(known, _) | Self::NotZero(known) | Self::Flags(known) => {
                known.overlaps(part)
            }
            Self::Address(reg, _) => reg == part.reg,
            Self::Copy(to, from) => to.overlaps(part) || from.overlaps(part),
            Self::Memory(known, address) => known.overlaps(part) || address.base == Some(part.reg),
            Self::NoOverflow | Self::PrivateFrame => false,
        }
    }

    fn survives(self, inst: &Inst, is_private: bool) -> bool {
        match (self, inst) {
            (Self::Flags(_) | Self::NoOverflow, _) => inst.flags_written() == Flags::NONE,
            (Self::Memory(_, known), Inst::Store(changed, _))
                if is_private && (known.base == Some(SP)) != (changed.base == Some(SP)) =>
            {
                true
            }
            (Self::Memory(_, known), Inst::Call(_)) => is_private && known.base == Some(SP),
            (Self::Memory(_, known), Inst::Store(changed, _)) => {
                known.base == changed.base
                    && known.offset.symbol == changed.offset.symbol
                    && (2..u16::MAX)
                        .contains(&known.offset.offset.wrapping_sub(changed.offset.offset))
            }
            (Self::Memory(..), _) => !inst.has_side_effect(),
            _ => true,
        }
    }
}

impl Facts {
    /// What is known at the start of each block.
    pub fn at_entries(function: &Function) -> Vec<Self> {
        let mut entries: Vec<Option<Self>> = vec![None; function.blocks.len()];
        let leaks_frame = |inst: &Inst| matches!(inst, Inst::Move(_, from) if from.reg == SP);
        let is_private = !function.instructions().any(leaks_frame);
        entries[0] = Some(Self(Vec::from_iter(
            is_private.then_some(Fact::PrivateFrame),
        )));
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            for (successor, known) in entries[index]
                .clone()
                .unwrap_or_default()
                .leaving(&function.blocks[index])
            {
                let old = entries[successor].as_ref();
                let common = old.map_or(known.clone(), |old| {
                    Self(
                        old.0
                            .iter()
                            .copied()
                            .filter(|fact| known.0.contains(fact))
                            .collect(),
                    )
                });
                if old != Some(&common) {
                    entries[successor] = Some(common);
                    pending.push(successor);
                }
            }
        }
        entries.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Goes through a block, and gives what is known on the way to each successor.
    pub fn leaving(mut self, block: &Block) -> Vec<(usize, Self)> {
        block.body.iter().for_each(|inst| self.step(inst));
        let End::Branch(Condition::EQUAL, yes, no) = block.end else {
            return block
                .end
                .successors()
                .into_iter()
                .map(|successor| (successor, self.clone()))
                .collect();
        };
        let (mut equal, mut unequal) = (self.clone(), self.clone());
        for fact in self.0 {
            if let Fact::Flags(part) = fact {
                equal.learn_constant(part, Constant::ZERO);
                unequal.0.push(Fact::NotZero(part));
            }
        }
        if let Some(&Inst::Alu(Alu::Cmp, part, Source::Immediate(number))) =
            block.body.last().map(|last| &last.it)
        {
            equal.0.push(Fact::Number(part, number));
        }
        vec![(yes, equal), (no, unequal)]
    }

    fn learn_constant(&mut self, part: Part, value: Constant) {
        match value.as_number() {
            Some(number) => self.0.extend(
                part.bytes()
                    .zip(number.to_le_bytes())
                    .map(|(byte, number)| Fact::Number(byte, number)),
            ),
            None => self.0.push(Fact::Address(part.reg, value)),
        }
    }

    /// Goes from before an instruction to after it.
    pub fn step(&mut self, inst: &Inst) {
        let copied = if let Inst::Move(_, from) = inst {
            self.constant(*from)
        } else {
            None
        };
        let (writes, is_private) = (inst.writes(), self.0.contains(&Fact::PrivateFrame));
        self.0.retain(|fact| {
            fact.survives(inst, is_private) && !writes.iter().any(|&part| fact.depends_on(part))
        });
        self.0
            .extend((inst.flags_written() == Flags::NZV).then_some(Fact::NoOverflow));
        match *inst {
            Inst::Move(to, from) => {
                self.0.extend([Fact::Flags(to), Fact::Flags(from)]);
                self.0
                    .extend((from.reg != SP && from != to).then_some(Fact::Copy(to, from)));
                copied
                    .into_iter()
                    .for_each(|value| self.learn_constant(to, value));
            }
            Inst::Set(to, value) => {
                self.0.push(Fact::Flags(to));
                self.learn_constant(to, value);
            }
            Inst::Load(part, address) | Inst::Store(address, part) => {
                self.0.push(Fact::Flags(part));
                let is_lasting = !address.volatile
                    && !writes
                        .iter()
                        .any(|written| address.base == Some(written.reg));
                self.0
                    .extend(is_lasting.then_some(Fact::Memory(part, address)));
            }
            Inst::Test(part)
            | Inst::Unary(_, part)
            | Inst::Alu(Alu::Add | Alu::Sub | Alu::And | Alu::Or | Alu::Xor, part, _) => {
                self.0.push(Fact::Flags(part))
            }
            Inst::Call(ref call) => self.0.extend(call.tested.map(Fact::Flags)),
            Inst::Pop(reg) | Inst::Push(reg) => self.0.push(Fact::Flags(reg.word())),
            _ => {}
        }
    }

    fn find<T>(&self, pick: impl FnMut(Fact) -> Option<T>) -> Option<T> {
        self.0.iter().copied().find_map(pick)
    }

    pub fn constant(&self, part: Part) -> Option<Constant> {
        let number = |byte| {
            self.find(|fact| {
                if let Fact::Number(known, number) = fact {
                    (known == byte).then_some(number)
                } else {
                    None
                }
            })
        };
        let address = self.find(|fact| {
            if let Fact::Address(reg, value) = fact {
                (reg.word() == part).then_some(value)
            } else {
                None
            }
        });
        let bytes: Option<Vec<_>> = part.bytes().map(number).collect();
        address.or(bytes.map(|bytes| {
            Constant::number(
                bytes
                    .iter()
                    .rev()
                    .fold(0, |word, &byte| word << 8 | u16::from(byte)),
            )
        }))
    }

    fn is_zero(&self, part: Part) -> Option<bool> {
        let not_zero = self.0.contains(&Fact::NotZero(part)).then_some(false);
        self.constant(part)
            .map(|value| value == Constant::ZERO)
            .or(not_zero)
    }

    /// What a part is a copy of, or else the part itself.
    pub fn origin(&self, part: Part) -> Part {
        let origin = self.find(|fact| match fact {
            Fact::Copy(to, from) if to == part => Some(from),
            Fact::Copy(to, from) if to == part.reg.word() => Some(from.reg.part(part.half)),
            _ => None,
        });
        origin.unwrap_or(part)
    }

    /// A register of the size of `like` that holds what is at an address.
    pub fn holder(&self, address: Address, like: Part) -> Option<Part> {
        self.find(|fact| match fact {
            Fact::Memory(part, known) if known == address && part.is_word() == like.is_word() => {
                Some(part)
            }
            Fact::Memory(part, known) if part.is_word() && !like.is_word() => {
                let mut bytes =
                    [(known, part.reg.high()), (known.plus(1), part.reg.low())].into_iter();
                bytes.find(|byte| byte.0 == address).map(|byte| byte.1)
            }
            _ => None,
        })
    }

    /// Whether N and Z describe a part.
    pub fn describes(&self, part: Part) -> bool {
        let describes = |fact: &Fact| matches!(*fact, Fact::Flags(known) if self.origin(known) == self.origin(part));
        self.0.iter().any(describes)
    }

    /// Whether a test of a part would leave the live flags as they are.
    pub fn has_tested(&self, part: Part, after: &Live) -> bool {
        self.describes(part) && (!after.has_flags(Flags::V) || self.0.contains(&Fact::NoOverflow))
    }

    /// Whether a branch on Z is taken, if that is known, after a block of at most one test.
    pub fn is_equal(&self, test: &[Marked<Inst>]) -> Option<bool> {
        match Vec::from_iter(test.iter().map(|inst| inst.it.clone()))[..] {
            [] => self.find(|fact| {
                if let Fact::Flags(part) = fact {
                    self.is_zero(part)
                } else {
                    None
                }
            }),
            [Inst::Test(part)] => self.is_zero(part),
            [Inst::Alu(Alu::Cmp, part, Source::Immediate(number))] => self
                .constant(part)
                .map(|value| value.offset == number.into()),
            [Inst::Btst(part, bit)] => self
                .constant(part)
                .map(|value| value.offset >> bit & 1 == 0),
            _ => None,
        }
    }
}
