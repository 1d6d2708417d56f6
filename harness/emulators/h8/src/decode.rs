//! From the first word of an instruction to its operation and operands.

/// A byte register: 0 to 7 are r0h to r7h, 8 to 15 are r0l to r7l.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rb(pub u8);

/// A word register, 0 to 7.
#[derive(Clone, Copy)]
pub struct Rw(pub u8);

/// A byte operation with a source and a destination.
#[derive(Clone, Copy)]
pub enum Binary {
    Add,
    Addx,
    Sub,
    Subx,
    Cmp,
    Or,
    Xor,
    And,
    Mov,
}

/// A byte operation on one register.
#[derive(Clone, Copy, Debug)]
pub enum Unary {
    Inc,
    Dec,
    Daa,
    Das,
    Not,
    Neg,
    Shll,
    Shal,
    Shlr,
    Shar,
    Rotxl,
    Rotl,
    Rotxr,
    Rotr,
}

/// An operation on the condition code register with an immediate.
#[derive(Clone, Copy, Debug)]
pub enum Control {
    Orc,
    Xorc,
    Andc,
    Ldc,
}

/// An operation on one bit.
#[derive(Clone, Copy, Debug)]
pub enum Bit {
    Bset,
    Bnot,
    Bclr,
    Bst,
    Bist,
    Btst,
    Bor,
    Bior,
    Bxor,
    Bixor,
    Band,
    Biand,
    Bld,
    Bild,
}

impl Bit {
    pub fn writes(self) -> bool {
        use Bit::*;
        matches!(self, Bset | Bnot | Bclr | Bst | Bist)
    }
}

/// Which bit a [`Bit`] operation works on.
#[derive(Clone, Copy)]
pub enum BitNumber {
    Immediate(u8),
    Register(Rb),
}

/// The addressing mode of an operand in memory.
#[derive(Clone, Copy)]
pub enum Mode {
    /// `@Rn`
    Indirect(Rw),
    /// `@(d:16,Rn)`
    Displaced(Rw),
    /// `@Rn+` in a load, `@-Rn` in a store
    Stepped(Rw),
    /// `@aa:8`
    Short(u8),
    /// `@aa:16`
    Absolute,
}

/// Where a `jmp` or `jsr` goes.
#[derive(Clone, Copy)]
pub enum Target {
    /// `@Rn`
    Register(Rw),
    /// `@aa:16`
    Absolute,
    /// `@@aa:8`
    Vector(u8),
}

/// All that the first word says. Sources come before destinations, as in the assembler.
#[derive(Clone, Copy)]
// Too wide to be packed into one host register, where the compiler loses track of constants.
#[repr(C, u64)]
pub enum Instruction {
    Illegal,
    Nop,
    Sleep,
    Rts,
    Rte,
    Eepmov,
    Stc(Rb),
    Ldc(Rb),
    Control(Control, u8),
    Binary(Binary, Rb, Rb),
    BinaryImmediate(Binary, u8, Rb),
    Unary(Unary, Rb),
    MovW(Rw, Rw),
    MovWImmediate(Rw),
    AddW(Rw, Rw),
    SubW(Rw, Rw),
    CmpW(Rw, Rw),
    Adds(u8, Rw),
    Subs(u8, Rw),
    Mulxu(Rb, Rw),
    Divxu(Rb, Rw),
    LoadB(Mode, Rb),
    StoreB(Rb, Mode),
    LoadW(Mode, Rw),
    StoreW(Rw, Mode),
    Branch {
        condition: u8,
        displacement: i8,
    },
    Bsr(i8),
    Jmp(Target),
    Jsr(Target),
    BitImmediate(Bit, u8, Rb),
    BitRegister(Bit, Rb, Rb),
    /// The second word holds the operation: see [`decode_memory_bit`].
    BitMemory {
        mode: Mode,
        writes: bool,
    },
}

/// The second word of `eepmov`.
pub const EEPMOV_TAIL: u16 = 0x598f;

