//! From the devices to the input link.

use crate::devices::wiring::{self, WORDS, word};
use crate::devices::{self, clock, ports};
use crate::names::{self, Name};
use crate::{Board, Key, agent, global, globals, safety};
use core::cell::Cell;

/// `^battery` moves only when it is out by more than this many millivolts.
const BATTERY_SLACK: i16 = 100;

globals! {
    /// The value of each input on the link, or 0 for none.
    static READINGS: [Cell<i16>; Name::INPUTS] = [const { Cell::new(0) }; Name::INPUTS];
}

pub fn forget() {
    global::clear(&*READINGS);
}

/// Brings each input that is wired up to date.
pub fn update<B: Board>() {
    // The raw sensors come last, and are all that many agents have.
    let first = if wiring::has_names() {
        0
    } else {
        Name::Sensor1 as usize
    };
    for number in first..Name::INPUTS {
        let attribute = WORDS[number].get();
        if attribute != 0 {
            let new = read::<B>(number as u8);
            let old = READINGS[number].replace(new);
            if new != old {
                agent::change_input::<B>(agent::input_link::<B>(), attribute, old, new);
            }
        }
    }
}

/// The word for the value of the input with this number, or 0 for none.
#[inline(never)]
fn read<B: Board>(number: u8) -> i16 {
    const TOUCH: u8 = Name::Touch1 as u8;
    const LIGHT: u8 = Name::Light1 as u8;
    const ROTATION: u8 = Name::Rotation1 as u8;
    const SECONDS: u8 = Name::Seconds as u8;
    const BATTERY: u8 = Name::Battery as u8;
    const KEY: u8 = Name::Key as u8;
    const MESSAGE: u8 = Name::Message as u8;
    const SENSOR: u8 = Name::Sensor1 as u8;

    let integer = match number {
        SENSOR.. => ports::read::<B>(number - SENSOR) as i16,
        TOUCH..LIGHT if ports::is_pressed((number - TOUCH).into()) => return word(Name::Pressed),
        TOUCH..LIGHT => return word(Name::Free),
        LIGHT..ROTATION => names::light(ports::read::<B>(number - LIGHT)) as i16,
        ROTATION..SECONDS => ports::steps((number - ROTATION).into()),
        SECONDS => clock::SECONDS.get(),
        BATTERY => steady_millivolts(),
        KEY => match safety::HELD.get() {
            Some(Key::View) => return word(Name::View),
            Some(Key::Prgm) => return word(Name::Prgm),
            _ => return 0,
        },
        MESSAGE if devices::MESSAGE.get() == 0 => return 0,
        MESSAGE => devices::MESSAGE.get().into(),
    };
    integer << 1 | 1
}

fn steady_millivolts() -> i16 {
    let shown = READINGS[Name::Battery as usize].get() >> 1;
    let mean = safety::MILLIVOLTS.get();
    match (-BATTERY_SLACK..=BATTERY_SLACK).contains(&(mean - shown)) {
        true => shown,
        false => mean,
    }
}
