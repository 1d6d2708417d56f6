//! What the searches found, kept so that the next build need only search what has changed.

use std::collections::BTreeMap;
use std::fmt;

use crate::h8::REGISTERS;

/// The order of a program's functions, and the register of each of their values.
///
/// A plan is only advice: what does not fit the program is searched afresh.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub(crate) order: Vec<String>,
    pub(crate) colors: BTreeMap<String, Vec<usize>>,
}

impl Plan {
    /// Reads what its `Display` wrote: a line for each function, with a digit for each value.
    pub fn parse(text: &str) -> Self {
        let mut plan = Self::default();
        for (name, digits) in text.lines().filter_map(|line| line.split_once(' ')) {
            let color = |digit: char| Some(digit.to_digit(REGISTERS as u32)? as usize);
            plan.order.push(name.to_owned());
            let colors: Option<_> = digits.chars().map(color).collect();
            plan.colors.extend(colors.map(|it| (name.to_owned(), it)));
        }
        plan
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for name in &self.order {
            let colors = self.colors.get(name).into_iter().flatten();
            writeln!(
                f,
                "{name} {}",
                String::from_iter(colors.map(usize::to_string))
            )?;
        }
        Ok(())
    }
}
