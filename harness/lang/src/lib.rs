//! The Soar rule language.
