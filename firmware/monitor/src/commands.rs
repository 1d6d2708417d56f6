//! The monitor's main loop.

use crate::agent::{self, Call};
use crate::link::{self, link};
use crate::protocol::{Group, Identity, Sink, Source, opcode};
use crate::{Board, robot};
use core::convert::Infallible;

#[allow(unsafe_code)]
unsafe extern "C" {
    /// The linker puts it just above the firmware's own variables.
    safe static __heap_start: u16;
    safe static __build_id: u32;
}

/// Serves the host, and the keys, for ever. It starts again after each reset and each fault.
#[inline(never)]
pub fn run<B: Board>() -> ! {
    robot::stop::<B>();
    if link::was_reset() {
        identify::<B>();
    } else {
        agent::conclude::<B>();
    }
    loop {
        let Ok(()) = execute::<B>();
    }
}

fn identify<B: Board>() {
    agent::forget_report();
    let identity = Identity {
        build_id: __build_id,
        floor: &raw const __heap_start as usize as u16,
        cycles_per_tick: B::CYCLES_PER_TICK,
        battery: B::battery(),
        deployed: robot::is_deployed(),
        status: agent::status(),
    };
    identity.emit(&mut link::<B>());
}

fn execute<B: Board>() -> Result<(), Infallible> {
    let link = &mut link::<B>();
    match link.take()? {
        opcode::LOAD => {
            agent::replace();
            robot::unwire::<B>();
            let mut address = link.take_word()?;
            for _ in 0..link.take_word()? {
                Group::parse(link, |word| {
                    agent::store(address, word);
                    address = address.wrapping_add(2);
                })?;
            }
        }
        opcode::READ => {
            let mut address = link.take_word()?;
            for _ in 0..link.take_word()? {
                link.put_word(agent::load(address));
                address = address.wrapping_add(2);
            }
        }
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
        opcode::DECIDE => agent::decide_for_host::<B>(),
        opcode::SENSE => (0..3).for_each(|port| link.put_word(B::sensor(port))),
        opcode::WIRE => robot::wire::<B>(),
        _ => {}
    }
    Ok(())
}
