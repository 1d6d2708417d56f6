//! The same pseudo-random numbers in every run, so that builds are reproducible.

/// A SplitMix64 generator.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((((mixed ^ mixed >> 31) >> 32) * limit as u64) >> 32) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Whether annealing takes a change that costs `rise` more. Each `temperature` of rise halves
    /// the chance.
    pub fn tolerates(&mut self, rise: i64, temperature: i64) -> bool {
        let halvings = i64::from(self.below(1 << 16).trailing_zeros().min(16));
        rise <= temperature * halvings + self.below(temperature as usize) as i64
    }
}
