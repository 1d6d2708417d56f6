//! H8/300 code in blocks, before and after registers are allocated.

mod display;
mod effects;
mod encode;
mod flow;
mod live;

pub use effects::{Flags, Role};
pub use flow::{find_rare_calls, price};
pub use live::Live;

use crate::origin::{Marked, Origin};
use crate::symbol::{Constant, Symbol};

/// A word register: r0 to r7, or a virtual register if above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(pub usize);

/// How many registers can hold values: r0 to r6.
pub const REGISTERS: usize = 7;
pub const SP: Reg = Reg(7);
/// The ROM's register: its routines take an argument in it, and interrupt handlers may change it.
pub const R6: Reg = Reg(6);

/// A set of real registers, with bit n for rn.
pub type Mask = u8;
pub const ALL: Mask = (1 << REGISTERS) - 1;

pub fn members(mask: Mask) -> impl DoubleEndedIterator<Item = Reg> {
    (0..REGISTERS)
        .map(Reg)
        .filter(move |reg| mask & reg.mask() != 0)
}

/// The bytes of a register that are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Half {
    Low = 1,
    High = 2,
    Both = 3,
}

/// A register or one half of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Part {
    pub reg: Reg,
    pub half: Half,
}

impl Half {
    pub fn of(low: bool, high: bool) -> Option<Self> {
        match (low, high) {
            (true, true) => Some(Self::Both),
            (true, false) => Some(Self::Low),
            (false, true) => Some(Self::High),
            (false, false) => None,
        }
    }
}

impl Reg {
    pub const fn part(self, half: Half) -> Part {
        Part { reg: self, half }
    }

    pub const fn low(self) -> Part {
        self.part(Half::Low)
    }

    pub const fn high(self) -> Part {
        self.part(Half::High)
    }

    pub const fn word(self) -> Part {
        self.part(Half::Both)
    }

    pub const fn mask(self) -> Mask {
        1 << self.0
    }
}

impl Part {
    pub fn is_word(self) -> bool {
        self.half == Half::Both
    }

    /// Its bytes, the low one first.
    pub fn bytes(self) -> impl Iterator<Item = Self> {
        [self.reg.low(), self.reg.high()]
            .into_iter()
            .filter(move |byte| byte.overlaps(self))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.reg == other.reg && self.half as u8 & other.half as u8 != 0
    }
}

/// `@Rn`, `@(d:16,Rn)`, `@aa:8` or `@aa:16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub base: Option<Reg>,
    pub offset: Constant,
    pub volatile: bool,
}

impl Address {
    pub fn indexed(base: Reg, offset: u16) -> Self {
        Self {
            base: Some(base),
            offset: Constant::number(offset),
            volatile: false,
        }
    }

