//! Status flags, which a program clears by reading them as 1 and then writing 0.

#[derive(Clone, Copy, Default)]
pub struct Flags {
    set: u8,
    seen: u8,
}

impl Flags {
    pub fn get(self) -> u8 {
        self.set
    }

    pub fn has(self, flags: u8) -> bool {
        self.set & flags != 0
    }

    pub fn raise(&mut self, flags: u8) {
        self.set |= flags;
    }

    pub fn read(&mut self) -> u8 {
        self.seen = self.set;
        self.set
    }

    pub fn write(&mut self, value: u8) {
        self.set &= value | !self.seen;
        self.seen &= self.set;
    }
}
