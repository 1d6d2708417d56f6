//! Soar 9.6.5, in a Python process that outlives many runs.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tools/soar_server.py");

/// How Soar is to run a scenario.
#[derive(Clone, Copy, Debug)]
pub enum Manner {
    /// As users do.
    Plain,
    /// Watched for an [`Oddity`], which is slower.
    Watched,
    /// Beside another agent, which takes records from the same pools.
    Crowded,
}

/// What Soar made of a scenario.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// The decision trace, unless Soar crashed, or took too long or too much memory.
    pub trace: Option<String>,
    /// Any reason to doubt it.
    pub oddity: Option<Oddity>,
}

/// Something that Soar 9.6.5 did in a run, after which its trace is no fair standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Oddity {
    /// It learned a chunk that names an identifier, and so can never match again.
    Identifier,
    /// It learned a chunk with conditions to which no state leads, and did not repair it.
    Unconnected,
    /// It reached `max-chunks` or `max-dupes`. Which firings of that wave then go without a chunk
    /// follows from the history of its network.
    Limit,
    /// A justification lost its match, and Soar could not find its instantiation to retract.
    Justification,
}

/// A running `tools/soar_server.py`, which describes the protocol.
pub struct Soar {
    process: Child,
    replies: BufReader<std::process::ChildStdout>,
    /// Its working directory, where Soar leaves a log when it crashes.
    _folder: TempDir,
}

impl Soar {
    /// Starts the server, which needs `python3` with `soar-sml`.
    pub fn start() -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut process = Command::new("python3")
            .arg(SERVER)
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(process.stdout.take().expect("the output is piped"));
        let mut soar = Self {
            process,
            replies,
            _folder: folder,
        };
        match soar.line()?.as_str() {
            "ready" => Ok(soar),
            _ => Err(io::Error::other(
                "Soar did not start; run `pip install soar-sml==9.6.5`",
            )),
        }
    }

    /// Runs the scenario in this file.
    pub fn run(&mut self, scenario: &Path, manner: Manner) -> io::Result<Reply> {
        let requests = self.process.stdin.as_mut().expect("the input is piped");
        writeln!(
            requests,
            "{manner:?} {}",
            path::absolute(scenario)?.display()
        )?;
        let line = self.line()?;
        if line.is_empty() {
            *self = Self::start()?;
            return Ok(Reply::default());
        }
        let (kind, length) = line.split_once(' ').unwrap_or_default();
        let oddity = match kind {
            "trace" => None,
            "identifier" => Some(Oddity::Identifier),
            "unconnected" => Some(Oddity::Unconnected),
            "limit" => Some(Oddity::Limit),
            "justification" => Some(Oddity::Justification),
            _ => return Err(io::Error::other(format!("{}: {line}", scenario.display()))),
        };
        let length = length.parse().map_err(io::Error::other)?;
        let trace = Some(io::read_to_string((&mut self.replies).take(length))?);
        Ok(Reply { trace, oddity })
    }

    fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        Ok(line.trim_end().to_owned())
    }
}

impl Drop for Soar {
    fn drop(&mut self) {
        // Waiting closes the server's input, which ends it. A failure leaves nothing to do.
        let _ = self.process.wait();
    }
}
