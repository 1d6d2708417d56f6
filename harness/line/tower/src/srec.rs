//! Motorola S-records: `S`, a type digit, then in hexadecimal a count, an address, data and a sum.

use crate::image::START;
use crate::packet::sum;
use crate::{Image, ImageError};
use std::collections::BTreeMap;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// The header of LEGO's own firmware files. The usual downloaders leave out their closing zeros,
/// and check no sums, so those may never have been right.
const LEGO_HEADER: &[u8] = b"?LIB_VERSION_L00";
const BYTES_PER_RECORD: usize = 32;

enum Record {
    Header(Vec<u8>),
    Data(u32, Vec<u8>),
    /// The number of data records before it.
    Count(u32),
    End(u32),
}

impl Image {
    /// Reads Motorola S-records.
    pub fn from_srec(file: &[u8]) -> Result<Self, ImageError> {
        let (memory, entry) = parse(file)?;
        let parts = memory.into_iter().map(|(at, byte)| (at, vec![byte]));
        Self::from_parts(parts.collect(), entry)
    }

    /// The image as S-records, for other downloaders.
    pub fn to_srec(&self) -> String {
        emit(self.bytes(), self.entry())
    }
}

/// The byte at each address, and the entry point.
fn parse(file: &[u8]) -> Result<(BTreeMap<u32, u8>, u32), ImageError> {
    let file = String::from_utf8_lossy(file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file));
    let (mut memory, mut entry) = (BTreeMap::new(), None);
    let (mut records, mut legos, mut in_symbols) = (0, false, false);
    let lines = file.lines().flat_map(|line| line.split('\r'));
    for (line, text) in (1..).zip(lines) {
        let failed = |problem: &str| ImageError::Record {
            line,
            problem: problem.into(),
        };
        // DOS ends a file with Ctrl-Z, and objcopy can list symbols between two `$$` lines.
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\x1a');
        in_symbols ^= text.starts_with("$$");
        if text.is_empty() || in_symbols || text.starts_with("$$") {
            continue;
        }
        match record(text, !legos).map_err(failed)? {
            _ if entry.is_some() => return Err(failed("a record follows the end record")),
            Record::Header(name) => legos = name == LEGO_HEADER,
            Record::Data(address, data) => {
                records += 1;
                if address < START.into() {
                    return Err(failed(
                        "the address is below 8000, where firmware must be linked",
                    ));
                }
                for (address, byte) in (address..=u32::MAX).zip(data) {
                    if memory.insert(address, byte).is_some_and(|it| it != byte) {
                        return Err(failed("an earlier record has other data for this address"));
                    }
                }
            }
            Record::Count(count) if count == records => {}
            Record::Count(_) => return Err(failed("this is not the count of the data records")),
            Record::End(address) => entry = Some(address),
        }
    }
    while legos && memory.last_key_value().is_some_and(|(_, &byte)| byte == 0) {
        memory.pop_last();
    }
    match entry.ok_or(ImageError::Unfinished)? {
        // Tools that know of no entry point write zero.
        0 => Ok((memory, START.into())),
        entry => Ok((memory, entry)),
    }
}

fn record(text: &str, checked: bool) -> Result<Record, &'static str> {
    let [b'S' | b's', kind, digits @ ..] = text.as_bytes() else {
        return Err("this is no S-record. Firmware is an ELF file or S-records in plain text");
    };
    let address_bytes = match kind {
        b'0' | b'1' | b'5' | b'9' => 2,
        b'2' | b'6' | b'8' => 3,
        b'3' | b'7' => 4,
        _ => return Err("the type of an S-record is 0 to 3, or 5 to 9"),
    };
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let byte = |pair: &[u8]| Some((digit(pair[0])? << 4 | digit(*pair.get(1)?)?) as u8);
    let bytes: Option<Vec<u8>> = digits.chunks(2).map(byte).collect();
    let bytes = bytes.ok_or("the record is not made of pairs of hexadecimal digits")?;
    if bytes.len() < address_bytes + 2 || usize::from(bytes[0]) + 1 != bytes.len() {
        return Err("the record's length is not what its count says");
    }
    if checked && sum(&bytes) != 0xff && *kind != b'0' {
        return Err("the record's checksum is wrong: the file is damaged");
    }
    let (address, data) = bytes[1..bytes.len() - 1].split_at(address_bytes);
    let address = address
        .iter()
        .fold(0, |high, &low| high << 8 | u32::from(low));
    Ok(match kind {
        b'0' => Record::Header(data.to_vec()),
        b'1'..=b'3' => Record::Data(address, data.to_vec()),
        b'5' | b'6' => Record::Count(address),
        _ => Record::End(address),
    })
}

fn emit(bytes: &[u8], entry: u16) -> String {
    let record = |kind: char, address: u16, data: &[u8]| {
        let bytes = [&[data.len() as u8 + 3], &address.to_be_bytes()[..], data].concat();
        let digits: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        format!("S{kind}{digits}{:02X}\n", !sum(&bytes))
    };
    let chunks = bytes
        .chunks(BYTES_PER_RECORD)
        .zip((START..).step_by(BYTES_PER_RECORD));
    let data: String = chunks
        .map(|(data, address)| record('1', address, data))
        .collect();
    data + &record('9', entry, &[])
}
