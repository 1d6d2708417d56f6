//! Reading files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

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
