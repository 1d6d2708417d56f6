//! Which function each byte of code was written in, whatever the compiler inlined.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use addr2line::{Context, gimli};

use crate::{Error, Firmware, Kind, Machine, Part, Sources, Symbol, name};

/// The kernel's ways to read and write a word. Where they are inlined they are operators, like
/// those of `core`, and count as code of the function that uses them.
const OPERATOR_FILES: [&str; 2] = ["kernel/src/heap/record.rs", "kernel/src/word.rs"];
const OPERATOR_METHODS: [&str; 4] = ["::load", "::store", "::load_field", "::store_field"];

/// A function of the source, with its closures and all its copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// As a [`Symbol`]'s.
    pub name: String,
    /// As a [`Symbol`]'s.
    pub module: String,
    /// From the root of the checkout, and empty if the image does not say.
    pub file: String,
    /// Changes with any edit to its code.
    pub fingerprint: Option<u32>,
    /// Whose it is.
    pub part: Part,
}

impl Function {
    /// Whether it is one of `core`'s or only reaches a word, and so is charged only where it is called.
    pub fn is_operator(&self) -> bool {
        is_operator(&self.name, &self.file)
    }
}

/// A line of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Its index in [`SourceMap::functions`].
    pub function: usize,
    /// Zero if it is not known.
    pub line: u32,
}

/// Neighbouring instructions that come from one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// Where they are while the firmware runs.
    pub addresses: Range<u32>,
    /// The index in [`Firmware::symbols`] of what holds them.
    pub symbol: usize,
    /// That symbol's function, then each that was inlined on the way here. Never empty.
    pub frames: Vec<Frame>,
}

impl Stretch {
    /// Where it was written.
    pub fn written_at(&self) -> Frame {
        self.frames[self.frames.len() - 1]
    }
}

/// All the code of a firmware, by where it was written. Without DWARF, that is its symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// In the order in which the stretches first name them.
    pub functions: Vec<Function>,
    /// By address. They cover every byte of code once.
    pub stretches: Vec<Stretch>,
}

type Reader<'a> = gimli::EndianSlice<'a, gimli::RunTimeEndian>;

struct Builder<'a> {
    map: SourceMap,
    context: Context<Reader<'a>>,
    sources: Sources<'a>,
    by_name: HashMap<String, usize>,
    /// The name of each mangled one, and none for an operator.
    inlined: HashMap<&'a [u8], Option<String>>,
}

impl SourceMap {
    /// Reads the ELF file that gave `firmware`.
    pub fn parse(file: &[u8], firmware: &Firmware) -> Result<Self, Error> {
        Self::read(file, firmware).map_err(|error| Error::Malformed(format!("its DWARF: {error}")))
    }

    fn read(file: &[u8], firmware: &Firmware) -> gimli::Result<Self> {
        let endian = match firmware.machine {
            Machine::H8 => gimli::RunTimeEndian::Big,
            Machine::Arm => gimli::RunTimeEndian::Little,
        };
        let dwarf = gimli::Dwarf::load(|id| {
            let bytes = crate::section(file, id.name()).unwrap_or_default();
            gimli::Result::Ok(Reader::new(bytes, endian))
        })?;
        let mut builder = Builder {
            map: Self::default(),
            context: Context::from_dwarf(dwarf)?,
            sources: Sources::of(file).unwrap_or_default(),
            by_name: HashMap::new(),
            inlined: HashMap::new(),
        };
        for (index, symbol) in firmware.symbols.iter().enumerate() {
            let end = symbol.address + symbol.size;
            for address in (symbol.address..end)
                .step_by(2)
                .filter(|_| symbol.kind == Kind::Code)
            {
                let (frames, addresses) = (
                    builder.frames(symbol, address)?,
                    address..end.min(address.saturating_add(2)),
                );
                match builder.map.stretches.last_mut() {
                    Some(last) if last.symbol == index && last.frames == frames => {
                        last.addresses.end = addresses.end
                    }
                    _ => builder.map.stretches.push(Stretch {
                        addresses,
                        symbol: index,
                        frames,
                    }),
                }
            }
        }
        Ok(builder.map)
    }

