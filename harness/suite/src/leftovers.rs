//! Traces and baseline rows whose scenario has been renamed or deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use soarlet_model::files::has_extension;
use soarlet_model::text::printable;
use soarlet_model::trace;
use walkdir::WalkDir;

use crate::baseline::Baselines;
use crate::find::{Located, is_visible, shortened, slashed};

/// Something stored that no run is compared with any more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leftover {
    /// A trace in a `traces` folder.
    Trace(PathBuf),
    /// A trace among scenarios, where it may also be a user's own.
    LooseTrace(PathBuf),
    /// A baseline, and the name that rows of it have.
    Rows(PathBuf, String),
}

/// Those of the folders in which every scenario was asked for.
pub(crate) fn find(scenarios: &[Located], baselines: &Baselines) -> BTreeSet<Leftover> {
    let owned = BTreeSet::from_iter(scenarios.iter().map(|it| (&it.traces, &*it.key)));
    let searches = scenarios
        .iter()
        .filter_map(|it| Some(((&it.root, it.searched.as_ref()?), it)));
    let mut leftovers = BTreeSet::new();
    for ((root, searched), located) in BTreeMap::from_iter(searches) {
        let is_left = |key: &str| {
            root.join(key)
                .parent()
                .is_some_and(|folder| folder.starts_with(searched))
                && !owned.contains(&(&located.traces, key))
                && !located.has_sibling(key)
        };
        let depth = if located.is_under_scenarios() {
            usize::MAX
        } else {
            1
        };
        leftovers.extend(traces(&located.traces, usize::MAX, &is_left).map(Leftover::Trace));
        leftovers.extend(traces(root, depth, &is_left).map(Leftover::LooseTrace));
        let baseline = located.baseline();
        let keys = baselines[&baseline].scenarios().filter(|key| is_left(key));
        leftovers.extend(keys.map(|key| Leftover::Rows(baseline.clone(), key.to_owned())));
    }
    leftovers
}

/// The traces below a folder whose keys are left over.
fn traces(
    folder: &Path,
    depth: usize,
    is_left: &impl Fn(&str) -> bool,
) -> impl Iterator<Item = PathBuf> {
    // A `scenarios` folder within has traces of its own.
    let walk = WalkDir::new(folder).max_depth(depth).into_iter();
    let walk = walk.filter_entry(|entry| {
        is_visible(entry)
            && (entry.depth() == 0 || !entry.path().with_file_name("scenarios").is_dir())
    });
    walk.flatten().filter_map(move |entry| {
        let path = entry.path();
        let key = slashed(&path.strip_prefix(folder).ok()?.with_extension(""));
        let is_trace = || path.is_file() && trace::Reader::open(path).is_ok();
        (has_extension(path, "csv") && is_left(&key) && is_trace()).then(|| shortened(path))
    })
}

impl fmt::Display for Leftover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self {
            Self::Trace(path) | Self::LooseTrace(path) => {
                format!("the trace {} belongs", path.display())
            }
            Self::Rows(path, key) => format!("the rows of `{key}` in {} belong", path.display()),
        };
        write!(
            f,
            "{} to no scenario; restore it, or clear up with `soarlet test --bless`",
            printable(&what)
        )
    }
}
