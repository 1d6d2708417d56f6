//! Reading files: `source`, and the directory that its paths are relative to.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use super::{Loader, Outcome};
use crate::diagnostic::{Problem, quoted};
use crate::script::Word;
use crate::{Span, limits};

/// A file that is being read.
struct Open {
    canonical: PathBuf,
    /// Starts as the file's own directory. A change to it ends with the file.
    directory: PathBuf,
    pushed: Vec<PathBuf>,
}

#[derive(Default)]
pub(super) struct Files {
    /// Outermost first. Empty while text is read that came from no file.
    open: Vec<Open>,
    count: usize,
    bytes: usize,
}

impl Files {
    fn current(&mut self, arguments: &Arguments<'_>) -> Outcome<&mut Open> {
        let help = "this agent was not read from a file, so it can name no others";
        self.open
            .last_mut()
            .ok_or_else(|| arguments.unsupported(help))
    }

    pub fn change_directory(&mut self, command: &str, mut arguments: Arguments<'_>) -> Outcome {
        let file = self.current(&arguments)?;
        if command == "popd" {
            file.directory = file.pushed.pop().ok_or_else(|| {
                Problem::error(arguments.span, "this `popd` has no `pushd` in its file")
                    .help("remove it")
            })?;
            return arguments.end();
        }
        let word = arguments.word("a directory")?;
        let directory = file.path(word);
        if command == "pushd" {
            file.pushed.push(file.directory.clone());
        }
        arguments.end()?;
        if !directory.is_dir() {
            let message = format!("there is no directory {}", shown(&directory));
            return Err(Problem::error(word.span, message).help(RELATIVE));
        }
        file.directory = directory;
        Ok(())
    }
}

impl Open {
    fn path(&self, word: Word<'_>) -> PathBuf {
        self.directory
            .join(word.text.replace('\\', "/"))
            .components()
            .collect()
    }
}

const RELATIVE: &str = "a path is relative to the file that names it, or to its last `pushd`";

fn shown(path: &Path) -> String {
    format!("`{}`", path.display())
}

fn read_at_most(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(limit as u64)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Loader {
    pub fn read_agent(&mut self, path: &Path) {
        if let Err(problem) = self.read(path, Span::default(), "check the agent's path") {
            self.report(problem);
        } else if self.errors == 0 && self.rules.is_empty() {
            let message = format!("{} has no rules", shown(path));
            self.report(
                Problem::warning(Span::default(), message).help("check that the file was saved"),
            );
        }
    }

    pub fn read_text(&mut self, name: &str, text: &str) {
        match self.admit(text.len(), Span::default()) {
            Ok(()) => self.script(name, text),
            Err(problem) => self.report(problem),
        }
    }

    pub fn read_typed(&mut self, text: &str, directory: &Path) {
        self.files.open.push(Open {
            canonical: PathBuf::new(),
            directory: directory.to_owned(),
            pushed: Vec::new(),
        });
        self.read_text("typed", text);
    }

    /// `load file`, for which `source` is short.
    pub(super) fn load(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        const OPTIONS: &str = "a:all d:disable v:verbose";
        if arguments.keyword("file library rete-network percepts")? != "file" {
            return Err(arguments.unsupported("only files of rules can be loaded"));
        }
        arguments.options(OPTIONS)?;
        let word = arguments.word("the name of a file")?;
        arguments.options(OPTIONS)?;
        arguments.end()?;
        let path = self.files.current(&arguments)?.path(word);
        if path.exists() && !path.is_file() {
            let message = format!("{} is not a file", quoted(word.text));
            return Err(Problem::error(word.span, message).help("name a file of rules"));
        }
        self.read(&path, word.span, RELATIVE)
    }

    fn read(&mut self, path: &Path, span: Span, help: &str) -> Outcome {
        let canonical = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self
            .files
            .open
            .iter()
            .any(|file| file.canonical == canonical)
        {
            let message = format!("{} sources itself", shown(path));
            return Err(
                Problem::error(span, message).help("remove this `source` to break the cycle")
            );
        }
        let bytes =
            read_at_most(path, limits::AGENT_BYTES + 1 - self.files.bytes).map_err(|error| {
                Problem::error(span, format!("cannot read {}: {error}", shown(path))).help(help)
            })?;
        self.admit(bytes.len(), span)?;
        self.files.open.push(Open {
            canonical,
            directory: path.parent().unwrap_or(path).to_owned(),
            pushed: Vec::new(),
        });
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        self.script(&path.display().to_string(), &text);
        self.files.open.pop();
        Ok(())
    }

    /// Counts one more file against the limits, and stops all reading if it passes one.
    pub(super) fn admit(&mut self, bytes: usize, span: Span) -> Outcome {
        let files = &mut self.files;
        files.count += 1;
        files.bytes += bytes;
        let usage = [
            (files.bytes, limits::AGENT_BYTES, "bytes"),
            (files.count, limits::FILES, "files"),
            (
                files.open.len() + 1,
                limits::SOURCE_DEPTH,
                "levels of `source`",
            ),
        ];
        let Some((_, limit, things)) = usage.iter().find(|(used, limit, _)| used > limit) else {
            return Ok(());
        };
        self.stopped = true;
        Err(
            Problem::error(span, format!("the agent has more than {limit} {things}"))
                .help("check that these are the files you meant, and source each only once"),
        )
    }
}
