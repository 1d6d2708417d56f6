//! What the architecture provides only where a rule could test it: the links that Soar gives every
//! state, for modules that are off here, and the list of objects.

use soarlet_foresight::Uses;
use soarlet_kernel::{Kind, Symbol};
use soarlet_symbols::{Unrepresentable, integer};

use super::{Draft, store};
use crate::host::Kernel;
use crate::view::HostWord;

/// Each link, with the attributes below it. `^present-id` is 1, and the others are identifiers.
const LINKS: [(&str, &[&str]); 3] = [
    ("reward-link", &[]),
    ("epmem", &["command", "result", "present-id"]),
    ("smem", &["command", "result"]),
];

/// Has new states given those links that a rule could test.
pub(super) fn furnish<W: HostWord>(
    kernel: &mut Kernel<W>,
    uses: &Uses,
) -> Result<(), Unrepresentable> {
    let symbols = &mut kernel.machine.symbols;
    let mut drafts = Vec::new();
    for (link, below) in LINKS.into_iter().filter(|(link, _)| uses.link(link)) {
        let link = symbols.intern(link)?;
        drafts.push(Draft::new(Kind::POSITIVE, Symbol::NULL, link, Symbol::NULL));
        for &attribute in below {
            let value = match attribute {
                "present-id" => integer(1)?,
                _ => Symbol::NULL,
            };
            drafts.push(Draft::new(
                Kind::POSITIVE,
                link,
                symbols.intern(attribute)?,
                value,
            ));
        }
    }
    let first = store(kernel, drafts);
    kernel.furnish_states(first);
    Ok(())
}

/// Has the identifiers listed on which a condition that is connected to no state could match.
pub(super) fn list_objects<W: HostWord>(
    kernel: &mut Kernel<W>,
    uses: &Uses,
) -> Result<(), Unrepresentable> {
    for attribute in &uses.unconnected {
        let symbols = &mut kernel.machine.symbols;
        let attribute = attribute.map_or(Ok(Symbol::NULL), |name| symbols.intern(name))?;
        kernel.list_objects_with(attribute);
    }
    Ok(())
}
