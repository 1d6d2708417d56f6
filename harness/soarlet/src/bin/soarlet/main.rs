//! The command line: a module for each subcommand, over the `soarlet` library.

#[cfg(unix)]
mod brick;
mod build;
mod check;
mod debug;
mod deploy;
mod diff;
mod doctor;
mod flash;
mod new;
mod options;
mod output;
#[cfg(unix)]
mod panel;
mod profile;
mod pull;
mod report;
mod reports;
mod run;
mod serve;
mod size;
mod test;
mod tower;
mod worst;

use std::process::ExitCode;

use clap::Parser;

/// Runs Soar agents on the host and on LEGO RCX firmware, and diffs traces, code size and cycles.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 all held; 1 a trace, expectation or budget failed, or the kernel \
                  faulted;\n2 bad input or usage; 3 the target or the link failed."
)]
enum Command {
    /// Run a scenario or a rule file on one target, and print its trace
    Run(run::Args),
    /// Run scenarios on the targets, against their traces, budgets and baseline
    Test(test::Args),
    /// Run a decision for each line of JSON on standard input
    Serve(serve::Args),
    /// Compile without running, and say how much of the brick the agent takes
    Check(check::Args),
    /// Step through a run in a shell, or by commands on standard input
    Debug(debug::Args),
    /// Write an agent's image and names for your own firmware
    Build(build::Args),
    /// Write a starter agent and scenario
    New(new::Args),
    /// Account for the bytes of a firmware image
    Size(size::Args),
    /// Show a run's latency, and its cycles by rule, condition and function
    Profile(profile::Args),
    /// Search for the inputs that make the slowest decision, the fullest heap or a fault
    Worst(worst::Args),
    /// Join the results of shards or benches into one verdict
    Report(report::Args),
    /// Compare two stored traces
    Diff(diff::Args),
    /// Check the port, the tower and the brick, and say what to do
    Doctor(doctor::Args),
    /// Download firmware to a brick
    Flash(flash::Args),
    /// Leave an agent on a brick, for its Run key to start
    Deploy(deploy::Args),
    /// Read back a deployed agent's chunks, fault, decision count and working memory
    Pull(pull::Args),
    /// Serve an emulated brick and serial tower on a pseudo-terminal
    #[cfg(unix)]
    Brick(brick::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(args) => run::main(args),
        Command::Test(args) => test::main(args),
        Command::Serve(args) => serve::main(args),
        Command::Check(args) => check::main(args),
        Command::Debug(args) => debug::main(args),
        Command::Build(args) => build::main(args),
        Command::New(args) => new::main(args),
        Command::Size(args) => size::main(args),
        Command::Profile(args) => profile::main(args),
        Command::Worst(args) => worst::main(args),
        Command::Report(args) => report::main(args),
        Command::Diff(args) => diff::main(args),
        Command::Doctor(args) => doctor::main(args),
        Command::Flash(args) => flash::main(args),
        Command::Deploy(args) => deploy::main(args),
        Command::Pull(args) => pull::main(args),
        #[cfg(unix)]
        Command::Brick(args) => brick::main(args),
    };
    let status = result.unwrap_or_else(|error| {
        output::tell(&error);
        error.status()
    });
    ExitCode::from(status as u8)
}
