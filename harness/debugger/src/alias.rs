//! Soar's short forms and older names, and the user's own.

use std::collections::BTreeMap;

use soarlet_model::Error;

use super::line::first_word;

/// Those of Soar 9.6.5 that are not commands of their own here.
const SOAR: &str = "\
    ? help, a alias, add-wme wm add, allocate debug allocate, aw wm add, c explain chunk, \
    capture-input save percepts, chdir cd, chunk-name-format chunk naming-style, cli soar tcl, \
    clog output log, command-to-file output command-to-file, cs chunk stats, \
    ctf output command-to-file, default-wme-depth output print-depth, dir ls, e run -e, \
    echo-commands output echo-commands, ef explain formation, ei explain identity, \
    es explain stats, et explain explanation-trace, ex production excise, \
    excise production excise, fc production firing-counts, \
    firing-counts production firing-counts, gds_print print --gds, gp-max soar max-gp, \
    i explain instantiation, indifferent-selection decide indifferent-selection, \
    inds decide indifferent-selection, internal-symbols debug internal-symbols, \
    interrupt soar stop, is init, load-library load library, man help, \
    max-chunks chunk max-chunks, max-dc-time soar max-dc-time, \
    max-elaborations soar max-elaborations, max-goal-depth soar max-goal-depth, \
    max-memory-usage soar max-memory-usage, max-nil-output-cycles soar max-nil-output-cycles, \
    memories production memory-usage, multi-attributes production optimize-attribute, \
    numeric-indifferent-mode decide numeric-indifferent-mode, pc print --chunks, \
    port debug port, predict decide predict, production-find production find, ps print --stack, \
    pw production watch, pwatch production watch, remove-wme wm remove, \
    replay-input load percepts, rete-net load rete-network, rn load rete-network, rw wm remove, \
    select decide select, set-default-depth output print-depth, set-stop-phase soar stop-phase, \
    soarnews soar, srand decide srand, ss soar stop, st stats, stop soar stop, \
    stop-soar soar stop, tcl soar tcl, time debug time, timers soar timers, topd pwd, \
    un alias --remove, unalias alias --remove, varprint print --varprint --depth 100, \
    verbose watch --assertions, version soar version, waitsnc soar wait-snc, \
    warnings output warnings, watch-wmes wm watch, wma wm activation, wmes print --internal, \
    wt explain wm-trace";

#[derive(Clone)]
pub(super) struct Aliases(BTreeMap<String, String>);

impl Aliases {
    pub fn of_soar() -> Self {
        let pairs = SOAR.split(", ").filter_map(|alias| alias.split_once(' '));
        Self(
            pairs
                .map(|(name, meaning)| (name.into(), meaning.into()))
                .collect(),
        )
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// `command` with the meaning of its first word, if that is an alias.
    pub fn expand(&self, command: &str) -> String {
        let (name, rest) = first_word(command);
        self.0.get(name).map_or(name, String::as_str).to_owned() + rest
    }

    /// The `alias` command.
    pub fn define(&mut self, words: &[String], remove: bool) -> Result<String, Error> {
        let line = |(name, meaning)| format!("{name} = {meaning}\n");
        let unknown = |name| {
            Error::input(format_args!("there is no alias `{name}`")).help("`alias` lists them")
        };
        match words {
            [] => Ok(self.0.iter().map(line).collect()),
            [name, ..] if remove => {
                self.0.remove(name).ok_or_else(|| unknown(name))?;
                Ok(String::new())
            }
            [name] => self
                .0
                .get_key_value(name)
                .map(line)
                .ok_or_else(|| unknown(name)),
            [name, meaning @ ..] => {
                let meaning = meaning.join(" ");
                let bare = meaning
                    .strip_prefix('{')
                    .and_then(|it| it.strip_suffix('}'));
                // Its own first word is looked up now, so that aliases cannot run in a circle.
                let meaning = self.expand(bare.unwrap_or(&meaning));
                self.0.insert(name.clone(), meaning);
                Ok(String::new())
            }
        }
    }
}
