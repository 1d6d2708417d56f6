//! The up-counter inside each timer. It is not ticked: it works out where it has got to.

use crate::time::NEVER;

#[derive(Clone)]
pub struct Counter {
    pub value: u16,
    /// States a tick, or `None` while stopped. The prescaler never stops, so ticks fall on
    /// multiples of this.
    pub divider: Option<u64>,
    /// The last value before a compare match clears the counter.
    pub clear_after: Option<u16>,
    max: u16,
    /// The time at which `value` holds.
    time: u64,
}

impl Counter {
    pub fn new(max: u16, now: u64) -> Self {
        Self {
            value: 0,
            divider: None,
            clear_after: None,
            max,
            time: now,
        }
    }

    /// The last value of a whole lap, and that of the present one, which runs on to overflow if
    /// the counter is already past its clearing value.
    fn tops(&self) -> (u64, u64) {
        let top = self.clear_after.unwrap_or(self.max);
        let present = if self.value <= top { top } else { self.max };
        (top.into(), present.into())
    }

    /// When the counter next moves on from `value`, which is when a match or overflow is flagged.
    fn leaves(&self, value: u16) -> u64 {
        let Some(divider) = self.divider else {
            return NEVER;
        };
        let (top, present_top) = self.tops();
        let (from, to) = (u64::from(self.value), u64::from(value));
        let ticks = if (from..=present_top).contains(&to) {
            to - from + 1
        } else if to <= top {
            present_top - from + 1 + to + 1
        } else {
            return NEVER;
        };
        (self.time / divider + ticks) * divider
    }

    /// When the first of the `enabled` flags is next raised. Each mark is a flag and its value.
    pub fn next(&self, marks: &[(u8, u16)], enabled: u8) -> u64 {
        let wanted = marks.iter().filter(|(flag, _)| flag & enabled != 0);
        wanted.fold(NEVER, |first, &(_, value)| first.min(self.leaves(value)))
    }

    /// Counts up to `now`, and returns the flags of the marks passed on the way.
    pub fn advance(&mut self, marks: &[(u8, u16)], now: u64) -> u8 {
        let passed = marks.iter().filter(|(_, value)| self.leaves(*value) <= now);
        let flags = passed.fold(0, |flags, (flag, _)| flags | flag);
        if let Some(divider) = self.divider {
            let (top, present_top) = self.tops();
            let count = u64::from(self.value) + (now / divider - self.time / divider);
            let wrapped = count.checked_sub(present_top + 1);
            self.value = wrapped.map_or(count, |ticks| ticks % (top + 1)) as u16;
        }
        self.time = now;
        flags
    }
}
