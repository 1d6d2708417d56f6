//! Other names for commands: Soar's own, and those that `alias` defines.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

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
    ("save-backtraces", "explain all"),
    ("c", "explain chunk"),
    ("et", "explain explanation-trace"),
    ("ef", "explain formation"),
    ("ei", "explain identity"),
    ("i", "explain instantiation"),
    ("es", "explain stats"),
    ("wt", "explain wm-trace"),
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
    ("p", "print"),
    ("pc", "print --chunks"),
    ("gds_print", "print --gds"),
    ("wmes", "print --internal"),
    ("ps", "print --stack"),
    ("varprint", "print --varprint --depth 100"),
    ("pbreak", "production break"),
    ("ex excise", "production excise"),
    ("production-find", "production find"),
    ("fc firing-counts", "production firing-counts"),
    ("matches", "production matches"),
    ("memories", "production memory-usage"),
    ("multi-attributes", "production optimize-attribute"),
    ("pw pwatch", "production watch"),
    ("topd", "pwd"),
    ("r", "run"),
    ("d s step", "run -d"),
    ("e", "run -e"),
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
pub(super) type Meaning = Arc<[(String, Span, bool)]>;

/// An alias that was removed has no words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aliases(HashMap<String, Meaning>);

impl Aliases {
    /// Carries out `alias`.
    pub(super) fn define(&mut self, mut arguments: Arguments<'_>) -> Outcome {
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

    /// Each name with its words, of which any that has spaces is in quotes.
    pub fn list(&self) -> BTreeMap<String, String> {
        let built_in = BUILT_IN.iter().flat_map(|&(names, meaning)| {
            names
                .split(' ')
                .map(move |name| (name.to_owned(), meaning.to_owned()))
        });
        let defined = self.0.iter().map(|(name, meaning)| {
            let words = meaning.iter().map(|(word, ..)| {
                match word.contains(char::is_whitespace) && meaning.len() > 1 {
                    true => format!("\"{word}\""),
                    false => word.clone(),
                }
            });
            (name.clone(), Vec::from_iter(words).join(" "))
        });
        let mut all = BTreeMap::new();
        all.extend(built_in.chain(defined));
        all.retain(|_, meaning| !meaning.is_empty());
        all
    }

    pub(super) fn meaning(&self, name: Word<'_>) -> Option<Meaning> {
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
