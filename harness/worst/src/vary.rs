//! Makes the next script to try.

use fastrand::Rng;

use crate::alphabet::{Aim, Alphabet, Choices};
use crate::script::{Edit, Script};

pub struct Dice<'a> {
    pub random: Rng,
    pub alphabet: &'a Alphabet,
    /// The most decisions in a script.
    pub longest: usize,
}

impl Dice<'_> {
    /// A number from 1 to `most`, as likely to have few digits as many.
    fn spread(&mut self, most: usize) -> usize {
        let bits = self.random.u32(0..=most.ilog2());
        self.random.usize(1 << bits..2 << bits).min(most)
    }

    fn set(&mut self, script: &mut Script, at: usize, inputs: &[Choices]) {
        for (path, choices) in inputs {
            let values = &choices[self.random.usize(..choices.len())];
            script.put(at, Edit::Set(path.clone(), values.clone()));
        }
    }

    /// Sets one input, all of them, or all that a few rules test to what those want.
    fn stir(&mut self, script: &mut Script, at: usize) {
        let Alphabet { inputs, aims } = self.alphabet;
        match self.random.u8(..4) {
            0 => {
                let one = self.random.usize(..inputs.len());
                self.set(script, at, &inputs[one..=one]);
            }
            1 => self.set(script, at, inputs),
            _ => {
                for _ in 0..self.spread(4) {
                    let aim: &Aim = self.random.choice(aims).unwrap_or(inputs);
                    self.set(script, at, aim);
                }
            }
        }
    }

    /// Goes on from a script for some more decisions, with inputs that are held for a while or not.
    pub fn extended(&mut self, mut script: Script) -> Script {
        let (start, pace) = (script.0.len(), self.spread(8));
        let length = self.longest.min(start + 3 + self.spread(self.longest));
        script.0.resize(length, Vec::new());
        let mut held = start;
        while held < length {
            self.stir(&mut script, held);
            held += self.spread(pace * pace);
        }
        script
    }

    /// A neighbour of a script that is at its worst in its last decision.
    pub fn near(&mut self, mut script: Script) -> Script {
        for _ in 0..self.spread(3) {
            let (length, back) = (script.0.len(), self.spread(script.0.len()));
            let at = length - back;
            match self.random.u8(..6) {
                0 => {
                    // What has filled the heap or a counter once may do so again.
                    let mut again = script.0[at..].to_vec();
                    again
                        .iter_mut()
                        .for_each(|it| it.retain(|edit| matches!(edit, Edit::Set(..))));
                    script
                        .0
                        .extend(again.iter().cycle().take(back * self.spread(32)).cloned());
                }
                1 => script.0.insert(at, Vec::new()),
                2 if at > 0 => {
                    // Changes that come together cost more than they do apart.
                    let earlier = std::mem::take(&mut script.0[at - self.spread(at)]);
                    earlier.into_iter().for_each(|edit| script.put(at, edit));
                }
                _ => self.stir(&mut script, at),
            }
        }
        script
            .0
            .resize(self.longest.min(script.0.len() + 2), Vec::new());
        script
    }
}
