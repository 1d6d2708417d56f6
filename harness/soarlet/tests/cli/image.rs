//! A copy of the brick's ELF file, to alter as a faulty or a worse build would be.

use goblin::elf::Elf;
use soarlet::Scenario;
use soarlet::firmware::Firmwares;
use soarlet::targets::{self, RunOptions, TargetName};
use soarlet_elf::{Firmware, Symbol};

use crate::support::Project;

pub const NOP: [u8; 2] = [0x00, 0x00];
const JMP: [u8; 2] = [0x5a, 0x00];
const JSR: [u8; 2] = [0x5e, 0x00];

/// The places of fields in the entries of a 32-bit ELF file's tables, and the entries' sizes.
const ST_VALUE: (usize, usize) = (4, 16);
const ST_SIZE: (usize, usize) = (8, 16);
const P_FILESZ: (usize, usize) = (16, 32);
const P_MEMSZ: (usize, usize) = (20, 32);
const SH_SIZE: (usize, usize) = (20, 40);

pub struct Image {
    pub file: Vec<u8>,
    pub elf: Firmware,
    tables: Elf<'static>,
}

impl Image {
    pub fn new() -> Self {
        Self {
            file: soarlet_images::RCX.to_vec(),
            elf: Firmware::parse(soarlet_images::RCX).unwrap(),
            tables: Elf::parse(soarlet_images::RCX).unwrap(),
        }
    }

    /// The same code under another build id.
    pub fn of_another_build() -> Self {
        let mut image = Self::new();
        let id = image.elf.symbols.iter().find(|it| it.name == "__build_id");
        let address = id.unwrap().address as usize;
        let mut segments = image.tables.program_headers.iter();
        let segment = segments
            .find(|it| it.vm_range().contains(&address))
            .unwrap();
        image.file[segment.p_offset as usize + address - segment.p_vaddr as usize] ^= 1;
        image
    }

    /// The kernel's functions by their own cycles in the starter scenario, the busiest first.
    pub fn by_cycles(&self, starter: &Project) -> Vec<Symbol> {
        let scenario = Scenario::load(&starter.path("scenarios/bumper.toml")).unwrap();
        let options = RunOptions {
            measure: true,
            ..RunOptions::default()
        };
        let rcx = targets::open(TargetName::Rcx, &Firmwares::default()).unwrap();
        let outcome = rcx.run(&scenario, &options, &mut |_| Ok(())).unwrap();
        let profile = outcome.profile.unwrap();
        let cycles = profile.functions();
        let mut functions = Vec::from_iter(self.elf.functions().cloned());
        // Optional code is heap to this agent.
        let is_optional = |address| {
            self.elf
                .optional
                .iter()
                .any(|it| it.addresses.contains(&address))
        };
        functions.retain(|it| it.name.starts_with("soarlet_kernel::") && !is_optional(it.address));
        // These make the top state, before any cycle is counted.
        functions.retain(|it| !it.name.ends_with("push_state") && !it.name.ends_with("initialize"));
        functions.sort_by_key(|it| (std::cmp::Reverse(cycles.get(&*it.name)), it.size));
        functions
    }

    /// As a stripped build would be, whose code is charged to its symbols.
    pub fn without_lines(mut self) -> Self {
        let name = self.file.windows(11).rposition(|it| it == b".debug_info");
        self.file[name.unwrap()] = b'_';
        self
    }

    /// The words of a function.
    pub fn code(&mut self, function: &Symbol) -> &mut [[u8; 2]] {
        let address = function.address as usize;
        let mut sections = self.tables.section_headers.iter();
        let section = sections.find(|it| it.is_executable() && it.vm_range().contains(&address));
        let offset = section.map(|it| it.sh_offset as usize + address - it.sh_addr as usize);
        let bytes = &mut self.file[offset.unwrap()..][..function.size as usize];
        bytes.as_chunks_mut().0
    }

    /// Sends the calls of `callee` through `detour`, whose code gives way to a row of `nop`s.
    pub fn slow(&mut self, callee: &Symbol, detour: &Symbol) {
        let [from, to] = [callee, detour].map(|it| (it.address as u16).to_be_bytes());
        for function in Vec::from_iter(self.elf.functions().cloned()) {
            let code = self.code(&function);
            for at in 1..code.len() {
                if code[at - 1..=at] == [JSR, from] {
                    code[at] = to;
                }
            }
        }
        let code = self.code(detour);
        code.fill(NOP);
        *code.last_chunk_mut().unwrap() = [JMP, from];
    }

    /// Lengthens the last function of the image by bytes that never run, and gives its name.
    pub fn grow(&mut self, bytes: u32) -> String {
        let last = self
            .elf
            .functions()
            .filter(|it| it.section == ".start")
            .last()
            .unwrap()
            .clone();
        let end = u64::from(last.address + last.size);
        let Elf {
            header,
            program_headers,
            section_headers,
            syms,
            ..
        } = &self.tables;
        let symbol = syms
            .iter()
            .position(|it| it.st_size > 0 && it.st_value + it.st_size == end);
        let segment = program_headers
            .iter()
            .position(|it| it.p_vaddr + it.p_filesz == end);
        let section = section_headers
            .iter()
            .position(|it| it.sh_addr + it.sh_size == end);
        for (table, entry, field) in [
            (self.symbol_table(), symbol, ST_SIZE),
            (header.e_phoff, segment, P_FILESZ),
            (header.e_phoff, segment, P_MEMSZ),
            (header.e_shoff, section, SH_SIZE),
        ] {
            self.add(table, entry.unwrap(), field, bytes);
        }
        last.name
    }

    /// Leaves the stack only this many bytes.
    pub fn limit_stack(&mut self, bytes: u32) {
        let Elf { syms, strtab, .. } = &self.tables;
        let symbol = syms
            .iter()
            .position(|it| &strtab[it.st_name] == "__stack_start");
        let excess = self.elf.stack.len() as u32 - bytes;
        self.add(self.symbol_table(), symbol.unwrap(), ST_VALUE, excess);
    }

    fn symbol_table(&self) -> u64 {
        let mut sections = self.tables.section_headers.iter();
        let table = sections.find(|it| it.sh_type == goblin::elf::section_header::SHT_SYMTAB);
        table.unwrap().sh_offset
    }

    fn add(&mut self, table: u64, entry: usize, (field, size): (usize, usize), amount: u32) {
        let at = table as usize + entry * size + field;
        let field = self.file[at..].first_chunk_mut().unwrap();
        *field = (u32::from_be_bytes(*field) + amount).to_be_bytes();
    }
}
