//! The subset of LLVM IR that the lowering accepts.
//!
//! Pointers are 16-bit integers here, and address arithmetic is plain addition. Intrinsics and
//! division are gone by the time a function has been parsed: see [`expand`].

mod constant;
mod expand;
mod instruction;
mod lex;
mod parse;
mod ranges;
mod simplify;
mod sink;

pub use parse::parse;
pub use ranges::find_ranges;
pub use sink::sink;

use crate::origin::Origin;
use crate::symbol::{Constant, Symbol};

pub struct Module {
    pub data: Vec<Datum>,
    pub functions: Vec<Function>,
}

/// A static or a constant.
pub struct Datum {
    pub symbol: Symbol,
    /// The initial value, as the words that Rust would read.
    pub words: Vec<Constant>,
    pub writable: bool,
}

pub struct Function {
    pub symbol: Symbol,
    pub origin: Origin,
    /// The parameters are the first locals.
    pub parameters: usize,
    pub result: Type,
    pub locals: Vec<Local>,
    /// The entry is the first block.
    pub blocks: Vec<Block>,
    /// For each local that is an integer, the bits that can be set. [`find_ranges`] gives them.
    pub possible_ones: Vec<u64>,
}

/// An instruction or a parameter, and the value that it gives.
#[derive(Clone)]
pub struct Local {
    pub ty: Type,
    pub op: Op,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Block {
    pub body: Vec<usize>,
    pub end: End,
    pub end_origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Void,
    Int(u32),
    Array(usize, Box<Type>),
    Struct { packed: bool, fields: Vec<Type> },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Local(usize),
    Int { bits: u32, value: u64 },
    Address(Constant),
    Undefined(Type),
    Aggregate(Type, Vec<Value>),
}

#[derive(Clone, Debug)]
pub enum Op {
    Parameter,
    Copy(Value),
    Binary(Binary, Value, Value),
    Compare(Predicate, Value, Value),
    /// Whether the signed sum or difference overflows.
    Overflows(Binary, Value, Value),
    /// Truncates or extends to the local's type.
    Resize {
        signed: bool,
        value: Value,
    },
    Select(Value, Value, Value),
    Phi(Vec<(usize, Value)>),
    Extract(Value, usize),
    Insert(Value, usize, Value),
    Alloca(usize),
    Load(Access),
    Store(Access, Value),
    Call(Symbol, Vec<Value>),
}

#[derive(Clone, Debug)]
pub struct Access {
    pub address: Value,
    /// Whether the address is known to be even.
    pub aligned: bool,
    pub volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    Lshr,
    Ashr,
}

/// `a > b` is held as `b < a`, and `a <= b` as `b >= a`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Predicate {
    Equal,
    NotEqual,
    Less { signed: bool },
    AtLeast { signed: bool },
}

#[derive(Default)]
pub enum End {
    Jump(usize),
    Branch(Value, usize, usize),
    Switch {
        value: Value,
        cases: Vec<(u64, usize)>,
        default: usize,
    },
    Return(Option<Value>),
    #[default]
    Unreachable,
}

/// The value whose lowest `bits` bits are set.
pub fn ones(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0)
}

impl Type {
    pub const BOOL: Self = Self::Int(1);
    pub const WORD: Self = Self::Int(16);

    /// The width of an integer, and zero for other types.
    pub fn bits(&self) -> u32 {
        if let Self::Int(bits) = self { *bits } else { 0 }
    }

    fn alignment(&self) -> usize {
        match self {
            Self::Int(9..) => 2,
            Self::Array(_, element) => element.alignment(),
            Self::Struct {
                packed: false,
                fields,
            } => fields.iter().map(Self::alignment).max().unwrap_or(1),
            _ => 1,
        }
    }

    /// Bytes between the elements of an array of this type.
    pub fn size(&self) -> usize {
        let unpadded = match self {
            Self::Void => 0,
            Self::Int(bits) => bits.div_ceil(8) as usize,
            Self::Array(length, element) => length * element.size(),
            Self::Struct { fields, .. } => self.offset_of(fields.len()),
        };
        unpadded.next_multiple_of(self.alignment())
    }

