//! Names of functions and data, and constants that depend on their addresses.

use std::collections::HashMap;

/// A function, a datum or an address that the linker defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(usize);

/// Every name in a program.
#[derive(Default)]
pub struct Symbols {
    names: Vec<String>,
    by_name: HashMap<String, Symbol>,
}

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Symbol {
        *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            Symbol(self.names.len() - 1)
        })
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.names[symbol.0]
    }

    pub fn demangled(&self, symbol: Symbol) -> String {
        format!("{:#}", rustc_demangle::demangle(self.name(symbol)))
    }

    /// Whether a symbol's demangled path has these whole segments in it.
    pub fn is_named(&self, symbol: Symbol, segments: &str) -> bool {
        format!("::{}::", self.demangled(symbol)).contains(&format!("::{segments}::"))
    }
}

/// A 16-bit constant: a number, or an offset from a symbol. Every symbol's address is even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Constant {
    pub symbol: Option<Symbol>,
    pub offset: u16,
}

impl Constant {
    pub const ZERO: Self = Self::number(0);

    pub const fn number(offset: u16) -> Self {
        Self {
            symbol: None,
            offset,
        }
    }

    pub fn address(symbol: Symbol) -> Self {
        Self {
            symbol: Some(symbol),
            offset: 0,
        }
    }

    pub fn as_number(self) -> Option<u16> {
        self.symbol.is_none().then_some(self.offset)
    }

    pub fn plus(self, offset: u16) -> Self {
        Self {
            offset: self.offset.wrapping_add(offset),
            ..self
        }
    }
}
