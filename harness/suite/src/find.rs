//! Finding scenario files, and the traces and baseline that belong to each.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use soarlet_model::Error;
use soarlet_model::files::has_extension;
use walkdir::{DirEntry, WalkDir};

const SCENARIOS: &str = "scenarios";
const TRACES: &str = "traces";
const BASELINE: &str = "baseline.csv";
/// TOML files that may lie among scenarios.
const MANIFESTS: [&str; 2] = ["Cargo.toml", "pyproject.toml"];

/// A scenario file, and its place among traces and baselines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Located {
    /// The file, as the user's paths lead to it.
    pub path: PathBuf,
    /// What reports call it.
    pub name: String,
    /// Its path below `scenarios/` without the extension, which the baseline knows it by.
    pub(super) key: String,
    pub(crate) traces: PathBuf,
    /// The full path of the folder that keys start from.
    pub(crate) root: PathBuf,
    /// The full path of the folder that it was found in, if all that is there was asked for.
    pub(crate) searched: Option<PathBuf>,
}

impl Located {
    fn new(path: &Path, full_path: &Path, searched: Option<PathBuf>) -> Self {
        let folder = full_path.parent().unwrap_or(full_path);
        let is_scenarios = |folder: &&Path| folder.file_name() == Some(OsStr::new(SCENARIOS));
        let scenarios = folder.ancestors().find(is_scenarios);
        let home = scenarios.and_then(Path::parent).unwrap_or(folder);
        let root = scenarios.unwrap_or(folder);
        let below = full_path.strip_prefix(root);
        let key = slashed(&below.unwrap_or(full_path).with_extension(""));
        Self {
            path: path.to_owned(),
            name: key.clone(),
            key,
            traces: shortened(&home.join(TRACES)),
            root: root.to_owned(),
            searched,
        }
    }

    pub(super) fn baseline(&self) -> PathBuf {
        self.traces.join(BASELINE)
    }

    pub(crate) fn is_under_scenarios(&self) -> bool {
        self.root.ends_with(SCENARIOS)
    }

    /// Whether a scenario that shares this one's traces and baseline is there under `key`.
    pub(crate) fn has_sibling(&self, key: &str) -> bool {
        let home = self.traces.parent().unwrap_or(&self.traces);
        let folders = [home.join(SCENARIOS), home.to_owned()];
        let names = ["toml", "TOML"].map(|extension| format!("{key}.{extension}"));
        folders
            .iter()
            .any(|folder| names.iter().any(|name| folder.join(name).exists()))
    }

    /// Where its expected trace may be, with the place for a new one first.
    pub(super) fn trace_places(&self, sensor_log: Option<&Path>) -> Vec<PathBuf> {
        let mut places = vec![
            self.path.with_extension("csv"),
            self.traces.join(format!("{}.csv", self.key)),
        ];
        if self.is_under_scenarios() {
            places.reverse();
        }
        let log = sensor_log.and_then(|path| path.canonicalize().ok());
        let is_log = |place: &Path| log.is_some() && place.canonicalize().ok() == log;
        places.retain(|place| *place != self.baseline() && !is_log(place));
        places
    }
}

pub(crate) fn slashed(path: &Path) -> String {
    Vec::from_iter(path.iter().map(OsStr::to_string_lossy)).join("/")
}

/// A full path from the current folder, if it lies below that.
pub(crate) fn shortened(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).to_owned()
}

pub(crate) fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// The scenario files at or below `paths` whose names hold any of `filters`, each once, in order.
/// Finding none is an error, and so is a path or a filter that finds none.
pub fn find(paths: &[PathBuf], filters: &[String]) -> Result<Vec<Located>, Error> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for root in paths {
        let searched = root
            .canonicalize()
            .ok()
            .filter(|it| it.is_dir() && filters.is_empty());
        let by_stem = |entry: &DirEntry| (entry.path().with_extension(""), entry.path().to_owned());
        let walk = WalkDir::new(root).follow_links(true).sort_by_key(by_stem);
        let mut is_barren = true;
        for entry in walk.into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|cause| match (cause.path(), cause.io_error()) {
                (Some(path), Some(cause)) => Error::reading(path, cause),
                _ => Error::reading(root, cause),
            })?;
            let path = entry.path();
            let is_scenario = has_extension(path, "toml")
                && !MANIFESTS.iter().any(|name| entry.file_name() == *name);
            if entry.file_type().is_file() && (is_scenario || entry.depth() == 0) {
                is_barren = false;
                let full_path = path.canonicalize();
                let full_path = full_path.map_err(|cause| Error::reading(path, cause))?;
                if seen.insert(full_path.clone()) {
                    found.push(Located::new(path, &full_path, searched.clone()));
                }
            }
        }
        if is_barren {
            let problem = format!("there is no scenario in {}", root.display());
            return Err(Error::input(problem)
                .help("a scenario is a .toml file; `soarlet new DIR` writes one"));
        }
    }
    // Keys are unique only among scenarios that share a folder of traces.
    if found.iter().any(|one| one.traces != found[0].traces) {
        for located in &mut found {
            located.name = located.path.with_extension("").display().to_string();
        }
    }
    let places = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ");
    let is_unmatched = |part: &&String| !found.iter().any(|one| one.name.contains(*part));
    if let Some(filter) = filters.iter().find(is_unmatched) {
        let problem = format!("no scenario in {places} has `{filter}` in its name");
        return Err(Error::input(problem));
    }
    found.retain(|one| filters.is_empty() || filters.iter().any(|part| one.name.contains(part)));
    Ok(found)
}

/// The baseline that belongs to the current folder.
pub fn local_baseline() -> PathBuf {
    Path::new(TRACES).join(BASELINE)
}

/// One of several equal shares of a suite, written `I/N` with `I` from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// The whole suite.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Every `N`th scenario, from the `I`th.
    pub(super) fn of(self, scenarios: &[Located]) -> Vec<&Located> {
        let share = scenarios.iter().skip(self.index).step_by(self.count);
        share.collect()
    }

    /// Its `I` and its `N`.
    pub(super) fn numbers(self) -> (usize, usize) {
        (self.index + 1, self.count)
    }

    pub(super) fn is_whole(self) -> bool {
        self.count == 1
    }

    pub(super) fn is_first(self) -> bool {
        self.index == 0
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/');
        match numbers.map(|(index, count)| (index.parse::<usize>(), count.parse())) {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => Ok(Self {
                index: number - 1,
                count,
            }),
            _ => Err("write I/N, with I from 1 to N, such as 2/4"),
        }
    }
}
