//! Working memory: identifiers, their elements, and the preferences that support them.

mod element;
mod identifier;
mod innate;
mod level;
mod listing;
mod preference;

pub use element::Element;
pub(crate) use element::{Maker, flag as element_flag};
pub use identifier::Identifier;
pub(crate) use identifier::{REACHED, UNSETTLED, flag as identifier_flag};
pub use level::Level;
pub(crate) use preference::{IN_WAVE, OF_OWNER, flag as preference_flag};
pub use preference::{Preference, PreferenceKind};
