//! The kernel's machine: its memory, its events, its faults and its stopwatch.
//!
//! Emulators find the timed span by the names `call_kernel`, `make_room`, `fail` and
//! `end_decision`, so those functions are never inlined.

use crate::link::link;
use crate::protocol::{Sink, Status, Summary};
use crate::{Board, devices, globals, logbook};
use core::cell::Cell;
use core::marker::PhantomData;
use soarlet_kernel::{Agent, Event, Fault, Machine};

/// So many events can be noted without stopping the timer.
const MOST_NOTED: usize = 16;

globals! {
    /// The identifier, attribute and value for [`Call::AddInput`] and [`Call::RemoveInput`].
    pub static ELEMENT: [Cell<i16>; 3] = [const { Cell::new(0) }; 3];
    /// The events that wait to be passed on. Noting one is part of the kernel's time, so it is kept
    /// to two stores.
    static EVENTS: [(Cell<Event>, Cell<i16>); MOST_NOTED] =
        [const { (Cell::new(Event::Name), Cell::new(0)) }; MOST_NOTED];
    static NOTED: Cell<usize> = Cell::new(0);
    static STATUS: Cell<Status> = Cell::new(Status::READY);
    /// The time in the kernel since the last summary.
    static TICKS: Cell<u32> = Cell::new(0);
    /// The last event that was passed on.
    static LATEST: Cell<Event> = Cell::new(Event::Name);
    /// The host is waiting for this decision's events and summary, or for the changes to its input.
    static REPORTING: Cell<bool> = Cell::new(false);
}

/// The kernel's timed entry points.
#[derive(Clone, Copy)]
pub enum Call {
    Initialize,
    AddInput,
    RemoveInput,
    Decide,
}

struct Ram<B>(PhantomData<B>);

impl<B: Board> Machine for Ram<B> {
    type Word = i16;

    #[inline(always)]
    fn load(&self, address: i16) -> i16 {
        load::<B>(address as u16) as i16
    }

    #[inline(always)]
    fn store(&mut self, address: i16, word: i16) {
        store::<B>(address as u16, word as u16);
    }

    #[inline(never)]
    fn report(&mut self, event: Event, word: i16) {
        let noted = NOTED.get();
        let slot = &EVENTS[noted % MOST_NOTED];
        slot.0.set(event);
        slot.1.set(word);
        NOTED.set(noted + 1);
        if noted + 1 == MOST_NOTED {
            make_room::<B>();
        }
    }

    #[inline(always)]
    fn withdraw(&mut self, value: i16) {
        devices::clock::cancel(value);
    }

    #[inline(always)]
    fn fault(&mut self, fault: Fault) -> ! {
        fail::<B>(fault as u8)
    }
}

fn kernel<B: Board>() -> Agent<Ram<B>> {
    Agent::new(Ram(PhantomData))
}

#[allow(unsafe_code)]
#[inline(always)]
pub fn load<B: Board>(address: u16) -> u16 {
    // SAFETY: addresses come from the host or from its image, and it keeps them within the heap.
    unsafe { core::ptr::with_exposed_provenance::<u16>(B::base() + usize::from(address)).read() }
}

#[allow(unsafe_code)]
#[inline(always)]
pub fn store<B: Board>(address: u16, word: u16) {
    // SAFETY: as for `load`. Nothing else lives in the heap.
    unsafe {
        core::ptr::with_exposed_provenance_mut::<u16>(B::base() + usize::from(address)).write(word)
    }
}

pub fn status() -> Status {
    STATUS.get()
}

pub fn start<B: Board>() {
    kernel::<B>().start();
}

pub fn input_link<B: Board>() -> i16 {
    kernel::<B>().input_link()
}

pub fn output_link<B: Board>() -> i16 {
    kernel::<B>().output_link()
}

/// The value of an attribute that follows `previous`, from the oldest. Zero is before the first
/// and after the last.
#[inline(never)]
pub fn value_after<B: Board>(id: i16, attribute: i16, previous: i16) -> i16 {
    kernel::<B>().value_after(id, attribute, previous)
}

/// Whether the agent has halted, and not merely been stopped or interrupted.
pub fn has_halted() -> bool {
    LATEST.get() == Event::Halt
}

/// Whether the last decision ended with a report of the output, which means that it has changed.
pub fn has_new_output() -> bool {
    LATEST.get() as u8 >= Event::OutputObject as u8
}

/// Makes both of those false.
pub fn forget_events() {
    LATEST.set(Event::Name);
}

