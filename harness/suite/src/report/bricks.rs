//! What the reports say of the real boards that ran a suite.

use std::collections::BTreeMap;

use soarlet_model::Provenance;
use soarlet_model::text::{counted, printable};

use crate::results::Results;

/// A line for each board with its share of the work and its lowest voltage, and one for each that
/// failed.
pub(super) fn lines(results: &Results) -> Vec<String> {
    let (mut shares, mut failures) = (BTreeMap::<_, (&Provenance, u64)>::new(), Vec::new());
    for entry in &results.entries {
        for board in entry.cases.iter().flat_map(|case| &case.provenance) {
            let share = shares.entry((&board.port, board.build_id));
            let (weakest, runs) = share.or_insert((board, 0));
            *weakest = std::cmp::min_by_key(*weakest, board, |it| it.millivolts);
            *runs += 1;
            failures.extend(board.taken_over.iter().map(|(port, cause)| {
                let cause = cause.trim_start_matches("error: ").replace('\n', " ");
                let (name, heir) = (&entry.name, &board.port);
                format!("{port} failed, and {heir} took over {name}: {cause}")
            }));
        }
    }
    let share = |(board, runs)| format!("{board}: {}", counted(runs, "run"));
    let lines = shares.into_values().map(share).chain(failures);
    lines.map(|line| printable(&line).to_string()).collect()
}
