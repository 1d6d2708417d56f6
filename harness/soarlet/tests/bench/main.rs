//! The bench, with an emulated brick and tower in place of real ones, in emulated time.

mod doctor;
mod line;
mod robot;
mod support;
mod sweep;
mod untethered;
