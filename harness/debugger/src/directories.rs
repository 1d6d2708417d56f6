//! The directory that paths start from: `cd`, `pushd`, `popd`, `pwd`, `dirs` and `ls`.

use std::io;
use std::path::{Path, PathBuf};

use soarlet_model::Error;

use super::line::unquoted;

/// The process's own directory is left alone, since a replay reads the scenario's files again.
#[derive(Default)]
pub(super) struct Directories {
    /// Empty for the one that the debugger started in.
    current: PathBuf,
    pushed: Vec<PathBuf>,
}

impl Directories {
    pub fn current(&self) -> &Path {
        &self.current
    }

    /// The path that `word` names, in quotes, bars or braces or without.
    pub fn path(&self, word: &str) -> PathBuf {
        let bare = word.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
        self.current.join(unquoted(bare.unwrap_or(word)))
    }

    pub fn change(&mut self, word: Option<&str>, push: bool) -> Result<String, Error> {
        let path = word.map_or_else(PathBuf::new, |word| self.path(word));
        if word.is_some() && !path.is_dir() {
            return Err(Error::reading(&path, "there is no such directory"));
        }
        let old = std::mem::replace(&mut self.current, path);
        self.pushed.extend(push.then_some(old));
        Ok(String::new())
    }

    pub fn pop(&mut self) -> Result<String, Error> {
        let empty = || Error::input("there has been no `pushd`");
        self.current = self.pushed.pop().ok_or_else(empty)?;
        Ok(String::new())
    }

    /// The current directory, and the `most` that were pushed last.
    pub fn show(&self, most: usize) -> Result<String, Error> {
        let all = [&self.current]
            .into_iter()
            .chain(self.pushed.iter().rev().take(most));
        all.map(|path| match Path::new(".").join(path).canonicalize() {
            Ok(full) => Ok(format!("{}\n", full.display())),
            Err(cause) => Err(Error::reading(path, cause)),
        })
        .collect()
    }

    pub fn list(&self) -> Result<String, Error> {
        let path = Path::new(".").join(&self.current);
        let name = |entry: io::Result<std::fs::DirEntry>| {
            let entry = entry?;
            let mark = if entry.path().is_dir() { "/" } else { "" };
            Ok(format!("{}{mark}", entry.file_name().display()))
        };
        let names = path.read_dir().and_then(|all| all.map(name).collect());
        let mut names: Vec<_> = names.map_err(|cause| Error::reading(&path, cause))?;
        names.sort();
        Ok(names.join("\n"))
    }
}
