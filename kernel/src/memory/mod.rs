//! Working memory: identifiers, their elements, and the preferences that support them.

mod element;
mod identifier;
mod innate;
mod preference;

pub use element::Element;
pub(crate) use element::flag as element_flag;
pub use identifier::{Identifier, Level};
pub(crate) use identifier::{REACHED, UNSETTLED, flag as identifier_flag};
pub(crate) use preference::{IN_WAVE, OF_OWNER, flag as preference_flag};
pub use preference::{Preference, PreferenceKind};
