//! The right-hand-side functions that only the host has.
//!
//! A call in the kernel has two operands. So a host function gets its arguments one by one, through
//! a chain of [`ARGUMENT`] calls, each of which takes the count so far and returns the next.

mod geometry;
mod number;
mod set;
mod text;

use std::collections::HashMap;

use fastrand::Rng;
use soarlet_kernel::{Fault, Kind, Symbol};
use soarlet_lang::{Constant, Function};
use soarlet_symbols::{Symbols, Unrepresentable};

use crate::births::Births;
use crate::view::{HostWord, View};
use text::Text;

pub(crate) const ARGUMENT: Kind = Kind::machine_call(0);

/// The functions that are the kernel's own.
pub(crate) const KERNEL_CALLS: [(Function, Kind); 7] = [
    (Function::Add, Kind::ADD),
    (Function::Subtract, Kind::SUBTRACT),
    (Function::Multiply, Kind::MULTIPLY),
    (Function::Div, Kind::DIV),
    (Function::Mod, Kind::MOD),
    (Function::Abs, Kind::ABS),
    (Function::DeepCopy, Kind::DEEP_COPY),
];

/// The most that the symbols made in a run may take.
const MAX_SYMBOL_BYTES: usize = 256 << 20;

pub(crate) fn kind_of(function: Function) -> Kind {
    let own = KERNEL_CALLS.iter().find(|(known, _)| *known == function);
    own.map_or(Kind::machine_call(1 + function as u8), |&(_, kind)| kind)
}

pub(crate) fn function_of(kind: Kind) -> Function {
    let found = Function::ALL.iter().find(|&&it| kind_of(it) == kind);
    *found.expect("the compiler made the call")
}

/// Whether a chunk that rests on a value of this call holds only for the same arguments. Soar says
/// so of arithmetic, but not of most functions on text.
pub(crate) fn pins_arguments(kind: Kind) -> bool {
    use Function::{CapitalizeSymbol, DeepCopy, Ifeq, MakeConstantSymbol, Strlen, Trim};
    let free = [
        CapitalizeSymbol,
        DeepCopy,
        Ifeq,
        MakeConstantSymbol,
        Strlen,
        Trim,
    ];
    !free.map(kind_of).contains(&kind)
}

/// A function that a program provides. It gets an identifier as a symbol that spells its name, and
/// skips its action by returning nothing.
pub(crate) type Provided = Box<dyn FnMut(&[Constant]) -> Option<Constant> + Send + Sync>;

pub(crate) enum Failure {
    /// The function has no value there, so its action is skipped.
    Undefined,
    Fault(Fault),
    /// Nothing provides a function of this name.
    Missing(String),
}

impl From<Unrepresentable> for Failure {
    fn from(_: Unrepresentable) -> Self {
        Self::Fault(Fault::Overflow)
    }
}

/// What a function returns, before it has a word.
pub(crate) enum Returned<W> {
    Same(Symbol<W>),
    Constant(Constant),
    Text(Text),
}

impl<W: HostWord> Returned<W> {
    pub fn word(self, symbols: &mut Symbols) -> Result<Symbol<W>, Failure> {
        let word = match self {
            Self::Same(symbol) => symbol,
            Self::Constant(constant) => symbols.word(&constant)?,
            Self::Text(text) => symbols.intern_as(&text.name, text.spelling)?,
        };
        match symbols.bytes {
            ..=MAX_SYMBOL_BYTES => Ok(word),
            _ => Err(Failure::Fault(Fault::OutOfMemory)),
        }
    }
}

type Outcome<T = Constant> = Result<T, Failure>;

pub(crate) struct Functions<W> {
    pub provided: HashMap<String, Provided>,
    /// The decide phases since the top state was made.
    pub decisions: i64,
    /// Those of the calls that are being evaluated.
    arguments: Vec<Symbol<W>>,
    new_constants: u64,
    random: Rng,
}

/// Its seed is unlike that of numeric choices, so that the two are unrelated.
fn random(seed: u32) -> Rng {
    Rng::with_seed(!u64::from(seed))
}

impl<W: HostWord> Functions<W> {
    pub fn new(seed: u32) -> Self {
        Self {
            provided: HashMap::new(),
            decisions: 0,
            arguments: Vec::new(),
            new_constants: 0,
            random: random(seed),
        }
    }

    pub fn seed(&mut self, seed: u32) {
        self.random = random(seed);
    }