/// Prepares for a new image.
pub fn replace() {
    STATUS.set(Status::READY);
    logbook::clear();
    forget_report();
}

/// Drops what is left of an unfinished decision's report.
#[inline(never)]
pub fn forget_report() {
    NOTED.set(0);
    TICKS.set(0);
    REPORTING.set(false);
}

/// Has events and changes of input go to the host, or no longer.
pub fn set_reporting(on: bool) {
    REPORTING.set(on);
}

/// Gives an attribute a new value in place of an old one. Either can be zero, for none.
#[inline(never)]
pub fn change_input<B: Board>(id: i16, attribute: i16, old: i16, new: i16) {
    ELEMENT[0].set(id);
    ELEMENT[1].set(attribute);
    ELEMENT[2].set(new);
    announce_change::<B>();
    if !REPORTING.get() {
        call_with::<B>(Call::RemoveInput, old);
        call_with::<B>(Call::AddInput, new);
    }
}

/// Tells a host of the change in [`ELEMENT`]. Emulators read it there, on entry to this function.
#[inline(never)]
fn announce_change<B: Board>() {
    if REPORTING.get() {
        for field in ELEMENT.iter() {
            link::<B>().put_word(field.get() as u16);
        }
    }
}

#[inline(never)]
fn call_with<B: Board>(which: Call, value: i16) {
    ELEMENT[2].set(value);
    if value != 0 {
        call::<B>(which);
    }
}

/// Calls the kernel against the timer, unless a fault has left its memory unsound.
#[inline(never)]
pub fn call<B: Board>(call: Call) {
    if status().fault().is_none() {
        B::start_timer();
        let status = call_kernel::<B>(call);
        count(B::stop_timer());
        STATUS.set(status);
    }
}

#[inline(never)]
fn call_kernel<B: Board>(call: Call) -> Status {
    let mut kernel = kernel::<B>();
    let [id, attribute, value] = &*ELEMENT;
    match call {
        Call::Decide if kernel.decide() => {}
        Call::Decide => return Status::HALTED,
        Call::AddInput => drop(kernel.add_input(id.get(), attribute.get(), value.get())),
        Call::RemoveInput => kernel.remove_input(id.get(), attribute.get(), value.get()),
        Call::Initialize => kernel.initialize(),
    }
    Status::READY
}

#[inline(never)]
fn count(ticks: u32) {
    TICKS.set(TICKS.get().wrapping_add(ticks));
}

/// Gives the noted events to the host, if the stack has held so far.
#[inline(never)]
pub fn pass_on_events<B: Board>() {
    if B::stack_overran() {
        NOTED.set(0);
        give_up::<B>(Status::STACK_OVERRUN);
    }
    for index in 0..NOTED.replace(0) {
        let (event, word) = &EVENTS[index % MOST_NOTED];
        LATEST.set(event.get());
        if event.get() == Event::Learn {
            logbook::count_chunk();
        }
        if REPORTING.get() {
            link::<B>().put(event.get() as u8);
            link::<B>().put_word(word.get() as u16);
        }
    }
}

/// Passes on the events so far, in the middle of a decision and off its clock.
#[inline(never)]
fn make_room<B: Board>() {
    count(B::stop_timer());
    pass_on_events::<B>();
    B::start_timer();
}

/// Ends a decision's report with its summary.
#[inline(never)]
pub fn end_decision<B: Board>() {
    let mut summary = Summary {
        status: status(),
        ticks: TICKS.get(),
        heap_bytes: 0,
        checksum: 0,
    };
    if summary.status.fault().is_none() {
        summary.heap_bytes = kernel::<B>().heap_bytes() as u16;
        summary.checksum = kernel::<B>().checksum() as u16;
    }
    forget_report();
    summary.emit(&mut link::<B>());
}

#[inline(never)]
fn fail<B: Board>(code: u8) -> ! {
    count(B::stop_timer());
    give_up::<B>(Status::faulted(code))
}

/// Leaves the kernel for good. [`conclude`] does the rest, on an empty stack.
fn give_up<B: Board>(status: Status) -> ! {
    STATUS.set(status);
    B::restart()
}

/// Ends the report of a decision that a fault has cut short, if there is one.
pub fn conclude<B: Board>() {
    pass_on_events::<B>();
    if REPORTING.get() {
        end_decision::<B>();
    }
}

/// Stops the agent on [`Status::ABORTED`]. A board calls it in place of a panic.
pub fn abort<B: Board>() -> ! {
    B::stop_timer();
    give_up::<B>(Status::ABORTED)
}
