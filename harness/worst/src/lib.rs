//! Searches for the inputs that bring out the worst in an agent.
//!
//! `alphabet` reads from the rules which inputs they test and near which values. `vary` makes
//! scripts of those, afresh and from the worst so far. A [`Search`] runs each on a target, and
//! shortens the worst. What it finds is the worst found, and no bound.

mod alphabet;
mod script;
mod vary;

use std::time::{Duration, Instant};

use soarlet_agent::{Agent, Value};
use soarlet_model::{Error, Scenario, device};
use soarlet_targets::{Ending, RunOptions, Target};

use alphabet::Alphabet;
use script::{Edit, Path, Script};
use vary::Dice;

/// A shorter script may lose so many percent of the worst figure found.
const SLACK_PERCENT: u64 = 1;

/// What to make as bad as can be. A fault is worse than any figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The cycles of the slowest decision.
    Cycles,
    /// The most heap in use.
    Heap,
}

/// How to search.
pub struct Search<'a> {
    /// An emulated board.
    pub target: &'a dyn Target,
    /// What to look for.
    pub goal: Goal,
    /// With the same seed, the same inputs are tried in the same order.
    pub seed: u64,
    /// The most decisions in a run.
    pub decisions: usize,
    /// For searching and shortening together.
    pub time: Duration,
    /// The most runs to search with.
    pub tries: u64,
}

/// How bad a run was. The worse is the greater.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Badness {
    /// The fault or the divergence that ended it.
    pub failure: Option<String>,
    /// The goal's figure.
    pub figure: u64,
    /// The decision in which either came.
    pub decision: u64,
}

impl Badness {
    fn rank(&self) -> (bool, u64) {
        (self.failure.is_some(), self.figure)
    }
}

/// What a search came to.
pub struct Found {
    /// The agent with the shortest inputs that show the worst.
    pub scenario: Scenario,
    /// How bad that is.
    pub worst: Badness,
    /// How bad the scenario's own inputs are.
    pub given: Badness,
    /// The dotted paths of the inputs that were varied.
    pub inputs: Vec<String>,
    /// How many runs were tried, before shortening.
    pub tries: u64,
}

impl Search<'_> {
    /// Starts from the inputs of `scenario`, which must not be a world's.
    pub fn run(&self, scenario: &Scenario) -> Result<Found, Error> {
        let start = Instant::now();
        let length = scenario.decisions.min(self.decisions as u64);
        let given = Script::of(&scenario.inputs()?.changes_to(length)?, length as usize);
        let configuration =
            RunOptions::default().configuration(scenario, self.target.firmware())?;
        let alphabet = &Alphabet::of(
            &scenario.program,
            &given,
            |path: &Path, values: &[Value]| {
                let alone = Script(vec![vec![Edit::Set(path.clone(), values.to_vec())]]);
                device::allows(&path.join("."), values)
                    && Agent::check(&alone.changes()[0].1, configuration).is_ok()
            },
        );
        let mut dice = Dice {
            random: fastrand::Rng::with_seed(self.seed),
            alphabet,
            longest: self.decisions,
        };
        let trial = |script, until| self.trial(scenario, script, start.checked_add(until));

        let mut best = trial(given.clone(), self.time)?;
        let (first, mut tries) = (best.1.clone(), 1);
        if alphabet.inputs.is_empty() {
            // Only time can make it worse.
            let mut longer = given.clone();
            longer.0.resize(self.decisions, Vec::new());
            (best, tries) = (
                std::cmp::max_by_key(trial(longer, self.time)?, best, |it| it.1.rank()),
                2,
            );
        }
        let searching = self.time.mul_f32(0.75);
        while !alphabet.inputs.is_empty()
            && best.1.failure.is_none()
            && tries < self.tries
            && start.elapsed() < searching
        {
            let script = match dice.random.u8(..8) {
                0 | 1 => dice.extended(Script::default()),
                2 => {
                    let kept = dice.random.usize(..=given.0.len());
                    dice.extended(Script(given.0[..kept].to_vec()))
                }
                3 => dice.extended(best.0.clone()),
                _ => dice.near(best.0.clone()),
            };
            best = std::cmp::max_by_key(trial(script, searching)?, best, |it| it.1.rank());
            tries += 1;
        }
        let (script, worst) = shorten(best, |script| match start.elapsed() < self.time {
            true => trial(script, self.time).map(Some),
            false => Ok(None),
        })?;
        Ok(Found {
            scenario: scenario.with_inputs(script.changes(), script.0.len() as u64),
            worst,
            given: first,
            inputs: alphabet
                .inputs
                .iter()
                .map(|(path, _)| path.join("."))
                .collect(),
            tries,
        })
    }

    /// Runs a script as far as the deadline allows, and cuts it off at its worst decision.
    fn trial(
        &self,
        scenario: &Scenario,
        mut script: Script,
        deadline: Option<Instant>,
    ) -> Result<Trial, Error> {
        let scenario = scenario.with_inputs(script.changes(), script.0.len() as u64);
        let options = RunOptions {
            measure: true,
            ..RunOptions::default()
        };
        let (mut worst, late) = (Badness::default(), Error::input("the time is up"));
        let outcome = self.target.run(&scenario, &options, &mut |step| {
            let figure = match self.goal {
                Goal::Cycles => step.metrics.cycles,
                Goal::Heap => step.metrics.heap_bytes,
            };
            if let Some(figure) = figure.filter(|&it| it > worst.figure) {
                (worst.figure, worst.decision) = (figure, step.decision);
            }
            match deadline.is_some_and(|it| Instant::now() > it) {
                true => Err(late.clone()),
                false => Ok(()),
            }
        });
        match outcome {
            Ok(outcome) => {
                worst.failure = match &outcome.ending {
                    Ending::Fault(fault) => Some(fault.to_string()),
                    Ending::Diverged(_) => Some("the firmware diverges from the host".to_owned()),
                    _ => None,
                };
                if worst.failure.is_some() {
                    worst.decision = outcome.decisions;
                }
            }
            Err(error) if error == late => {}
            Err(error) => return Err(error),
        }
        script.0.truncate(worst.decision.max(1) as usize);
        Ok((script, worst))
    }
}

