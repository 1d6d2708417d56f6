//! Running a scenario on firmware, through the link that all boards share.
//!
//! The twin runs a little ahead of the board. That gives the addresses of the identifiers in later
//! inputs, so that they can be sent in batches.

mod departure;

use soarlet_agent::{Agent, Change, Command, Decoder, Image};
use soarlet_link::{Decision, End, Input, LOOKAHEAD, Link, Port};
use soarlet_measure::{Recorder, differences};
use soarlet_model::device::{Devices, Role};
use soarlet_model::measure::Metrics;
use soarlet_model::scenario::{Inputs, Recording};
use soarlet_model::{Error, Scenario};

use crate::bench::Wires;
use crate::firmware::Firmware;
use crate::run::{Autopsy, Decided, Ending, OnStep, Outcome, RunOptions, Stage, run};

/// The way to a board, which an emulator can also watch from outside.
pub(crate) trait Watched: Port {
    fn recorder(&mut self) -> Option<&mut Recorder> {
        None
    }

    /// The emulated brick, if it was booted for this run alone.
    fn new_brick(&mut self) -> Option<&mut soarlet_rcx::Brick> {
        None
    }
}

/// A scenario's agent, compiled for a board that it has yet to be given to.
pub(crate) struct Twin<'a> {
    agent: Agent,
    firmware: &'a Firmware,
    scenario: &'a Scenario,
    options: &'a RunOptions<'a>,
    wires: Option<Wires>,
    /// Is there if the board's sensors are the input.
    recording: Option<Recording>,
}

impl<'a> Twin<'a> {
    pub fn new(
        firmware: &'a Firmware,
        scenario: &'a Scenario,
        options: &'a RunOptions<'a>,
    ) -> Result<Self, Error> {
        Ok(Self {
            agent: options.agent(scenario, Some(firmware))?,
            firmware,
            scenario,
            options,
            wires: None,
            recording: None,
        })
    }

    /// Has the board supply its sensors or drive its motors, as these `Wiring` flags say. With a
    /// recording its devices are the input and take commands.
    pub fn wire(&mut self, flags: u8, recording: Option<Recording>) -> Result<(), Error> {
        let devices = Devices::used_by(&self.scenario.program)
            .only(|name| recording.is_some() || matches!(name.role(), Role::Output(_)));
        self.wires = Some(Wires::new(&mut self.agent, devices, flags)?);
        self.recording = recording;
        Ok(())
    }

    /// Loads the agent, and holds each decision that the firmware reports to that of the twin.
    pub fn run(
        mut self,
        link: &mut Link<impl Watched>,
        on_step: &mut OnStep,
    ) -> Result<Outcome, Error> {
        let inputs = self.scenario.inputs()?;
        if self.wires.is_none() && self.options.heap_bytes.is_none() {
            self.firmware.lend_annex(&mut self.agent);
        }
        if let Some(brick) = link.port_mut().new_brick() {
            self.firmware.wipe_spare_code(&self.agent, brick);
        }
        (self.firmware.load(&self.agent, link))
            .and_then(|()| self.wires.as_ref().map_or(Ok(()), |wires| wires.send(link)))
            .map_err(|cause| self.firmware.failure(cause))?;
        let stage = Tethered {
            link,
            firmware: self.firmware,
            inputs,
            is_wired: self.wires.is_some(),
            live: self.wires.zip(self.recording),
            decoder: Decoder::default(),
            reads_back: self.options.chunks,
        };
        run(self.agent, stage, self.scenario, self.options, on_step)
    }
}

struct Tethered<'a, P> {
    link: &'a mut Link<P>,
    firmware: &'a Firmware,
    inputs: Inputs<'a>,
    /// Is there if the board's devices are the input.
    live: Option<(Wires, Recording)>,
    decoder: Decoder,
    /// Whether the board's whole heap must be seen to be the twin's at the end.
    reads_back: bool,
    is_wired: bool,
}

impl<P: Watched> Stage for Tethered<'_, P> {
    fn firmware(&self) -> Option<&Firmware> {
        Some(self.firmware)
    }

    fn recorder(&mut self) -> Option<&mut Recorder> {
        self.link.port_mut().recorder()
    }

    fn lookahead(&self) -> usize {
        // Short exchanges let motors keep up with the trace, and be stopped soon.
        if self.is_wired { 1 } else { LOOKAHEAD }
    }

    fn feed(&mut self, decision: u64, agent: &mut Agent) -> Result<Option<bool>, Error> {
        let mut had_input = self.inputs.feed(decision, agent)?;
        if let Some((wires, recording)) = &mut self.live {
            let change = wires.change(agent, &self.link.sample()?);
            let change = change
                .ok_or_else(|| Error::target("the board gives an input that no device has"))?;
            agent.apply(&change);
            recording.add(&change);
            recording.save()?;
            had_input = change != Change::default();
        }
        let commands = agent.take_commands().into_iter();
        self.link.queue(&Vec::from_iter(commands.map(input)));
        Ok(Some(had_input))
    }

    fn follow(&mut self, decided: &mut Decided, agent: &Agent) -> Result<(), Error> {
        let report = self.link.next_decision();
        let report = report.map_err(|cause| self.firmware.failure(cause))?;
        let rows = agent.rows(&mut self.decoder, &report.events);
        decided.departure = departure::of(&report, rows, decided);
        if decided.departure.is_some() {
            decided.rows = rows.to_vec();
            decided.is_whole = !matches!(report.end, Some(End::Fault(_)));
        }
        decided.metrics = metrics(&report);
        Ok(())
    }

    fn finish(mut self, agent: &mut Agent, mut outcome: Outcome) -> Result<Outcome, Error> {
        if self.reads_back && !matches!(outcome.ending, Ending::Diverged(_)) {
            let Image { start, words } = image(agent);
            let read = self.link.read(start, words.len());
            if read.map_err(|cause| self.firmware.failure(cause))? != words {
                let how = "its heap, read back, is not that of the host".to_owned();
                outcome.ending = Ending::Diverged(self.firmware.with_alterations(how));
                outcome.chunks.clear();
            }
        }
        if !self.is_wired && matches!(outcome.ending, Ending::Limit | Ending::Halt) {
            let Image { start, words } = image(agent);
            self.link.holds(start, &words);
        }
        if let Some(writes) = self
            .recorder()
            .filter(|it| it.notes_writes())
            .map(|it| it.writes())
        {
            let Image { start, words } = image(agent);
            let read = self.link.read(start, words.len())?;
            // What went wrong first is likeliest to have caused the rest.
            let rank = |address| writes.get(&address).map(|&(number, _)| number);
            let (count, first) = differences(agent, &read, Autopsy::SHOWN, rank);
            let writers = writes
                .iter()
                .map(|(&address, &(_, pc))| (address, pc))
                .collect();
            outcome.autopsy = Some(Autopsy {
                count,
                first,
                writers,
            });
        }
        Ok(outcome)
    }
}

fn image(twin: &Agent) -> Image {
    twin.image().expect("a twin has 16-bit words")
}

fn input(command: Command) -> Input {
    match command {
        Command::Initialize => Input::Initialize,
        Command::Add(element) => Input::Add(element),
        Command::Remove(element) => Input::Remove(element),
    }
}

fn metrics(report: &Decision) -> Metrics {
    Metrics {
        cycles: Some(report.cycles),
        timer_cycles: Some(report.cycles),
        heap_bytes: Some(report.heap_bytes.into()),
        ..Metrics::default()
    }
}
