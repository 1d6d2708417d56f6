//! Soar agents on the host.
//!
//! [`Agent::new`] compiles a [`Program`] into the kernel's memory. With [`Configuration::Host`]
//! the agent is the `native` target. With [`Configuration::Brick`] it is a twin of the firmware,
//! word for word: it gives the [`Image`] and the [`Command`]s to send, and the checksum to expect.
//!
//! ```
//! use soarlet_agent::{Agent, Configuration, End, Options};
//!
//! let rule = "sp {greet (state <s> ^superstate nil) --> (write hello) (halt)}";
//! let program = soarlet_lang::parse("greet.soar", rule)?;
//! let mut agent = Agent::new(&program, &Options::default(), Configuration::Host)?;
//! let decision = agent.decide();
//! assert_eq!(decision.rows[0].value, "hello");
//! assert_eq!(decision.end, Some(End::Halt));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adopt;
mod births;
mod compile;
mod decompile;
mod engine;
mod error;
mod functions;
mod host;
mod identifiers;
mod image;
mod input;
mod learning;
mod names;
mod output;
mod readout;
mod revision;
mod selection;
mod settings;
mod status;
mod trace;
mod view;
mod watch;

/// What an [`Observer`](observe::Observer) of the kernel's inner workings is built from.
pub mod observe {
    pub use crate::decompile::{preference_of, relation_of};
    pub use crate::engine::Engine;
    pub use crate::host::Observer;
    pub use crate::identifiers::{Id, Identifiers, is_of_root};
    pub use crate::names::Names;
    pub use crate::view::{HostWord, Onlooker, View};
}

use std::collections::HashSet;
use std::sync::Arc;

use soarlet_foresight::{Uses, idle_rules};
use soarlet_lang::{Diagnostic, Program, Rule};

pub use engine::{Decision, End};
pub use error::Error;
pub use image::Image;
pub use input::{Change, Command, Table, Value};
pub use readout::Datum;
pub use revision::Revision;
pub use settings::{Configuration, Options};
pub use soarlet_kernel::{Event, Fault};
pub use soarlet_lang::Constant;
pub use soarlet_symbols::Unrepresentable;
pub use status::Status;
pub use trace::{Decoder, Row, RowKind};

use engine::Engine;
use watch::Watch;

/// A Soar agent, ready for its next decision.
pub struct Agent(Width);

/// An agent's engine, by the width of its words.
pub enum Width {
    /// That of [`Configuration::Host`].
    Host(Box<Engine<i64>>),
    /// That of [`Configuration::Brick`].
    Brick(Box<Engine<i16>>),
}

macro_rules! either {
    ($width:expr, $engine:ident => $body:expr) => {
        match $width {
            Width::Host($engine) => $body,
            Width::Brick($engine) => $body,
        }
    };
}

impl Agent {
    /// Compiles `program` without the rules that can never fire, and makes its top state.
    pub fn new(
        program: &Program,
        options: &Options,
        configuration: Configuration,
    ) -> Result<Self, Error> {
        let idle = idle_rules(program).into_iter().map(|(rule, _)| &*rule.name);
        Self::without(
            &idle.collect(),
            &Uses::of(&program.rules),
            program,
            options,
            configuration,
        )
    }

    /// The same for one who looks inside: with every rule, whole states, and all that `uses` need
    /// of the architecture. They include those of `program`, and of any rule that a [`Revision`]
    /// is to add.
    pub fn ready_for(
        uses: &Uses,
        program: &Program,
        options: &Options,
        configuration: Configuration,
    ) -> Result<Self, Error> {
        let mut uses = uses.clone();
        uses.whole_states = true;
        Self::without(&HashSet::new(), &uses, program, options, configuration)
    }

    fn without(
        idle: &HashSet<&str>,
        uses: &Uses,
        program: &Program,
        options: &Options,
        configuration: Configuration,
    ) -> Result<Self, Error> {
        Ok(Self(match configuration {
            Configuration::Host => {
                Width::Host(Engine::new(program, uses, idle, options, view::lowest())?.into())
            }
            Configuration::Brick { floor } => {
                Width::Brick(Engine::new(program, uses, idle, options, floor.cast_signed())?.into())
            }
        }))
    }

    /// Checks that `configuration` can hold every number in `change`.
    pub fn check(change: &Change, configuration: Configuration) -> Result<(), Unrepresentable> {
        match configuration {
            Configuration::Host => change.check::<i64>(),
            Configuration::Brick { .. } => change.check::<i16>(),
        }
    }

    /// Changes the input link for the next decision, which reports any fault that this causes.
    pub fn apply(&mut self, change: &Change) {
        either!(&mut self.0, engine => engine.apply(change));
    }

