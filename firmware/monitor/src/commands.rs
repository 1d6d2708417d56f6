//! The monitor's main loop.

use crate::agent::{self, Call};
use crate::devices::{ports, wiring};
use crate::frame::BUSY;
use crate::link::{self, link};
use crate::names::QUIET_MS;
use crate::protocol::{Group, Identity, Sink, Source, opcode};
use crate::{Board, logbook, robot, safety};
use core::convert::Infallible;

#[allow(unsafe_code)]
unsafe extern "C" {
    /// The linker puts it just above the firmware's own variables.
    safe static __heap_start: u16;
    safe static __build_id: u32;
}

/// A host that has asked who is there has the line for so long, to hear the answer and go on.
const HOST_MS: u16 = 1000;

/// Serves the host, and the keys, for ever. It starts again after each reset and each fault, and
/// to sleep.
#[inline(never)]
pub fn run<B: Board>() -> ! {
    if safety::must_sleep() {
        robot::stop::<B>();
        agent::forget_report();
        link::close();
        safety::sleep::<B>();
    }
    // A host that only asks who is there leaves an untethered agent running.
    let was_reset = link::was_reset();
    if !(was_reset && safety::is_untethered()) {
        robot::stop::<B>();
    }
    if was_reset {
        identify::<B>();
        robot::give_way::<B>(HOST_MS);
    } else {
        agent::conclude::<B>();
    }
    loop {
        if link::has_more() {
            let Ok(()) = execute::<B>();
        } else if link::poll::<B>(!safety::is_untethered()) {
            robot::give_way::<B>(QUIET_MS);
        } else {
            robot::turn::<B>();
        }
    }
}

fn identify<B: Board>() {
    agent::forget_report();
    let identity = Identity {
        build_id: __build_id,
        floor: (&raw const __heap_start as usize - B::base()) as u16,
        cycles_per_tick: B::CYCLES_PER_TICK,
        battery: B::atomically(B::battery),
        deployed: wiring::is_deployed(),
        running: safety::is_untethered(),
        status: agent::status(),
    };
    identity.emit(&mut link::<B>());
    logbook::emit(&mut link::<B>());
}

fn execute<B: Board>() -> Result<(), Infallible> {
    if safety::is_untethered() {
        robot::stop::<B>();
    }
    let link = &mut link::<B>();
    match link.take()? {
        opcode::LOAD => {
            agent::replace();
            robot::unwire::<B>();
            let mut address = link.take_word()?;
            for _ in 0..link.take_word()? {
                Group::parse(link, |word| {
                    agent::store::<B>(address, word);
                    address = address.wrapping_add(2);
                })?;
            }
        }
        opcode::READ => {
            let mut address = link.take_word()?;
            for _ in 0..link.take_word()? {
                link.put_word(agent::load::<B>(address));
                address = address.wrapping_add(2);
            }
        }
        opcode::START => agent::start::<B>(),
        opcode::INITIALIZE => agent::call::<B>(Call::Initialize),
        code @ (opcode::ADD | opcode::REMOVE) => {
            for field in agent::ELEMENT.iter() {
                field.set(link.take_word()? as i16);
            }
            agent::call::<B>(match code {
                opcode::ADD => Call::AddInput,
                _ => Call::RemoveInput,
            });
        }
        opcode::DECIDE => {
            B::send(BUSY);
            agent::set_reporting(true);
            robot::decide::<B>();
            agent::end_decision::<B>();
        }
        opcode::SENSE => (0..3).for_each(|port| link.put_word(ports::read::<B>(port))),
        opcode::WIRE => {
            wiring::take(link)?;
            robot::connect::<B>();
        }
        opcode::SIGN => logbook::sign(link)?,
        opcode::NAME => wiring::take_name(link)?,
        opcode::SAMPLE => {
            agent::set_reporting(true);
            robot::sense::<B>();
            agent::set_reporting(false);
            link.put_word(0);
        }
        _ => {}
    }
    Ok(())
}
