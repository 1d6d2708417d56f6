//! Changing the rules and settings of an agent that has started.

use std::collections::{HashMap, HashSet};

use soarlet_foresight::Uses;
use soarlet_kernel::{Fault, Learning, Machine, Settings};
use soarlet_lang::{Action, Function, Program, Rule};

use crate::compile::compile;
use crate::host::Kernel;
use crate::learning;
use crate::settings::Options;
use crate::view::HostWord;

/// What leads from one program to another.
#[derive(Debug)]
pub struct Revision {
    /// The rules and chunks that go, some perhaps to be replaced.
    pub excised: Vec<String>,
    /// The new rules, and all the settings. A seed starts the random sequence anew.
    pub added: Program,
}

impl Revision {
    /// `old` has the agent's rules and chunks. [`Options`] count no longer, so what is to last of
    /// them must be in the settings of both.
    pub fn between(old: &Program, new: &Program) -> Self {
        // Whether these calls mark a state is settled as their rule is compiled.
        let relearn = old.settings.learning != new.settings.learning;
        let by_name: HashMap<_, _> = new.rules.iter().map(|rule| (&rule.name, rule)).collect();
        let (kept, excised): (Vec<_>, Vec<_>) = old.rules.iter().partition(|&rule| {
            by_name.get(&rule.name) == Some(&rule) && !(relearn && marks_a_state(rule))
        });
        let kept: HashSet<_> = kept.into_iter().map(|rule| &rule.name).collect();
        let mut added = new.clone();
        added.rules.retain(|rule| !kept.contains(&rule.name));
        Self {
            excised: excised.into_iter().map(|rule| rule.name.clone()).collect(),
            added,
        }
    }

    /// What the architecture provides stays as in the `first` settings. A chunk that is to go may
    /// not have been learned.
    pub(crate) fn apply<W: HostWord>(&self, kernel: &mut Kernel<W>, first: Settings) {
        let settings = Settings {
            prohibits: first.prohibits,
            descriptions: first.descriptions,
            non_numeric: first.non_numeric,
            ..Options::default().settings::<W>(&self.added, &Uses::default())
        };
        kernel.match_input();
        for production in kernel.machine.names.excise(&self.excised) {
            kernel.remove_production(production);
        }
        let compiled = compile(kernel, &self.added, settings.learning, &HashSet::new());
        if compiled.rules.len() < self.added.rules.len() {
            kernel.machine.fault(Fault::OutOfMemory);
        }
        compiled.register(kernel, &self.added);
        kernel.configure(&settings);
        kernel.remove_singletons();
        if settings.learning != Learning::Never {
            learning::add_singletons(kernel, &self.added.settings);
        }
        kernel.machine.selector.configure(&self.added.settings);
        if let Some(seed) = self.added.settings.seed {
            kernel.machine.functions.seed(seed);
            kernel.seed(settings.seed);
        }
    }
}

fn marks_a_state(rule: &Rule) -> bool {
    rule.actions.iter().any(|action| match action {
        Action::Call(call) => matches!(call.function, Function::ForceLearn | Function::DontLearn),
        Action::Make { .. } => false,
    })
}
