//! Robots in a world together. The first is the scenario's own, and the run loop makes its decisions.

use std::time::Duration;

use soarlet_agent::{Agent, Change};
use soarlet_measure::Recorder;
use soarlet_model::scenario::{Drive, Trial};
use soarlet_model::{Error, Scenario};
use soarlet_world::{Outputs, Simulation, TICK};

use crate::firmware::Firmware;
use crate::run::{Decided, Ending, Outcome, RunOptions, Stage};

/// What stands between an agent and its robot: a brick, or the host's likeness of one.
pub(super) trait Controller {
    /// What it sends to other robots.
    type Light;

    /// A message from no robot, which starts at this time.
    fn remote(message: u8, at: Duration) -> Vec<Self::Light>;

    /// What it has begun to send since the last call.
    fn take_light(&mut self) -> Vec<Self::Light>;

    /// Takes what another has begun to send.
    fn see(&mut self, light: &Self::Light);

    /// What it does in the next tick.
    fn outputs(&mut self) -> Outputs;

    /// Goes through that tick, which ends at `until`, with its sensor ports so.
    fn pass(&mut self, readings: [u16; 3], until: Duration) -> Result<(), Error>;

    /// Whether it has a decision for the host's agent to make.
    fn is_due(&self) -> bool;

    /// Whether the time of the last decision that it was given is still passing.
    fn is_behind(&self) -> bool {
        false
    }

    /// Goes on after the world has ended, to the end of a decision that is under way.
    fn overrun(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// The input of the decision that is due. `readings` gives the ports as they are now.
    fn input(&mut self, agent: &Agent, readings: impl FnOnce() -> [u16; 3]) -> Change;

    /// Takes that decision, once it has been made.
    fn follow(&mut self, decided: &mut Decided, agent: &Agent);

    /// What measures its decisions, if anything does.
    fn recorder(&mut self) -> Option<&mut Recorder> {
        None
    }
}

/// The agent of one of the other robots.
pub(super) struct Partner {
    agent: Agent,
    decisions: u64,
    has_ended: bool,
}

impl Partner {
    pub fn new(agent: Agent) -> Self {
        Self {
            agent,
            decisions: 0,
            has_ended: false,
        }
    }
}

pub(super) struct Field<'a, C> {
    scenario: &'a Scenario,
    trial: &'a Trial,
    firmware: Option<&'a Firmware>,
    simulation: Simulation<'a>,
    /// By robot.
    controllers: Vec<C>,
    partners: Vec<Partner>,
    /// The messages from no robot that have yet to start.
    messages: &'a [(Duration, u8)],
    /// What each decision of the first robot has changed on its input, where that is anything.
    changes: Vec<(u64, Change)>,
    /// What has gone wrong with the others.
    failures: Vec<String>,
}

impl<'a, C: Controller> Field<'a, C> {
    pub fn new(
        scenario: &'a Scenario,
        trial: &'a Trial,
        firmware: Option<&'a Firmware>,
        controllers: Vec<C>,
        partners: Vec<Partner>,
    ) -> Self {
        Self {
            scenario,
            trial,
            firmware,
            simulation: Simulation::new(&trial.world),
            controllers,
            partners,
            messages: &trial.messages,
            changes: Vec::new(),
            failures: Vec::new(),
        }
    }

    fn is_over(&self) -> bool {
        self.simulation.time() >= self.trial.duration
    }

    fn tick(&mut self) -> Result<(), Error> {
        for robot in 1..self.controllers.len() {
            self.serve(robot);
        }
        self.carry_light();
        let until = self.simulation.time() + TICK;
        let outputs = Vec::from_iter(self.controllers.iter_mut().map(C::outputs));
        for (robot, controller) in self.controllers.iter_mut().enumerate() {
            controller.pass(self.simulation.readings(robot), until)?;
        }
        self.simulation.tick(&outputs);
        Ok(())
    }

