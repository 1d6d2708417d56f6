//! `soarlet diff`

use std::path::PathBuf;

use soarlet::{Error, Status, trace};

use crate::output::print;

#[derive(clap::Args)]
pub struct Args {
    /// The trace to compare with
    #[arg(value_name = "A.csv")]
    left: PathBuf,
    /// The trace to compare
    #[arg(value_name = "B.csv")]
    right: PathBuf,
}

pub fn main(Args { left, right }: Args) -> Result<Status, Error> {
    let names = [&left, &right].map(|path| path.to_string_lossy());
    match trace::diff((&names[0], &left), (&names[1], &right))? {
        Some(difference) => print(format_args!("{difference}\n")).map(|()| Status::Failed),
        None => Ok(Status::Held),
    }
}
