//! The files that commands write: `save` and `command-to-file`.

use std::fs;
use std::path::Path;

use soarlet_model::Error;
use soarlet_model::output::{Kind, Output, Outputs, kind, save_chunks};
use soarlet_model::text::counted;

use super::command::Save;
use super::{Debugger, settings};

/// Text that could be anyone's.
const UNKNOWN: Kind = Kind {
    name: "what this session last wrote there",
    is_one: |_| false,
};

/// A file that nothing is lost from.
const KNOWN: Kind = Kind {
    is_one: |_| true,
    ..UNKNOWN
};

impl Debugger<'_> {
    pub(super) fn save(&mut self, what: &Save) -> Result<String, Error> {
        let (Save::Agent { file } | Save::Chunks { file }) = what;
        let (path, moment) = (self.directories.path(file), self.moment());
        let mut rules = Vec::from_iter(moment.rules().cloned());
        if let Save::Chunks { .. } = what {
            rules.retain(|rule| rule.kind == soarlet_lang::Kind::Chunk);
            if let Some(note) = save_chunks(self.open(&path, &kind::CHUNKS)?, &rules)? {
                return Ok(note);
            }
        } else {
            let mut text = settings::commands(&self.program.settings).join("\n") + "\n";
            text.extend(rules.iter().map(|rule| format!("\n{rule}\n")));
            self.open_text(&path)?.save(&text)?;
            self.written.insert(path.clone(), text);
        }
        let count = counted(rules.len() as u64, "production");
        Ok(format!("Wrote {count} to {}.", path.display()))
    }

    pub(super) fn command_to_file(
        &mut self,
        file: &str,
        append: bool,
        command: &str,
    ) -> Result<String, Error> {
        let path = self.directories.path(file);
        let (output, mut text) = if append && path.is_file() {
            let text = fs::read_to_string(&path).map_err(|cause| Error::reading(&path, cause))?;
            (self.open(&path, &KNOWN)?, text)
        } else {
            (self.open_text(&path)?, String::new())
        };
        let is_ours = text.is_empty() || self.written.get(&path) == Some(&text);
        self.nested(command, &mut |answer| {
            text.extend(answer.lines().flat_map(|line| [line, "\n"]));
        })?;
        output.save(&text)?;
        self.written.extend(is_ours.then_some((path, text)));
        Ok(String::new())
    }

    pub(super) fn open(&self, path: &Path, kind: &Kind) -> Result<Output, Error> {
        Outputs::sparing(self.scenario.files()).open(path, kind)
    }

    /// For text of no kind, which may replace only what this session wrote and nobody has changed.
    fn open_text(&self, path: &Path) -> Result<Output, Error> {
        let ours = self.written.get(path).filter(|_| path.is_file());
        let is_ours = ours.is_some_and(|ours| fs::read(path).is_ok_and(|it| it == ours.as_bytes()));
        self.open(path, if is_ours { &KNOWN } else { &UNKNOWN })
    }
}
