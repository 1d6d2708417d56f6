//! The harness of soarlet: one scenario runs on the host, on emulated boards and on a brick, and
//! its decision traces, code size and cycles are compared.
//!
//! - A [`Scenario`] is an agent, its inputs, and what its run is held to.
//! - Each of the [`targets`] runs one, and hands over its decisions. [`firmware`] is what all
//!   but the host run, and [`size`] accounts for its bytes.
//! - [`trace`] writes and compares decisions, and [`measure`] gathers what they cost.
//! - A [`suite`] runs many scenarios on many targets against their gates, and [`report`] shows
//!   the results.
//! - [`worst`] searches for the inputs that make the slowest decision.
//! - `debug` steps through a run on the host, and says why rules do or do not fire. It comes with the
//!   default feature `cli`, without which neither clap nor rustyline is built.
//! - [`bench`](mod@bench) examines a real brick, downloads firmware and leaves an agent on it.
//!
//! ```
//! use soarlet::Scenario;
//! use soarlet::targets::{Ending, Native, RunOptions, Target};
//!
//! let rules = "sp {greet (state <s> ^superstate nil) --> (write hello) (halt)}";
//! let program = soarlet_lang::parse("greet.soar", rules)?;
//! let scenario = Scenario::new("greet.soar".as_ref(), program, 10);
//!
//! let outcome = Native.run(&scenario, &RunOptions::default(), &mut |step| {
//!     assert_eq!(step.rows[0].value, "hello");
//!     Ok(())
//! })?;
//! assert_eq!(outcome.ending, Ending::Halt);
//! # Ok::<(), soarlet::Error>(())
//! ```

pub mod starter;

/// What decisions cost, and which rules and functions that is charged to.
pub mod measure {
    pub use soarlet_measure::{Charges, ConditionCost, Matches, Profile, RuleCost, Source, Total};
    pub use soarlet_model::measure::*;
}

#[cfg(feature = "cli")]
pub use soarlet_debugger as debug;
pub use soarlet_model::{
    Error, Scenario, Status, board, device, files, output, scenario, text, trace,
};
pub use soarlet_suite::{self as suite, report};
pub use soarlet_targets::{self as targets, bench, firmware, size};
pub use soarlet_worst as worst;
