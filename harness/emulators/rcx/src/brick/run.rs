//! The passing of time: instructions, interrupts, sleep and standby.
//!
//! The CPU runs in bursts. Each ends at the chip's next event, so between events an instruction
//! costs the peripherals nothing. The result does not depend on how a caller slices the time.

use super::Brick;
use crate::board::{Clocked, ROM_BYTES};
use crate::chip::NMI;
use crate::rom::{self, Next};
use crate::{Cause, Flow, Step, Stop};
use soarlet_h8::Outcome;

/// The states after which an interrupt handler must be stuck itself.
const LONGEST_HANDLER: u64 = 16_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Running,
    /// Until an interrupt.
    Asleep,
    /// The clock is stopped until a key asks for an interrupt.
    Standby,
    /// The clock is starting again, and will be steady at this time.
    Settling(u64),
    /// The stand-in ROM's loader stands for the program.
    Loader,
}

impl Brick {
    pub(super) fn reset(&mut self) {
        self.board.chip.reset(self.board.now);
        self.board.follow_ports();
        self.cpu.pc = self.board.word(0);
        // Undefined on the chip, and no business of the stack watch until a program sets it.
        self.cpu.r[7] = rom::STACK_TOP;
        self.cpu.ccr.set_masked(true);
        self.mode = Mode::Running;
    }

    pub(super) fn run_until(&mut self, deadline: u64, or_sent: bool) -> Result<(), Stop> {
        loop {
            if let Some(stop) = &self.stop {
                return Err(stop.clone());
            }
            self.board.chip.advance(self.board.now);
            let sent = or_sent && !self.board.chip.sci.sent.is_empty();
            if self.board.now >= deadline || sent || self.at_breakpoint {
                return Ok(());
            }
            if let Err(cause) = self.proceed(deadline) {
                self.stop = Some(self.describe(cause, self.last_pc));
            }
        }
    }

    /// Does the next thing, going no further than the chip's next event or the deadline.
    fn proceed(&mut self, deadline: u64) -> Result<(), Cause> {
        let masked = self.cpu.ccr.masked();
        let chip = &mut self.board.chip;
        if chip.reset_requested() {
            self.reset();
            return Ok(());
        }
        let clock_runs = !matches!(self.mode, Mode::Standby | Mode::Settling(_));
        if clock_runs
            && !self.interrupts_deferred
            && let Some(vector) = chip.take_interrupt(masked)
        {
            return self.interrupt(vector);
        }
        let horizon = chip.next_event().min(deadline);
        let board = &mut *self.board;
        match self.mode {
            Mode::Running => return self.execute(horizon),
            Mode::Loader => return self.serve(horizon),
            Mode::Standby if board.chip.ports.is_requesting() => {
                self.mode = Mode::Settling(board.now + board.chip.settling_states());
            }
            Mode::Asleep | Mode::Standby => board.now = horizon,
            Mode::Settling(steady) if board.now < steady => board.now = steady.min(deadline),
            Mode::Settling(_) => {
                board.chip.reset_units(board.now);
                self.mode = Mode::Running;
            }
        }
        Ok(())
    }

    fn interrupt(&mut self, vector: u8) -> Result<(), Cause> {
        let (pc, before) = (self.cpu.pc, self.board.now);
        // Deciding priority takes one state, or two for a pin.
        let arbitration = if (NMI..=6).contains(&vector) { 2 } else { 1 };
        let mut bus = Clocked::new(&mut self.board, before + arbitration);
        self.cpu.interrupt(&mut bus, vector);
        self.board.now = bus.now;
        (self.mode, self.last_pc) = (Mode::Running, pc);
        self.interrupted = Some((pc, before));
        self.busy += self.board.now - before;
        self.report(Flow::Interrupt, before);
        self.check()
    }

    /// Where the program is, looking past a handler that has only just broken into it.
    pub(super) fn busy_at(&self) -> u16 {
        match self.interrupted {
            Some((pc, at)) if self.cpu.ccr.masked() && self.board.now < at + LONGEST_HANDLER => pc,
            _ => self.cpu.pc,
        }
    }

    fn execute(&mut self, horizon: u64) -> Result<(), Cause> {
        let (before, last_sent) = (self.board.now, self.board.chip.sci.last_sent);
        if self.busy_since != last_sent {
            (self.busy_since, self.busy) = (last_sent, 0);
        }
        if self.busy >= self.hang_limit {
            self.last_pc = self.busy_at();
            return Err(Cause::Hang);
        }
        self.board.horizon = match self.interrupts_deferred {
            true => 0,
            false => horizon.min(before.saturating_add(self.hang_limit - self.busy)),
        };
        let outcome = self.burst();
        self.busy += self.board.now - before;
        self.interrupts_deferred = outcome == Outcome::CcrWritten;
        self.at_breakpoint = matches!(outcome, Outcome::Call | Outcome::Return)
            && self.breakpoints.contains(&self.cpu.pc);
        self.check()?;
        match outcome {
            Outcome::Sleep => self.sleep(),
            Outcome::Illegal => self.trap(),
            _ => Ok(()),
        }
    }

