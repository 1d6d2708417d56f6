//! Giving a new agent its rules and its top state.

use std::collections::{HashMap, HashSet};

use soarlet_kernel::{Production, Settings, Stored};
use soarlet_lang::{Diagnostics, Program};

use super::compile;
use super::mirror::mirror;
use super::pack::Packing;
use crate::error::Error;
use crate::host::{Kernel, guard};
use crate::image::Image;
use crate::view::{HostWord, bytes};

/// What packing has found out about the rules of a 16-bit agent.
#[derive(Default)]
pub(crate) struct Loaded {
    /// The bytes that each shares with no other, by its name.
    pub rule_bytes: HashMap<String, u64>,
    pub has_calls: bool,
    /// Its heap before it started.
    pub image: Image,
}

/// `kernel` has all of the host's memory to work in, and is left with a heap that ends at `floor`.
/// With 16-bit words the rules are packed.
pub(crate) fn load<W: HostWord>(
    kernel: &mut Kernel<W>,
    program: &Program,
    idle: &HashSet<&str>,
    settings: &Settings,
    floor: W,
) -> Result<Loaded, Error> {
    let (end, room) = (kernel.heap_start(), bytes(W::TOP.minus(floor)));
    let mirrored = mirror(program);
    if mirrored.is_some() {
        kernel.initialize();
    }
    let program = mirrored.as_ref().unwrap_or(program);
    let mut compiled = compile(kernel, program, settings.learning, idle);
    let productions = Vec::from_iter(compiled.rules.iter().map(|rule| rule.production));
    let packing = (!W::HOST).then(|| Packing::of(kernel, &productions, end));
    let beyond = (packing.as_ref()).and_then(|it| it.first_beyond(floor.into()));
    let full_at = beyond.map(|it| compiled.rules[it].index);
    if let Some(index) = full_at.or(compiled.full_at) {
        let message = format!(
            "the agent is too large: the heap of {room} bytes is full at rule {} of {}",
            index + 1,
            program.rules.len(),
        );
        let (span, help) = (program.rules[index].span, "use fewer or shorter rules");
        compiled.errors.push(program.error(span, message, help));
    }
    if !compiled.errors.is_empty() {
        let mut diagnostics = Diagnostics::default();
        (compiled.errors.into_iter()).for_each(|error| diagnostics.push(error));
        return Err(Error::Rules(diagnostics));
    }

    let mut loaded = Loaded::default();
    if let Some(packing) = packing {
        let names = compiled
            .rules
            .iter()
            .map(|it| program.rules[it.index].name.clone());
        loaded.rule_bytes = names.zip(packing.own_bytes()).collect();
        loaded.has_calls = packing.has_calls();
        let moves = packing.apply(kernel, settings);
        let moved = |cell: W| W::truncate(moves[&cell.into()]);
        for rule in &mut compiled.rules {
            rule.production = Production::from_word(moved(rule.production.word()));
        }
        kernel.machine.births.follow(moved);
    }
    compiled.register(kernel, program);
    kernel.set_floor(floor);
    if !W::HOST {
        loaded.image = Image::of(kernel);
    }
    if kernel.heap_start() < floor || guard(|| kernel.start()).is_err() {
        return Err(Error::TooLarge(room));
    }
    Ok(loaded)
}
