//! The root's list of objects, from which a condition starts if no state leads to it.
//!
//! A listed identifier is an attribute of the root, with the value `object`: as an attribute it is
//! found, but not kept alive. Such a condition is tried against all of them, so an identifier is
//! listed only once it has an attribute that one asks for.

use super::{Element, Identifier, Maker, element_flag};
use crate::heap::Globals;
use crate::{Agent, Kind, Machine, Stored, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Has each identifier listed that gets `attribute`, or any if that is null. No action of such
    /// an agent may be [innate](super::PreferenceKind::INNATE).
    pub fn list_objects_with(&mut self, attribute: Symbol<W>) {
        let clause = self.new_clause(Kind::POSITIVE, Symbol::NULL, attribute, Symbol::NULL);
        self.push(Globals::listed(), clause);
    }

    /// Whether any identifier may be listed.
    #[inline(always)]
    pub fn lists_objects(&self) -> bool {
        !self.is_empty(Globals::<W>::listed())
    }

    /// The new element by which the root is to list the identifier of `element`, or null.
    #[inline(never)]
    pub(super) fn listing_for(&mut self, element: Element<W>) -> Element<W> {
        let (root, id) = (self.get(Globals::root()), self.get(element.id()));
        let wanted = self.find(Globals::<W>::listed(), |it| {
            (self.get(it.attribute())).admits(self.get(element.attribute()))
        });
        if wanted.is_null()
            || id == root
            || !(self.find_element(root, id.symbol(), Symbol::object(), Maker::Architecture))
                .is_null()
        {
            return Element::NULL;
        }
        let listing = self.attach(root, id.symbol(), Symbol::object());
        self.set(listing.flags(), element_flag::GIVEN);
        listing
    }

    /// Hears that `id` has been collected.
    #[inline(always)]
    pub(super) fn unlist(&mut self, id: Identifier<W>) {
        if self.lists_objects() {
            let root = self.get(Globals::root());
            self.remove_input(root.word(), id.word(), Symbol::<W>::object().0);
        }
    }
}
