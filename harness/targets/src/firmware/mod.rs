//! Firmware images: the built-in ones, and those that a user names in their place.

mod alterations;
mod heap;
mod memory;
mod rules;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ihex::Record;
use soarlet_elf::SourceMap;
use soarlet_model::Error;
use soarlet_model::TargetName;
use soarlet_model::board::{BOARDS, Board};
use soarlet_model::files::read_binary;

use crate::size::Size;
pub use rules::RuleSizes;

/// The lowest address of a 16-bit heap, where the RCX's RAM starts.
pub(crate) const LOWEST_FLOOR: u16 = 0x8000;

/// The ELF file of one board's firmware.
#[derive(Clone, Debug)]
pub struct Firmware {
    file: Arc<[u8]>,
    /// Read when it is first wanted.
    map: Arc<OnceLock<SourceMap>>,
    elf: soarlet_elf::Firmware,
    /// None for a built-in one.
    path: Option<PathBuf>,
}

impl Firmware {
    /// Reads an ELF file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let file = read_binary(path)?;
        let unreadable = |cause| Error::reading(path, cause);
        Ok(Self {
            elf: soarlet_elf::Firmware::parse(&file).map_err(unreadable)?,
            map: Arc::new(
                soarlet_images::source_map(&file)
                    .map_err(unreadable)?
                    .into(),
            ),
            file: file.into(),
            path: Some(path.to_owned()),
        })
    }

    /// The image that was committed for a target's board, unless its sources have changed since.
    pub fn built_in(target: TargetName) -> Result<Self, Error> {
        let no_board = || Error::input("`native` has no firmware").help("use --target rcx");
        let file = target.board().ok_or_else(no_board)?.image;
        soarlet_images::check_fresh(file).map_err(Error::target)?;
        Ok(Self {
            file: file.into(),
            map: Arc::default(),
            elf: soarlet_elf::Firmware::parse(file).map_err(Error::target)?,
            path: None,
        })
    }

    /// Its image as Intel HEX.
    pub fn to_hex(&self) -> String {
        const BYTES_IN_A_RECORD: usize = 16;
        let mut records = Vec::new();
        let addresses = (self.elf.load_address..).step_by(BYTES_IN_A_RECORD);
        for (address, bytes) in addresses.zip(self.elf.image.chunks(BYTES_IN_A_RECORD)) {
            let (offset, value) = (address as u16, bytes.to_vec());
            records.extend(
                (offset == 0 && address > 0)
                    .then_some(Record::ExtendedLinearAddress((address >> 16) as u16)),
            );
            records.push(Record::Data { offset, value });
        }
        records.push(Record::EndOfFile);
        ihex::create_object_file_representation(&records)
            .expect("the records are short, and end once")
    }

    /// The contents of its file.
    pub fn file(&self) -> &[u8] {
        &self.file
    }

    /// The board that it was built for.
    pub fn board(&self) -> &'static Board {
        let board = BOARDS
            .iter()
            .find(|board| board.machine == self.elf.machine);
        board.expect("every machine has a board")
    }

    /// The same on a real board, whose RAM may end before the emulated one's.
    fn on_real_board(mut self) -> Self {
        self.elf.heap.end = self.elf.heap.end.min(self.board().ram_end);
        self
    }

    /// Its bytes, by part, section, module and function.
    pub fn size(&self) -> Size {
        Size::of(&self.elf, self.source_map())
    }

    /// Where its code was written.
    pub(crate) fn source_map(&self) -> &SourceMap {
        self.map.get_or_init(|| {
            let map = soarlet_images::source_map(&self.file);
            map.expect("a built-in image has been read as it was built")
        })
    }

    /// The built-in image that it stands in for, if it is a user's.
    pub(crate) fn original(&self) -> Option<Self> {
        self.path
            .as_ref()
            .and_then(|_| Self::built_in(self.board().target).ok())
    }

    pub(crate) fn elf(&self) -> &soarlet_elf::Firmware {
        &self.elf
    }

    /// Adds to the account of a divergence where this firmware is not the built-in one.
    pub(crate) fn with_alterations(&self, how: String) -> String {
        match self.alterations() {
            Some(alterations) => format!("{how}\n{alterations}"),
            None => how,
        }
    }

    /// The error for a board that failed while it ran this firmware.
    pub(crate) fn failure(&self, cause: soarlet_link::Error) -> Error {
        match self.alterations() {
            Some(alterations) => Error::from(cause).help(alterations),
            None => cause.into(),
        }
    }
}

/// The firmware of each board.
#[derive(Clone, Debug, Default)]
pub struct Firmwares {
    named: BTreeMap<TargetName, Firmware>,
    /// That of `serial`, unless it is the usual one.
    real: Option<&'static Board>,
}

impl Firmwares {
    /// These files, each for the board that it was built for, and the built-in images for the rest.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut named = BTreeMap::new();
        for path in paths {
            let firmware = Firmware::read(path)?;
            let board = firmware.board().target;
            if named.insert(board, firmware).is_some() {
                let problem = format!("{} is a second firmware for {board}", path.display());
                return Err(Error::input(problem).help("give --firmware once for each board"));
            }
        }
        Ok(Self { named, real: None })
    }

    /// Puts a board behind `serial`.
    #[must_use]
    pub fn with_real(self, real: Option<&'static Board>) -> Self {
        Self { real, ..self }
    }

    /// That of a target.
    pub fn board(&self, target: TargetName) -> Option<&'static Board> {
        self.real
            .filter(|_| target == TargetName::Serial)
            .or(target.board())
    }

    /// The boards for which a file was named.
    pub fn boards(&self) -> impl Iterator<Item = TargetName> {
        self.named.keys().copied()
    }

    /// Refuses a named file that none of `targets` would run.
    pub fn check_used_by(&self, targets: &[TargetName]) -> Result<(), Error> {
        let is_unused = |board: &TargetName| {
            targets
                .iter()
                .flat_map(|&it| self.board(it))
                .all(|it| it.target != *board)
        };
        match self.boards().find(is_unused) {
            Some(board) => Err(Error::input(format_args!(
                "--firmware names an image for {board}, which is not among the targets"
            ))),
            None => Ok(()),
        }
    }

    /// What a target runs.
    pub fn get(&self, target: TargetName) -> Result<Firmware, Error> {
        let emulated = self.board(target).map_or(target, |board| board.target);
        let firmware = match self.named.get(&emulated) {
            Some(firmware) => firmware.clone(),
            None => Firmware::built_in(emulated)?,
        };
        Ok(match target {
            TargetName::Serial => firmware.on_real_board(),
            _ => firmware,
        })
    }
}
