//! The options that write a suite's results.

use std::path::PathBuf;

use soarlet::output::{Kind, Output, Outputs, kind};
use soarlet::suite::Results;
use soarlet::{Error, report};

type Report = fn(&Results) -> String;

#[derive(clap::Args)]
pub struct Reports {
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a summary for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write one self-contained page of results, plots and sizes
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write all results and figures, which `report` can join
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the rules that fired, as LCOV
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,
}

impl Reports {
    /// Refuses a bad name before any time is spent.
    pub fn open(&self, mut outputs: Outputs) -> Result<Opened, Error> {
        let all: [(_, &Kind, Report); 5] = [
            (&self.junit, &kind::JUNIT, report::junit),
            (&self.markdown, &kind::MARKDOWN, |it| {
                report::markdown(it).to_string()
            }),
            (&self.html, &kind::HTML, report::html),
            (&self.json, &kind::JSON, report::json),
            (&self.coverage, &kind::COVERAGE, report::lcov),
        ];
        let mut opened = Vec::new();
        for (path, kind, report) in all {
            opened.extend(
                outputs
                    .optional(path.as_deref(), kind)?
                    .map(|output| (output, report)),
            );
        }
        Ok(Opened(opened))
    }
}

/// The reports that were asked for, none of which has been touched yet.
pub struct Opened(Vec<(Output, Report)>);

impl Opened {
    pub fn save(self, results: &Results) -> Result<(), Error> {
        let read = Outputs::sparing(results.entries.iter().flat_map(|entry| &entry.files));
        self.0
            .iter()
            .try_for_each(|(output, _)| read.check(output.path()))?;
        self.0
            .into_iter()
            .try_for_each(|(output, report)| output.save(report(results)))
    }
}
