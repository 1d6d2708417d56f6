//! Taking over the heap of a board that has run without its twin.

use soarlet_kernel::Machine;
use soarlet_kernel::inspect::Inspect;

use crate::engine::Engine;

impl Engine<i16> {
    /// `read` gives so many of the board's words from an address. It is asked for the part that the
    /// image had at first, which says how far the heap has grown, and then for the rest.
    pub(crate) fn adopt<E>(
        &mut self,
        mut read: impl FnMut(u16, usize) -> Result<Vec<u16>, E>,
    ) -> Result<(), E> {
        let mut end = soarlet_kernel::brick::TOP;
        for _ in 0..2 {
            let start = self.kernel.heap_start().cast_unsigned().min(end);
            let words = read(start, usize::from(end - start) / 2)?;
            for (address, word) in (start..end).step_by(2).zip(words) {
                (self.kernel.machine).store(address.cast_signed(), word.cast_signed());
            }
            end = start;
        }
        let newest_first = Vec::from_iter(self.kernel.iter(self.kernel.chunks()));
        for chunk in newest_first.into_iter().rev() {
            self.kernel.machine.names.add_chunk(chunk);
        }
        Ok(())
    }
}
