//! The names of the targets.

use std::fmt;
use std::str::FromStr;

/// A place where a scenario can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetName {
    /// The kernel on the host, which is the reference.
    Native,
    /// The H8/300 firmware on the emulated brick.
    Rcx,
    /// The Thumb firmware on Unicorn.
    CortexM0,
    /// The H8/300 firmware on a real brick.
    Serial,
}

impl TargetName {
    const ALL: [Self; 4] = [Self::Native, Self::Rcx, Self::CortexM0, Self::Serial];

    /// Those that this build runs without hardware, from `native` on.
    pub const EMULATED: &[Self] = &[
        Self::Native,
        Self::Rcx,
        #[cfg(feature = "cortex-m0")]
        Self::CortexM0,
    ];

    /// Its name in options, scenarios and reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Rcx => "rcx",
            Self::CortexM0 => "cortex-m0",
            Self::Serial => "serial",
        }
    }

    /// The emulated target whose firmware and budgets it shares.
    pub fn board(self) -> Self {
        match self {
            Self::Serial => Self::Rcx,
            other => other,
        }
    }

    /// Where its cycles come from, as the end of "cycles are …".
    pub fn cycle_source(self) -> Option<&'static str> {
        match self {
            Self::Native => None,
            Self::Rcx => Some("emulated states"),
            Self::CortexM0 => Some("modelled"),
            Self::Serial => Some("timed by the brick"),
        }
    }
}

impl fmt::Display for TargetName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for TargetName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_it = |name: &Self| name.as_str().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_it).ok_or_else(|| {
            let all = Self::ALL.map(Self::as_str).join(", ");
            format!("there is no target `{text}`; the targets are {all}")
        })
    }
}