    /// Runs at least one instruction, and on until the horizon or something out of the ordinary.
    #[inline(never)]
    fn burst(&mut self) -> Outcome {
        let mut cpu = self.cpu.clone();
        let stack = self.stack.clone();
        let mut observer = self.observer.as_deref_mut();
        let now = self.board.now;
        let board = &mut *self.board;
        let mut bus = Clocked::new(board, now);
        let mut pc;
        let must_pause = |bus: &Clocked, sp| bus.now >= bus.board.horizon || !stack.is_familiar(sp);
        let outcome = loop {
            let stretch = observer
                .as_ref()
                .map_or(0..u16::MAX, |it| it.stretch(cpu.pc));
            let length = stretch.end.saturating_sub(stretch.start);
            (bus.reads, bus.written) = (0, 0);
            let (before, mut lowest_sp) = (bus.now, u16::MAX);
            let outcome = loop {
                pc = cpu.pc;
                let outcome = cpu.step(&mut bus);
                lowest_sp = lowest_sp.min(cpu.sp());
                if outcome != Outcome::Next
                    || must_pause(&bus, cpu.sp())
                    || cpu.pc.wrapping_sub(stretch.start) >= length
                {
                    break outcome;
                }
            };
            let (flow, go_on) = match outcome {
                Outcome::Next => (Flow::Next, true),
                Outcome::Call => (Flow::Call, !self.breakpoints.contains(&cpu.pc)),
                Outcome::Return => (Flow::Return, !self.breakpoints.contains(&cpu.pc)),
                Outcome::ExceptionReturn => (Flow::InterruptReturn, false),
                Outcome::CcrWritten | Outcome::Sleep | Outcome::Illegal => (Flow::Next, false),
            };
            if let Some(observer) = &mut observer {
                observer.step(&Step {
                    flow,
                    pc,
                    next_pc: cpu.pc,
                    sp: cpu.sp(),
                    lowest_sp,
                    reads: [48, 32, 16, 0].map(|shift| (bus.reads >> shift) as u16),
                    written: bus.written,
                    states: (bus.now - before) as u32,
                    now: bus.now,
                });
            }
            if !go_on || must_pause(&bus, cpu.sp()) {
                break outcome;
            }
        };
        self.board.now = bus.now;
        self.last_pc = pc;
        self.cpu = cpu;
        outcome
    }

    fn check(&mut self) -> Result<(), Cause> {
        self.stack.check(self.cpu.sp())?;
        self.board.fault.map_or(Ok(()), Err)
    }

    /// Tells the observer of a step, from `last_pc`, that was made outside a burst.
    fn report(&mut self, flow: Flow, before: u64) {
        if let Some(observer) = &mut self.observer {
            observer.step(&Step {
                flow,
                pc: self.last_pc,
                next_pc: self.cpu.pc,
                sp: self.cpu.sp(),
                lowest_sp: self.cpu.sp(),
                reads: [0; 4],
                written: 0,
                states: (self.board.now - before) as u32,
                now: self.board.now,
            });
        }
    }

    fn sleep(&mut self) -> Result<(), Cause> {
        let masked = self.cpu.ccr.masked();
        let chip = &mut self.board.chip;
        let can_wake = if chip.sleep_is_standby() {
            chip.reset_units(self.board.now);
            self.mode = Mode::Standby;
            !masked && chip.ports.any_irq_enabled()
        } else {
            self.mode = Mode::Asleep;
            !masked || chip.can_wake_masked()
        };
        can_wake.then_some(()).ok_or(Cause::Hang)
    }

    /// An illegal instruction, which in the stand-in ROM marks a routine written in Rust.
    fn trap(&mut self) -> Result<(), Cause> {
        let before = self.board.now;
        let in_rom = usize::from(self.cpu.pc) < ROM_BYTES;
        let Some(rom) = self.rom.as_mut().filter(|_| in_rom) else {
            return Err(Cause::IllegalInstruction(self.board.word(self.cpu.pc)));
        };
        if rom.call(&mut self.cpu, &mut self.board)? == Next::Loader {
            self.mode = Mode::Loader;
        }
        self.report(Flow::Next, before);
        Ok(())
    }

    fn serve(&mut self, horizon: u64) -> Result<(), Cause> {
        let rom = self.rom.as_mut().expect("only the stand-in has this mode");
        self.last_pc = self.cpu.pc;
        match rom.serve(&mut self.cpu, &mut self.board)? {
            Some(due) => self.board.now = due.min(horizon).max(self.board.now),
            None => self.mode = Mode::Running,
        }
        Ok(())
    }
}