    /// Gives the lines their numbers in `now`, which differs from `built_from` in comments alone.
    pub fn renumber(&mut self, built_from: &Sources, now: &Sources) {
        for frame in self.stretches.iter_mut().flat_map(|it| &mut it.frames) {
            let moved = built_from.line_in(now, &self.functions[frame.function].file, frame.line);
            frame.line = moved.unwrap_or(frame.line);
        }
    }

    /// The stretch that holds an address.
    pub fn stretch_at(&self, address: u32) -> Option<&Stretch> {
        let index = self
            .stretches
            .partition_point(|it| it.addresses.end <= address);
        self.stretches
            .get(index)
            .filter(|it| it.addresses.contains(&address))
    }

    /// Such as `soarlet_kernel::io::Agent::add_input (kernel/src/io.rs:37)`.
    pub fn describe(&self, frame: Frame) -> String {
        let Function { name, file, .. } = &self.functions[frame.function];
        match frame.line {
            _ if file.is_empty() => name.clone(),
            0 => format!("{name} ({file})"),
            line => format!("{name} ({file}:{line})"),
        }
    }

    /// The bytes of code that each function was charged, by name.
    pub fn bytes(&self) -> BTreeMap<&str, u32> {
        let mut bytes = BTreeMap::new();
        for stretch in &self.stretches {
            let function = &self.functions[stretch.written_at().function];
            *bytes.entry(&*function.name).or_default() += stretch.addresses.len() as u32;
        }
        bytes
    }

    /// The bytes of code in one part.
    pub fn text(&self, part: Part) -> u32 {
        let is_its = |it: &&Stretch| self.functions[it.written_at().function].part == part;
        self.stretches
            .iter()
            .filter(is_its)
            .map(|it| it.addresses.len() as u32)
            .sum()
    }
}

impl Builder<'_> {
    fn frames(&mut self, symbol: &Symbol, address: u32) -> gimli::Result<Vec<Frame>> {
        let mut inner = self.context.find_frames(address.into()).skip_all_loads()?;
        let mut found = Vec::new();
        while let Some(frame) = inner.next()? {
            let (file, line) = frame.location.map_or((None, None), |it| (it.file, it.line));
            let mangled = frame.function.map_or(&[][..], |it| it.name.slice());
            found.push((
                mangled,
                file.unwrap_or_default().to_owned(),
                line.unwrap_or(0),
            ));
        }
        let (_, file, line) = found.pop().unwrap_or_default();
        let function = self.function(without_closures(&symbol.name), &file, symbol.part);
        let mut frames = vec![Frame { function, line }];
        for (mangled, file, line) in found.into_iter().rev() {
            let name = self.inlined.entry(mangled).or_insert_with(|| {
                let name = name::demangle(&String::from_utf8_lossy(mangled));
                (!is_operator(&name, &file)).then(|| without_closures(&name).to_owned())
            });
            if let Some(name) = name.clone() {
                let function = self.function(&name, &file, symbol.part);
                frames.pop_if(|caller| caller.function == function);
                frames.push(Frame { function, line });
            }
        }
        Ok(frames)
    }

    /// The index of a function. One whose name tells no part belongs to `part`.
    fn function(&mut self, name: &str, file: &str, part: Part) -> usize {
        let functions = &mut self.map.functions;
        let index = *self.by_name.entry(name.to_owned()).or_insert_with(|| {
            functions.push(Function {
                name: name.to_owned(),
                module: name::module(name),
                file: String::new(),
                fingerprint: None,
                part: name::part(name).unwrap_or(part),
            });
            functions.len() - 1
        });
        let function = &mut functions[index];
        if function.fingerprint.is_none() && !file.is_empty() {
            function.file = file.trim_start_matches("./").to_owned();
            let own_name = name.rsplit("::").next().unwrap_or(name);
            function.fingerprint = self.sources.function(&function.file, own_name);
        }
        index
    }
}

fn without_closures(name: &str) -> &str {
    name.split_once("::{")
        .map_or(name, |(function, _)| function)
}

/// The files of `core` and of other people's crates have absolute paths.
fn is_operator(name: &str, file: &str) -> bool {
    file.starts_with('/')
        || name::part(name).is_none()
        || OPERATOR_FILES.iter().any(|path| file.ends_with(path))
        || OPERATOR_METHODS.iter().any(|method| name.ends_with(method))
}