    /// Every robot is in sight of every other.
    fn carry_light(&mut self) {
        let mut lights = Vec::new();
        while let [(at, message), later @ ..] = self.messages
            && *at <= self.simulation.time()
        {
            lights.push((None, C::remote(*message, *at)));
            self.messages = later;
        }
        let sent = self.controllers.iter_mut().map(C::take_light).enumerate();
        lights.extend(
            sent.filter(|it| !it.1.is_empty())
                .map(|(robot, it)| (Some(robot), it)),
        );
        for (robot, controller) in self.controllers.iter_mut().enumerate() {
            let of_others = lights.iter().filter(|(sender, _)| *sender != Some(robot));
            of_others
                .flat_map(|(_, it)| it)
                .for_each(|light| controller.see(light));
        }
    }

    /// Makes the decisions that are due to one of the other robots.
    fn serve(&mut self, robot: usize) {
        let (controller, partner) = (&mut self.controllers[robot], &mut self.partners[robot - 1]);
        while !partner.has_ended && controller.is_due() {
            let change = controller.input(&partner.agent, || self.simulation.readings(robot));
            partner.agent.apply(&change);
            let mut decided = Decided::default();
            decided.make(
                &mut partner.agent,
                false,
                self.firmware.is_some(),
                &RunOptions::default(),
            );
            controller.follow(&mut decided, &partner.agent);
            partner.decisions += 1;
            let ending = decided.ending(self.firmware);
            partner.has_ended = ending != Ending::Limit;
            let name = self.trial.world.name(robot);
            let failure = ending.failure(partner.decisions, partner.agent.cause().as_deref());
            self.failures
                .extend(failure.map(|it| format!("robot `{name}`: {it}")));
        }
    }
}

impl<C: Controller> Stage for Field<'_, C> {
    fn firmware(&self) -> Option<&Firmware> {
        self.firmware
    }

    fn recorder(&mut self) -> Option<&mut Recorder> {
        self.controllers[0].recorder()
    }

    fn feed(&mut self, decision: u64, agent: &mut Agent) -> Result<Option<bool>, Error> {
        while !self.controllers[0].is_due() && !self.is_over() {
            self.tick()?;
        }
        if self.is_over() {
            self.controllers[0].overrun()?;
        }
        if !self.controllers[0].is_due() {
            return Ok(None);
        }
        let change = self.controllers[0].input(agent, || self.simulation.readings(0));
        let has_changed = change != Change::default();
        if has_changed {
            agent.apply(&change);
            self.changes.push((decision, change));
        }
        Ok(Some(has_changed))
    }

    fn follow(&mut self, decided: &mut Decided, agent: &Agent) -> Result<(), Error> {
        self.controllers[0].follow(decided, agent);
        Ok(())
    }

    /// An agent that stops by itself leaves the world to the others, until they stop too.
    fn finish(mut self, _: &mut Agent, outcome: Outcome) -> Result<Outcome, Error> {
        if outcome.decisions == 0 {
            let seconds = self.trial.duration.as_secs_f64();
            let problem = format!("the brick began no decision in the world's {seconds} s");
            return Err(Error::target(problem));
        }
        let has_stopped = matches!(outcome.ending, Ending::Halt | Ending::Interrupt);
        let goes_on = |field: &Self| match has_stopped {
            true => {
                field.controllers.iter().any(C::is_behind)
                    || field.partners.iter().any(|it| !it.has_ended)
            }
            false => field.controllers[0].is_behind(),
        };
        while !self.is_over() && goes_on(&self) {
            self.tick()?;
        }
        for robot in 1..self.controllers.len() {
            if self.is_over() {
                self.controllers[robot].overrun()?;
            }
            self.serve(robot);
        }
        let journey = self.simulation.into_journey();
        let mut drive = Drive::new(self.scenario, journey, outcome.decisions, self.changes);
        drive.failures.splice(..0, self.failures);
        Ok(Outcome {
            drive: Some(drive),
            ..outcome
        })
    }
}
