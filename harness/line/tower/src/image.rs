//! Firmware as the ROM's loader takes it.

/// Where the loader puts an image.
pub const START: u16 = 0x8000;
/// Above this many bytes an image would overwrite the loader's own variables.
pub const MAX_BYTES: usize = 0xee5e - START as usize;
/// The loader sums, and searches, only so many.
pub const SUMMED_BYTES: usize = 0xcc00 - START as usize;
pub const UNLOCK_TEXT: &str = "Do you byte, when I knock?";

/// Why a file is no firmware for the RCX.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// A line that is no good S-record.
    #[error("line {line}: {problem}")]
    Record {
        /// From 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// S-records without the one that ends them.
    #[error("there is no end record (S7, S8 or S9): the file is empty or cut short")]
    Unfinished,
    /// An image of this many bytes.
    #[error(
        "the image is too large: it has {0} bytes, and the ROM's loader has room for {MAX_BYTES}"
    )]
    TooLarge(usize),
    /// The ROM would refuse to start it.
    #[error(
        "the image lacks the unlock text, so the ROM would not start it. Put `{UNLOCK_TEXT}` within \
         its first {SUMMED_BYTES} bytes, and not directly after a `D`"
    )]
    NoUnlockText,
    /// An entry point that is odd or outside the image.
    #[error(
        "the entry point {0:04x} is no instruction of the image. Link it to start at {START:04x}"
    )]
    Entry(u32),
}

/// Bytes from 8000 upward, which the ROM will accept and start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    bytes: Vec<u8>,
    entry: u16,
}

impl Image {
    /// Checks the size, the unlock text and the entry point.
    pub fn new(bytes: Vec<u8>, entry: u16) -> Result<Self, ImageError> {
        let image = Self { bytes, entry };
        let inside = usize::from(entry.wrapping_sub(START)) < image.bytes.len();
        if image.bytes.len() > MAX_BYTES {
            Err(ImageError::TooLarge(image.bytes.len()))
        } else if !image.has_unlock_text() {
            Err(ImageError::NoUnlockText)
        } else if !inside || !entry.is_multiple_of(2) {
            Err(ImageError::Entry(entry.into()))
        } else {
            Ok(image)
        }
    }

    /// Reads Motorola S-records. Gaps between them are zeros.
    pub fn from_srec(file: &[u8]) -> Result<Self, ImageError> {
        let (bytes, entry) = crate::srec::parse(file)?;
        Self::new(bytes, entry)
    }

    /// The image as S-records, for other downloaders.
    pub fn to_srec(&self) -> String {
        crate::srec::emit(&self.bytes, self.entry)
    }

    /// The bytes, from address 8000.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Where it starts.
    pub fn entry(&self) -> u16 {
        self.entry
    }

    pub(crate) fn sum(&self) -> u16 {
        (self.summed().iter()).fold(0, |sum, &byte| sum.wrapping_add(byte.into()))
    }

    fn summed(&self) -> &[u8] {
        &self.bytes[..self.bytes.len().min(SUMMED_BYTES)]
    }

    /// Searches as the ROM does, which gives no second look to the byte that breaks a match.
    fn has_unlock_text(&self) -> bool {
        let (text, mut matched) = (UNLOCK_TEXT.as_bytes(), 0);
        self.summed().iter().any(|&byte| {
            matched = if byte == text[matched] {
                matched + 1
            } else {
                0
            };
            matched == text.len()
        })
    }
}
