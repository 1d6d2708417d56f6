//! What a measured run keeps beside its decisions.

use soarlet_agent::Agent;
use soarlet_measure::{Causes, Charges, Ledger, Node, Recorder, Snapshot};
use soarlet_model::Scenario;

use super::{Decided, RunOptions, Stage};
use crate::firmware::Firmware;

pub(super) struct Meter {
    ledger: Option<Ledger>,
    /// Only a board has a clock to time a reaction by.
    causes: Option<Causes>,
    /// The cycles of all the decisions that have been followed.
    clock: u64,
}

impl Meter {
    pub fn new(agent: &mut Agent, stage: &mut impl Stage, options: &RunOptions) -> Self {
        let mut ledger = (options.rules && !options.deep).then(|| Ledger::new(agent));
        if let Some((ledger, recorder)) = ledger.as_mut().zip(stage.recorder()) {
            recorder.add_nodes(&ledger.look(agent, &[]));
        }
        let causes = (options.measure && stage.firmware().is_some()).then(Causes::default);
        Self {
            ledger,
            causes,
            clock: 0,
        }
    }

    /// To be taken before the agent is given its input.
    pub fn snapshot(&self, agent: &Agent) -> Option<Box<Snapshot>> {
        self.causes
            .as_ref()
            .and_then(|_| Snapshot::of(agent).map(Box::new))
    }

    /// Looks at the agent as a decision has left it, and gives the nodes of its new chunks.
    pub fn look(&mut self, agent: &mut Agent, decided: &Decided) -> Vec<Node> {
        let ledger = self.ledger.as_mut().filter(|_| decided.is_whole);
        ledger.map_or(Vec::new(), |ledger| ledger.look(agent, &decided.rows))
    }

    /// Fills in the metrics of a whole decision that the board has made too.
    pub fn follow(
        &mut self,
        decision: u64,
        decided: &mut Decided,
        agent: &Agent,
        before: Option<Box<Snapshot>>,
        nodes: &[Node],
        recorder: Option<&mut Recorder>,
    ) {
        let metrics = &mut decided.metrics;
        let cost = recorder.and_then(|recorder| {
            recorder.add_nodes(nodes);
            recorder.next_cost()
        });
        if let Some(cost) = cost {
            metrics.cycles = Some(cost.cycles.total());
            metrics.phases = Some(cost.cycles);
            metrics.stack_bytes = Some(cost.stack_bytes.into());
            if let Some(ledger) = &mut self.ledger {
                ledger.charge(cost);
            }
        }
        let began = self.clock;
        self.clock += metrics.cycles.unwrap_or(0);
        let span = decided.pin_to_latch.clone().unwrap_or(began..self.clock);
        if let Some(causes) = self.causes.as_mut().filter(|_| decided.departure.is_none()) {
            if let Some(before) = before.filter(|_| decided.had_input) {
                causes.input(decision, span.start, *before);
            }
            let cause = causes.cause(agent, decision, &decided.rows);
            metrics.reaction_cycles = cause.map(|at| span.end.saturating_sub(at));
        }
    }

    pub fn charges(
        &self,
        agent: &mut Agent,
        scenario: &Scenario,
        firmware: Option<&Firmware>,
    ) -> Option<Charges> {
        let no_code = Default::default();
        let map = firmware.map_or(&no_code, Firmware::source_map);
        Some(self.ledger.as_ref()?.finish(agent, &scenario.program, map))
    }
}
