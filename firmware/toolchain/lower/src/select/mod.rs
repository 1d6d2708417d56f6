//! Instruction selection: turns an IR function into H8/300 code over virtual registers.
//!
//! A value is a list of words, the least significant first. One of 8 bits or fewer lies in a low
//! byte, and leaves the high byte undefined. Bits between a value's width and the end of its last
//! byte are zero.

mod arithmetic;
mod call;
mod condition;
mod memory;
mod shift;
mod uses;
mod value;

use self::uses::Uses;
use self::value::{Word, halves};
use crate::graph::reverse_postorder;
use crate::h8::{self, End, Inst, REGISTERS};
use crate::ir::{self, Op, Value};
use crate::origin::Origin;
use crate::symbol::Symbols;

struct Selector<'a> {
    source: &'a ir::Function,
    symbols: &'a Symbols,
    uses: Uses,
    /// Where each local is, once it has been computed.
    homes: Vec<Vec<Word>>,
    output: h8::Function,
    /// The block of `output` that is being written.
    block: usize,
    /// Of the IR that is being turned into instructions.
    origin: Origin,
}

/// Selects a function's instructions, or says what stands in the way.
pub fn select(source: &ir::Function, symbols: &Symbols) -> Result<h8::Function, String> {
    let mut selector = Selector {
        source,
        symbols,
        uses: Uses::of(source),
        homes: vec![Vec::new(); source.locals.len()],
        output: h8::Function::new(source.symbol, source.origin),
        origin: source.origin,
        block: 0,
    };
    // A block of its own takes the parameters, so IR block n is block n + 1.
    for _ in 0..=source.blocks.len() {
        selector.new_block();
    }
    selector.enter()?;
    for index in reverse_postorder([0], |block| source.blocks[block].end.successors()) {
        selector.block = index + 1;
        for &local in &source.blocks[index].body {
            if !selector.uses.is_deferred(local) && !matches!(source.locals[local].op, Op::Phi(_)) {
                selector.homes[local] = selector.compute(local)?;
            }
        }
        selector.leave(index);
    }
    selector.output.renumber_blocks();
    selector.output.remove_dead_code();
    Ok(selector.output)
}

impl Selector<'_> {
    fn emit(&mut self, inst: Inst) {
        self.output.blocks[self.block]
            .body
            .push(self.origin.mark(inst));
    }

    fn finish(&mut self, end: End) {
        let block = &mut self.output.blocks[self.block];
        (block.end, block.end_origin) = (end, self.origin);
    }

    fn new_block(&mut self) -> usize {
        self.output.new_block(Vec::new(), End::Unreachable)
    }

    /// Gives registers to the parameters, the results and the phis. The first two are copied from
    /// and to, so that where callers see them does not bind the function's own code.
    fn enter(&mut self) -> Result<(), String> {
        for (index, local) in self.source.locals.iter().enumerate() {
            if matches!(local.op, Op::Parameter | Op::Phi(_)) {
                let parts = self.new_parts(&local.ty);
                self.homes[index] = parts.iter().map(|part| Word::Reg(part.reg)).collect();
                for part in parts.into_iter().filter(|_| index < self.source.parameters) {
                    let parameter = self.output.new_reg().part(part.half);
                    self.output.parameters.push(parameter);
                    self.emit(Inst::Move(part, parameter));
                }
            }
        }
        self.output.results = self.new_parts(&self.source.result);
        self.finish(End::Jump(1));
        if self.output.parameters.len().max(self.output.results.len()) > REGISTERS {
            return Err(format!(
                "more than {REGISTERS} words of parameters or of results"
            ));
        }
        Ok(())
    }

    fn compute(&mut self, local: usize) -> Result<Vec<Word>, String> {
        let ir::Local { ty, op, origin } = &self.source.locals[local];
        self.origin = *origin;
        let first_word = |whole: &Value, index| {
            self.source.type_of(whole).members()[..index]
                .iter()
                .flat_map(halves)
                .count()
        };
        Ok(match op {
            Op::Parameter | Op::Phi(_) => self.homes[local].clone(),
            Op::Copy(value) => self.words(value),
            _ if self.uses.is_condition(local) => self.materialize(local),
            Op::Binary(op, a, b) => self.binary(local, *op, a, b),
            Op::Resize { signed, value } => self.resize(*signed, value, ty.bits()),
            Op::Select(condition, a, b) => self.choose(local, condition, a, b),
            Op::Extract(whole, index) => {
                let first = first_word(whole, *index);
                self.words(whole)[first..first + halves(ty).len()].to_vec()
            }
            Op::Insert(whole, index, member) => {
                let first = first_word(whole, *index);
                let (mut words, member) = (self.words(whole), self.words(member));
                words[first..first + member.len()].copy_from_slice(&member);
                words
            }
            Op::Alloca(bytes) => vec![Word::Frame(self.output.reserve(*bytes as u16))],
            Op::Load(access) => self.load(access, ty),
            Op::Store(access, value) => {
                self.store(access, value);
                Vec::new()
            }
            Op::Call(callee, arguments) => self.call(*callee, arguments, ty)?,
            Op::Compare(..) | Op::Overflows(..) => unreachable!("these are conditions"),
        })
    }

    fn leave(&mut self, from: usize) {
        self.origin = self.source.blocks[from].end_origin;
        match &self.source.blocks[from].end {
            ir::End::Unreachable => self.finish(End::Unreachable),
            ir::End::Jump(to) => {
                let edge = self.edge(from, *to);
                self.finish(End::Jump(edge));
            }
            ir::End::Branch(condition, yes, no) => {
                let (yes, no) = (self.edge(from, *yes), self.edge(from, *no));
                self.branch(condition, yes, no);
            }
            ir::End::Switch {
                value,
                cases,
                default,
            } => {
                let block = &self.source.blocks[*default];
                let is_exhaustive =
                    block.body.is_empty() && matches!(block.end, ir::End::Unreachable);
                let default = (!is_exhaustive).then(|| self.edge(from, *default));
                let cases: Vec<_> = cases
                    .iter()
                    .map(|&(case, to)| (case, self.edge(from, to)))
                    .collect();
                self.switch(value, &cases, default);
            }
            ir::End::Return(value) => {
                if let Some(value) = value {
                    let words = self.words(value);
                    self.assign(&self.output.results.clone(), &words);
                }
                self.finish(End::Return);
            }
        }
    }

    /// Makes a block that sets the phis of an IR block for coming from another, and goes there.
    fn edge(&mut self, from: usize, to: usize) -> usize {
        let edge = self.new_block();
        let outer = std::mem::replace(&mut self.block, edge);
        let (mut phis, mut words) = (Vec::new(), Vec::new());
        for &local in &self.source.blocks[to].body {
            let ir::Local {
                ty,
                op: Op::Phi(incoming),
                ..
            } = &self.source.locals[local]
            else {
                continue;
            };
            let Some((_, value)) = incoming.iter().find(|(block, _)| *block == from) else {
                continue;
            };
            for ((home, word), half) in self.homes[local]
                .clone()
                .into_iter()
                .zip(self.words(value))
                .zip(halves(ty))
            {
                phis.push(self.register(home, half).part(half));
                // All phis take their values at once, so one that is a source is read first.
                words.push(if let Word::Reg(_) = word {
                    Word::Reg(self.copy_word(word, half))
                } else {
                    word
                });
            }
        }
        self.assign(&phis, &words);
        self.finish(End::Jump(to + 1));
        self.block = outer;
        edge
    }
}
