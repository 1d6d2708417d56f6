//! Explains a divergence by running up to it again, noting who writes each word of the heap.

use soarlet_model::text::counted;
use soarlet_model::{Error, Scenario, TargetName};

use crate::firmware::Firmware;
use crate::run::{Autopsy, Ending, OnStep, Outcome, RunOptions, Target};

/// An emulated board, whose runs go the same way each time.
pub(crate) trait Emulated: Target + Sized {
    fn new(firmware: Firmware) -> Result<Self, Error>;
}

/// A target that can look for the culprits of a divergence.
pub(crate) trait Explains: Target {
    /// Lines on the first words that differ after a scenario, if the board can be asked for any.
    fn explain(&self, scenario: &Scenario, options: &RunOptions) -> Option<String>;
}

/// An emulated board whose divergences name their culprits.
pub(crate) struct Explained<T>(pub T);

impl<T: Emulated> Target for Explained<T> {
    fn name(&self) -> TargetName {
        self.0.name()
    }

    fn firmware(&self) -> Option<&Firmware> {
        self.0.firmware()
    }

    fn run(
        &self,
        scenario: &Scenario,
        options: &RunOptions,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error> {
        let mut outcome = self.0.run(scenario, options, on_step)?;
        // A client's input cannot be had again.
        if let (Ending::Diverged(how), None) = (&mut outcome.ending, options.client) {
            let mut so_far = outcome
                .drive
                .as_ref()
                .map_or(scenario, |it| &it.replay)
                .clone();
            so_far.decisions = outcome.decisions;
            how.extend(self.explain(&so_far, options));
        }
        Ok(outcome)
    }
}

impl<T: Emulated> Explains for Explained<T> {
    fn explain(&self, scenario: &Scenario, options: &RunOptions) -> Option<String> {
        let options = RunOptions {
            writers: true,
            heap_bytes: options.heap_bytes,
            ..RunOptions::default()
        };
        let autopsy = |target: &T| {
            target
                .run(scenario, &options, &mut |_| Ok(()))
                .ok()?
                .autopsy
        };
        let writer = |target: &T, autopsy: &Autopsy, address| {
            let map = target.firmware()?.source_map();
            let frames = map
                .stretch_at(*autopsy.writers.get(&address)?)?
                .frames
                .iter()
                .rev();
            Some(Vec::from_iter(frames.take(2).map(|&it| map.describe(it))).join(", from "))
        };
        let found = autopsy(&self.0).filter(|it| it.count > 0)?;
        // A write that is missing shows only beside firmware that makes it.
        let built_in = self.firmware()?.original().and_then(|it| T::new(it).ok());
        let built_in = built_in.and_then(|target| Some((autopsy(&target)?, target)));
        let mut text = format!(
            "\nits heap differs in {}, first in these:",
            counted(found.count as u64, "word")
        );
        for word in &found.first {
            text += &format!("\n  {}", word.description);
            let own = writer(&self.0, &found, word.address);
            text.extend(own.as_ref().map(|it| format!("\n    last written in {it}")));
            let usual = built_in
                .as_ref()
                .and_then(|(autopsy, target)| writer(target, autopsy, word.address));
            let usual = usual.filter(|it| Some(it) != own.as_ref());
            text.extend(
                usual.map(|it| format!("\n    the built-in firmware last writes it in {it}")),
            );
        }
        Some(text)
    }
}
