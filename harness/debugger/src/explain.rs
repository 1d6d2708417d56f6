//! The words that Soar's `explain` takes.
//!
//! Soar's explainer must be told what to record, and has a view for each aspect of a chunk. Here
//! every chunk is recorded, and one view shows all.

use soarlet_model::Error;

use super::{Debugger, refusal};

impl Debugger<'_> {
    pub(super) fn explain_as_in_soar(&mut self, words: &[String]) -> Result<String, Error> {
        match Vec::from_iter(words.iter().map(String::as_str))[..] {
            ["all" | "record", ..] => Ok("Every chunk is recorded.".to_owned()),
            ["list-chunks"] => Ok(self
                .moment()
                .chunks
                .iter()
                .map(|it| format!("{}\n", it.name))
                .collect()),
            [] | ["chunk"] => self.explain(None),
            [
                "formation" | "constraints" | "identity" | "stats" | "wm-trace"
                | "explanation-trace",
            ] => self.explain(self.explained.clone().as_deref()),
            _ if let Some(refusal) = refusal::of("explain", words) => Err(refusal),
            ["chunk", word] | [word] => {
                let name = match word.parse::<u64>() {
                    Ok(number) => format!("chunk*{number}"),
                    Err(_) => word.to_owned(),
                };
                let explanation = self.explain(Some(&name))?;
                self.explained = Some(name);
                Ok(explanation)
            }
            _ => Err(Error::input("name one chunk").help("see `help explain`")),
        }
    }
}
