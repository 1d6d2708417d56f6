//! Reading files, and replacing files atomically.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use tempfile::TempPath;

use crate::Error;

/// Opens a text file as UTF-8, following its byte-order mark if it has one.
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    Ok(DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(File::open(path)?))
}

/// Whether the name ends in this extension, in either letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The new contents of a file, complete on disk beside it but not yet in its place.
pub struct Staged {
    contents: TempPath,
    destination: PathBuf,
}

impl Staged {
    /// Copies `contents` to a hidden file in the folder of `destination`.
    pub fn new(destination: &Path, mut contents: impl Read) -> Result<Self, Error> {
        let mut stage = || {
            let folder = destination.parent().unwrap_or(Path::new(""));
            fs::create_dir_all(folder)?;
            let mut file = tempfile::Builder::new().make_in(folder, |at| File::create_new(at))?;
            io::copy(&mut contents, &mut file)?;
            file.as_file().sync_data()?;
            io::Result::Ok(file.into_temp_path())
        };
        Ok(Self {
            contents: stage().map_err(|cause| Error::writing(destination, cause))?,
            destination: destination.to_owned(),
        })
    }

    /// Puts it in its place.
    pub fn commit(self) -> Result<(), Error> {
        self.contents
            .persist(&self.destination)
            .map_err(|cause| Error::writing(&self.destination, cause.error))
    }
}

/// Reads a firmware file or a ROM dump, and refuses what is far too large to be one.
pub fn read_binary(path: &Path) -> Result<Vec<u8>, Error> {
    // Far more than an image with all its debugging information.
    const MAX_FILE_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
        .map_err(|cause| Error::reading(path, cause))?;
    match bytes.len() as u64 {
        MAX_FILE_BYTES => Err(Error::reading(path, "it is too large, at 64 MiB or more")),
        _ => Ok(bytes),
    }
}