    /// Evaluates a call of the kernel's: one of [`ARGUMENT`], one that ends such a chain, or one
    /// of [`KERNEL_CALLS`] on something other than integers.
    pub fn call(
        &mut self,
        kind: Kind,
        [left, right]: [Symbol<W>; 2],
        view: &View<W>,
        births: &Births<W>,
    ) -> Outcome<Returned<W>> {
        let count = left.as_integer().map_or(0, |count| count.into() as usize);
        let arguments = if kind == ARGUMENT {
            self.arguments.push(right);
            return Ok(Returned::Constant(Constant::Integer(count as i64 + 1)));
        } else if kind > ARGUMENT {
            self.arguments.split_off(self.arguments.len() - count)
        } else {
            vec![left, right]
        };
        if arguments.iter().any(|argument| argument.is_null()) {
            return Err(Failure::Undefined);
        }
        self.apply(function_of(kind), &arguments, view, births)
    }

    fn apply(
        &mut self,
        function: Function,
        arguments: &[Symbol<W>],
        view: &View<W>,
        births: &Births<W>,
    ) -> Outcome<Returned<W>> {
        use Function::*;
        let symbols = view.machine.symbols;
        let text = |arguments| Text::of(arguments, symbols, births);
        let constants = || {
            let constants = arguments.iter().map(|&it| symbols.constant(it));
            constants
                .collect::<Option<Vec<_>>>()
                .ok_or(Failure::Undefined)
        };
        Ok(Returned::Constant(match (function, arguments) {
            (Ifeq, &[a, b, same, other]) => {
                return Ok(Returned::Same(if a == b { same } else { other }));
            }
            (DeepCopy, &[id, _]) if id.as_identifier().is_some() => return Ok(Returned::Same(id)),
            (DeepCopy, _) => Constant::Symbol("*symbol not id*".to_owned()),
            (Dc, _) => Constant::Integer(self.decisions),
            (Timestamp, _) => Constant::Symbol(text::timestamp()),
            (RandInt | RandFloat, _) => number::random(function, &constants()?, &mut self.random)?,
            (Exec | Cmd | Accept | FromStXml, _) => {
                self.call_program(function, arguments, symbols, births)?
            }
            (Strlen, _) => Constant::Integer(text(arguments)?.name.len() as i64),
            (String, _) if let Some(Constant::Float(value)) = symbols.constant(arguments[0]) => {
                Constant::Symbol(format!("{value:.17}"))
            }
            (Concat | String, _) => return Ok(Returned::Text(text(arguments)?)),
            (Trim | CapitalizeSymbol, _) if symbols.name(arguments[0]).is_none() => {
                return Err(Failure::Undefined);
            }
            (Trim, _) => return Ok(Returned::Text(text(arguments)?.map(text::trim))),
            (CapitalizeSymbol, _) => {
                return Ok(Returned::Text(text(arguments)?.map(text::capitalize)));
            }
            (MakeConstantSymbol, _) => {
                let mut start = text(arguments)?;
                if arguments.is_empty() {
                    start = start.map(|_| "constant".to_owned());
                }
                return Ok(Returned::Text(self.new_constant(&start, symbols)));
            }
            (Size | Sum | Product, &[id]) => set::of_elements(function, id, view)?,
            (
                SetCount | SetSum | SetMultiply | SetMin | SetMax | SetRange | SetMean | SetStdev,
                [id, path @ ..],
            ) => set::of_path(function, *id, path, view),
            (RoundOff | RoundOffHeading | ComputeHeading | ComputeRange, _) => {
                geometry::apply(function, &constants()?)?
            }
            _ => number::apply(function, &constants()?)?,
        }))
    }

    fn new_constant(&mut self, start: &Text, symbols: &Symbols) -> Text {
        loop {
            self.new_constants += 1;
            let text = start.map(|start| format!("{start}{}", self.new_constants));
            if !symbols.contains(&text.name) {
                return text;
            }
        }
    }

    fn call_program(
        &mut self,
        function: Function,
        arguments: &[Symbol<W>],
        symbols: &Symbols,
        births: &Births<W>,
    ) -> Outcome {
        let (name, arguments) = match arguments {
            [name, rest @ ..] if function == Function::Exec => (symbols.text(*name), rest),
            _ => (function.name().to_owned(), arguments),
        };
        let provided = self.provided.get_mut(&name).ok_or(Failure::Missing(name))?;
        let constants = arguments.iter().map(|&symbol| {
            let name = || Constant::Symbol(births.of(symbol).name());
            symbols.constant(symbol).unwrap_or_else(name)
        });
        provided(&Vec::from_iter(constants)).ok_or(Failure::Undefined)
    }
}
