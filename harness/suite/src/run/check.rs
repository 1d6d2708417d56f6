//! Running one scenario on each target, and holding each run to the gates.

use std::path::PathBuf;

use soarlet_model::{Error, Scenario, TargetName};
use soarlet_targets::firmware::Firmware;
use soarlet_targets::{Native, Target};

use super::Suite;
use super::bless::Blessing;
use super::gates::Subject;
use super::limits::BUDGET;
use super::made::Run;
use crate::baseline::Baseline;
use crate::coverage::Firings;
use crate::figures::Figures;
use crate::find::Located;
use crate::results::{Case, Entry, Finding, Picture};

/// Checks a scenario on every target of the suite, and keeps what `--bless` would write.
pub(super) fn check(
    suite: &Suite,
    located: &Located,
    baseline: &Baseline,
) -> (Entry, Option<Blessing>) {
    let mut entry = Entry {
        name: located.name.clone(),
        ..Entry::default()
    };
    let blessing = fill(&mut entry, suite, located, baseline).unwrap_or_else(|error| {
        let failed = |name| Case::of_error(name, error.clone());
        entry.cases = suite.targets.iter().map(|t| failed(t.name())).collect();
        None
    });
    (entry, blessing)
}

/// Why a scenario is not to be run on a target.
pub(super) fn reason_not_to_run(scenario: &Scenario, target: &dyn Target) -> Option<&'static str> {
    if !scenario.is_for_board(target.name(), target.firmware().map(Firmware::board)) {
        Some("the scenario's `targets` leave it out")
    } else if scenario.trial.is_some() && target.name() == TargetName::Serial {
        Some("its world is simulated")
    } else {
        None
    }
}

fn fill(
    entry: &mut Entry,
    suite: &Suite,
    located: &Located,
    baseline: &Baseline,
) -> Result<Option<Blessing>, Error> {
    let scenario = &Scenario::load(&located.path)?;
    let trace_places = &located.trace_places(scenario.log_path());
    let stored = Vec::from_iter(trace_places.iter().filter(|place| place.exists()).cloned());
    entry.files = scenario
        .files()
        .map(PathBuf::from)
        .chain(trace_places.clone())
        .collect();
    entry.warnings.clone_from(&scenario.warnings);
    for path in stored.iter().filter(|_| !scenario.has_trace) {
        let (path, scenario) = (path.display(), located.path.display());
        entry.warnings.push(format!(
            "warning: {path} is not compared, as {scenario} says `trace = false`"
        ));
    }

    let native = Run::new(&Native, scenario)?;
    entry.warnings.extend_from_slice(&native.outcome.warnings);
    entry.journeys.extend(
        native
            .outcome
            .drive
            .iter()
            .map(|it| (TargetName::Native, Picture::of(&it.journey))),
    );
    let mut figures = Vec::new();
    let mut run_on = |target: &dyn Target| -> Result<(Case, Option<Figures>), Error> {
        let name = target.name();
        if let Some(reason) = reason_not_to_run(scenario, target) {
            return Ok((Case::not_run(name, reason), None));
        }
        let own = (name != TargetName::Native)
            .then(|| Run::new(target, scenario))
            .transpose()?;
        let drive = own
            .as_ref()
            .and_then(|run| run.outcome.drive.as_ref())
            .filter(|_| scenario.drives_on(name));
        entry
            .journeys
            .extend(drive.map(|drive| (name, Picture::of(&drive.journey))));
        let native_replay = drive
            .map(|drive| Run::new(&Native, &drive.replay))
            .transpose()?;
        let subject = Subject {
            scenario,
            key: &located.key,
            target,
            run: own.as_ref().unwrap_or(&native),
            native: &native,
            native_replay: native_replay.as_ref(),
            trace_places,
            baseline,
            tolerance: (!suite.bless).then_some(suite.tolerance),
        };
        Ok((
            subject.judge()?,
            subject.has_baseline().then(|| subject.run.figures().kept()),
        ))
    };
    for target in suite.targets {
        let failed = |error| (Case::of_error(target.name(), error), None);
        let (case, measured) = run_on(target.as_ref()).unwrap_or_else(failed);
        entry.cases.push(case);
        figures.push((target.name(), measured));
    }

    let Some(first_run) = entry.cases.iter_mut().find(|case| case.not_run.is_none()) else {
        return Ok(None);
    };
    entry.firings = native
        .outcome
        .charges
        .as_ref()
        .map(Firings::of)
        .unwrap_or_default();
    // The rules that fired are kept once for the host, if no board's figures have them.
    let on_host = figures.iter().all(|(_, measured)| measured.is_none());
    figures.push((TargetName::Native, on_host.then(|| native.figures().kept())));
    let boards = Vec::from_iter(
        suite
            .targets
            .iter()
            .filter_map(|it| Some(it.firmware()?.board().target)),
    );
    let absent = scenario
        .budgeted_boards()
        .filter(|board| !boards.contains(board));
    first_run.hold_to(
        BUDGET,
        absent
            .map(|board| Finding::Waived(format!("{board} is not among the targets")))
            .collect(),
    );
    Ok(suite.bless.then(|| Blessing {
        located: located.clone(),
        trace: native.trace,
        destinations: match stored.is_empty() {
            _ if !scenario.has_trace => Vec::new(),
            true => trace_places.iter().take(1).cloned().collect(),
            false => stored,
        },
        figures,
    }))
}
