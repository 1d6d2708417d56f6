//! The command line, driven as a user drives it, in folders outside the checkout.

mod bad_input;
mod bless;
mod firmware;
mod gates;
mod image;
mod reports;
mod run;
mod sensor_log;
mod size;
mod stack;
mod suite;
mod support;
