//! Standard output, standard error, and the files that options name.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use soarlet::Error;

/// Prints on standard output. A reader that has gone away changes no verdict.
pub fn print(text: impl Display) -> Result<(), Error> {
    match write_to(io::stdout(), text) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(unprintable(cause)),
        _ => Ok(()),
    }
}

pub fn unprintable(cause: io::Error) -> Error {
    Error::writing(Path::new("to standard output"), cause)
}

/// Prints whole lines on standard error.
pub fn tell(text: impl Display) {
    let text = text.to_string();
    if !text.is_empty() {
        let _ = writeln!(io::stderr(), "{}", text.trim_end());
    }
}

/// Makes a file, and any folders on the way to it.
pub fn create(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    File::create(path)
}

pub fn save(path: &Path, text: impl Display) -> Result<(), Error> {
    let saved = create(path).and_then(|file| write_to(file, text));
    saved.map_err(|cause| Error::writing(path, cause))
}

fn write_to(out: impl Write, text: impl Display) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write!(out, "{text}")?;
    out.flush()
}
