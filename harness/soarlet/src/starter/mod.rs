//! A first agent, with its scenario and its expected trace.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;

const FILES: [(&str, &str); 3] = [
    ("scenarios/bumper.soar", include_str!("bumper.soar")),
    ("scenarios/bumper.toml", include_str!("bumper.toml")),
    ("traces/bumper.csv", include_str!("bumper.csv")),
];

/// Writes the files below `folder`, and gives their paths. If one exists, none is written.
pub fn write(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths = FILES.map(|(name, _)| folder.join(name));
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::writing(path, "it exists already").help("name a new folder"));
    }
    for (path, (_, text)) in paths.iter().zip(FILES) {
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(path, text))
            .map_err(|cause| Error::writing(path, cause))?;
    }
    Ok(paths.into())
}
