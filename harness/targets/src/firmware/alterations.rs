//! Where a user's image differs from the built-in one, which is where to look when it goes wrong.

use soarlet_elf::{Kind, Need};
use soarlet_model::text::first_few;

use super::Firmware;
use crate::size::list_changes;

impl Firmware {
    /// A line that names the places, unless this is the built-in image or a copy of it.
    pub(super) fn alterations(&self) -> Option<String> {
        let path = self.path.as_ref()?.display();
        let original = self.original()?;
        let places = match self.elf.symbols == original.elf.symbols {
            true => first_few(self.altered_words(&original))?,
            false => {
                let [before, now] = [&original, self].map(|it| it.size());
                format!(
                    "in {}",
                    list_changes(
                        (&before.functions(), before.fingerprints()),
                        (&now.functions(), now.fingerprints())
                    )?
                )
            }
        };
        Some(format!(
            "{path} differs from the built-in firmware {places}"
        ))
    }

    /// The first altered halfword of each symbol, in images that are laid out alike.
    fn altered_words(&self, original: &Self) -> Vec<String> {
        let mut loaded =
            Vec::from_iter(self.elf.symbols.iter().filter(|it| it.kind != Kind::Zeroed));
        // They lie in the image in the order of their addresses, but with the optional code last.
        let optional = self.elf.heap_for(Need::Nothing);
        loaded.sort_by_key(|symbol| optional.contains(&symbol.address));
        let mut span = 0..0;
        let places = loaded.into_iter().filter_map(|symbol| {
            span = span.end..span.end + symbol.size as usize;
            let [now, before] = [self, original].map(|it| it.elf.image[span.clone()].chunks(2));
            let (index, (now, before)) = (0..).zip(now.zip(before)).find(|(_, (a, b))| a != b)?;
            let (address, name) = (symbol.address + 2 * index, &symbol.name);
            let [now, before] = [now, before].map(hexadecimal);
            Some(format!("at {address:04x} in {name} ({now} for {before})"))
        });
        places.collect()
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
