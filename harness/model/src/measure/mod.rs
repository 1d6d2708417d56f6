//! What decisions cost: cycles, heap and stack, for each decision and for a whole run.

mod figure;
mod metrics;
mod summary;

pub use crate::step::{Cycles, Metrics, Phase};
pub use figure::Measure;
pub use metrics::MetricsWriter;
pub use summary::{Latency, Series, Summary, milliseconds};
