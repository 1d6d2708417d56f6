//! An agent as Rust constants, for firmware.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fmt, fs, io};

use soarlet_agent::{Agent, Configuration, Options};
use soarlet_kernel::brick;
use soarlet_lang::Program;

use crate::error::Error;

/// The largest heap that 16-bit words can address. The firmware's buffer sets the real one.
const LARGEST: Configuration = Configuration::Brick { floor: 0x8000 };
const WORDS_IN_A_LINE: usize = 12;

/// An agent's image and names. It displays as Rust source for `soarlet-embed`.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The top of its heap.
    pub words: Vec<u16>,
    /// Its symbolic constants, with their words.
    pub names: Vec<(String, i16)>,
    /// Complete messages about the rules that would fault if they fired there.
    pub warnings: Vec<String>,
}

impl Compiled {
    /// Compiles rules for 16-bit words.
    pub fn new(program: &Program, options: &Options) -> Result<Self, Error> {
        let agent = Agent::new(program, options, LARGEST)?;
        Ok(Self {
            words: agent
                .first_image()
                .expect("it has 16-bit words")
                .words
                .clone(),
            names: agent.symbols(),
            warnings: agent.host_only().iter().map(ToString::to_string).collect(),
        })
    }

    /// The constant of each name that can be spelt as one. Where two would share it, it is for the
    /// one in lower case with hyphens, and the others have a number after it.
    fn constants(&self) -> BTreeMap<String, i16> {
        let is_usual = |name: &str| {
            name.chars()
                .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
        };
        let mut names = Vec::from_iter(&self.names);
        names.sort_by_key(|(name, _)| (!is_usual(name), name));
        let mut constants = BTreeMap::new();
        for (name, word) in names {
            let parts = name
                .split(|c: char| !c.is_ascii_alphanumeric())
                .filter(|part| !part.is_empty());
            let mut stem = Vec::from_iter(parts).join("_").to_ascii_uppercase();
            match stem.chars().next() {
                None => continue,
                Some('0'..='9') => stem.insert(0, '_'),
                Some(_) => {}
            }
            let numbered = (2..).map(|number| format!("{stem}_{number}"));
            let free = [stem.clone()]
                .into_iter()
                .chain(numbered)
                .find(|it| !constants.contains_key(it));
            constants.extend(free.map(|constant| (constant, *word)));
        }
        constants
    }
}

impl fmt::Display for Compiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNUSED: &str = "#[allow(dead_code, missing_docs)]\n#[rustfmt::skip]";
        writeln!(
            f,
            "// Written by soarlet from an agent's rules. Edit those, and build it again.\n"
        )?;
        writeln!(
            f,
            "{UNUSED}\npub const IMAGE: soarlet_embed::Image = soarlet_embed::Image {{"
        )?;
        writeln!(f, "    kernel: {:#010x},\n    words: &[", brick::VERSION)?;
        for line in self.words.chunks(WORDS_IN_A_LINE) {
            let words = Vec::from_iter(line.iter().map(|word| format!("{word:#06x},")));
            writeln!(f, "        {}", words.join(" "))?;
        }
        writeln!(
            f,
            "    ],\n}};\n\n{UNUSED}\npub mod names {{\n    use soarlet_embed::Name;\n"
        )?;
        for (constant, word) in self.constants() {
            writeln!(
                f,
                "    pub const {constant}: Name = Name::from_word({word});"
            )?;
        }
        writeln!(
            f,
            "}}\n\n{UNUSED}\npub const NAMES: &[(soarlet_embed::Name, &str)] = &["
        )?;
        for (name, word) in &self.names {
            writeln!(f, "    (soarlet_embed::Name::from_word({word}), {name:?}),")?;
        }
        writeln!(f, "];")
    }
}

/// For a build script: compiles the agent in `NAME.soar` to `NAME.rs` in `OUT_DIR`, and has cargo
/// run the script again when one of the agent's files changes.
pub fn build(agent: impl AsRef<Path>) -> Result<(), Error> {
    let agent = agent.as_ref();
    let program = soarlet_lang::load(agent)?;
    let compiled = Compiled::new(&program, &Options::default())?;
    for file in program.files().flat_map(str::lines) {
        println!("cargo::rerun-if-changed={file}");
    }
    let warnings = program.warnings.iter().map(ToString::to_string);
    for warning in warnings.chain(compiled.warnings.clone()) {
        warning
            .lines()
            .for_each(|line| println!("cargo::warning={line}"));
    }
    let folder = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("it is not set"))?;
    let name = Path::new(agent.file_name().unwrap_or_default()).with_extension("rs");
    Ok(fs::write(
        Path::new(&folder).join(name),
        compiled.to_string(),
    )?)
}
