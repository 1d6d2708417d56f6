//! A first agent, with its scenario, its expected trace and a workflow that tests them.

use std::io::Write;
use std::path::{Path, PathBuf};

use soarlet_model::Error;
use soarlet_model::output::{Outputs, Staged, kind};

const FILES: [(&str, &str); 4] = [
    ("scenarios/bumper.soar", include_str!("bumper.soar")),
    ("scenarios/bumper.toml", include_str!("bumper.toml")),
    ("traces/bumper.csv", include_str!("bumper.csv")),
    (".github/workflows/soarlet.yml", include_str!("ci.yml")),
];

/// Writes the files below `folder`, and gives their paths. If one exists, none is written.
pub fn write(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths = FILES.map(|(name, _)| folder.join(name));
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::writing(path, "it exists already").help("name a new folder"));
    }
    let mut staged = Vec::new();
    for (path, (_, text)) in paths.iter().zip(FILES) {
        let output = Outputs::default().open(path, &kind::NEW)?;
        (&output)
            .write_all(text.as_bytes())
            .map_err(|cause| Error::writing(path, cause))?;
        staged.push(output.stage()?);
    }
    staged.into_iter().try_for_each(Staged::commit)?;
    Ok(paths.into())
}
