//! The list of sources that an image carries.

use std::collections::BTreeMap;

/// What some sources say, apart from their comments.
///
/// As text it is a line `sources FINGERPRINT`, then for each file `file PATH`, a line `code` with a
/// `#` for each of its lines that holds code and a `.` for each other, and `fn NAME FINGERPRINT`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources<'a> {
    /// Changes with any edit to the code.
    pub fingerprint: &'a str,
    code: BTreeMap<&'a str, &'a str>,
    functions: BTreeMap<(&'a str, &'a str), u32>,
}

impl<'a> Sources<'a> {
    /// The section of an ELF file that holds the text.
    pub const SECTION: &'static str = ".soarlet.sources";

    /// Those that an ELF file was built from, if it says.
    pub fn of(file: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(crate::section(file, Self::SECTION)?);
        text.ok().map(Self::parse)
    }

    /// Reads the text.
    pub fn parse(text: &'a str) -> Self {
        let (mut sources, mut file) = (Self::default(), "");
        for line in text.lines() {
            match line.split_once(' ') {
                Some(("sources", fingerprint)) => sources.fingerprint = fingerprint,
                Some(("file", path)) => file = path,
                Some(("code", lines)) => _ = sources.code.insert(file, lines),
                Some(("fn", rest)) => {
                    sources
                        .functions
                        .extend(rest.split_once(' ').and_then(|(name, digits)| {
                            Some(((file, name), u32::from_str_radix(digits, 16).ok()?))
                        }))
                }
                _ => {}
            }
        }
        sources
    }

    /// The fingerprint of a function, which it shares with its namesakes in the file.
    pub(crate) fn function(&self, file: &str, name: &str) -> Option<u32> {
        self.functions.get(&(file, name)).copied()
    }

    /// Where a line of code is in `other`, which differs from these sources in comments alone.
    pub(crate) fn line_in(&self, other: &Sources, file: &str, line: u32) -> Option<u32> {
        let (here, there) = (self.code.get(file)?, other.code.get(file)?);
        let rank = here.get(..line as usize)?.matches('#').count();
        let (index, _) = there.match_indices('#').nth(rank.checked_sub(1)?)?;
        Some(index as u32 + 1)
    }
}
