//! Running a scenario on firmware, through the link that all boards share.

use soarlet_agent::{Decoder, Image};
use soarlet_link::{Decision, End, Link, Port};

use super::twin::Twin;
use super::{Ending, OnStep, Outcome, RunOptions, Step};
use crate::firmware::Firmware;
use crate::measure::{Metrics, Recorder};
use crate::{Error, Scenario};

/// The way to a board, which an emulator can also watch from outside.
pub(super) trait Watched: Port {
    fn recorder(&mut self) -> Option<&mut Recorder> {
        None
    }
}

/// Loads the agent, and holds each decision that the firmware reports to that of the twin.
pub(super) fn run(
    link: &mut Link<impl Watched>,
    firmware: &Firmware,
    scenario: &Scenario,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let twin = twin(firmware, scenario, options)?;
    follow(link, firmware, twin, options, on_step)
}

/// Compiles the agent for the heap of `firmware`.
pub(super) fn twin<'a>(
    firmware: &Firmware,
    scenario: &'a Scenario,
    options: &RunOptions,
) -> Result<Twin<'a>, Error> {
    let floor = firmware.elf().heap.start as u16;
    Twin::new(options.agent(scenario, options.on_board(floor)?)?, scenario)
}

/// [`run`], with a twin that has yet to decide.
pub(super) fn follow(
    link: &mut Link<impl Watched>,
    firmware: &Firmware,
    mut twin: Twin,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let failed = |cause| firmware.failure(cause);
    twin.load(link).map_err(failed)?;

    let diverged = |how: String| match firmware.alterations() {
        Some(alterations) => Ending::Diverged(format!("{how}\n{alterations}")),
        None => Ending::Diverged(how),
    };
    let mut decoder = Decoder::default();
    let (mut decision, mut ending) = (0, Ending::Limit);
    while ending == Ending::Limit
        && let Some(prediction) = twin.next(link)?
    {
        decision += 1;
        let report = link.next_decision().map_err(failed)?;
        let rows = twin.agent.rows(&mut decoder, &report.events);
        ending = match prediction.departure(&report, rows) {
            Some(how) => diverged(how),
            None => prediction.end.map_or(Ending::Limit, Ending::from),
        };
        if !matches!(ending, Ending::Fault(_)) && !matches!(report.end, Some(End::Fault(_))) {
            on_step(&Step {
                decision,
                rows,
                details: &prediction.details,
                had_input: prediction.had_input,
                metrics: metrics(&report, link.port_mut().recorder()),
            })?;
        }
    }

    let mut chunks = Vec::new();
    if options.chunks && !matches!(ending, Ending::Diverged(_)) {
        let Image { start, words } = twin.image();
        let words = link.read(start, words.len()).map_err(failed)?;
        match twin.agent.chunks_in(&Image { start, words }) {
            Some(rules) => chunks = rules,
            None => ending = diverged("its heap, read back, is not that of the host".to_owned()),
        }
    }
    Ok(Outcome {
        ending,
        decisions: decision,
        chunks,
        match_work: twin.agent.match_work(),
        profile: link.port_mut().recorder().map(|it| it.profile()),
        drive: None,
    })
}

fn metrics(report: &Decision, recorder: Option<&mut Recorder>) -> Metrics {
    let cost = recorder.and_then(Recorder::next_cost);
    Metrics {
        cycles: Some(cost.map_or(report.cycles, |cost| cost.cycles.total())),
        phases: cost.map(|cost| cost.cycles),
        timer_cycles: Some(report.cycles),
        emulated_cycles: None,
        heap_bytes: Some(report.heap_bytes.into()),
        stack_bytes: cost.map(|cost| cost.stack_bytes.into()),
    }
}
