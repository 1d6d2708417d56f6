//! The right-hand-side functions that only the host has: those on floats and on text.

use std::str::FromStr;

use soarlet_kernel::{Fault, Kind, Symbol, Word};

use crate::symbols::{Symbols, Unrepresentable, float, integer, number};

pub(crate) const DIVIDE: Kind = Kind::machine_call(0);
pub(crate) const INT: Kind = Kind::machine_call(1);
pub(crate) const FLOAT: Kind = Kind::machine_call(2);
pub(crate) const MIN: Kind = Kind::machine_call(3);
pub(crate) const MAX: Kind = Kind::machine_call(4);
pub(crate) const CONCAT: Kind = Kind::machine_call(5);
/// A symbol that is new, and starts with the first argument.
pub(crate) const NEW_CONSTANT: Kind = Kind::machine_call(6);

/// The most text that `concat` may make in a run. Symbols are never collected.
const MAX_TEXT_BYTES: usize = 256 << 20;
/// How much of a symbol `int` and `float` read.
const MAX_NUMBER_BYTES: usize = 400;

pub(crate) enum Failure {
    /// The function has no value there, so its action is skipped.
    Undefined,
    Fault(Fault),
}

impl From<Unrepresentable> for Failure {
    fn from(_: Unrepresentable) -> Self {
        Self::Fault(Fault::Overflow)
    }
}

#[derive(Default)]
pub(crate) struct Functions {
    new_constants: u64,
    text_bytes: usize,
}

impl Functions {
    /// A function of one argument ignores the second.
    pub fn call<W: Word>(
        &mut self,
        function: Kind,
        [left, right]: [Symbol<W>; 2],
        symbols: &mut Symbols,
    ) -> Result<Symbol<W>, Failure> {
        if left.is_null() || right.is_null() {
            return Err(Failure::Undefined);
        }
        let read = || number(left).ok_or(Failure::Undefined);
        match function {
            INT if left.as_integer().is_some() => Ok(left),
            INT | FLOAT if let Some(text) = symbols.name(left) => Ok(match function {
                INT => integer(leading_number(text))?,
                _ => float(leading_number(text))?,
            }),
            INT => Ok(integer(read()? as i64)?),
            FLOAT => Ok(float(read()?)?),
            CONCAT => self.make(&(symbols.text(left) + &symbols.text(right)), symbols),
            NEW_CONSTANT => loop {
                self.new_constants += 1;
                let name = format!("{}{}", symbols.text(left), self.new_constants);
                if !symbols.contains(&name) {
                    return self.make(&name, symbols);
                }
            },
            _ => arithmetic(function, left, right),
        }
    }

    fn make<W: Word>(&mut self, name: &str, symbols: &mut Symbols) -> Result<Symbol<W>, Failure> {
        if !symbols.contains(name) {
            self.text_bytes += name.len();
        }
        if self.text_bytes > MAX_TEXT_BYTES {
            return Err(Failure::Fault(Fault::OutOfMemory));
        }
        Ok(symbols.intern(name)?)
    }
}

/// The longest start of `text` that spells a number in digits, or zero.
fn leading_number<T: FromStr + Default>(text: &str) -> T {
    let starts = text.trim_start().bytes().take(MAX_NUMBER_BYTES);
    let length = starts.take_while(|byte| b"0123456789+-.eE".contains(byte));
    (1..=length.count())
        .rev()
        .find_map(|end| text.trim_start()[..end].parse().ok())
        .unwrap_or_default()
}

fn arithmetic<W: Word>(
    function: Kind,
    left: Symbol<W>,
    right: Symbol<W>,
) -> Result<Symbol<W>, Failure> {
    let integers = left.as_integer().zip(right.as_integer());
    let (a, b) = number(left).zip(number(right)).ok_or(Failure::Undefined)?;
    let value = match (function, integers) {
        (MIN, Some(_)) => return Ok(left.min(right)),
        (MAX, Some(_)) => return Ok(left.max(right)),
        (Kind::ADD, _) => a + b,
        (Kind::SUBTRACT, _) => a - b,
        (Kind::MULTIPLY, _) => a * b,
        (Kind::ABS, _) => a.abs(),
        (DIVIDE, _) if b != 0.0 => a / b,
        (MIN, _) => a.min(b),
        (MAX, _) => a.max(b),
        _ => return Err(Failure::Undefined),
    };
    Ok(float(value)?)
}
