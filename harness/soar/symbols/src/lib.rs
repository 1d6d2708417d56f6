//! The names of symbolic constants, and the words of numbers.

mod alphabet;

use std::fmt::Write;

use rustc_hash::FxHashMap;
use soarlet_kernel::{Symbol, Word};
use soarlet_lang::Constant;

use alphabet::Alphabet;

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
    /// A float that is infinite, or not a number.
    #[error("the float {0} is not finite")]
    Float(f64),
    /// One symbolic constant too many.
    #[error("too many different symbols for this target")]
    Symbol,
}

/// A float's word has its sign, its mantissa, and nine bits for the middle of its exponent's range.
/// With an exponent of zero, the mantissa is an index into `Symbols::rare_floats` instead.
mod float {
    pub const TAG: i64 = 2;
    pub const LEAST: u64 = 768 << 52;
    pub const SIZES: std::ops::Range<u64> = 1 << 52..512 << 52;
}

/// About what one more entry of a table takes, apart from its text.
const ENTRY_BYTES: usize = 64;

/// The greatest integer that has a word.
pub fn most<W: Word>() -> i64 {
    i64::MAX >> (65 - 8 * size_of::<W>())
}

/// The word of an integer.
pub fn integer<W: Word>(value: i64) -> Result<Symbol<W>, Unrepresentable> {
    let most = most::<W>();
    Symbol::integer(W::truncate(value))
        .filter(|_| (-most - 1..=most).contains(&value))
        .ok_or(Unrepresentable::Integer(value, most))
}

/// Whether a float can have a word.
pub fn check_float<W: Word>(value: f64) -> Result<(), Unrepresentable> {
    match value {
        _ if !W::HOST => Err(Unrepresentable::HostOnly(value)),
        _ if !value.is_finite() => Err(Unrepresentable::Float(value)),
        _ => Ok(()),
    }
}

/// The constants of one agent that a word cannot hold by itself. None is ever collected.
pub struct Symbols {
    alphabet: Alphabet,
    /// How many other constants were asked for before each.
    ages: FxHashMap<i64, usize>,
    /// How a trace shows a constant that was made from the name of an identifier.
    spellings: FxHashMap<i64, String>,
    /// The numbers that constants stand in for.
    stand_ins: FxHashMap<i64, Constant>,
    /// Zero, and the floats that are very large or very small.
    rare_floats: Vec<f64>,
    rare_indices: FxHashMap<u64, usize>,
    /// About how much all these take.
    pub bytes: usize,
}

impl Default for Symbols {
    /// The kernel's own.
    fn default() -> Self {
        let reserved = Symbol::<i64>::RESERVED.iter();
        let reserved = reserved.map(|&(number, _)| Symbol::<i64>::constant(number.into()).0);
        Self {
            alphabet: Alphabet::new(),
            ages: reserved.zip(0..).collect(),
            spellings: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
            rare_floats: vec![0.0],
            rare_indices: FxHashMap::from_iter([(0, 0)]),
            bytes: 0,
        }
    }
}

impl Symbols {
    /// Hears of the sorted names that are about to be interned.
    pub fn expect(&mut self, names: &[&str]) {
        self.alphabet.spread(names);
    }

    /// The symbolic constants that rules and inputs can name.
    pub fn all(&self) -> impl Iterator<Item = (&str, Symbol<i64>)> {
        let names = self.alphabet.spellable();
        names.map(|(name, number)| (name, Symbol::constant(number as i64)))
    }

    /// Whether a name has been interned.
    pub fn contains(&self, name: &str) -> bool {
        self.alphabet.number(name).is_some()
    }

    /// The word of a name, which it is given now if it is new.
    pub fn intern<W: Word>(&mut self, name: &str) -> Result<Symbol<W>, Unrepresentable> {
        let word = Symbol::constant(self.alphabet.add(name) as i64).0;
        let age = self.ages.len();
        self.ages.entry(word).or_insert_with(|| {
            self.bytes += ENTRY_BYTES + name.len();
            age
        });
        Some(Symbol(W::truncate(word)))
            .filter(|symbol| symbol.0.into() == word)
            .ok_or(Unrepresentable::Symbol)
    }

