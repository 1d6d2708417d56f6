//! Other names for commands: Soar's own, and those that `alias` defines.

use std::collections::HashMap;
use std::rc::Rc;

use super::Outcome;
use super::arguments::Arguments;
use crate::Span;
use crate::script::Word;

/// Names that Soar has from the start, and the command that they stand for.
const BUILT_IN: &[(&str, &str)] = &[
    ("a", "alias"),
    ("un unalias", "alias -r"),
    ("chdir", "cd"),
    ("max-chunks", "chunk max-chunks"),
    ("chunk-name-format", "chunk naming-style"),
    ("cs", "chunk stats"),
    ("allocate", "debug allocate"),
    ("internal-symbols", "debug internal-symbols"),
    ("port", "debug port"),
    ("time", "debug time"),
    ("indifferent-selection inds", "decide indifferent-selection"),
    (
        "numeric-indifferent-mode",
        "decide numeric-indifferent-mode",
    ),
    ("predict", "decide predict"),
    ("select", "decide select"),
    ("srand", "decide srand"),
    ("c ef ei es et i save-backtraces wt", "explain"),
    ("? man", "help"),
    ("source", "load file"),
    ("load-library", "load library"),
    ("replay-input", "load percepts"),
    ("rete-net rn", "load rete-network"),
    ("dir", "ls"),
    ("command-to-file ctf", "output command-to-file"),
    ("echo-commands", "output echo-commands"),
    ("clog", "output log"),
    ("default-wme-depth set-default-depth", "output print-depth"),
    ("warnings", "output warnings"),
    ("gds_print p pc ps varprint wmes", "print"),
    ("pbreak", "production break"),
    ("ex excise", "production excise"),
    ("production-find", "production find"),
    ("fc firing-counts", "production firing-counts"),
    ("matches", "production matches"),
    ("memories", "production memory-usage"),
    ("multi-attributes", "production optimize-attribute"),
    ("pw pwatch", "production watch"),
    ("topd", "pwd"),
    ("d e r s step", "run"),
    ("capture-input", "save percepts"),
    ("soarnews", "soar"),
    ("init init-soar is", "soar init"),
    ("max-dc-time", "soar max-dc-time"),
    ("max-elaborations", "soar max-elaborations"),
    ("max-goal-depth", "soar max-goal-depth"),
    ("gp-max", "soar max-gp"),
    ("max-memory-usage", "soar max-memory-usage"),
    ("max-nil-output-cycles", "soar max-nil-output-cycles"),
    ("interrupt ss stop stop-soar", "soar stop"),
    ("set-stop-phase", "soar stop-phase"),
    ("cli tcl", "soar tcl"),
    ("timers", "soar timers"),
    ("version", "soar version"),
    ("waitsnc", "soar wait-snc"),
    ("st", "stats"),
    ("w watch", "trace"),
    ("verbose", "trace -A"),
    ("wma", "wm activation"),
    ("add-wme aw", "wm add"),
    ("remove-wme rw", "wm remove"),
    ("watch-wmes", "wm watch"),
];

/// The words of an alias, as they stood in its file.
pub(super) type Meaning = Rc<[(String, Span, bool)]>;

/// An alias that was removed has no words.
#[derive(Default)]
pub(super) struct Aliases(HashMap<String, Meaning>);

impl Aliases {
    /// Carries out `alias`.
    pub fn define(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        let removes = !arguments.options("r:remove d:disable :off")?.is_empty();
        let Some((name, meaning)) = arguments.words().split_first() else {
            return Ok(());
        };
        if removes || !meaning.is_empty() {
            let words = meaning.iter().filter(|_| !removes);
            let words = words.map(|word| (word.text.to_owned(), word.span, word.in_quotes));
            self.0.insert(name.text.to_owned(), words.collect());
        }
        Ok(())
    }

    pub fn meaning(&self, name: Word<'_>) -> Option<Meaning> {
        let built_in = || {
            let is_it = |(names, _): &&(&str, &str)| names.split(' ').any(|it| it == name.text);
            let words = BUILT_IN.iter().find(is_it)?.1.split(' ');
            Some(
                words
                    .map(|word| (word.to_owned(), name.span, false))
                    .collect(),
            )
        };
        let meaning = self.0.get(name.text).cloned().or_else(built_in);
        meaning.filter(|words| !words.is_empty())
    }
}

pub(super) fn words(meaning: &Meaning) -> impl Iterator<Item = Word<'_>> {
    meaning.iter().map(|(text, span, in_quotes)| Word {
        text,
        span: *span,
        in_quotes: *in_quotes,
    })
}
