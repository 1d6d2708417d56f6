//! All results and figures as JSON, and reading them back.

use std::io::BufReader;
use std::path::Path;

use serde::{Deserialize, Serialize};
use soarlet_model::Error;
use soarlet_model::files::open_text;

use crate::results::Results;

/// Changes when an older soarlet could not read the file.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File<T> {
    soarlet: u32,
    /// For other readers: `report` works these out again.
    status: u8,
    headline: String,
    results: T,
}

/// One object, on one line.
pub fn json(results: &Results) -> String {
    let file = File {
        soarlet: FORMAT,
        status: results.status() as u8,
        headline: results.headline(),
        results,
    };
    serde_json::to_string(&file).expect("every key is text") + "\n"
}

/// Reads what [`json`] wrote.
pub fn read_json(path: &Path) -> Result<Results, Error> {
    let help = "give the files that `soarlet test --json` wrote, with this version of soarlet";
    let text = open_text(path).map_err(|cause| Error::reading(path, cause))?;
    match serde_json::from_reader::<_, File<Results>>(BufReader::new(text)) {
        Ok(file) if file.soarlet == FORMAT && !file.results.targets.is_empty() => Ok(file.results),
        Ok(file) => Err(Error::reading(
            path,
            format_args!(
                "it has no results of format {FORMAT}, and says {}",
                file.soarlet
            ),
        )
        .help(help)),
        Err(cause) => Err(Error::reading(path, cause).help(help)),
    }
}
