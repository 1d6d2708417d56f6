//! A TIMER, with the first of its four capture/compare registers.

const START: u32 = 0x000;
const CAPTURE0: u32 = 0x040;
const COMPARE0: u32 = 0x140;
const SHORTS: u32 = 0x200;
const INTENSET: u32 = 0x304;
const BITMODE: u32 = 0x508;
const PRESCALER: u32 = 0x510;
const CC0: u32 = 0x540;
const COMPARE0_CLEAR: u32 = 1;
const COMPARE0_INTERRUPT: u32 = 1 << 16;

pub struct Timer {
    /// The cycle at which the counter reached `count`, while it runs.
    since: Option<u64>,
    now: u64,
    count: u64,
    bits: u32,
    prescaler: u32,
    cc: u32,
    clears: bool,
    interrupts: bool,
    /// The event COMPARE\[0\].
    has_matched: bool,
}

impl Default for Timer {
    fn default() -> Self {
        Self {
            since: None,
            now: 0,
            count: 0,
            bits: 16,
            prescaler: 4,
            cc: 0,
            clears: false,
            interrupts: false,
            has_matched: false,
        }
    }
}

impl Timer {
    pub fn advance(&mut self, now: u64) {
        self.now = now;
        let Some(since) = self.since else { return };
        let (counts, to_match) = ((now - since) >> self.prescaler, self.counts_to(self.count));
        self.since = Some(since + (counts << self.prescaler));
        self.has_matched |= counts >= to_match;
        self.count = match counts.checked_sub(to_match) {
            Some(further) if self.clears => further % self.counts_to(0),
            _ => (self.count + counts) % (1 << self.bits),
        };
    }

    /// The cycle from which its interrupt is due.
    pub fn next_interrupt(&self) -> Option<u64> {
        match self.has_matched {
            _ if !self.interrupts => None,
            true => Some(0),
            false => Some(self.since? + (self.counts_to(self.count) << self.prescaler)),
        }
    }

    /// The counts from `count` until the counter next becomes CC\[0\].
    fn counts_to(&self, count: u64) -> u64 {
        u64::from(self.cc).wrapping_sub(count + 1) % (1 << self.bits) + 1
    }

    pub fn read(&self, offset: u32) -> Option<u32> {
        match offset {
            COMPARE0 => Some(self.has_matched.into()),
            CC0 => Some(self.cc),
            _ => None,
        }
    }

    pub fn write(&mut self, offset: u32, value: u32) -> Option<()> {
        match offset {
            START => self.since = self.since.or(Some(self.now)),
            CAPTURE0 => self.cc = self.count as u32,
            COMPARE0 => self.has_matched = value != 0,
            SHORTS => self.clears = value & COMPARE0_CLEAR != 0,
            INTENSET => self.interrupts |= value & COMPARE0_INTERRUPT != 0,
            BITMODE => self.bits = [16, 8, 24, 32][value as usize % 4],
            PRESCALER => self.prescaler = (value % 16).min(9),
            CC0 => self.cc = value,
            _ => return None,
        }
        Some(())
    }
}