    /// Gives `^status complete` to each identifier directly on the output link that has not had it,
    /// as input to the next decision. Tells whether there was any.
    pub fn complete_all(&mut self) -> bool {
        either!(&mut self.0, engine => engine.complete(None, usize::MAX))
    }

    /// The same for one command: the oldest that is still open at this dotted path from the output
    /// link, such as `arm.move`.
    pub fn complete(&mut self, path: &str) -> bool {
        either!(&mut self.0, engine => engine.complete(Some(path), 1))
    }

    /// What would complete each command at `path` that is still open, oldest first.
    pub fn completions(&self, path: &str) -> Vec<Status> {
        either!(&self.0, engine => engine.completions(path))
    }

    /// Starts over from a bare top state, also after a halt. Chunks and the input link stay.
    pub fn initialize(&mut self) {
        either!(&mut self.0, engine => engine.initialize());
    }

    /// Has the next decision's rows list all of the output, as those of a first decision do.
    pub fn forget_output(&mut self) {
        either!(&mut self.0, engine => engine.decoder = Decoder::default());
    }

    /// Changes the rules and settings, of this agent alone and not of firmware that it is the twin
    /// of. The new rules must suit the configuration; if they do not fit, the agent faults.
    ///
    /// With `stop` 0 that happens now. Otherwise it happens in the next decision, once that many
    /// phases and waves have begun and before the next one does.
    pub fn revise(&mut self, revision: Arc<Revision>, stop: usize) {
        either!(&mut self.0, engine => engine.revise(revision, stop));
    }

    /// From now on, has the firings of each wave go in an order that follows from `seed`. If that
    /// changes the trace, they race. Firmware does not follow its twin in this.
    pub fn shuffle_waves(&mut self, seed: u64) {
        let shuffler = Some(fastrand::Rng::with_seed(seed));
        either!(&mut self.0, engine => engine.kernel.machine.interventions.shuffler = shuffler);
    }

    /// The values of an attribute, oldest first: of a [`Datum::Identifier`] that the last decision
    /// has left, or else of the output link.
    pub fn values(&self, id: Option<i64>, attribute: &str) -> Vec<Datum> {
        either!(&self.0, engine => engine.values(id, attribute))
    }

    /// The words of the values that the last decision took off the output link.
    pub fn withdrawn(&self) -> &[i64] {
        either!(&self.0, engine => engine.withdrawn())
    }

