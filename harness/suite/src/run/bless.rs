//! Rewriting expected traces and baselines from a suite in which everything else held.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use soarlet_model::TargetName;
use soarlet_model::files::Staged;
use soarlet_model::{Error, trace};
use tempfile::TempPath;

use super::{Located, Suite};
use crate::baseline::{Baseline, FIRMWARE, Figures};

/// What one scenario's runs leave to be written.
pub(super) struct Recording {
    pub located: Located,
    pub trace: TempPath,
    pub destinations: Vec<PathBuf>,
    pub figures: Vec<(TargetName, Figures)>,
}

/// Writes every file that has changed beside its place, and only then renames them all.
/// Gives their paths.
pub(super) fn bless(
    suite: &Suite,
    recordings: Vec<Recording>,
    baselines: &BTreeMap<PathBuf, Baseline>,
) -> Result<Vec<PathBuf>, Error> {
    let mut staged = Vec::new();
    let mut new_baselines = BTreeMap::new();
    for recording in recordings {
        let (located, trace) = (&recording.located, &recording.trace);
        for destination in recording.destinations {
            if is_outdated(&destination, trace)? {
                let contents = File::open(trace).map_err(|cause| Error::reading(trace, cause))?;
                staged.push((Staged::new(&destination, contents)?, destination));
            }
        }
        for (target, figures) in recording.figures {
            let baseline = new_baselines
                .entry(located.baseline())
                .or_insert_with_key(|path| {
                    let mut baseline = baselines[path].clone();
                    baseline.retain(|key| located.has_sibling(key));
                    for (target, figures) in suite.firmware_figures() {
                        baseline.set(target, FIRMWARE, figures);
                    }
                    baseline
                });
            baseline.set(target, &located.key, figures);
        }
    }
    for (path, baseline) in new_baselines {
        let text = baseline.to_csv();
        if text != baselines[&path].to_csv() {
            staged.push((Staged::new(&path, text.as_bytes())?, path));
        }
    }
    let commit = |(file, path): (Staged, PathBuf)| file.commit().map(|()| path);
    staged.into_iter().map(commit).collect()
}

/// Whether `destination` should give way to `trace`. A file that is no trace never does.
fn is_outdated(destination: &Path, trace: &Path) -> Result<bool, Error> {
    if destination.metadata().map_or(true, |file| file.len() == 0) {
        return Ok(true);
    }
    trace::Reader::open(destination)
        .map_err(|error| error.help("move or delete this file, so that a trace can go there"))?;
    Ok(trace::diff(("", destination), ("", trace)) != Ok(None))
}
