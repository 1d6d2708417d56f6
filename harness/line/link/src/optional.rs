//! Keeping the firmware's optional code whole for the agents that run it.
//!
//! To other agents it is heap. A heap grows downward, so it destroys the last words of a section
//! first, and those tell whether the section is whole. Whatever is written here keeps that true,
//! even if the line fails half-way.

use soarlet_elf::Optional;
use soarlet_monitor::protocol::Group;

use crate::{Error, Link, Port};

impl<P: Port> Link<P> {
    /// Sends a section again, unless it is whole.
    pub fn restore(&mut self, code: &Optional) -> Result<(), Error> {
        let words = code.words();
        let (body, last) = words.split_at(words.len() - Group::WORDS);
        if !self.has_whole(code)? {
            // Whole groups are written, which may reach into the last words but not past them.
            self.load(code.addresses.start as u16, body)?;
            self.load(last_group(code), last)?;
        }
        Ok(())
    }

    /// Gives up a section to an image that is about to be loaded over it, from its lowest word up.
    pub fn give_up(&mut self, code: &Optional) -> Result<(), Error> {
        match self.has_whole(code)? {
            true => self.load(last_group(code), &[0; Group::WORDS]),
            false => Ok(()),
        }
    }

    fn has_whole(&mut self, code: &Optional) -> Result<bool, Error> {
        Ok(code
            .words()
            .ends_with(&self.read(last_group(code), Group::WORDS)?))
    }
}

fn last_group(code: &Optional) -> u16 {
    code.addresses.end as u16 - 2 * Group::WORDS as u16
}
