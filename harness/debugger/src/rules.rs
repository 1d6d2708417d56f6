//! Changing the rules and settings of a running agent: `sp`, `source` and `excise`.

use std::sync::Arc;

use soarlet_agent::{Agent, Options, Revision};
use soarlet_foresight::Uses;
use soarlet_inspect::Symbol;
use soarlet_lang::Program;
use soarlet_model::Error;
use soarlet_model::text::counted;

use super::alias::Aliases;
use super::command::{Excise, Source};
use super::{Debugger, Say};

impl Debugger<'_> {
    /// Has the loader carry out `text` as it would in a file. After an error nothing has changed.
    pub(super) fn amend(&mut self, text: &str, say: &mut Say) -> Result<Arc<Revision>, Error> {
        let mut old = Program::clone(&self.program);
        old.rules.extend(self.moment().chunks);
        // Only a seed that is given now starts the random sequence anew.
        let seed = old.settings.seed.take();
        let fired = self.timeline.tally.firings.keys().cloned().collect();
        let mut new = old.amend(text, self.directories.current(), fired)?;
        let revision = Arc::new(Revision::between(&old, &new));
        Agent::ready_for(
            &Uses::of(&revision.added.rules),
            &revision.added,
            &Options::default(),
            self.timeline.configuration,
        )
        .map_err(Error::diagnostic)?;
        self.timeline.revise(Arc::clone(&revision), &new.rules)?;

        new.warnings
            .iter()
            .for_each(|warning| say(&warning.to_string()));
        new.rules
            .retain(|rule| !self.timeline.learned_at.contains_key(&rule.name));
        new.settings.seed = new.settings.seed.or(seed);
        self.watch.note_kinds(&revision.added);
        self.take(new);
        Ok(revision)
    }

    fn take(&mut self, program: Program) {
        self.aliases = Aliases::of(&program);
        self.program = program.into();
    }

    pub(super) fn alias(&mut self, words: &[String], remove: bool) -> Result<String, Error> {
        if words.len() < 2 {
            let shown = self.aliases.show(words.first())?;
            if !remove {
                return Ok(shown);
            }
        }
        let text = format!(
            "alias {}{}",
            if remove { "--remove " } else { "" },
            words.join(" ")
        );
        self.take(
            self.program
                .amend(&text, self.directories.current(), Default::default())?,
        );
        Ok(String::new())
    }

    pub(super) fn sp(&mut self, text: &str, say: &mut Say) -> Result<String, Error> {
        let revision = self.amend(text, say)?;
        Ok(match (&revision.added.rules[..], &revision.excised[..]) {
            ([rule], []) => format!("Added {}.", rule.name),
            ([rule], [_]) => format!("Replaced {}.", rule.name),
            _ => totals(&revision),
        })
    }

    pub(super) fn source(&mut self, how: &Source, say: &mut Say) -> Result<String, Error> {
        let revision = self.amend(&format!("source {}", how.file.join(" ")), say)?;
        for rule in revision.excised.iter().filter(|_| how.verbose) {
            say(&format!("Excised {rule}."));
        }
        Ok(if how.disable {
            String::new()
        } else {
            totals(&revision)
        })
    }

    pub(super) fn excise(&mut self, what: &Excise, say: &mut Say) -> Result<String, Error> {
        let options = [
            (what.all, "--all"),
            (what.task, "--task"),
            (what.chunks, "--chunks"),
            (what.default, "--default"),
            (what.user, "--user"),
            (what.never_fired, "--never-fired"),
        ];
        let mut words = vec!["excise".to_owned()];
        words.extend(options.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        if let Some(word) = &what.rule {
            let name = Symbol::from(&*self.moment().rule(word)?.name);
            words.push(format!("{{{name}}}"));
        }
        let excised = self.amend(&words.join(" "), say)?.excised.len();
        say(&format!(
            "{} excised.",
            counted(excised as u64, "production")
        ));
        match what.all || what.task {
            true => self.init(say),
            false => Ok(String::new()),
        }
    }
}

fn totals(revision: &Revision) -> String {
    let [added, excised] = [revision.added.rules.len(), revision.excised.len()];
    format!(
        "{} sourced, {excised} excised.",
        counted(added as u64, "production")
    )
}
