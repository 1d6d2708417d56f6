//! The watch on the stack pointer: its lowest value, and the places it must not go.

use crate::Cause;

/// The hole below on-chip RAM, and the vectors at the bottom of that RAM.
const FORBIDDEN: std::ops::Range<u16> = 0xfb81..0xfdc0;

#[derive(Clone, Default)]
pub struct StackWatch {
    lowest: u16,
    floor: u16,
    /// The values that need no second look, as a start and a length, so that the test made after
    /// each instruction is one comparison. In 16 bits it compiles to a load that stalls the host.
    start: u32,
    length: u32,
}

impl StackWatch {
    pub fn lowest(&self) -> u16 {
        self.lowest
    }

    pub fn reset(&mut self, sp: u16) {
        (self.lowest, self.length) = (sp, 0);
    }

    pub fn set_floor(&mut self, floor: u16) {
        (self.floor, self.length) = (floor, 0);
    }

    #[inline(always)]
    pub fn is_familiar(&self, sp: u16) -> bool {
        u32::from(sp).wrapping_sub(self.start) < self.length
    }

    pub fn check(&mut self, sp: u16) -> Result<(), Cause> {
        self.lowest = self.lowest.min(sp);
        if FORBIDDEN.contains(&sp) {
            return Err(Cause::StackInVectors);
        }
        if sp < self.floor {
            return Err(Cause::StackBelowFloor(self.floor));
        }
        let (bottom, top) = match sp < FORBIDDEN.start {
            true => (0, FORBIDDEN.start - 1),
            false => (FORBIDDEN.end, u16::MAX),
        };
        self.start = bottom.max(self.lowest).max(self.floor).into();
        self.length = u32::from(top) - self.start + 1;
        Ok(())
    }
}
