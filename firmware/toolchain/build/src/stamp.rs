//! What an image says of how it was made, and whether a new build should replace it.

use object::build::elf::{Builder, SectionData};
use soarlet_elf::{Firmware, Machine, Sources, section};
use soarlet_lower::Plan;

use crate::Error;

const RUSTC: &str = ".soarlet.rustc";
const PLAN: &str = ".soarlet.plan";

/// Gives a linked image its build id, and adds what it was built from.
pub fn stamp(elf: &[u8], sources: &str, rustc: &str, plan: &Plan) -> Result<Vec<u8>, Error> {
    let firmware = Firmware::parse(elf)?;
    let [a, b, c, d] = crc32fast::hash(&firmware.image).to_le_bytes();
    let id = match firmware.machine {
        Machine::H8 => [b, a, d, c],
        Machine::Arm => [a, b, c, d],
    };
    let mut file = Builder::read(elf)?;
    let symbol = file.symbols.iter().find(|it| *it.name == *b"__build_id");
    let place = symbol.and_then(|it| Some((it.section?, it.st_value)));
    let (holder, address) = place.ok_or("`__build_id` is in no section")?;
    let holder = file.sections.get_mut(holder);
    let SectionData::Data(bytes) = &mut holder.data else {
        return Err("`__build_id` is not loaded".into());
    };
    bytes.to_mut()[(address - holder.sh_addr) as usize..][..4].copy_from_slice(&id);

    let plan = plan.to_string();
    for (name, text) in [(Sources::SECTION, sources), (RUSTC, rustc), (PLAN, &plan)] {
        let note = file.sections.add();
        (note.name, note.sh_type) = (name.into(), object::elf::SHT_PROGBITS);
        (note.data, note.sh_addralign) = (SectionData::Data(text.as_bytes().into()), 1);
    }
    let mut stamped = Vec::new();
    file.write(&mut stamped)?;
    Ok(stamped)
}

fn text<'a>(elf: &'a [u8], name: &str) -> &'a str {
    str::from_utf8(section(elf, name).unwrap_or_default()).unwrap_or_default()
}

/// The plan that an image was built by.
pub fn plan(elf: &[u8]) -> Plan {
    Plan::parse(text(elf, PLAN))
}

/// How a committed image stands to a new build.
#[derive(Debug, PartialEq, Eq)]
pub enum Standing<'a> {
    /// It has the same bytes, symbols and source lines.
    Same,
    /// It is whole, and was built from the same sources by this other compiler.
    OtherCompiler(&'a str),
    /// It was built from other sources.
    Stale,
    /// It is not what its sources and its compiler give.
    Different,
}

/// Compares a committed image with a new build.
pub fn standing<'a>(committed: &'a [u8], new: &[u8]) -> Result<Standing<'a>, Error> {
    let fingerprint = |elf| Sources::of(elf).map(|it| it.fingerprint.to_owned());
    if fingerprint(committed) != fingerprint(new) {
        return Ok(Standing::Stale);
    }
    let (firmware, rustc) = (Firmware::parse(committed)?, text(committed, RUSTC));
    let map = soarlet_images::source_map;
    Ok(if rustc != text(new, RUSTC) && is_whole(&firmware) {
        Standing::OtherCompiler(rustc)
    } else if firmware == Firmware::parse(new)? && map(committed)? == map(new)? {
        Standing::Same
    } else {
        Standing::Different
    })
}

/// Whether the build id is still the checksum of the other bytes.
fn is_whole(firmware: &Firmware) -> bool {
    let mut image = firmware.image.clone();
    for id in firmware.symbols.iter().filter(|it| it.name == "__build_id") {
        image[(id.address - firmware.load_address) as usize..][..4].fill(0);
    }
    crc32fast::hash(&image) == firmware.build_id
}
