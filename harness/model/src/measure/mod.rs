//! What decisions cost: cycles, heap and stack, for each decision and for a whole run.

mod charges;
mod figure;
mod metrics;
mod profile;
mod summary;

pub use crate::step::{Cycles, Metrics, Phase};
pub use charges::{Charges, ConditionCost, Matches, RuleCost, Source, Total};
pub use figure::Measure;
pub use metrics::MetricsWriter;
pub use profile::Profile;
pub use summary::{Latency, Series, Summary, milliseconds};
