//! The bench, with an emulated brick and tower in place of real ones, in emulated time.

mod bricks;
mod devices;
mod doctor;
mod line;
mod optional;
mod pull;
mod robot;
mod safety;
mod support;
mod sweep;
mod untethered;
