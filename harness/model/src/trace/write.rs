//! Writing a trace. This is on the path of every decision, so it allocates nothing.

use std::io::{self, BufWriter, Write};

use super::COLUMNS;
use crate::Step;

/// Writes decisions as trace CSV.
pub struct Writer<W: Write> {
    out: BufWriter<W>,
}

impl<W: Write> Writer<W> {
    /// Starts a trace with its header.
    pub fn new(out: W) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(64 * 1024, out);
        writeln!(out, "{}", COLUMNS.join(","))?;
        Ok(Self { out })
    }

    /// Writes the rows of one decision, after its details if it has any.
    pub fn write(&mut self, step: &Step) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        let decision = digits.format(step.decision).as_bytes();
        for row in step.details.iter().chain(step.rows) {
            let out = &mut self.out;
            out.write_all(decision)?;
            out.write_all(b",")?;
            out.write_all(row.event.as_str().as_bytes())?;
            out.write_all(b",")?;
            if let Some(depth) = row.depth {
                out.write_all(itoa::Buffer::new().format(depth).as_bytes())?;
            }
            out.write_all(b",")?;
            write_field(out, &row.subject)?;
            out.write_all(b",")?;
            write_field(out, &row.value)?;
            out.write_all(b"\n")?;
        }
        Ok(())
    }

    /// Passes on what is buffered.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[inline]
pub(super) fn write_field(out: &mut impl Write, field: &str) -> io::Result<()> {
    let is_special = |byte| matches!(byte, b',' | b'"' | b'\r' | b'\n');
    if field.is_empty() {
        Ok(())
    } else if field.bytes().any(is_special) {
        write!(out, "\"{}\"", field.replace('"', "\"\""))
    } else {
        out.write_all(field.as_bytes())
    }
}
