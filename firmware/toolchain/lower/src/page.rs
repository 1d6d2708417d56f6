//! Puts the most used variables of one byte at the top of on-chip RAM, where `@aa:8` reaches them
//! with half the code.

use std::collections::BTreeMap;

use crate::h8::Inst;
use crate::program::{Program, addresses};
use crate::symbol::{Constant, Symbol, Symbols};

/// The page lies just below this.
pub const PAGE_END: usize = 0xff80;
/// Each byte takes one from the code on the chip.
const LEAST_USES: usize = 3;
const MOST_BYTES: usize = 32;

pub fn move_to_page(program: &mut Program, symbols: &Symbols) {
    // For each mention of a symbol, the offset if it is that of a plain access to a byte.
    let mut uses = BTreeMap::<Symbol, Vec<Option<u16>>>::new();
    for inst in program.functions.iter().flat_map(|it| it.instructions()) {
        let offset = match inst {
            Inst::Load(part, address) | Inst::Store(address, part)
                if !part.is_word() && address.base.is_none() =>
            {
                Some(address.offset.offset)
            }
            _ => None,
        };
        addresses(inst)
            .into_iter()
            .for_each(|it| uses.entry(it).or_default().push(offset));
    }
    for word in program.data.iter().flat_map(|datum| &datum.words) {
        word.symbol
            .into_iter()
            .for_each(|it| uses.entry(it).or_default().push(None));
    }
    let suits = |symbol: &Symbol| {
        let uses = &uses[symbol];
        uses.len() >= LEAST_USES && uses.iter().all(|it| it.is_some() && *it == uses[0])
    };
    let zeroed = program
        .data
        .iter()
        .filter(|it| it.writable && it.words == [Constant::ZERO]);
    let mut page = Vec::from_iter(zeroed.map(|datum| datum.symbol).filter(suits));
    page.sort_by_key(|it| (usize::MAX - uses[it].len(), symbols.name(*it)));
    page.truncate(MOST_BYTES);
    // In an order that most edits leave as it is.
    page.sort_by_key(|it| symbols.name(*it));

    program.data.retain(|datum| !page.contains(&datum.symbol));
    let blocks = program.functions.iter_mut().flat_map(|it| &mut it.blocks);
    for inst in blocks.flat_map(|block| &mut block.body) {
        if let Inst::Load(_, address) | Inst::Store(address, _) = &mut inst.it
            && let Some(index) = page
                .iter()
                .position(|&it| Some(it) == address.offset.symbol)
        {
            address.offset = Constant::number((PAGE_END - 1 - index) as u16);
        }
    }
    program.page = page;
}
