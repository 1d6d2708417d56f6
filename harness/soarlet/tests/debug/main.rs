//! The debugger: scripted sessions with the binary, and its views against the kernel's own work.

mod bad_input;
mod changing;
mod habits;
mod looking;
mod moving;
mod support;
mod views;
