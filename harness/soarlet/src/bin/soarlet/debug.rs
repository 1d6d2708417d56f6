//! `soarlet debug`

use std::io::{self, IsTerminal};

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use soarlet::debug::{Debugger, interact, script};
use soarlet::{Error, Status};

use crate::options::Subject;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let scenario = soarlet::targets::scripted(args.subject.scenario()?)?;
    let mut debugger = Debugger::new(&scenario, args.subject.heap)?;
    // Ctrl-C stops a run. Where there is none to stop, it ends the program as usual.
    flag::register_conditional_default(SIGINT, debugger.idle())
        .and_then(|_| flag::register(SIGINT, debugger.idle()))
        .map_err(Error::target)?;
    if !io::stdin().is_terminal() {
        return script(&mut debugger, io::stdin(), &mut io::stdout());
    }
    let history = std::env::home_dir().map(|home| home.join(".soarlet_history"));
    interact(&mut debugger, history.as_deref())?;
    Ok(Status::Held)
}
