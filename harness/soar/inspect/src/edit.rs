//! Adding and removing single elements, by the names of their identifiers.

use soarlet_agent::Unrepresentable;
use soarlet_agent::observe::{Engine, HostWord, Id};
use soarlet_kernel as kernel;
use soarlet_lang::Constant;

use crate::journal::settled;
use crate::symbol::Symbol;

/// A change to one element.
#[derive(Clone, Debug)]
pub enum ElementEdit {
    /// Adds this identifier, attribute and value, as input. With no value it makes an identifier.
    Add(Id, Symbol, Option<Symbol>),
    /// Removes this element, which is not a state's operator, its `^io` or one of the two links.
    Remove(Id, Symbol, Symbol),
}

impl ElementEdit {
    pub(crate) fn make<W: HostWord>(
        &self,
        engine: &mut Engine<W>,
    ) -> Result<bool, Unrepresentable> {
        let (id, attribute, value) = match self {
            Self::Add(id, attribute, value) => (id, attribute, value.as_ref()),
            Self::Remove(id, attribute, value) => (id, attribute, Some(value)),
        };
        let (journal, view) = settled(engine);
        let memory = journal.memory(&view);
        let mut words = [kernel::Symbol::NULL; 3];
        let id = Symbol::Id(*id);
        for (word, symbol) in words
            .iter_mut()
            .zip([&id, attribute].into_iter().chain(value))
        {
            *word = match *symbol {
                Symbol::Integer(number) => engine.word(&Constant::Integer(number))?,
                Symbol::Float(number) => engine.word(&Constant::Float(number))?,
                Symbol::Name(ref name) => engine.word(&Constant::Symbol(name.clone()))?,
                Symbol::Id(id) => match settled(engine).0.identifiers.find(id) {
                    Some(word) if memory.contains(id) => word,
                    _ => return Ok(false),
                },
            };
        }
        match self {
            Self::Add(..) => engine.add_element(words),
            Self::Remove(..) => engine.remove_element(words),
        }
        Ok(true)
    }
}
