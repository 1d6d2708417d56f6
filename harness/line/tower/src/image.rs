//! Firmware as the ROM's loader takes it.

use std::ops::Range;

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
    /// An image that only the lack of data at these addresses makes too large.
    #[error(
        "the image has a gap from {:04x} to {:04x}. The ROM loads one run of bytes from {START:04x}, \
         so link what lies above the gap to be loaded behind the rest, and copied at start-up",
        .0.start,
        .0.end
    )]
    Gap(Range<u32>),
    /// An image with data at this address.
    #[error("the image has data at {0:04x}, below {START:04x}, where firmware must be linked")]
    BelowStart(u32),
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

    /// Joins parts, each with its address. Gaps between them are zeros.
    pub fn from_parts(mut parts: Vec<(u32, Vec<u8>)>, entry: u32) -> Result<Self, ImageError> {
        parts.retain(|(_, bytes)| !bytes.is_empty());
        parts.sort_by_key(|&(address, _)| address);
        let (mut end, mut gaps) = (u64::from(START), Vec::new());
        for &(address, ref bytes) in &parts {
            if address < START.into() {
                return Err(ImageError::BelowStart(address));
            }
            gaps.extend((end < address.into()).then_some(end as u32..address));
            end = end.max(u64::from(address) + bytes.len() as u64);
        }
        let length = (end - u64::from(START)) as usize;
        if length > MAX_BYTES {
            let would_fit = length - gaps.iter().map(Range::len).sum::<usize>() <= MAX_BYTES;
            return Err(match gaps.into_iter().max_by_key(Range::len) {
                Some(gap) if would_fit => ImageError::Gap(gap),
                _ => ImageError::TooLarge(length),
            });
        }
        let mut image = vec![0; length];
        for (address, bytes) in parts {
            image[address as usize - usize::from(START)..][..bytes.len()].copy_from_slice(&bytes);
        }
        Self::new(image, entry.try_into().or(Err(ImageError::Entry(entry)))?)
    }

    /// A stage of a download, whose entry point may lie in another.
    pub(crate) fn unchecked(bytes: Vec<u8>, entry: u16) -> Self {
        Self { bytes, entry }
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
