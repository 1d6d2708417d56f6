//! Which input each change of output depends on.
//!
//! A copy of the twin is kept from before each input, as a *forecast* of what the agent would do if
//! no input came from then on. A change of output is caused by the latest input whose forecast does
//! not make that change in time. So noise is no cause, whether rules test it or not.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{self, AssertUnwindSafe};

use soarlet_agent::{Agent, Decoder, Row, RowKind};
use soarlet_kernel::{Event, Fault, Machine};

/// Beyond so many, every other one of the older half is dropped. A cause that lies further back is
/// then taken for an earlier one.
const MOST_FORECASTS: usize = 256;

/// A twin between two decisions.
pub struct Snapshot {
    kernel: soarlet_kernel::Agent<Heap>,
    decoder: Decoder,
}

impl Snapshot {
    /// Only an agent with 16-bit words has one.
    pub fn of(twin: &Agent) -> Option<Self> {
        let heap = Heap {
            words: twin.image()?.words.into_iter().rev().collect(),
            events: Vec::new(),
        };
        Some(Self {
            kernel: soarlet_kernel::Agent::new(heap),
            decoder: twin.decoder().clone(),
        })
    }
}

/// The words from the top down, as far as they have been used.
struct Heap {
    words: Vec<u16>,
    events: Vec<(Event, i16)>,
}

fn depth(address: i16) -> usize {
    usize::from(soarlet_kernel::brick::TOP - address.cast_unsigned()) / 2 - 1
}

impl Machine for Heap {
    type Word = i16;

    fn load(&self, address: i16) -> i16 {
        self.words
            .get(depth(address))
            .map_or(0, |word| word.cast_signed())
    }

    fn store(&mut self, address: i16, word: i16) {
        let depth = depth(address);
        if depth >= self.words.len() {
            self.words.resize(depth + 1, 0);
        }
        self.words[depth] = word.cast_unsigned();
    }

    fn report(&mut self, event: Event, word: i16) {
        self.events.push((event, word));
    }

    fn fault(&mut self, fault: Fault) -> ! {
        panic::resume_unwind(Box::new(fault))
    }
}

/// The rows of one decision that change the output, by dotted path.
fn changes(rows: &[Row]) -> BTreeMap<&str, Vec<Row>> {
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for row in rows
        .iter()
        .filter(|row| matches!(row.event, RowKind::Output | RowKind::Retract))
    {
        changes.entry(&*row.subject).or_default().push(row.clone());
    }
    changes
}

/// The changes of one path: how many there have been, and the latest of them.
#[derive(Default)]
struct History {
    count: u64,
    latest: VecDeque<Vec<Row>>,
}

struct Forecast {
    /// The first decision whose input it lacks, and when that input came.
    lacks: u64,
    input_at: u64,
    /// None once it has halted or faulted.
    agent: Option<Snapshot>,
    next: u64,
    paths: BTreeMap<String, History>,
}

impl Forecast {
    /// Whether it has made `change` as change number `count` of `path`, by the end of `decision`.
    fn makes(
        &mut self,
        twin: &Agent,
        decision: u64,
        (path, count, change): (&str, u64, &[Row]),
    ) -> bool {
        while self.next <= decision && self.paths.get(path).is_none_or(|it| it.count < count) {
            let Some(Snapshot { kernel, decoder }) = &mut self.agent else {
                break;
            };
            let goes_on = panic::catch_unwind(AssertUnwindSafe(|| kernel.decide()));
            let rows = twin.rows(decoder, &std::mem::take(&mut kernel.machine.events));
            for (path, change) in changes(rows) {
                let history = self.paths.entry(path.to_owned()).or_default();
                history.count += 1;
                history.latest.push_back(change);
            }
            self.agent.take_if(|_| !goes_on.unwrap_or(false));
            self.next += 1;
        }
        let Some(history) = self.paths.get_mut(path).filter(|it| it.count >= count) else {
            return false;
        };
        let earlier = history
            .latest
            .len()
            .saturating_sub((history.count - count) as usize + 1);
        history.latest.drain(..earlier);
        history.latest.front().is_some_and(|it| it == change)
    }
}

/// What is known of one path of the output link.
#[derive(Clone, Copy, Default)]
struct Path {
    changes: u64,
    /// The decision that took the last input to which it has reacted.
    answered: u64,
}

/// Follows a twin's run, and finds its reactions.
#[derive(Default)]
pub struct Causes {
    /// The oldest first.
    forecasts: Vec<Forecast>,
    paths: BTreeMap<String, Path>,
}

impl Causes {
    /// Hears that `decision` takes an input, which came at the time `at` to the agent `before`.
    pub fn input(&mut self, decision: u64, at: u64, before: Snapshot) {
        if self.forecasts.len() == MOST_FORECASTS {
            let mut indices = 0..;
            self.forecasts.retain(|_| {
                indices
                    .next()
                    .is_some_and(|it| it % 2 == 0 || it >= MOST_FORECASTS / 2)
            });
        }
        let history = |path: &Path| History {
            count: path.changes,
            ..History::default()
        };
        self.forecasts.push(Forecast {
            lacks: decision,
            input_at: at,
            agent: Some(before),
            next: decision,
            paths: self
                .paths
                .iter()
                .map(|(name, path)| (name.clone(), history(path)))
                .collect(),
        });
    }