    /// Where a member of an array or a structure starts. One past the last member gives the end.
    pub fn offset_of(&self, index: usize) -> usize {
        match self {
            Self::Array(_, element) => index * element.size(),
            Self::Struct { packed, fields } => {
                let align = |offset: usize, field: Option<&Self>| {
                    offset.next_multiple_of(field.filter(|_| !packed).map_or(1, Self::alignment))
                };
                let before = fields.iter().take(index);
                let end = before.fold(0, |offset, field| align(offset, Some(field)) + field.size());
                align(end, fields.get(index))
            }
            _ => 0,
        }
    }

    pub fn members(&self) -> Vec<Self> {
        match self {
            Self::Array(length, element) => vec![(**element).clone(); *length],
            Self::Struct { fields, .. } => fields.clone(),
            _ => Vec::new(),
        }
    }
}

impl Value {
    pub fn int(bits: u32, value: u64) -> Self {
        Self::Int {
            bits,
            value: value & ones(bits),
        }
    }

    pub fn as_int(&self) -> Option<u64> {
        if let Self::Int { value, .. } = self {
            Some(*value)
        } else {
            None
        }
    }

    /// The value of a 16-bit constant.
    pub fn as_constant(&self) -> Option<Constant> {
        match self {
            Self::Int { bits: 16, value } => Some(Constant::number(*value as u16)),
            Self::Address(constant) => Some(*constant),
            _ => None,
        }
    }
}

impl From<Constant> for Value {
    fn from(constant: Constant) -> Self {
        constant
            .as_number()
            .map_or(Self::Address(constant), |number| {
                Self::int(16, number.into())
            })
    }
}

impl Op {
    pub fn operands_mut(&mut self) -> Vec<&mut Value> {
        match self {
            Self::Parameter | Self::Alloca(_) => vec![],
            Self::Copy(value) | Self::Resize { value, .. } | Self::Extract(value, _) => vec![value],
            Self::Binary(_, a, b)
            | Self::Compare(_, a, b)
            | Self::Overflows(_, a, b)
            | Self::Insert(a, _, b) => vec![a, b],
            Self::Select(condition, a, b) => vec![condition, a, b],
            Self::Phi(incoming) => incoming.iter_mut().map(|(_, value)| value).collect(),
            Self::Load(access) => vec![&mut access.address],
            Self::Store(access, value) => vec![&mut access.address, value],
            Self::Call(_, arguments) => arguments.iter_mut().collect(),
        }
    }

    pub fn operands(&self) -> Vec<Value> {
        self.clone()
            .operands_mut()
            .into_iter()
            .map(|value| value.clone())
            .collect()
    }
}

impl End {
    pub fn operand(&self) -> Option<&Value> {
        match self {
            Self::Branch(value, ..) | Self::Switch { value, .. } | Self::Return(Some(value)) => {
                Some(value)
            }
            _ => None,
        }
    }

    fn operand_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::Branch(value, ..) | Self::Switch { value, .. } | Self::Return(Some(value)) => {
                Some(value)
            }
            _ => None,
        }
    }

    fn successors_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Jump(target) => vec![target],
            Self::Branch(_, yes, no) => vec![yes, no],
            Self::Switch { cases, default, .. } => cases
                .iter_mut()
                .map(|case| &mut case.1)
                .chain([default])
                .collect(),
            Self::Return(_) | Self::Unreachable => vec![],
        }
    }

    pub fn successors(&self) -> Vec<usize> {
        match self {
            Self::Jump(target) => vec![*target],
            Self::Branch(_, yes, no) => vec![*yes, *no],
            Self::Switch { cases, default, .. } => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            Self::Return(_) | Self::Unreachable => vec![],
        }
    }
}

impl Function {
    pub fn type_of(&self, value: &Value) -> Type {
        match value {
            Value::Local(local) => self.locals[*local].ty.clone(),
            Value::Int { bits, .. } => Type::Int(*bits),
            Value::Address(_) => Type::WORD,
            Value::Undefined(ty) | Value::Aggregate(ty, _) => ty.clone(),
        }
    }

    /// The instruction that gives a value, unless it is a constant.
    pub fn op_of(&self, value: &Value) -> Option<&Op> {
        if let Value::Local(local) = value {
            Some(&self.locals[*local].op)
        } else {
            None
        }
    }
}
