//! The input and output links.

use crate::cycle::signal;
use crate::heap::Globals;
use crate::memory::Maker;
use crate::memory::identifier_flag;
use crate::{Agent, Event, Identifier, Machine, Stored, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    pub(crate) fn add_io(&mut self, top_state: Identifier<W>) {
        let io = self.add_input(top_state.word(), Symbol::<W>::io().0, W::ZERO);
        let input = self.add_input(io, Symbol::<W>::input_link().0, W::ZERO);
        let output = self.add_input(io, Symbol::<W>::output_link().0, W::ZERO);
        self.set(Globals::input_link(), Identifier::from_word(input));
        self.set(Globals::output_link(), Identifier::from_word(output));
        self.raise(
            Identifier::from_word(output).flags(),
            identifier_flag::OUTPUT,
        );
    }

    /// The identifier of the input link.
    pub fn input_link(&self) -> W {
        self.get(Globals::input_link()).word()
    }

    /// The identifier of the output link.
    pub fn output_link(&self) -> W {
        self.get(Globals::output_link()).word()
    }

    /// Adds an element for the next decision, and returns its value. The words are those of
    /// [`Symbol`]s, and a value of zero makes a new identifier.
    #[inline(never)]
    pub fn add_input(&mut self, id: W, attribute: W, mut value: W) -> W {
        if value == W::ZERO {
            value = self.new_identifier().word();
        }
        self.give(Identifier::from_word(id), Symbol(attribute), Symbol(value));
        value
    }

    /// Removes an element that [`Agent::add_input`] added, if there is one.
    #[inline(never)]
    pub fn remove_input(&mut self, id: W, attribute: W, value: W) {
        let element = self.find_element(
            Identifier::from_word(id),
            Symbol(attribute),
            Symbol(value),
            Maker::Architecture,
        );
        if !element.is_null() {
            self.delete_element(element);
        }
    }

    /// Reads an attribute of the identifier `id`, a value at a time from the oldest: this is the one
    /// after `previous`. Zero stands before the first value and after the last.
    #[inline(always)]
    pub fn value_after(&self, id: W, attribute: W, previous: W) -> W {
        let mut found = W::ZERO;
        // The list has the newest first.
        for element in self.iter(Identifier::from_word(id).elements()) {
            if self.get(element.attribute()).0 == attribute && self.in_working_memory(element) {
                let value = self.get(element.value()).0;
                if value == previous {
                    break;
                }
                found = value;
            }
        }
        found
    }

    /// Reports all that the output link reaches, if any of it may have changed.
    pub(crate) fn report_output(&mut self) {
        if !self.has(Globals::signals(), signal::OUTPUT_CHANGED) {
            return;
        }
        self.lower(Globals::signals(), signal::OUTPUT_CHANGED);
        // The queue's links mark what has been reached; the last one leads to itself.
        let output_link = self.get(Globals::output_link());
        let link = |id| Globals::<W>::reached().after(id).head();
        let (mut id, mut last) = (output_link, output_link);
        self.set(link(last), last);
        loop {
            self.raise(id.flags(), identifier_flag::OUTPUT);
            self.machine.report(Event::OutputObject, id.word());
            let mut elements = id.elements();
            while let Some(element) = elements.next(self) {
                if !self.in_working_memory(element) {
                    continue;
                }
                let value = self.get(element.value());
                self.machine
                    .report(Event::OutputAttribute, self.get(element.attribute()).0);
                self.machine.report(Event::OutputValue, value.0);
                if let Some(child) = value
                    .as_identifier()
                    .filter(|&child| self.get(link(child)).is_null())
                {
                    self.set(link(last), child);
                    self.set(link(child), child);
                    last = child;
                }
            }
            if id == last {
                break;
            }
            id = self.get(link(id));
        }
        id = output_link;
        while !self.get(link(id)).is_null() {
            let next = self.get(link(id));
            self.set(link(id), Identifier::NULL);
            id = next;
        }
    }
}
