//! The one way in which a file is written.
//!
//! [`Outputs::open`] refuses a file that the command uses otherwise, and one that is not of the
//! [`Kind`] to be written. What is then written takes the file's place whole, or not at all.
//!
//! ```
//! use soarlet_model::output::{Outputs, kind};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("notes.md");
//! std::fs::write(&path, "My notes")?;
//! assert!(Outputs::default().open(&path, &kind::MARKDOWN).is_err());
//! # Ok::<(), std::io::Error>(())
//! ```

pub mod kind;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{self, Path, PathBuf};

use same_file::{Handle, is_same_file};
use soarlet_lang::Rule;
use tempfile::TempPath;

pub use kind::Kind;

use crate::Error;
use crate::files::open_text;

/// A file is known by this much of it.
const HEAD_BYTES: u64 = 16 << 20;

/// The files that a command has in use: those that it reads, and those that it has opened to write.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    in_use: Vec<PathBuf>,
}

impl Outputs {
    /// Those of a command that reads these files.
    pub fn sparing(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            in_use: inputs.into_iter().map(Into::into).collect(),
        }
    }

    /// Makes sure that `path` may be written, and changes nothing yet.
    pub fn open(&mut self, path: &Path, kind: &Kind) -> Result<Output, Error> {
        let unwritable = |cause| Error::writing(path, cause);
        let output = |file, place| Output {
            path: path.to_owned(),
            file,
            place,
        };
        self.check(path)?;
        if let Some(file) = stream(path).map_err(unwritable)? {
            return Ok(output(file, None));
        }
        if !is_replaceable(path, kind).map_err(unwritable)? {
            let problem = format!("it exists, and is not {}", kind.name);
            return Err(Error::writing(path, problem).help("name another file, or delete this one"));
        }
        // A link is written through.
        let place = match path.exists() {
            true => path.canonicalize(),
            false => path::absolute(path),
        };
        let place = place.map_err(unwritable)?;
        let nearest_folder = place.ancestors().skip(1).find(|folder| folder.exists());
        let file = tempfile::tempfile_in(nearest_folder.unwrap_or(&place)).map_err(unwritable)?;
        self.in_use.push(place.clone());
        Ok(output(file, Some(place)))
    }

    /// [`open`](Self::open), for an option that need not be given.
    pub fn optional(&mut self, path: Option<&Path>, kind: &Kind) -> Result<Option<Output>, Error> {
        path.map(|path| self.open(path, kind)).transpose()
    }

    /// Refuses a file that is in use, under any of its names.
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        let full_path = path::absolute(path).map_err(|cause| Error::writing(path, cause))?;
        let is_file = path.is_file();
        let is_it = |used: &PathBuf| {
            *used == full_path
                || is_file && used.is_file() && is_same_file(used, path).unwrap_or(false)
        };
        match self.in_use.iter().any(is_it) {
            true => Err(Error::writing(
                path,
                "this command reads it, or writes something else to it",
            )
            .help("name another file")),
            false => Ok(()),
        }
    }
}

/// Opens what is added to and never replaced: a pipe, a device, a file that a shell has made this
/// program's own output, and the summary that the steps of a GitHub job share.
fn stream(path: &Path) -> io::Result<Option<File>> {
    if path.is_file() {
        let summary = std::env::var_os("GITHUB_STEP_SUMMARY").map(Handle::from_path);
        let shared = [Handle::stdout(), Handle::stderr()]
            .into_iter()
            .chain(summary);
        let file = Handle::from_path(path)?;
        return match shared.flatten().position(|shared| shared == file) {
            // A copy of the handle shares its place in the file with what is printed.
            Some(0) => Handle::stdout()?.as_file().try_clone().map(Some),
            Some(1) => Handle::stderr()?.as_file().try_clone().map(Some),
            Some(_) => File::options().append(true).open(path).map(Some),
            None => Ok(None),
        };
    }
    path.exists()
        .then(|| File::options().write(true).open(path))
        .transpose()
}

fn is_replaceable(path: &Path, kind: &Kind) -> io::Result<bool> {
    if !path.exists() {
        return Ok(true);
    }
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut head = Vec::new();
    open_text(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head.is_empty() || (kind.is_one)(&String::from_utf8_lossy(&head)))
}

/// A file that is being written. Unless it is committed, it leaves nothing behind.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// A draft that has no name, or else a stream.
    file: File,
    /// Where the draft is to go.
    place: Option<PathBuf>,
}

impl Output {
    /// As the user named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether committing it would put an end to what a file holds.
    pub fn replaces_something(&self) -> bool {
        let earlier = self.place.as_ref().and_then(|place| place.metadata().ok());
        earlier.is_some_and(|file| file.len() > 0)
    }

    /// Writes all of it, and commits it.
    pub fn save(self, text: impl Display) -> Result<(), Error> {
        let mut out = BufWriter::new(&self);
        let written = write!(out, "{text}").and_then(|()| out.flush());
        drop(out);
        written.map_err(|cause| Error::writing(&self.path, cause))?;
        self.commit()
    }

    /// Puts what has been written in its place.
    pub fn commit(self) -> Result<(), Error> {
        self.stage()?.commit()
    }

    /// Has it complete on disk beside its place, so that several files can change together.
    pub fn stage(mut self) -> Result<Staged, Error> {
        let copy = |place: PathBuf| {
            let folder = place.parent().unwrap_or(&place);
            fs::create_dir_all(folder)?;
            let mut copy = tempfile::Builder::new().make_in(folder, |at| File::create_new(at))?;
            self.file.rewind()?;
            io::copy(&mut self.file, copy.as_file_mut())?;
            if let Ok(earlier) = place.metadata() {
                copy.as_file().set_permissions(earlier.permissions())?;
            }
            copy.as_file().sync_data()?;
            io::Result::Ok((copy.into_temp_path(), place))
        };
        match self.place.map(copy).transpose() {
            Ok(copy) => Ok(Staged {
                path: self.path,
                copy,
            }),
            Err(cause) => Err(Error::writing(&self.path, cause)),
        }
    }
}

impl Write for &Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.file).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (&self.file).flush()
    }
}

/// An [`Output`] that needs only to be renamed.
pub struct Staged {
    path: PathBuf,
    copy: Option<(TempPath, PathBuf)>,
}

impl Staged {
    /// Puts it in its place.
    pub fn commit(self) -> Result<(), Error> {
        let renamed = self
            .copy
            .map_or(Ok(()), |(copy, place)| copy.persist(place));
        renamed.map_err(|cause| Error::writing(&self.path, cause.error))
    }
}

/// Writes learned rules as Soar source. If there are none, earlier ones stay, and a note says so.
pub fn save_chunks(output: Output, chunks: &[Rule]) -> Result<Option<String>, Error> {
    if chunks.is_empty() && output.replaces_something() {
        return Ok(Some(format!(
            "nothing was learned, so {} is left as it was",
            output.path.display()
        )));
    }
    let rules = chunks.iter().map(|rule| format!("{rule}\n\n"));
    output.save(String::from_iter(rules)).map(|()| None)
}