    pub fn plus(self, offset: u16) -> Self {
        Self {
            offset: self.offset.plus(offset),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    Reg(Part),
    Immediate(u8),
}

/// Words have only `Add`, `Sub` and `Cmp`, and only between registers. `Sub` takes no immediate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Alu {
    Add,
    Addx,
    Sub,
    Subx,
    Cmp,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unary {
    Shll,
    Shlr,
    Shar,
    Rotl,
    Rotr,
    Rotxl,
    Rotxr,
}

/// An instruction. The destination comes first, and its size is the operation's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Inst {
    Move(Part, Part),
    /// Loads a constant. A word is cleared by subtracting it from itself.
    Set(Part, Constant),
    Load(Part, Address),
    Store(Address, Part),
    Alu(Alu, Part, Source),
    Unary(Unary, Part),
    /// `adds` or `subs` of 1 or 2.
    Step(Reg, i8),
    /// `cmp.b` and `subx`: sets the flags as `cmp.w` would with a number, but spoils the high byte.
    Compare(Reg, u16),
    /// A move onto itself, for the flags.
    Test(Part),
    Btst(Part, u8),
    /// `bset` or `bclr`.
    WriteBit {
        address: Address,
        bit: u8,
        value: bool,
    },
    Mulxu(Reg, Part),
    Divxu(Reg, Part),
    Push(Reg),
    Pop(Reg),
    Call(Call),
    /// `sleep`, which may come straight after unmasking so that no interrupt gets in between.
    Sleep {
        unmasks: bool,
    },
    /// Sets or clears the interrupt mask bit.
    MaskInterrupts(bool),
    /// Until allocation: starts the life of a register without giving it a value.
    Undefined(Part),
    /// Until allocation: a call, with its arguments and results wherever they are.
    Invoke {
        callee: Symbol,
        arguments: Vec<Argument>,
        results: Vec<Reg>,
    },
    /// Until allocation: a call into the ROM, with `r6` as first argument and result.
    InvokeRom {
        address: Constant,
        r6: Reg,
        stacked: Vec<Reg>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Argument {
    Reg(Part),
    Constant(Constant),
    /// The word at this offset in the frame.
    Spilled(u16),
    Undefined,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Call {
    pub target: Constant,
    pub reads: Vec<Part>,
    pub clobbers: Mask,
    /// The result that N and Z describe when it returns, if that is known.
    pub tested: Option<Part>,
}

/// A branch condition, numbered as in the opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition(pub u8);

impl Condition {
    pub const ALWAYS: Self = Self(0);
    pub const CARRY: Self = Self(5);
    pub const EQUAL: Self = Self(7);
    pub const OVERFLOW: Self = Self(9);
    pub const MINUS: Self = Self(11);
    pub const LESS: Self = Self(13);
    pub const AT_MOST: Self = Self(15);

    pub fn inverse(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// How a block ends. A branch goes to its first block if the condition holds; the inverse
/// conditions appear only when the blocks have been put in a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum End {
    Jump(usize),
    Branch(Condition, usize, usize),
    Return,
    TailCall(Call),
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub body: Vec<Marked<Inst>>,
    pub end: End,
    pub end_origin: Origin,
    pub odds: Odds,
}

/// What a profile has to do with the branch that ends a block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Odds {
    /// Tells it from the function's other branches.
    pub number: Option<usize>,
    /// How likely its condition is to hold.
    pub chance: Option<f32>,
}

#[derive(Clone)]
pub struct Function {
    pub symbol: Symbol,
    /// Its heading, which stands for the code that no line of it asked for.
    pub origin: Origin,
    /// The entry is the first block.
    pub blocks: Vec<Block>,
    pub parameters: Vec<Part>,
    pub results: Vec<Part>,
    /// One more than the highest register in use.
    pub registers: usize,
    /// Bytes of stack for locals and spills.
    pub frame: u16,
    /// The registers that callers allow it to change. Decided by allocation.
    pub clobbers: Mask,
    /// Whether its address is taken, which makes it an interrupt handler.
    pub is_handler: bool,
    /// How much its speed matters: the frequency of its entry.
    pub weight: f32,
    /// How many calls of it can be under way at once.
    pub nesting: usize,
    /// The functions whose speed matters so much less that a call of one must be rare.
    pub rare_callees: Vec<Symbol>,
}

impl Function {
    pub fn new(symbol: Symbol, origin: Origin) -> Self {
        Self {
            symbol,
            origin,
            blocks: Vec::new(),
            parameters: Vec::new(),
            results: Vec::new(),
            registers: SP.0 + 1,
            frame: 0,
            clobbers: ALL,
            is_handler: false,
            weight: 0.0,
            nesting: 1,
            rare_callees: Vec::new(),
        }
    }

    pub fn new_reg(&mut self) -> Reg {
        self.registers += 1;
        Reg(self.registers - 1)
    }

    pub fn new_block(&mut self, body: Vec<Inst>, end: End) -> usize {
        self.new_block_at(self.origin, body, end)
    }

    pub fn new_block_at(&mut self, origin: Origin, body: Vec<Inst>, end: End) -> usize {
        self.blocks.push(Block {
            body: origin.mark_all(body),
            end,
            end_origin: origin,
            odds: Odds::default(),
        });
        self.blocks.len() - 1
    }

    /// Makes room in the frame, and gives its offset from the stack pointer.
    pub fn reserve(&mut self, bytes: u16) -> u16 {
        let offset = self.frame;
        self.frame += bytes.next_multiple_of(2);
        offset
    }

    /// Whether a register is a parameter or a result.
    pub fn is_interface(&self, reg: Reg) -> bool {
        self.parameters
            .iter()
            .chain(&self.results)
            .any(|part| part.reg == reg)
    }

    /// How to call it, once registers are allocated.
    pub fn call(&self) -> Call {
        Call {
            target: Constant::address(self.symbol),
            reads: self.parameters.clone(),
            clobbers: self.clobbers,
            tested: None,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Inst> {
        let marked = self.blocks.iter().flat_map(|block| &block.body);
        marked.map(|inst| &inst.it)
    }
}

/// Adds a number to a register in the fewest instructions.
pub fn add_number(reg: Reg, number: u16) -> Vec<Inst> {
    let [high, low] = number.to_be_bytes().map(Source::Immediate);
    match number as i16 {
        0 => vec![],
        step @ -2..=2 => vec![Inst::Step(reg, step as i8)],
        step @ -4..=4 => vec![
            Inst::Step(reg, step.signum() as i8 * 2),
            Inst::Step(reg, (step - step.signum() * 2) as i8),
        ],
        _ if number.is_multiple_of(256) => vec![Inst::Alu(Alu::Add, reg.high(), high)],
        _ => vec![
            Inst::Alu(Alu::Add, reg.low(), low),
            Inst::Alu(Alu::Addx, reg.high(), high),
        ],
    }
}
