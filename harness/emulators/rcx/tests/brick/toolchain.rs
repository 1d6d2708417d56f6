//! Building test programs with the GNU tools for the H8/300.

use soarlet_rcx::Brick;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");

/// Sets the serial port up as the ROM does: 2400 baud, odd parity, carrier on.
pub const SERIAL_ON: &str = "put 0xffb8,4; put 0xffd0,9; put 0xffd1,0x13; put 0xffd2,0x1a
    put 0xffd8,0x30; put 0xffd9,0xcf; put 0xffda,0x30";

const MACROS: &str = r"
    .macro put address,value
    mov.b #\value,r0l
    mov.b r0l,@\address
    .endm
    .macro putw address,value
    mov.w #\value,r0
    mov.w r0,@\address
    .endm
    .macro await bit,register
99: btst #\bit,@\register:8
    beq 99b
    .endm
    .macro idle
    bclr #7,@0xc4:8
98: sleep
    bra 98b
    .endm
    .global _start
_start:
";

/// Runs a command that must succeed, and returns its output.
pub fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success(),
        "{command:?}: {}\n{errors}",
        output.status
    );
    String::from_utf8_lossy(&output.stdout).into()
}

/// A program linked at 8000.
pub struct Program(TempDir);

impl Program {
    fn link(folder: TempDir, arguments: &[&str]) -> Self {
        run(Command::new("h8300-hms-gcc")
            .current_dir(&folder)
            .args(["-nostdlib", "-o", "coff", &format!("-T{PROGRAMS}/link.ld")])
            .args(arguments));
        Self(folder)
    }

    pub fn compile(name: &str, optimization: &str) -> Self {
        let (start, source) = (
            format!("{PROGRAMS}/start.s"),
            format!("{PROGRAMS}/{name}.c"),
        );
        let runtime = format!("{PROGRAMS}/runtime.c");
        Self::link(
            TempDir::new().unwrap(),
            &[optimization, &start, &source, &runtime],
        )
    }

    /// Statements end at a semicolon too. Macros: `put` and `putw` store a constant by way of r0,
    /// `await` spins until a bit is set, and `idle` sleeps for good.
    pub fn assemble(source: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let source = format!("{MACROS}{}\n", source.replace(';', "\n"));
        std::fs::write(folder.path().join("test.s"), source).unwrap();
        Self::link(folder, &["test.s"])
    }

    /// The program in one of objcopy's formats.
    pub fn convert(&self, format: &str) -> impl AsRef<Path> {
        let arguments = ["-O", format, "coff", format];
        run(Command::new("h8300-hms-objcopy")
            .current_dir(&self.0)
            .args(arguments));
        self.0.path().join(format)
    }

    pub fn image(&self) -> Vec<u8> {
        std::fs::read(self.convert("binary")).unwrap()
    }
}

pub fn boot(source: &str) -> Brick {
    Brick::boot(&Program::assemble(source).image()).unwrap()
}

/// The brick after it has run `source` and gone idle.
pub fn finish(source: &str) -> Brick {
    let mut brick = boot(&format!("{source}; idle"));
    brick.run(100 * crate::MS).unwrap();
    brick
}
