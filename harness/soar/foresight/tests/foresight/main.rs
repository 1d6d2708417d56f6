//! Tests of what is foreseen of rules.

mod ahead;
mod reach;
mod uses;

use soarlet_lang::Program;

fn program(text: &str) -> Program {
    soarlet_lang::parse("test.soar", text).unwrap_or_else(|errors| panic!("{errors}"))
}
