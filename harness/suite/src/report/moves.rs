//! Gains and losses against the baseline.

use soarlet_model::text::{change, grouped, percent};

use crate::results::Results;

pub(super) const HEADER: [&str; 6] = ["Scenario", "Target", "Figure", "Baseline", "Now", "Change"];
/// So many losses are listed, and so many gains.
const SHOWN: usize = 10;

/// A sentence and the rows of the greatest losses and gains, unless nothing has a baseline.
pub(super) fn moves(results: &Results) -> Option<(String, Vec<[String; 6]>)> {
    let cases = results
        .entries
        .iter()
        .flat_map(|entry| entry.cases.iter().map(move |case| (entry, case)));
    let compared = cases.flat_map(|(entry, case)| {
        case.baseline.iter().filter_map(move |(measure, &was)| {
            Some((entry, case, measure, was, *case.figures.get(measure)?))
        })
    });
    let mut compared = Vec::from_iter(compared);
    let count = compared.len() as u64;
    let ratio = |was: u64, is: u64| is as f64 / was.max(1) as f64;
    compared.sort_by(|a, b| ratio(b.3, b.4).total_cmp(&ratio(a.3, a.4)));
    let losses = compared.iter().filter(|it| it.4 > it.3);
    let gains = compared.iter().rev().filter(|it| it.4 < it.3);
    let sentence = match [losses.clone().count(), gains.clone().count()].map(|it| it as u64) {
        [0, 0] => format!("All {} figures are those of the baseline.", grouped(count)),
        [up, down] => format!(
            "Of {} figures, {} grew and {} shrank.",
            grouped(count),
            grouped(up),
            grouped(down)
        ),
    };
    let rows =
        losses
            .take(SHOWN)
            .chain(gains.take(SHOWN))
            .map(|&(entry, case, measure, was, is)| {
                let step = format!(
                    "{} ({}{})",
                    change(was, is),
                    if is < was { '-' } else { '+' },
                    percent(was.abs_diff(is), was)
                );
                [
                    entry.name.clone(),
                    case.target.to_string(),
                    measure.as_str().to_owned(),
                    grouped(was),
                    grouped(is),
                    step,
                ]
            });
    (count > 0).then(|| (sentence, rows.collect()))
}
