//! Standard output and standard error.

use std::fmt::Display;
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

/// Exits with no message, and with what a shell gives for a program that SIGPIPE has ended.
pub fn end_on_closed_pipe() -> ! {
    std::process::exit(141)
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

fn write_to(out: impl Write, text: impl Display) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write!(out, "{text}")?;
    out.flush()
}