/// A word with a reserved bit set is illegal here, whatever the silicon makes of it. So are
/// `movfpe` and `movtpe`, which need an E clock that the H8/3292 lacks.
#[inline(always)]
pub fn decode([opcode, byte]: [u8; 2]) -> Instruction {
    use self::{Binary::*, Bit::*, Control::*, Unary::*};
    use Instruction as I;

    let (high, low) = (byte >> 4, byte & 15);
    let (rs, rd, in_opcode) = (Rb(high), Rb(low), Rb(opcode & 15));
    let (ws, wd) = (Rw(high & 7), Rw(low & 7));
    // Bit 7 of the second byte chooses between two operations, or between load and store.
    let second = high >= 8;
    let unary = |a, b| I::Unary(if second { b } else { a }, rd);
    let bit = |a, b| I::BitImmediate(if second { b } else { a }, high & 7, rd);
    let mov_b = |mode| match second {
        false => I::LoadB(mode, rd),
        true => I::StoreB(rd, mode),
    };
    let mov_w = |mode| match second {
        false => I::LoadW(mode, wd),
        true => I::StoreW(wd, mode),
    };
    let bit_memory = |mode| I::BitMemory {
        mode,
        writes: opcode & 1 == 1,
    };

    match (opcode, high, low) {
        (0x00, 0, 0) => I::Nop,
        (0x01, 8, 0) => I::Sleep,
        (0x02, 0, _) => I::Stc(rd),
        (0x03, 0, _) => I::Ldc(rd),
        (0x04, ..) => I::Control(Orc, byte),
        (0x05, ..) => I::Control(Xorc, byte),
        (0x06, ..) => I::Control(Andc, byte),
        (0x07, ..) => I::Control(Ldc, byte),
        (0x08, ..) => I::Binary(Add, rs, rd),
        (0x09, 0..8, 0..8) => I::AddW(ws, wd),
        (0x0a, 0, _) => I::Unary(Inc, rd),
        (0x0b, 0 | 8, 0..8) => I::Adds(1 + high / 8, wd),
        (0x0c, ..) => I::Binary(Mov, rs, rd),
        (0x0d, 0..8, 0..8) => I::MovW(ws, wd),
        (0x0e, ..) => I::Binary(Addx, rs, rd),
        (0x0f, 0, _) => I::Unary(Daa, rd),
        (0x10, 0 | 8, _) => unary(Shll, Shal),
        (0x11, 0 | 8, _) => unary(Shlr, Shar),
        (0x12, 0 | 8, _) => unary(Rotxl, Rotl),
        (0x13, 0 | 8, _) => unary(Rotxr, Rotr),
        (0x14, ..) => I::Binary(Or, rs, rd),
        (0x15, ..) => I::Binary(Xor, rs, rd),
        (0x16, ..) => I::Binary(And, rs, rd),
        (0x17, 0 | 8, _) => unary(Not, Neg),
        (0x18, ..) => I::Binary(Sub, rs, rd),
        (0x19, 0..8, 0..8) => I::SubW(ws, wd),
        (0x1a, 0, _) => I::Unary(Dec, rd),
        (0x1b, 0 | 8, 0..8) => I::Subs(1 + high / 8, wd),
        (0x1c, ..) => I::Binary(Cmp, rs, rd),
        (0x1d, 0..8, 0..8) => I::CmpW(ws, wd),
        (0x1e, ..) => I::Binary(Subx, rs, rd),
        (0x1f, 0, _) => I::Unary(Das, rd),
        (0x20..0x30, ..) => I::LoadB(Mode::Short(byte), in_opcode),
        (0x30..0x40, ..) => I::StoreB(in_opcode, Mode::Short(byte)),
        (0x40..0x50, ..) => I::Branch {
            condition: opcode & 15,
            displacement: byte as i8,
        },
        (0x50, _, 0..8) => I::Mulxu(rs, wd),
        (0x51, _, 0..8) => I::Divxu(rs, wd),
        (0x54, 7, 0) => I::Rts,
        (0x55, ..) => I::Bsr(byte as i8),
        (0x56, 7, 0) => I::Rte,
        (0x59, 0..8, 0) => I::Jmp(Target::Register(ws)),
        (0x5a, 0, 0) => I::Jmp(Target::Absolute),
        (0x5b, ..) => I::Jmp(Target::Vector(byte)),
        (0x5d, 0..8, 0) => I::Jsr(Target::Register(ws)),
        (0x5e, 0, 0) => I::Jsr(Target::Absolute),
        (0x5f, ..) => I::Jsr(Target::Vector(byte)),
        (0x60, ..) => I::BitRegister(Bset, rs, rd),
        (0x61, ..) => I::BitRegister(Bnot, rs, rd),
        (0x62, ..) => I::BitRegister(Bclr, rs, rd),
        (0x63, ..) => I::BitRegister(Btst, rs, rd),
        (0x67, ..) => bit(Bst, Bist),
        (0x68, ..) => mov_b(Mode::Indirect(ws)),
        (0x69, _, 0..8) => mov_w(Mode::Indirect(ws)),
        (0x6a, 0 | 8, _) => mov_b(Mode::Absolute),
        (0x6b, 0 | 8, 0..8) => mov_w(Mode::Absolute),
        (0x6c, ..) => mov_b(Mode::Stepped(ws)),
        (0x6d, _, 0..8) => mov_w(Mode::Stepped(ws)),
        (0x6e, ..) => mov_b(Mode::Displaced(ws)),
        (0x6f, _, 0..8) => mov_w(Mode::Displaced(ws)),
        (0x70, 0..8, _) => I::BitImmediate(Bset, high, rd),
        (0x71, 0..8, _) => I::BitImmediate(Bnot, high, rd),
        (0x72, 0..8, _) => I::BitImmediate(Bclr, high, rd),
        (0x73, 0..8, _) => I::BitImmediate(Btst, high, rd),
        (0x74, ..) => bit(Bor, Bior),
        (0x75, ..) => bit(Bxor, Bixor),
        (0x76, ..) => bit(Band, Biand),
        (0x77, ..) => bit(Bld, Bild),
        (0x79, 0, 0..8) => I::MovWImmediate(wd),
        (0x7b, 5, 0xc) => I::Eepmov,
        (0x7c | 0x7d, 0..8, 0) => bit_memory(Mode::Indirect(ws)),
        (0x7e | 0x7f, ..) => bit_memory(Mode::Short(byte)),
        (0x80.., ..) => {
            let operation = [Add, Addx, Cmp, Subx, Or, Xor, And, Mov][usize::from(opcode >> 4 & 7)];
            I::BinaryImmediate(operation, byte, in_opcode)
        }
        _ => I::Illegal,
    }
}

/// The second word of a bit operation on memory is that of the same operation on r0h.
pub fn decode_memory_bit(word: u16, writes: bool) -> Option<(Bit, BitNumber)> {
    let (operation, number) = match decode(word.to_be_bytes()) {
        Instruction::BitImmediate(operation, n, Rb(0)) => (operation, BitNumber::Immediate(n)),
        Instruction::BitRegister(operation, rn, Rb(0)) => (operation, BitNumber::Register(rn)),
        _ => return None,
    };
    (operation.writes() == writes).then_some((operation, number))
}
