//! The command line, driven as a user drives it, in folders outside the checkout.

mod bad_input;
#[cfg(unix)]
mod bench;
mod bless;
#[cfg(feature = "cortex-m0")]
mod cortex_m0;
mod embedded;
mod firmware;
mod gates;
mod image;
mod language;
mod measure;
#[cfg(unix)]
mod microbit;
mod release;
mod reports;
mod run;
mod sensor_log;
mod serve;
mod size;
mod slips;
mod stack;
mod suite;
mod support;
mod unchecked;
mod world;
mod writing;
