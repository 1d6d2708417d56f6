//! The motor latch, and power as the share of beats in which a motor is driven.

use crate::names::FULL_POWER;
use crate::{Board, Flag, Shared, globals};

// Whole words, which take less code to reach in an array than bytes do.
globals! {
    /// What the bits of the latch are for each motor, while it is driven.
    pub static BITS: [Shared<u16>; 3] = [const { Shared::new(0) }; 3];
    pub static POWERS: [Shared<u16>; 3] = [const { Shared::new(0) }; 3];
    /// The power that has added up since each motor's last pulse. This spreads the pulses evenly.
    static OWED: [Shared<u16>; 3] = [const { Shared::new(0) }; 3];
    /// The devices are on, and neither a key nor the battery has stopped the motors since.
    pub static ALLOWED: Flag = Flag::new();
    /// Nobody is in charge of them: the host that was has fallen silent.
    pub static ABANDONED: Flag = Flag::new();
}

/// Sets the latch for one beat.
#[inline(never)]
pub fn pulse<B: Board>() {
    let mut latch = 0;
    if ALLOWED.is_raised() && !ABANDONED.is_raised() {
        for motor in 0..3 {
            let mut owed = OWED[motor].get() as u8 + POWERS[motor].get() as u8;
            if owed >= FULL_POWER {
                owed -= FULL_POWER;
                latch |= BITS[motor].get() as u8;
            }
            OWED[motor].set(owed.into());
        }
    }
    B::drive(latch);
}
