//! What the RCX asks of an image: where things go, the unlock text, and the start-up code.

use std::ops::Range;

use crate::h8::{Address, Alu, Call, Condition, End, Function, Inst, Reg, SP, Source};
use crate::ir::Datum;
use crate::origin::Origin;
use crate::page::PAGE_END;
use crate::symbol::{Constant, Symbols};

/// Where the ROM loads an image.
pub const ENTRY: usize = 0x8000;
/// Where the ROM's loader keeps its own variables.
pub const LOAD_LIMIT: usize = 0xee5e;
/// The CPU fetches the word after a routine's last, so code stops this short of a memory's end.
pub const PREFETCHED: usize = 2;
/// RAM in which every write also drives the motors, so that only code can live there.
pub const OVERLAY: Range<usize> = 0xf000..0xfb80 - PREFETCHED;
/// The on-chip RAM above the ROM's vectors. From the top it has variables, code, and the stack.
pub const ON_CHIP: Range<usize> = 0xfdc0..PAGE_END;
/// The lowest bytes are left for the board to watch.
pub const WATCHED: usize = 16;
/// The heap is taken so many bytes at a time.
pub const CELL: usize = 16;
const MOTORS: u16 = 0xff80;
const START_UP: &str = "__start_up";

/// The ROM starts no image without this. Its search misses the text after a `D`, hence the padding.
const UNLOCK_TEXT: &[u8; 28] = b"\0\0Do you byte, when I knock?";

/// The build id is left for whoever stamps the finished image.
pub fn constants(symbols: &mut Symbols) -> Vec<Datum> {
    let text = UNLOCK_TEXT
        .as_chunks()
        .0
        .iter()
        .map(|&pair| u16::from_be_bytes(pair))
        .collect();
    let data = [("__unlock_text", text), ("__build_id", vec![0; 2])];
    let datum = |(name, words): (&str, Vec<u16>)| Datum {
        symbol: symbols.intern(name),
        words: words.into_iter().map(Constant::number).collect(),
        writable: false,
    };
    data.map(datum).into()
}

/// The image's first instruction. The start-up code lies at its end, and then becomes heap.
pub fn entry(symbols: &mut Symbols) -> Function {
    let mut function = Function::new(symbols.intern("_start"), Origin::default());
    function.new_block(
        Vec::new(),
        jump(Constant::address(symbols.intern(START_UP))),
    );
    function
}

fn jump(target: Constant) -> End {
    End::TailCall(Call {
        target,
        reads: Vec::new(),
        clobbers: 0,
        tested: None,
    })
}

pub fn start_up(symbols: &mut Symbols) -> Function {
    let mut function = Function::new(symbols.intern(START_UP), Origin::default());
    let mut address = |name| Constant::address(symbols.intern(name));
    let [cursor, end, target, word, zero] = [0, 1, 2, 3, 4].map(Reg);
    let compare = Inst::Alu(Alu::Cmp, cursor.word(), Source::Reg(end.word()));
    let set = |reg: Reg, value| Inst::Set(reg.word(), value);
    let to_overlay = vec![
        Inst::MaskInterrupts(true),
        set(SP, address("__stack_end")),
        set(zero, Constant::ZERO),
        set(cursor, address("__bss_start")),
        set(end, address("__fast_copy")),
        set(target, Constant::number(OVERLAY.start as u16)),
    ];
    let to_chip = vec![
        set(end, address("__optional_copy")),
        Inst::Move(target.word(), SP.word()),
    ];
    let to_heap = vec![
        set(end, address(START_UP)),
        set(target, address("__heap_start")),
    ];
    let latch = Address {
        base: None,
        offset: Constant::number(MOTORS),
        volatile: true,
    };
    // Each byte of the overlay drives the motors, in whatever order it is copied. The very next
    // instruction stops them, so that no pulse lasts as long as a microsecond.
    let copy = vec![
        Inst::Load(word.word(), Address::indexed(cursor, 0)),
        Inst::Store(Address::indexed(target, 0), word.word()),
        Inst::Store(latch, zero.low()),
        Inst::Step(cursor, 2),
        Inst::Step(target, 2),
    ];
    let to_statics = vec![
        Inst::Set(cursor.word(), address("__bss_start")),
        Inst::Set(end.word(), address("__heap_start")),
    ];
    let clear = vec![
        Inst::Store(Address::indexed(cursor, 0), zero.word()),
        Inst::Step(cursor, 2),
    ];
    for (before, body) in [
        (to_overlay, copy.clone()),
        (to_chip, copy.clone()),
        (to_heap, copy),
        (to_statics, clear),
    ] {
        let test = function.blocks.len() + 1;
        function.new_block(before, End::Jump(test));
        function.new_block(
            vec![compare.clone()],
            End::Branch(Condition::CARRY, test + 1, test + 2),
        );
        function.new_block(body, End::Jump(test));
    }
    function.new_block(Vec::new(), jump(address(crate::MAIN)));
    function
}
