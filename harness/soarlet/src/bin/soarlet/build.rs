//! `soarlet build`

use std::path::PathBuf;

use soarlet::output::{Outputs, kind};
use soarlet::text::grouped;
use soarlet::{Error, Status};
use soarlet_host::Compiled;

use crate::options::Settings;
use crate::output::tell;

#[derive(clap::Args)]
pub struct Args {
    /// A rule file (.soar), or a scenario (.toml) whose agent and settings to take
    agent: PathBuf,
    /// Write the agent's image and names as constants for `soarlet-embed`
    #[arg(long, value_name = "FILE")]
    rust: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let scenario = args.settings.load(&args.agent)?;
    let output = Outputs::sparing(scenario.files()).open(&args.rust, &kind::RUST)?;
    let compiled =
        Compiled::new(&scenario.program, &scenario.options).map_err(Error::diagnostic)?;
    compiled.warnings.iter().for_each(tell);
    output.save(&compiled)?;
    let words = grouped(compiled.words.len() as u64);
    tell(format_args!(
        "the image has {words} words; give it a buffer with more, for working memory and chunks"
    ));
    Ok(Status::Held)
}
