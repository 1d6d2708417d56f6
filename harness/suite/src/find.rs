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
    traces: PathBuf,
    under_scenarios: bool,
}

impl Located {
    fn new(path: &Path, full_path: &Path) -> Self {
        let folder = full_path.parent().unwrap_or(full_path);
        let is_scenarios = |folder: &&Path| folder.file_name() == Some(OsStr::new(SCENARIOS));
        let scenarios = folder.ancestors().find(is_scenarios);
        let home = scenarios.and_then(Path::parent).unwrap_or(folder);
        let below = full_path.strip_prefix(scenarios.unwrap_or(folder));
        let key = slashed(&below.unwrap_or(full_path).with_extension(""));
        Self {
            path: path.to_owned(),
            name: key.clone(),
            key,
            traces: shortened(&home.join(TRACES)),
            under_scenarios: scenarios.is_some(),
        }
    }

    pub(super) fn baseline(&self) -> PathBuf {
        self.traces.join(BASELINE)
    }

    /// Whether the scenario that shares this one's baseline under `key` is still there.
    pub(super) fn has_sibling(&self, key: &str) -> bool {
        let levels = self.key.split('/').count();
        let Ok(path) = self.path.canonicalize() else {
            return true;
        };
        let root = path.ancestors().nth(levels).unwrap_or(&path);
        let exists = |extension| root.join(format!("{key}.{extension}")).exists();
        exists("toml") || exists("TOML")
    }

    /// Where its expected trace may be, with the place for a new one first.
    pub(super) fn trace_places(&self, sensor_log: Option<&Path>) -> Vec<PathBuf> {
        let mut places = vec![
            self.path.with_extension("csv"),
            self.traces.join(format!("{}.csv", self.key)),
        ];
        if self.under_scenarios {
            places.reverse();
        }
        let log = sensor_log.and_then(|path| path.canonicalize().ok());
        let is_log = |place: &Path| log.is_some() && place.canonicalize().ok() == log;
        places.retain(|place| *place != self.baseline() && !is_log(place));
        places
    }
}

fn slashed(path: &Path) -> String {
    Vec::from_iter(path.iter().map(OsStr::to_string_lossy)).join("/")
}

/// A full path from the current folder, if it lies below that.
fn shortened(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).to_owned()
}

/// The scenario files at or below `paths` whose names hold any of `filters`, each once, in order.
/// Finding none is an error.
pub fn find(paths: &[PathBuf], filters: &[String]) -> Result<Vec<Located>, Error> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for root in paths {
        let by_stem = |entry: &DirEntry| (entry.path().with_extension(""), entry.path().to_owned());
        let walk = WalkDir::new(root).follow_links(true).sort_by_key(by_stem);
        for entry in walk.into_iter().filter_entry(is_visible) {
            let entry = entry.map_err(|cause| match (cause.path(), cause.io_error()) {
                (Some(path), Some(cause)) => Error::reading(path, cause),
                _ => Error::reading(root, cause),
            })?;
            let path = entry.path();
            let is_scenario = has_extension(path, "toml")
                && !MANIFESTS.iter().any(|name| entry.file_name() == *name);
            if entry.file_type().is_file() && (is_scenario || entry.depth() == 0) {
                let full_path = path.canonicalize();
                let full_path = full_path.map_err(|cause| Error::reading(path, cause))?;
                if seen.insert(full_path.clone()) {
                    found.push(Located::new(path, &full_path));
                }
            }
        }
    }
    // Keys are unique only among scenarios that share a folder of traces.
    if found.iter().any(|one| one.traces != found[0].traces) {
        for located in &mut found {
            located.name = located.path.with_extension("").display().to_string();
        }
    }
    let places = Vec::from_iter(paths.iter().map(|path| path.display().to_string())).join(", ");
    if found.is_empty() {
        return Err(
            Error::input(format_args!("there is no scenario in {places}"))
                .help("a scenario is a .toml file; `soarlet new DIR` writes one"),
        );
    }
    found.retain(|one| filters.is_empty() || filters.iter().any(|part| one.name.contains(part)));
    if found.is_empty() {
        let filters = filters.join("` or `");
        let problem = format!("no scenario in {places} has `{filters}` in its name");
        return Err(Error::input(problem));
    }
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
