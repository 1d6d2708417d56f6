#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use cortex_m_semihosting::{debug, hprintln};
use soarlet_embed::{Agent, Error, Event, Value};

include!(concat!(env!("OUT_DIR"), "/sorter.rs"));
use names::{BIN, GRAMS, NUMBER, PARCEL};

fn sort(heap: &mut [u16]) -> Result<(), Error> {
    let mut agent = Agent::load(&IMAGE, heap)?;
    for (number, grams) in (1..).zip([120, 120, 900, 900, 75, 640]) {
        agent.set(&[PARCEL, NUMBER], number)?;
        agent.set(&[PARCEL, GRAMS], grams)?;
        agent.decide_with(|event| match event {
            Event::Select { name, .. } => hprintln!("{} select {}", number, text(name)),
            Event::Impasse { kind, .. } => hprintln!("{} impasse {}", number, text(kind)),
            Event::Learn => hprintln!("{} learn", number),
            _ => {}
        })?;
        hprintln!("{} bin {}", number, text(agent.output(&[BIN])));
    }
    Ok(())
}

fn text(value: impl Into<Option<Value>>) -> &'static str {
    value
        .into()
        .and_then(|value| value.text(NAMES))
        .unwrap_or("none")
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // A buffer that is too small gives a fault, and the agent can be loaded again.
    let heap = &mut [0; 2048];
    for words in [IMAGE.words.len() + 8, heap.len()] {
        sort(&mut heap[..words]).unwrap_or_else(|error| hprintln!("{}", error));
    }
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        debug::exit(debug::EXIT_FAILURE);
    }
}
