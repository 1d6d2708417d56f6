//! How a board's report of a decision departs from the twin's.

use soarlet_agent::{End, Fault, Row};
use soarlet_link::Decision;

use crate::run::Decided;

/// `rows` are what the report's events come to.
pub(super) fn of(report: &Decision, rows: &[Row], twin: &Decided) -> Option<String> {
    let expected = twin.end.and_then(|end| match end {
        End::Halt | End::Interrupt => Some(soarlet_link::End::Halt),
        // These limits are met on the host, which has the names and makes the rows.
        End::Fault(Fault::TooMuchOutput | Fault::TooManySymbols | Fault::Inexact) => report.end,
        End::Fault(fault) => Some(soarlet_link::End::Fault(fault)),
    });
    if report.end != expected {
        let [board, host] = [report.end, expected].map(describe);
        Some(format!(
            "it {board}, while the same kernel on the host {host}"
        ))
    } else if !twin.is_whole {
        None
    } else if rows != twin.rows {
        Some("its trace is not that of the same kernel on the host".to_owned())
    } else {
        twin.other_heap(report.checksum)
    }
}

fn describe(end: Option<soarlet_link::End>) -> String {
    match end {
        None => "goes on".to_owned(),
        Some(soarlet_link::End::Halt) => "stops".to_owned(),
        Some(soarlet_link::End::Fault(fault)) => format!("faults ({fault})"),
    }
}