type Trial = (Script, Badness);

/// Drops decisions and then edits, from many at a time to one, while the run stays as bad and
/// `trial` has time.
fn shorten(
    mut best: Trial,
    trial: impl Fn(Script) -> Result<Option<Trial>, Error>,
) -> Result<Trial, Error> {
    let aim = best.1.clone();
    let is_as_bad = |now: &Badness| match aim.failure {
        Some(_) => now.failure == aim.failure,
        None => now.failure.is_none() && now.figure * 100 >= aim.figure * (100 - SLACK_PERCENT),
    };
    let size = |script: &Script| [script.0.len(), script.edits().count()];
    loop {
        let before = size(&best.0);
        for (kind, without) in [without_decisions, without_edits].into_iter().enumerate() {
            let mut stride = size(&best.0)[kind];
            while stride > 0 {
                let mut at = 0;
                while at < size(&best.0)[kind] {
                    let Some(shorter) = trial(without(&best.0, at..at + stride))? else {
                        return Ok(best);
                    };
                    match is_as_bad(&shorter.1) && size(&shorter.0) < size(&best.0) {
                        true => best = shorter,
                        false => at += stride,
                    }
                }
                stride /= 2;
            }
        }
        if size(&best.0) == before {
            return Ok(best);
        }
    }
}

/// What the dropped decisions set comes with the next one that is kept.
fn without_decisions(script: &Script, dropped: std::ops::Range<usize>) -> Script {
    let mut shorter = Script(vec![Vec::new()]);
    for (at, edits) in script.0.iter().enumerate() {
        let last = shorter.0.len() - 1;
        edits
            .iter()
            .for_each(|edit| shorter.put(last, edit.clone()));
        if !dropped.contains(&at) && at + 1 < script.0.len() {
            shorter.0.push(Vec::new());
        }
    }
    shorter
}

fn without_edits(script: &Script, dropped: std::ops::Range<usize>) -> Script {
    let (mut shorter, mut numbers) = (script.clone(), 0..);
    for edits in &mut shorter.0 {
        edits.retain(|_| numbers.next().is_some_and(|it| !dropped.contains(&it)));
    }
    shorter
}