    /// Interns a name that a trace shows as `spelling`, unless it is known already.
    pub fn intern_as<W: Word>(
        &mut self,
        name: &str,
        spelling: String,
    ) -> Result<Symbol<W>, Unrepresentable> {
        let is_new = !self.contains(name);
        let symbol = self.intern::<W>(name)?;
        if is_new && spelling != name {
            self.bytes += ENTRY_BYTES + spelling.len();
            self.spellings.insert(symbol.0.into(), spelling);
        }
        Ok(symbol)
    }

    /// Is less for a constant that was interned earlier.
    pub fn age<W: Word>(&self, symbol: Symbol<W>) -> Option<usize> {
        self.ages.get(&symbol.0.into()).copied()
    }

    /// A constant that equals nothing else, for a condition's number that has no word.
    pub fn stand_in<W: Word>(&mut self, number: &Constant) -> Result<Symbol<W>, Unrepresentable> {
        let symbol = self.intern::<W>(&format!("\n\0{number}"))?;
        self.stand_ins.insert(symbol.0.into(), number.clone());
        Ok(symbol)
    }

    /// The word of a float.
    pub fn float<W: Word>(&mut self, value: f64) -> Result<Symbol<W>, Unrepresentable> {
        check_float::<W>(value)?;
        let size = value.abs().to_bits().saturating_sub(float::LEAST);
        let bits = if float::SIZES.contains(&size) {
            u64::from(value < 0.0) << 63 | size << 2
        } else {
            // Adding zero leaves no sign on a zero.
            let index = self
                .rare_indices
                .entry((value + 0.0).to_bits())
                .or_insert_with(|| {
                    self.bytes += ENTRY_BYTES;
                    self.rare_floats.push(value);
                    self.rare_floats.len() - 1
                });
            (*index as u64) << 2
        };
        Ok(Symbol(W::truncate(bits.cast_signed() | float::TAG)))
    }

    /// The word of any constant.
    pub fn word<W: Word>(&mut self, constant: &Constant) -> Result<Symbol<W>, Unrepresentable> {
        match *constant {
            Constant::Symbol(ref name) => self.intern(name),
            Constant::Integer(value) => integer(value),
            Constant::Float(value) => self.float(value),
        }
    }

    /// The value of an integer or a float.
    pub fn number<W: Word>(&self, symbol: Symbol<W>) -> Option<f64> {
        let word: i64 = symbol.0.into();
        let size = (word & i64::MAX).cast_unsigned() >> 2;
        match symbol.as_integer() {
            Some(_) => Some((word >> 1) as f64),
            None if !symbol.is_number() => None,
            None if size < float::SIZES.start => self.rare_floats.get(size as usize).copied(),
            None => Some(f64::from_bits(size + float::LEAST).copysign(word as f64)),
        }
    }

    /// The name of a symbolic constant.
    pub fn name<W: Word>(&self, symbol: Symbol<W>) -> Option<&str> {
        let word: i64 = symbol.0.into();
        self.alphabet
            .name(usize::try_from(word / 8).ok().filter(|_| word % 8 == 0)?)
    }

    /// What `symbol` is, unless it is an identifier.
    pub fn constant<W: Word>(&self, symbol: Symbol<W>) -> Option<Constant> {
        let integer = symbol
            .as_integer()
            .map(|value| Constant::Integer(value.into()));
        integer
            .or_else(|| self.number(symbol).map(Constant::Float))
            .or_else(|| self.stand_ins.get(&symbol.0.into()).cloned())
            .or_else(|| Some(Constant::Symbol(self.name(symbol)?.to_owned())))
    }

    /// Appends `symbol` as a trace shows it.
    pub fn print<W: Word>(&self, symbol: Symbol<W>, text: &mut String) {
        let _infallible = match (symbol.as_integer(), self.number(symbol)) {
            (Some(value), _) => write!(text, "{}", value.into()),
            (_, Some(value)) => write!(text, "{value:.6}"),
            _ if let Some(spelling) = self.spellings.get(&symbol.0.into()) => {
                text.write_str(spelling)
            }
            _ => text.write_str(self.name(symbol).unwrap_or("*")),
        };
    }

    /// `symbol` as a trace shows it.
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
    fn floats_keep_every_bit(
        #[values(0.0, 0.1, -0.1, 0.1 + 0.2, 1e76, -1e-76, 1e-77, -1e-100, 5e-324, f64::MAX)] value: f64,
    ) {
        let mut symbols = Symbols::default();
        let word = symbols.float::<i64>(value).unwrap();
        assert_eq!(symbols.number(word), Some(value));
        assert_eq!(symbols.float(value), Ok(word));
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
