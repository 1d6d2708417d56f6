//! For `cargo firmware --train`: given an RCX image and scenarios, prints a line for each step that
//! the processor takes in each, as [`soarlet_targets::count_steps`] gives them.

use std::path::PathBuf;

use soarlet_model::{Error, Scenario};
use soarlet_targets::firmware::Firmware;

fn main() -> Result<(), Error> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let firmware = Firmware::read(&paths.next().unwrap_or_default())?;
    for path in paths {
        for ((from, to), times) in soarlet_targets::count_steps(&firmware, &Scenario::load(&path)?)?
        {
            println!("{from} {to} {times}");
        }
    }
    Ok(())
}
