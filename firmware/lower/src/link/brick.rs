//! What the RCX asks of an image: where things go, the unlock text, and the start-up code.

use std::ops::Range;

use crate::h8::{Address, Alu, Call, Condition, End, Function, Inst, Reg, SP, Source};
use crate::ir::Datum;
use crate::symbol::{Constant, Symbols};

/// Where the ROM loads an image.
pub const ENTRY: usize = 0x8000;
/// Where the ROM's loader keeps its own variables.
pub const LOAD_LIMIT: usize = 0xee5e;
/// RAM in which every write also drives the motors, so that only code can live there.
pub const OVERLAY: Range<usize> = 0xf000..0xfb80;
/// The on-chip RAM above the ROM's vectors.
const STACK: Range<usize> = 0xfdc0..0xff80;
const MOTORS: u16 = 0xff80;

/// The ROM starts no image without this. Its search misses the text after a `D`, hence the padding.
const UNLOCK_TEXT: &[u8; 28] = b"\0\0Do you byte, when I knock?";

pub fn constants(symbols: &mut Symbols, build_id: u32) -> Vec<Datum> {
    let text = UNLOCK_TEXT
        .as_chunks()
        .0
        .iter()
        .map(|&pair| u16::from_be_bytes(pair))
        .collect();
    let data = [
        ("__unlock_text", text),
        ("__build_id", vec![build_id as u16, (build_id >> 16) as u16]),
    ];
    let datum = |(name, words): (&str, Vec<u16>)| Datum {
        symbol: symbols.intern(name),
        words: words.into_iter().map(Constant::number).collect(),
        writable: false,
    };
    data.map(datum).into()
}

/// Names the ends of memory areas. `.bss` and then the heap reuse the overlay's loaded copy.
pub fn boundaries(
    copy: usize,
    copy_end: usize,
    heap: usize,
    heap_end: usize,
) -> [(&'static str, usize); 6] {
    [
        ("__bss_start", copy),
        ("__load_end", copy_end),
        ("__heap_start", heap),
        ("__heap_end", heap_end),
        ("__stack_start", STACK.start),
        ("__stack_end", STACK.end),
    ]
}

pub fn start_up(symbols: &mut Symbols) -> Function {
    let mut function = Function::new(symbols.intern("_start"));
    let mut address = |name| Constant::address(symbols.intern(name));
    let [cursor, end, target, word] = [0, 1, 2, 3].map(Reg);
    let compare = Inst::Alu(Alu::Cmp, cursor.word(), Source::Reg(end.word()));
    let set_up = vec![
        Inst::MaskInterrupts(true),
        Inst::Set(SP.word(), address("__stack_end")),
        Inst::Set(cursor.word(), address("__bss_start")),
        Inst::Set(end.word(), address("__load_end")),
        Inst::Set(target.word(), Constant::number(OVERLAY.start as u16)),
    ];
    let copy = vec![
        Inst::Load(word.word(), Address::indexed(cursor, 0)),
        Inst::Store(Address::indexed(target, 0), word.word()),
        Inst::Step(cursor, 2),
        Inst::Step(target, 2),
        compare.clone(),
    ];
    let stop_motors = vec![
        Inst::Set(word.word(), Constant::ZERO),
        Inst::Store(
            Address {
                base: None,
                offset: Constant::number(MOTORS),
                volatile: true,
            },
            word.low(),
        ),
        Inst::Set(cursor.word(), address("__bss_start")),
        Inst::Set(end.word(), address("__heap_start")),
    ];
    // With no `.bss` this clears the heap's first word, which is harmless.
    let clear = vec![
        Inst::Store(Address::indexed(cursor, 0), word.word()),
        Inst::Step(cursor, 2),
        compare,
    ];
    function.new_block(set_up, End::Jump(1));
    function.new_block(copy, End::Branch(Condition::CARRY, 1, 2));
    function.new_block(stop_motors, End::Jump(3));
    function.new_block(clear, End::Branch(Condition::CARRY, 3, 4));
    function.new_block(
        Vec::new(),
        End::TailCall(Call {
            target: address(crate::MAIN),
            reads: Vec::new(),
            clobbers: 0,
        }),
    );
    function
}
