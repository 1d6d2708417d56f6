//! Random choices.

pub(super) struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.0.u32(..100) < chance
    }

    pub fn between(&mut self, least: u32, most: u32) -> u32 {
        self.0.u32(least..=most)
    }

    /// One of `options`, if there are any.
    pub fn any<T>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        self.weighted(options.into_iter().map(|option| (1, option)))
    }

    /// One of `options`, of which there must be some.
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.0.u32(..options.len() as u32) as usize]
    }

    pub fn weighted<T>(&mut self, options: impl IntoIterator<Item = (u32, T)>) -> Option<T> {
        let mut total = 0;
        options.into_iter().fold(None, |chosen, (weight, option)| {
            total += weight;
            if self.0.u32(..total) < weight {
                Some(option)
            } else {
                chosen
            }
        })
    }
}
