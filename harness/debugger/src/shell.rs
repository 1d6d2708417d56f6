//! Where commands come from: a terminal, or a script.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::Ordering;

use encoding_rs_io::DecodeReaderBytesBuilder;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};
use soarlet_model::text::printable;
use soarlet_model::{Error, Status};

use super::Debugger;
use super::complete::Vocabulary;

/// The most bytes in a line of a script.
const MAX_LINE: usize = 1 << 16;

/// Reads commands at the terminal until `quit` or Ctrl-D. `history` keeps them between sessions.
pub fn interact(debugger: &mut Debugger, mut history: Option<&Path>) -> Result<(), Error> {
    let unreadable = |cause| Error::reading(Path::new("the terminal"), cause);
    let config = Config::builder().auto_add_history(true);
    let config = config.completion_type(CompletionType::List).build();
    let mut editor = Editor::<_, FileHistory>::with_config(config).map_err(unreadable)?;
    if let Some(path) = history.filter(|path| path.exists())
        && let Err(cause) = editor.load_history(path)
    {
        warn(&format!("warning: cannot read {}: {cause}", path.display()));
    }
    warn("`help` lists the commands.");
    'session: loop {
        editor.set_helper(Some(Vocabulary::of(&debugger.moment(), &debugger.aliases)));
        let prompt = if debugger.unfinished.is_empty() {
            "soar> "
        } else {
            "    > "
        };
        let typed = match editor.readline(prompt) {
            Ok(typed) => typed,
            Err(ReadlineError::Interrupted) => {
                debugger.unfinished.clear();
                continue;
            }
            Err(ReadlineError::Eof) => break,
            Err(cause) => return Err(unreadable(cause)),
        };
        if let Some(path) = history
            && let Err(cause) = editor.append_history(path)
        {
            warn(&format!(
                "warning: cannot write {}: {cause}",
                path.display()
            ));
            history = None;
        }
        // A paste may hold several lines.
        for line in typed.lines() {
            match execute(debugger, line, &mut io::stdout())? {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break 'session,
                Err(error) => warn(&error.to_string()),
            }
        }
    }
    Ok(())
}

/// Carries out each line of `commands`, going on after an error, which goes to standard error.
/// The status is [`Status::BadInput`] after an error, or else [`Status::Failed`] after a fault.
pub fn script(
    debugger: &mut Debugger,
    commands: impl Read,
    out: &mut dyn Write,
) -> Result<Status, Error> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    let decoder = decoder.utf8_passthru(true).strip_bom(true);
    let mut commands = BufReader::new(decoder.build(commands));
    let (mut status, mut number) = (Status::Held, 1_u64);
    'script: loop {
        let mut text = String::new();
        let mut limited = commands.by_ref().take(MAX_LINE as u64 + 1);
        let unreadable = |cause: &dyn Display| Error::input(format_args!("line {number}: {cause}"));
        match limited.read_line(&mut text).map_err(|it| unreadable(&it))? {
            0 => break,
            1..=MAX_LINE => {}
            _ => return Err(unreadable(&"a line may have at most 64 KiB")),
        }
        // A carriage return alone ends a line too.
        for line in text.trim_end_matches(['\r', '\n']).split('\r') {
            match execute(debugger, line, out)? {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break 'script,
                Err(error) => {
                    warn(&format!("line {number}: {error}"));
                    status = status.max(error.status());
                }
            }
            number += 1;
        }
    }
    if !debugger.unfinished.is_empty() {
        let start = number - debugger.unfinished.lines().count() as u64;
        warn(&format!("line {start}: error: this rule is never closed"));
        status = status.max(Status::BadInput);
    }
    Ok(match debugger.faulted {
        true => status.max(Status::Failed),
        false => status,
    })
}

/// What came of a command, unless `out` failed. A reader that has gone away counts as `quit`.
fn execute(
    debugger: &mut Debugger,
    line: &str,
    out: &mut dyn Write,
) -> Result<Result<ControlFlow<()>, Error>, Error> {
    let (idle, mut failure) = (debugger.idle(), None);
    let outcome = debugger.execute(line, &mut |line| {
        if let Err(cause) = writeln!(out, "{line}") {
            failure = Some(cause);
            idle.store(true, Ordering::Relaxed);
        }
    });
    match failure {
        None => Ok(outcome),
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(Ok(ControlFlow::Break(()))),
        Some(cause) => Err(Error::writing(Path::new("the answer"), cause)),
    }
}

fn warn(text: &str) {
    for line in text.lines() {
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

impl rustyline::completion::Completer for Vocabulary {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (start, mut words) = self.complete(&line[..cursor]);
        if let [only] = &mut words[..] {
            only.push(' ');
        }
        Ok((start, words))
    }
}

impl rustyline::hint::Hinter for Vocabulary {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Vocabulary {}
impl rustyline::validate::Validator for Vocabulary {}
impl rustyline::Helper for Vocabulary {}
