//! Compiles a whole `no_std` Rust program for the H8/300 of the LEGO RCX.
//!
//! Neither rustc nor LLVM knows that chip. So rustc builds for `msp430-none-elf`, which also has
//! 16-bit pointers, and [`compile`] takes the LLVM IR text from there to an ELF image:
//!
//! 1. `ir` reads the text, and refuses by name whatever it does not know;
//! 2. `program` gathers what the entry point needs, and `select` chooses instructions for it;
//! 3. `allocate` gives out registers, and with them each function's own calling convention;
//! 4. `optimize` removes what has become redundant;
//! 5. `link` orders blocks and functions, adds the start-up code and writes the file.
//!
//! Each instruction keeps its `origin` throughout, and the file gives them as DWARF.

mod allocate;
mod graph;
mod h8;
mod ir;
mod link;
mod narrow;
mod optimize;
mod origin;
mod page;
mod plan;
mod profile;
mod program;
mod random;
mod select;
mod symbol;

pub use plan::Plan;
pub use profile::Probes;

/// The function that the start-up code goes on to, and the one that a panic calls.
const MAIN: &str = "firmware_main";
const ABORT: &str = "firmware_abort";

/// What an image holds besides its program.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// That of an earlier build, so that the functions which have not changed keep their code.
    pub plan: Option<&'a Plan>,
    /// The address of `__heap_end`.
    pub heap_end: u16,
    /// What is known of the program.
    pub tuning: Tuning<'a>,
}

/// What the compiler cannot find out about a program. A function is named by any segments of
/// its path, and the first row that fits it counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning<'a> {
    /// How much the speed of functions matters. At 1, ten states in each call are worth a byte.
    /// The others are made as small as can be.
    pub weights: &'a [(&'a str, f32)],
    /// What [`Probes::profile`] gave for an earlier build. Its weights replace those above zero.
    /// The functions that fetch the most run from on-chip RAM, as far as the stack leaves room.
    pub profile: &'a str,
    /// Functions that go there first, however little the profile's runs did in them.
    pub on_chip: &'a [&'a str],
    /// Sections of code that only some agents run, each with the functions through which it is
    /// entered. They lie in this order at the bottom of the heap, and end where cells of 16 bytes do.
    pub optional: &'a [(&'static str, &'a [&'a str])],
    /// How many calls of some functions, taken together, can be under way at once. Every cycle
    /// of calls must go through one of them.
    pub recursion: &'a [(&'a [&'a str], usize)],
}

/// A compiled program.
#[derive(Debug)]
pub struct Image {
    /// An ELF executable for `EM_H8_300`.
    pub elf: Vec<u8>,
    /// Its code in assembly language, with each function's size and the deepest stack.
    pub listing: String,
    /// The most bytes that the stack can hold, an interrupt included.
    pub stack: usize,
    /// What the searches found.
    pub plan: Plan,
    /// Makes a profile of a run of it.
    pub probes: Probes,
}

/// Why a program cannot be compiled.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The IR uses something outside the known subset.
    #[error("line {line} of the IR: {what} is not supported on the H8/300")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// What was found.
        what: String,
    },
    /// A function asks for something that cannot be compiled.
    #[error("`{name}` has {what}, which is not supported on the H8/300")]
    Function {
        /// The function.
        name: String,
        /// What was found.
        what: String,
    },
    /// Something is used and never defined.
    #[error("`{name}` is not defined")]
    Undefined {
        /// The function or the static.
        name: String,
    },
    /// The depth of the stack has no bound.
    #[error("`{name}` is part of a recursion that has no stated limit")]
    Recursion {
        /// A function in the cycle of calls.
        name: String,
    },
    /// [`Tuning::optional`] names a function that the program lacks.
    #[error("no function `{name}` is there to be placed: it is gone or inlined")]
    Tuning {
        /// As it was given.
        name: String,
    },
    /// The stack does not fit in on-chip RAM.
    #[error("the stack can grow {excess} bytes too deep for the chip, by way of {path}")]
    TooDeep {
        /// By how many bytes.
        excess: usize,
        /// The functions, from the outermost, each with its bytes.
        path: String,
    },
    /// The program does not fit the brick.
    #[error("the image is {excess} bytes too large for the brick")]
    TooLarge {
        /// By how many bytes.
        excess: usize,
    },
    /// The source lines cannot be written.
    #[error(transparent)]
    Dwarf(#[from] gimli::write::Error),
    /// The file cannot be written.
    #[error(transparent)]
    Elf(#[from] object::build::Error),
}

/// Compiles one module that holds a whole program, starting at `firmware_main`.
///
/// The same text and options always give the same image.
pub fn compile(ir: &str, options: Options) -> Result<Image, Error> {
    let mut symbols = symbol::Symbols::default();
    let (mut module, metadata) = ir::parse(ir, &mut symbols)?;
    module.functions.extend(
        ir::parse(include_str!("runtime.ll"), &mut symbols)?
            .0
            .functions,
    );
    ir::sink(&mut module.functions);
    ir::find_ranges(&mut module.functions);
    let mut program = program::gather(module, &mut symbols)?;
    page::move_to_page(&mut program, &symbols);
    let functions = &mut program.functions;
    narrow::narrow(functions);
    for function in functions.iter_mut() {
        let is_named = |name: &&str| symbols.is_named(function.symbol, name);
        let weight = options.tuning.weights.iter().find(|row| is_named(&row.0));
        let recursion = (options.tuning.recursion.iter()).find(|row| row.0.iter().any(is_named));
        function.weight = weight.map_or(0.0, |row| row.1);
        function.nesting = recursion.map_or(1, |row| row.1);
    }
    let probes = profile::apply(options.tuning.profile, functions, &metadata, &symbols);
    h8::find_rare_calls(functions);
    let mut plan = options.plan.cloned().unwrap_or_default();
    allocate::allocate(functions, &symbols, &mut plan).map_err(|index| Error::Function {
        name: symbols.demangled(functions[index].symbol),
        what: "a need for more than seven registers at once".to_owned(),
    })?;
    optimize::optimize(functions);
    link::link(program, &mut symbols, &metadata, options, plan, probes)
}
