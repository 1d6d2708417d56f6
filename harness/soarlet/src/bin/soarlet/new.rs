//! `soarlet new`

use std::path::PathBuf;

use soarlet::{Error, Status, starter};

use crate::output::print;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write in, which is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn main(Args { folder }: Args) -> Result<Status, Error> {
    for path in starter::write(&folder)? {
        print(format_args!("wrote {}\n", path.display()))?;
    }
    print(format_args!(
        "Now run `soarlet test` in {}\n",
        folder.display()
    ))?;
    Ok(Status::Held)
}
