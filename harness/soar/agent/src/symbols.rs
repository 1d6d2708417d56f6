//! The names of symbolic constants, and the words of numbers.

use std::collections::HashMap;
use std::fmt::Write;

use soarlet_kernel::{Symbol, Word};
use soarlet_lang::Constant;

/// A value for which a configuration has no word.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Unrepresentable {
    /// An integer, and the largest that there is a word for.
    #[error("the integer {0} is out of this target's range, {least} to {1}", least = -.1 - 1)]
    Integer(i64, i64),
    /// A float in a configuration that has none.
    #[error("the float {0:?} needs the host: firmware has only integers")]
    HostOnly(f64),
    /// A float that is too large.
    #[error("the float {0:e} is out of range: its size must be below 1e77")]
    Float(f64),
    /// One symbolic constant too many.
    #[error("too many different symbols for this target")]
    Symbol,
}

/// A float's word has all of its mantissa, but only the nine middle bits of its exponent's range.
mod float {
    pub const TAG: i64 = 2;
    pub const LEAST: u64 = 768 << 52;
    pub const RANGE: u64 = 512 << 52;
}

pub(crate) fn integer<W: Word>(value: i64) -> Result<Symbol<W>, Unrepresentable> {
    let most = i64::MAX >> (65 - 8 * size_of::<W>());
    Symbol::integer(W::truncate(value))
        .filter(|_| (-most - 1..=most).contains(&value))
        .ok_or(Unrepresentable::Integer(value, most))
}

/// Floats too small for a word become zero.
pub(crate) fn float<W: Word>(value: f64) -> Result<Symbol<W>, Unrepresentable> {
    if !W::NUMERIC {
        return Err(Unrepresentable::HostOnly(value));
    }
    let size = value.abs().to_bits().saturating_sub(float::LEAST);
    if size >= float::RANGE {
        return Err(Unrepresentable::Float(value));
    }
    let sign = u64::from(size != 0 && value < 0.0) << 63;
    Ok(Symbol(W::truncate(
        (sign | size << 2).cast_signed() | float::TAG,
    )))
}

/// The value of an integer or a float.
pub(crate) fn number<W: Word>(symbol: Symbol<W>) -> Option<f64> {
    let word: i64 = symbol.0.into();
    match symbol.as_integer() {
        Some(_) => Some((word >> 1) as f64),
        None if !symbol.is_number() => None,
        None if word == float::TAG => Some(0.0),
        None => {
            let size = (word & i64::MAX).cast_unsigned() >> 2;
            Some(f64::from_bits(size + float::LEAST).copysign(word as f64))
        }
    }
}

/// The symbolic constants of one agent.
pub(crate) struct Symbols {
    names: Vec<String>,
    numbers: HashMap<String, i64>,
}

impl Symbols {
    pub fn new() -> Self {
        let names = Vec::from_iter(Symbol::<i64>::RESERVED.iter().map(|&name| name.to_owned()));
        let numbers = names.iter().cloned().zip(1..).collect();
        Self { names, numbers }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.numbers.contains_key(name)
    }

    pub fn intern<W: Word>(&mut self, name: &str) -> Result<Symbol<W>, Unrepresentable> {
        let known = self.numbers.get(name).copied();
        let number = known.unwrap_or(self.names.len() as i64 + 1);
        let word = Symbol::constant(number).0;
        if W::truncate(word).into() != word {
            return Err(Unrepresentable::Symbol);
        }
        if known.is_none() {
            self.names.push(name.to_owned());
            self.numbers.insert(name.to_owned(), number);
        }
        Ok(Symbol(W::truncate(word)))
    }

    pub fn word<W: Word>(&mut self, constant: &Constant) -> Result<Symbol<W>, Unrepresentable> {
        match *constant {
            Constant::Symbol(ref name) => self.intern(name),
            Constant::Integer(value) => integer(value),
            Constant::Float(value) => float(value),
        }
    }

    /// The name of a symbolic constant.
    pub fn name<W: Word>(&self, symbol: Symbol<W>) -> Option<&str> {
        let word: i64 = symbol.0.into();
        let index = usize::try_from(word / 8 - 1)
            .ok()
            .filter(|_| word % 8 == 0)?;
        self.names.get(index).map(String::as_str)
    }

    /// What `symbol` is, unless it is an identifier.
    pub fn constant<W: Word>(&self, symbol: Symbol<W>) -> Option<Constant> {
        let integer = symbol
            .as_integer()
            .map(|value| Constant::Integer(value.into()));
        integer
            .or_else(|| number(symbol).map(Constant::Float))
            .or_else(|| Some(Constant::Symbol(self.name(symbol)?.to_owned())))
    }

    /// Appends `symbol` as a trace shows it.
    pub fn print<W: Word>(&self, symbol: Symbol<W>, text: &mut String) {
        let _infallible = match (symbol.as_integer(), number(symbol)) {
            (Some(value), _) => write!(text, "{}", value.into()),
            (_, Some(value)) => write!(text, "{value:.6}"),
            _ => text.write_str(self.name(symbol).unwrap_or("*")),
        };
    }

    pub fn text<W: Word>(&self, symbol: Symbol<W>) -> String {
        let mut text = String::new();
        self.print(symbol, &mut text);
        text
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    fn floats_keep_every_bit(#[values(0.0, 0.1, -0.1, 0.1 + 0.2, 1e76, -1e-76)] value: f64) {
        assert_eq!(number(float::<i64>(value).unwrap()), Some(value));
    }

    #[rstest]
    #[case(16_383, true)]
    #[case(16_384, false)]
    #[case(-16_384, true)]
    #[case(-16_385, false)]
    #[case(65_536, false)]
    fn the_brick_has_15_bit_integers(#[case] value: i64, #[case] fits: bool) {
        assert_eq!(integer::<i16>(value).is_ok(), fits);
    }
}
