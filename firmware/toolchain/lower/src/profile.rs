//! How often each function was called and each branch was taken when the program was run.
//!
//! The text has a line for each function, with its weight. Below that stand the calls that were
//! inlined to reach any branches, with the percentage for each. It has neither addresses nor line
//! numbers, so an edit leaves it right for all code but the edited.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::h8::{End, Function};
use crate::origin::Metadata;
use crate::symbol::{Symbol, Symbols};

/// Even a function or a branch that was never reached may matter to another run.
const LEAST_WEIGHT: f32 = 0.02;
const LEAST_CHANCE: f32 = 0.01;
const UNREACHED: &str = "-";

/// What a run of an image can tell of its source: see [`Probes::profile`].
#[derive(Debug, Default)]
pub struct Probes(pub(crate) BTreeMap<Symbol, Probe>);

#[derive(Debug, Default)]
pub(crate) struct Probe {
    name: String,
    /// The numbers of the branches that each chain of inlined calls leads to.
    chains: BTreeMap<String, Vec<usize>>,
    pub extent: Range<usize>,
    /// A branch's number, an instruction of it, and whether that falls through if it holds.
    pub instructions: Vec<(usize, usize, bool)>,
}

/// The last two segments of a path, without `impl` blocks.
fn short(mangled: &str) -> String {
    let path = format!("{:#}", rustc_demangle::demangle(mangled));
    let module = path.split("::<").next().unwrap_or_default();
    let mut segments = Vec::from_iter(module.rsplit("::").take(2));
    if module != path {
        segments = Vec::from_iter(
            [path.rsplit("::").next(), segments.first().copied()]
                .into_iter()
                .flatten(),
        );
    }
    segments.reverse();
    segments.join("::").replace(' ', "_")
}

/// Gives what `text` knows to the functions whose speed matters at all, and numbers their branches.
pub fn apply(
    text: &str,
    functions: &mut [Function],
    metadata: &Metadata,
    symbols: &Symbols,
) -> Probes {
    let (mut figures, mut heading) = (BTreeMap::new(), "");
    for line in text.lines() {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        if !line.starts_with(' ') {
            heading = first;
        }
        let chain = line.starts_with(' ').then_some(first);
        figures.insert(
            (heading, chain),
            Vec::from_iter(words.map(|it| it.parse::<f32>().ok())),
        );
    }
    let mut probes = Probes::default();
    for function in functions.iter_mut().filter(|it| it.weight > 0.0) {
        let probe = probes.0.entry(function.symbol).or_default();
        probe.name = short(symbols.name(function.symbol));
        if let Some(&[Some(weight)]) = figures.get(&(&probe.name, None)).map(|it| &it[..]) {
            function.weight = weight.max(LEAST_WEIGHT);
        }
        for (number, block) in function.blocks.iter_mut().enumerate() {
            if matches!(block.end, End::Branch(..)) {
                let frames = metadata.frames(block.end_origin);
                let names = frames.iter().skip(1).map(|it| short(it.function));
                let names = names.map(|it| it.rsplit("::").next().unwrap_or_default().to_owned());
                let chain = format!("/{}", Vec::from_iter(names).join("/"));
                probe.chains.entry(chain).or_default().push(number);
                block.odds.number = Some(number);
            }
        }
        for (chain, numbers) in &probe.chains {
            let known = figures.get(&(&probe.name, Some(chain)));
            let known = known.filter(|it| it.len() == numbers.len());
            for (&number, percentage) in numbers.iter().zip(known.into_iter().flatten()) {
                let chance = |it: f32| (it / 100.0).clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE);
                function.blocks[number].odds.chance = percentage.map(chance);
            }
        }
    }
    probes
}

impl Probes {
    /// The text for [`Tuning::profile`](crate::Tuning::profile). `steps` tells how often the image
    /// went from each instruction to each next one, in the unit of the weights.
    pub fn profile(&self, steps: &BTreeMap<(usize, usize), f32>) -> String {
        let mut probes = Vec::from_iter(self.0.values());
        probes.sort_by_key(|probe| &probe.name);
        let mut lines = Vec::new();
        for probe in probes {
            let enters = |(from, to): &(usize, usize)| {
                *to == probe.extent.start && !probe.extent.contains(from)
            };
            let calls = steps
                .iter()
                .filter(|it| enters(it.0))
                .fold(0.0, |sum, it| sum + it.1);
            lines.push(format!("{} {calls:.2}", probe.name));
            for (chain, numbers) in &probe.chains {
                let figures = Vec::from_iter(numbers.iter().map(|&it| probe.percentage(it, steps)));
                if figures.iter().any(|it| it != UNREACHED) {
                    lines.push(format!(" {chain} {}", figures.join(" ")));
                }
            }
        }
        lines.join("\n") + "\n"
    }
}

impl Probe {
    fn percentage(&self, number: usize, steps: &BTreeMap<(usize, usize), f32>) -> String {
        let (mut held, mut all) = (0.0, 0.0);
        for &(_, at, falls_if_held) in self.instructions.iter().filter(|it| it.0 == number) {
            for (&(_, to), times) in steps.range((at, 0)..(at + 1, 0)) {
                held += if (to == at + 2) == falls_if_held {
                    *times
                } else {
                    0.0
                };
                all += times;
            }
        }
        match all > 0.0 {
            true => format!("{:.0}", 100.0 * held / all),
            false => UNREACHED.to_owned(),
        }
    }
}
