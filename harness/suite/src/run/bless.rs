//! Rewriting expected traces and baselines from a suite in which everything else held.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use soarlet_model::output::{Outputs, Staged, kind};
use soarlet_model::text::counted;
use soarlet_model::{Error, TargetName, trace};
use tempfile::TempPath;

use crate::baseline::{Baseline, FIRMWARE};
use crate::figures::Figures;
use crate::find::Located;
use crate::leftovers::Leftover;

/// What one scenario's runs leave to be written.
pub(super) struct Blessing {
    pub located: Located,
    pub trace: TempPath,
    pub destinations: Vec<PathBuf>,
    /// Those of each target, unless the scenario has no baseline there.
    pub figures: Vec<(TargetName, Option<Figures>)>,
}

/// Files that are complete on disk beside their places, and what is accepted with them.
#[derive(Default)]
struct Changes {
    staged: Vec<Staged>,
    notes: Vec<String>,
}

/// Writes every file that has changed, and only then renames them all. Gives a line for each change.
pub(super) fn bless(
    blessings: &[Blessing],
    firmware: &BTreeMap<TargetName, Figures>,
    leftovers: &BTreeSet<Leftover>,
) -> Result<Vec<String>, Error> {
    let mut changes = Changes::default();
    let mut by_baseline = BTreeMap::<_, Vec<_>>::new();
    for blessing in blessings {
        for destination in &blessing.destinations {
            changes.trace(destination, &blessing.trace)?;
        }
        by_baseline
            .entry(blessing.located.baseline())
            .or_default()
            .push(blessing);
    }
    let mut turns = Vec::new();
    for (path, blessings) in by_baseline {
        let is_measured = blessings
            .iter()
            .flat_map(|it| &it.figures)
            .any(|(target, figures)| target.emulates().is_some() && figures.is_some());
        if is_measured || path.exists() {
            let folder = &blessings[0].located.traces;
            turns.push(wait_for_turn(folder).map_err(|cause| Error::writing(&path, cause))?);
            changes.baseline(&path, &blessings, firmware)?;
        }
    }
    let Changes { staged, mut notes } = changes;
    let mut files = staged.len() as u64;
    staged.into_iter().try_for_each(Staged::commit)?;
    for note in leftovers
        .iter()
        .filter_map(|leftover| clear(leftover).transpose())
    {
        notes.push(note?);
        files += 1;
    }
    notes.push(format!("blessed: {} changed", counted(files, "file")));
    Ok(notes)
}

impl Changes {
    fn trace(&mut self, destination: &Path, trace: &Path) -> Result<(), Error> {
        let output = Outputs::default().open(destination, &kind::TRACE)?;
        let how = match trace::diff(("", destination), ("", trace)) {
            _ if !output.replaces_something() => "is new".to_owned(),
            Ok(None) => return Ok(()),
            Ok(Some(difference)) => {
                let first = difference.pairs().find(|(differs, _)| *differs);
                let [was, is] = first.map(|(_, rows)| rows).unwrap_or_default();
                format!(
                    "changed from decision {}: `{was}` is now `{is}`",
                    difference.decision
                )
            }
            Err(_) => "was damaged".to_owned(),
        };
        File::open(trace)
            .and_then(|mut contents| io::copy(&mut contents, &mut &output))
            .map_err(|cause| Error::writing(destination, cause))?;
        self.staged.push(output.stage()?);
        self.notes
            .push(format!("wrote {}, which {how}", destination.display()));
        Ok(())
    }

    /// Reads the baseline again, as another shard may have blessed it since the suite began.
    fn baseline(
        &mut self,
        path: &Path,
        blessings: &[&Blessing],
        firmware: &BTreeMap<TargetName, Figures>,
    ) -> Result<(), Error> {
        let earlier = Baseline::read_if_there(path)?;
        let mut baseline = earlier.clone();
        baseline.retain(|key| blessings[0].located.has_sibling(key));
        for blessing in blessings {
            for (target, figures) in &blessing.figures {
                baseline.set(*target, &blessing.located.key, figures.clone());
            }
        }
        for (&target, figures) in firmware {
            if baseline.gates(target) {
                baseline.set(target, FIRMWARE, Some(figures.clone()));
            }
        }
        let text = baseline.to_csv();
        if text != earlier.to_csv() {
            let output = Outputs::default().open(path, &kind::BASELINE)?;
            (&output)
                .write_all(text.as_bytes())
                .map_err(|cause| Error::writing(path, cause))?;
            self.staged.push(output.stage()?);
            self.notes.push(format!("wrote {}", path.display()));
            self.notes.extend(baseline.moves_since(&earlier));
        }
        Ok(())
    }
}

/// Keeps others from blessing in a folder until the handle is dropped.
fn wait_for_turn(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    let handle = File::open(folder)?;
    #[cfg(not(unix))]
    let handle = File::create(folder.join(".lock"))?;
    handle.lock()?;
    Ok(handle)
}

/// A trace among scenarios is only set aside, as `--bless` may not be what made it.
fn clear(leftover: &Leftover) -> Result<Option<String>, Error> {
    let (path, done) = match leftover {
        Leftover::Rows(..) => return Ok(None),
        Leftover::Trace(path) => (path, fs::remove_file(path).map(|()| "removed".to_owned())),
        Leftover::LooseTrace(path) => {
            let names = (1..).map(|number| path.with_added_extension(format!("{number}.old")));
            let name = names
                .into_iter()
                .find(|name| !name.exists())
                .expect("there is no last name");
            (
                path,
                fs::rename(path, &name).map(|()| format!("kept as {}", name.display())),
            )
        }
    };
    let done = done.map_err(|cause| Error::writing(path, cause))?;
    Ok(Some(format!(
        "{} belongs to no scenario, and is {done}",
        path.display()
    )))
}