    /// The time of the earliest input to which `rows` are a reaction: the first change of some path
    /// that depends on it.
    pub fn cause(&mut self, twin: &Agent, decision: u64, rows: &[Row]) -> Option<u64> {
        let causes = changes(rows).into_iter().filter_map(|(name, change)| {
            let path = self.paths.entry(name.to_owned()).or_default();
            path.changes += 1;
            let open = self
                .forecasts
                .partition_point(|it| it.lacks <= path.answered);
            let forecasts = &mut self.forecasts[open..];
            let (mut low, mut high, mut stride) = (0, forecasts.len(), 1);
            let mut is_needless =
                |at: usize| forecasts[at].makes(twin, decision, (name, path.changes, &change));
            if high == 0 || is_needless(0) {
                return None;
            }
            // Most causes are recent, and a recent forecast has the least to catch up on.
            while high - low > 1 {
                let at = high.saturating_sub(stride).max(low.midpoint(high));
                *(if is_needless(at) { &mut high } else { &mut low }) = at;
                stride *= 2;
            }
            path.answered = forecasts[low].lacks;
            Some(forecasts[low].input_at)
        });
        causes.min()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use soarlet_agent::{Change, Configuration, Options, Value};

    use super::*;

    const IDLE: &str = "sp {wait (state <s> ^superstate nil -^operator.name wait) --> (<s> ^operator <o> + <) (<o> ^name wait)}";
    /// Brakes once it has counted 20 decisions with `a` below 512.
    const SLOW: &str = "
        sp {init (state <s> ^superstate nil -^n) --> (<s> ^operator <o> +) (<o> ^n 0)}
        sp {tick (state <s> ^n { <n> < 20 } ^io.input-link.a < 512) --> (<s> ^operator <o> +) (<o> ^n (+ <n> 1))}
        sp {set (state <s> ^operator.n <n>) --> (<s> ^n <n>)}
        sp {old (state <s> ^operator.n <n> ^n { <x> <> <n> }) --> (<s> ^n <x> -)}
        sp {stop (state <s> ^n 20 ^io.output-link <o>) --> (<o> ^motor brake)}";
    const NOTES_B: &str = "sp {note (state <s> ^io.input-link.b <b>) --> (<s> ^seen <b>)}";
    const BLINKS: &str = "
        sp {init (state <s> ^superstate nil -^n) --> (<s> ^operator <o> +) (<o> ^n 0)}
        sp {flip (state <s> ^n <n>) --> (<s> ^operator <o> +) (<o> ^n (- 1 <n>))}
        sp {set (state <s> ^operator.n <n>) --> (<s> ^n <n>)}
        sp {old (state <s> ^operator.n <n> ^n { <x> <> <n> }) --> (<s> ^n <x> -)}";
    const SHOWS_N: &str = "sp {show (state <s> ^n <n> ^io.output-link <o>) --> (<o> ^lamp <n>)}";
    const SHOWS_N_IF_A: &str = "sp {show (state <s> ^n <n> ^io <io>) (<io> ^input-link.a 1 ^output-link <o>) --> (<o> ^lamp <n>)}";
    const BOTH: &str = "sp {both (state <s> ^io <io>) (<io> ^input-link <i> ^output-link <o>) (<i> ^a 1 ^b 1) --> (<o> ^motor on)}";
    const UNLESS_A: &str = "sp {go (state <s> ^io <io>) (<io> ^input-link <i> ^output-link <o>) (<i> -^a 1) --> (<o> ^motor on)}";

    type Inputs = fn(i64) -> [Option<i64>; 2];

    /// `inputs` gives the values of `a` and `b` at each decision. A reaction is the decision that
    /// took the input, and the one that changed the output.
    #[rstest]
    #[case::quiet(&[SLOW], |at| [(at == 3).then_some(50), None], &[(3, 22)])]
    #[case::untested_noise(&[SLOW], |at| [(at == 3).then_some(50), Some(at)], &[(3, 22)])]
    #[case::tested_noise(&[SLOW, NOTES_B], |at| [(at == 3).then_some(50), Some(at)], &[(3, 22)])]
    #[case::jitter(&[SLOW], |at| [Some(if at < 3 { 600 } else { at }), None], &[(3, 22)])]
    #[case::long_after_the_start(&[SLOW], |at| [Some(1100 - at), None], &[(589, 608)])]
    #[case::no_input_is_tested(&[BLINKS, SHOWS_N], |at| [Some(at), None], &[])]
    #[case::only_the_first_of_many(&[BLINKS, SHOWS_N_IF_A], |at| [(at == 5).then_some(1), Some(at)], &[(5, 5)])]
    #[case::the_later_of_two(&[BOTH], |at| [(at == 2).then_some(1), (at == 9).then_some(1)], &[(9, 9)])]
    #[case::negation(&[UNLESS_A], |at| [Some((4..8).contains(&at).into()), Some(at)], &[(4, 4), (8, 8)])]
    fn a_reaction_follows_its_cause(
        #[case] rules: &[&str],
        #[case] inputs: Inputs,
        #[case] expected: &[(u64, u64)],
    ) {
        let program = soarlet_lang::parse("a.soar", &(rules.join("\n") + "\n" + IDLE)).unwrap();
        let brick = Configuration::Brick { floor: 0xc000 };
        let mut twin = Agent::new(&program, &Options::default(), brick).unwrap();
        let (mut causes, mut reactions) = (Causes::default(), Vec::new());
        for decision in 1..700 {
            let values = ["a", "b"].into_iter().zip(inputs(decision as i64));
            let set = Vec::from_iter(
                values.filter_map(|(name, it)| Some((name.into(), vec![Value::Integer(it?)]))),
            );
            if !set.is_empty() {
                causes.input(decision, decision, Snapshot::of(&twin).unwrap());
                twin.apply(&Change {
                    set,
                    ..Change::default()
                });
            }
            let rows = twin.decide().rows.to_vec();
            reactions.extend(
                causes
                    .cause(&twin, decision, &rows)
                    .map(|at| (at, decision)),
            );
        }
        assert_eq!(reactions, expected);
    }
}
