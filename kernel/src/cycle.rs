//! The decision cycle: input, propose, decide, apply, output.

use crate::decide::Progress;
use crate::heap::Globals;
use crate::{Agent, Event, Impasse, Level, Machine, Observation, Phase, Word};

/// The bits of [`Globals::signals`].
pub(crate) mod signal {
    pub const HALTED: i16 = 1;
    pub const INTERRUPTED: i16 = 2;
    pub const OUTPUT_CHANGED: i16 = 4;
    /// This wave has made an o-supported preference.
    pub const O_SUPPORTED: i16 = 8;
    /// Some state's operator preferences have changed since the decide phase.
    pub const PROPOSALS_CHANGED: i16 = 16;
    /// Nothing of the states that are about to be cut may linger.
    pub const CUT_AT_ONCE: i16 = 32;
    /// A chunk has been added since the agenda was last gone through.
    pub const LEARNED: i16 = 64;
    /// The agenda may hold an instantiation that could be revived.
    pub const SUSPENDED: i16 = 128;
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Makes the top state of an agent that has just been loaded, unless its image has one.
    #[inline(always)]
    pub fn start(&mut self) {
        if self.is_empty(Globals::<W>::states()) {
            self.initialize();
        }
    }

    /// Starts over with a bare top state and empty links. Rules and chunks stay.
    #[inline(never)]
    pub fn initialize(&mut self) {
        self.cut_below(Level::TOP.above());
        self.commit();
        self.set(Globals::signals(), signal::OUTPUT_CHANGED);
        let top = self.push_state(Impasse::NONE);
        self.add_io(self.get(top.id()));
        self.commit();
    }

    /// Runs one decision, on the input added and removed since the last. Returns false if the
    /// agent halted or interrupted itself; after an interrupt it can go on.
    #[inline(never)]
    pub fn decide(&mut self) -> bool {
        self.lower(
            Globals::signals(),
            signal::INTERRUPTED | signal::CUT_AT_ONCE,
        );
        self.reset_chunk_limits();
        self.commit();
        self.begin(Phase::Propose);
        if self.elaborate(false) {
            self.begin(Phase::Decide);
            self.end_lingering();
            self.decide_phase();
            self.commit();
            self.lower(Globals::signals(), signal::PROPOSALS_CHANGED);
            self.begin(Phase::Apply);
            if self.elaborate(true) {
                self.begin(Phase::Output);
                self.report_output();
                if !self.has(Globals::signals(), signal::INTERRUPTED) {
                    return true;
                }
                self.machine.report(Event::Interrupt, W::ZERO);
                return false;
            }
        }
        self.machine.report(Event::Halt, W::ZERO);
        false
    }

    #[inline(always)]
    fn begin(&mut self, phase: Phase) {
        while M::intervene(self) {}
        self.machine.observe(Observation::Phase(phase));
    }

    /// The propose or the apply phase: waves until nothing is left to fire, a decision is taken
    /// back, or there have been `max-elaborations`. Returns false on a halt.
    fn elaborate(&mut self, applying: bool) -> bool {
        let mut progress = Progress::START;
        let mut waves_left = self.get(Globals::max_elaborations()).0;
        while !self.has(Globals::signals(), signal::HALTED) {
            let work = self.next_work(applying);
            // What removed substates have left takes a wave, if there is no other work.
            if work.is_none() && self.is_empty(Globals::lingering()) {
                if let Some(settled) = progress.end() {
                    self.check_decisions(settled);
                }
                return true;
            }
            if waves_left == W::ZERO {
                self.machine.observe(Observation::MaxElaborations);
                return true;
            }
            if let Some(settled) = progress.advance(work)
                && !self.check_decisions(settled)
            {
                return true;
            }
            if M::intervene(self) {
                continue;
            }
            waves_left = waves_left.offset(-1);
            self.machine.observe(Observation::Wave);
            self.end_lingering();
            self.run_wave(work);
            self.commit();
        }
        false
    }

    /// Carries out all buffered changes, with all that follows from them short of firing.
    pub(crate) fn commit(&mut self) {
        loop {
            self.apply_preferences();
            let cut = self.get(Globals::cut());
            if !cut.is_unknown() {
                self.set(Globals::cut(), Level::UNKNOWN);
                self.remove_states_below(cut);
                if !self.has(Globals::signals(), signal::CUT_AT_ONCE) {
                    self.let_linger();
                }
                self.lower(Globals::signals(), signal::CUT_AT_ONCE);
            } else if !self.is_empty(Globals::unsettled()) {
                self.settle_identifiers();
            } else {
                break;
            }
        }
        self.propagate();
        if self.has(Globals::signals(), signal::SUSPENDED) {
            self.revive();
        }
        while let Some(justification) = self.pop(Globals::retired()) {
            self.excise(justification);
        }
        self.free_derivations();
    }
}
