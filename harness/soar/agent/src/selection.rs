//! Choosing among operators that have numeric-indifferent preferences.
//!
//! Candidates are offered one by one. Each gets a random score, and the highest wins. With
//! Gumbel noise added to the logarithm of a weight, the chance of that is in proportion to it.

use fastrand::Rng;
use soarlet_lang::{NumericMode, Policy, Selection, Settings};

pub(crate) struct Selector {
    settings: Settings,
    random: Rng,
    /// Whether this choice ignores the values.
    exploring: bool,
    best: (f64, f64),
}

impl Selector {
    pub fn new(settings: &Settings, seed: u32) -> Self {
        Self {
            settings: settings.clone(),
            random: Rng::with_seed(seed.into()),
            exploring: false,
            best: (0.0, 0.0),
        }
    }

    /// Takes other settings, and their seed if they have one.
    pub fn configure(&mut self, settings: &Settings) {
        self.settings = settings.clone();
        if let Some(seed) = settings.seed {
            self.random.seed(seed.into());
        }
    }

    /// Whether a candidate with `count` numeric preferences that add up to `sum` leads.
    pub fn accept(&mut self, first: bool, sum: f64, count: u32) -> bool {
        if first {
            self.exploring = self.random.f64() < self.settings.epsilon;
        }
        let value = match self.settings.numeric_mode {
            NumericMode::Sum => sum,
            NumericMode::Average => sum / f64::from(count.max(1)),
        };
        let noise = -(-self.random.f64().ln()).ln();
        let score = match self.settings.selection {
            Selection::Random(Policy::EpsilonGreedy) if self.exploring => 0.0,
            Selection::Random(Policy::EpsilonGreedy) => value,
            Selection::Random(Policy::Boltzmann) => value / self.settings.temperature + noise,
            _ => value.max(0.0).ln() + noise,
        };
        let leads = first || (score, noise) > self.best;
        if leads {
            self.best = (score, noise);
        }
        leads
    }
}
