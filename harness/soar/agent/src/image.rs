//! The words of a 16-bit heap, apart from any agent.

use soarlet_kernel::{Event, Fault, Machine, Word};

/// The words of the brick's heap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// The address of the first word. The last is just below [`soarlet_kernel::brick::TOP`].
    pub start: u16,
    /// The words.
    pub words: Vec<u16>,
}

impl Image {
    /// The heap of `kernel`, whose words must be the brick's.
    pub(crate) fn of<M: Machine>(kernel: &soarlet_kernel::Agent<M>) -> Self {
        let start = kernel.heap_start().low();
        let addresses = (start..i16::TOP).step_by(2);
        let words = addresses.map(|address| kernel.machine.load(address.into()).low());
        Self {
            start: start.cast_unsigned(),
            words: words.map(i16::cast_unsigned).collect(),
        }
    }

    fn index(&self, address: i16) -> usize {
        usize::from(address.cast_unsigned() - self.start) / 2
    }
}

/// Lets the kernel change the settings in an image, which never runs.
impl Machine for &mut Image {
    type Word = i16;

    fn load(&self, address: i16) -> i16 {
        self.words[self.index(address)].cast_signed()
    }

    fn store(&mut self, address: i16, word: i16) {
        let index = self.index(address);
        self.words[index] = word.cast_unsigned();
    }

    fn report(&mut self, _: Event, _: i16) {
        unreachable!("an image never runs")
    }

    fn fault(&mut self, _: Fault) -> ! {
        unreachable!("an image never runs")
    }
}
