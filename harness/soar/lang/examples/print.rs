//! Prints an agent's rules with their conditions in join order.
//!
//! `cargo run -p soarlet-lang --example print AGENT.soar`

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: print AGENT.soar");
        return ExitCode::from(2);
    };
    match soarlet_lang::load(&path) {
        Ok(program) => {
            program
                .warnings
                .iter()
                .for_each(|warning| eprintln!("{warning}\n"));
            program.rules.iter().for_each(|rule| println!("{rule}\n"));
            ExitCode::SUCCESS
        }
        Err(diagnostics) => {
            eprintln!("{diagnostics}");
            ExitCode::from(2)
        }
    }
}