    /// Runs one decision.
    pub fn decide(&mut self) -> Decision<'_> {
        either!(&mut self.0, engine => engine.decide())
    }

    /// Moves the rows of the last decision into `rows`, and reuses the memory of those that were there.
    pub fn swap_rows(&mut self, rows: &mut Vec<Row>) {
        either!(&mut self.0, engine => std::mem::swap(&mut engine.decoder.rows, rows));
    }

    /// Provides the function that rules call as `(exec NAME ...)` or `(NAME ...)`. The names `cmd`,
    /// `accept` and `from-st-xml` provide those functions of Soar's. Only the host calls them.
    ///
    /// An identifier is passed as the symbol that spells its name. Returning nothing skips the
    /// action that the value was for.
    ///
    /// ```
    /// use soarlet_agent::{Agent, Configuration, Constant, Options};
    ///
    /// let rule = "sp {ask (state <s> ^superstate nil) --> (write (exec double 21))}";
    /// let program = soarlet_lang::parse("ask.soar", rule)?;
    /// let mut agent = Agent::new(&program, &Options::default(), Configuration::Host)?;
    /// agent.provide("double", |arguments| match arguments {
    ///     [Constant::Integer(number)] => Some(Constant::Integer(2 * number)),
    ///     _ => None,
    /// });
    /// assert_eq!(agent.decide().rows[1].value, "42");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn provide(
        &mut self,
        name: &str,
        function: impl FnMut(&[Constant]) -> Option<Constant> + Send + Sync + 'static,
    ) {
        either!(&mut self.0, engine => engine.provide(name, Box::new(function)));
    }

    /// A warning for each rule at which this configuration faults if it fires.
    pub fn host_only(&self) -> Vec<Diagnostic> {
        either!(&self.0, engine => engine.host_only())
    }

    /// How many phases have ended at `max-elaborations`, with rules yet to fire.
    pub fn unsettled_phases(&self) -> u64 {
        either!(&self.0, engine => engine.unsettled_phases())
    }

    /// The rule, function or symbols behind the fault that ended the run, where that is known.
    pub fn cause(&self) -> Option<String> {
        either!(&self.0, engine => engine.cause())
    }

    /// The limit that the agent has passed, in a decision or since the last.
    pub fn fault(&self) -> Option<Fault> {
        either!(&self.0, engine => engine.fault)
    }

    /// The bytes of heap in use, rules included.
    pub fn heap_bytes(&self) -> u64 {
        either!(&self.0, engine => engine.heap_bytes())
    }

    /// The chunks learned so far, oldest first.
    pub fn chunks(&self) -> Vec<Rule> {
        either!(&self.0, engine => engine.chunks())
    }

    /// From now on fills [`Decision::details`].
    pub fn watch(&mut self) {
        either!(&mut self.0, engine => engine.observe(Watch::new));
    }

    /// The engine, for one who observes it in place of [`Agent::watch`].
    pub fn engine(&mut self) -> &mut Width {
        &mut self.0
    }

    /// What has made its rows so far.
    pub fn decoder(&self) -> &Decoder {
        either!(&self.0, engine => engine.decoder())
    }

    /// The brick's heap as it is now. The host's configuration has none.
    pub fn image(&self) -> Option<Image> {
        self.brick().map(|engine| Image::of(&engine.kernel))
    }

    /// The agent image: that heap with the rules in it, from which a board makes the top state.
    pub fn first_image(&self) -> Option<&Image> {
        self.brick().map(|engine| &engine.loaded.image)
    }

    /// Takes the words of a board that was given this agent's image, for its chunks and its working
    /// memory to be read. `read` gives so many words from an address. The host's configuration has
    /// no such words, and stays as it is.
    pub fn adopt<E>(
        &mut self,
        read: impl FnMut(u16, usize) -> Result<Vec<u16>, E>,
    ) -> Result<(), E> {
        match &mut self.0 {
            Width::Brick(engine) => engine.adopt(read),
            Width::Host(_) => Ok(()),
        }
    }

    /// The lowest address to which the brick's heap may grow.
    pub fn floor(&self) -> Option<u16> {
        self.brick().map(|engine| engine.floor.cast_unsigned())
    }

    /// Lets the brick's heap go on below that, down to `bottom`, past the words `between` that a
    /// board has just below the floor.
    pub fn annex(&mut self, bottom: u16, between: &[u16]) {
        if let Width::Brick(engine) = &mut self.0 {
            engine.annex(bottom.cast_signed(), between);
        }
    }

    /// Whether the brick's heap may grow over `address`.
    pub fn may_take(&self, address: u16) -> bool {
        let address = address.cast_signed();
        self.brick()
            .is_some_and(|engine| address >= engine.floor || engine.annex.contains(&address))
    }

    /// Whether firmware must be able to evaluate a call for this agent.
    pub fn has_calls(&self) -> bool {
        self.brick().is_some_and(|engine| engine.loaded.has_calls)
    }

    /// The bytes of the brick's image that only the rule of this name needs.
    pub fn rule_bytes(&self, name: &str) -> Option<u64> {
        self.brick()?.loaded.rule_bytes.get(name).copied()
    }

    /// What firmware must be told, to do as this agent has done to its input since the last call.
    pub fn take_commands(&mut self) -> Vec<Command> {
        either!(&mut self.0, engine => engine.take_commands())
    }

    /// The checksum of the brick's heap.
    pub fn checksum(&self) -> Option<u16> {
        self.brick().map(Engine::checksum)
    }

    /// The brick's word for the symbolic constant `name`, if it has room for one more.
    pub fn symbol(&mut self, name: &str) -> Option<i16> {
        match &mut self.0 {
            Width::Brick(engine) => engine.symbol(name),
            Width::Host(_) => None,
        }
    }

    /// The brick's word for each symbolic constant so far. The host's configuration has none.
    pub fn symbols(&self) -> Vec<(String, i16)> {
        let all = self
            .brick()
            .into_iter()
            .flat_map(|engine| engine.symbols().all());
        all.filter_map(|(name, symbol)| Some((name.to_owned(), symbol.0.try_into().ok()?)))
            .collect()
    }

    /// Each dotted path from the output link with a value, as the last decision left them and in a
    /// trace's order. An identifier is an empty object.
    pub fn output(&self) -> Vec<(String, Value)> {
        either!(&self.0, engine => engine.output())
    }

    /// The rows for one decision's `events`, from firmware that runs this agent's image.
    pub fn rows<'a>(&self, decoder: &'a mut Decoder, events: &[(Event, i16)]) -> &'a [Row] {
        let events = events.iter().map(|&(event, word)| (event, word.into()));
        either!(&self.0, engine => decoder.decode(events, engine.symbols()));
        decoder.rows()
    }

    fn brick(&self) -> Option<&Engine<i16>> {
        match &self.0 {
            Width::Brick(engine) => Some(engine),
            Width::Host(_) => None,
        }
    }
}
