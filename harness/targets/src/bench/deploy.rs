//! Leaving an agent on a brick.

use soarlet_agent::Agent;
use soarlet_link::{Contact, Link, Port, Signature, Wiring};
use soarlet_model::device::Devices;
use soarlet_model::{Error, Scenario};

use super::pull::{Pull, signature};
use super::{Download, RcxPort, Untethered, Wires, power_flags};
use crate::firmware::Firmware;

/// An agent compiled for a brick, with the devices on its links.
pub struct Deployment {
    firmware: Firmware,
    agent: Agent,
    signature: Signature,
    wires: Wires,
}

impl Deployment {
    /// Compiles a scenario's agent. `powered` tells which ports have active sensors.
    pub fn new(
        scenario: &Scenario,
        firmware: &Firmware,
        powered: [bool; 3],
    ) -> Result<Self, Error> {
        let agent = scenario.agent(firmware.configuration(scenario))?;
        let mut deployment = Self::of(agent, scenario, firmware, powered)?;
        deployment.signature = signature(scenario, &deployment.agent);
        Ok(deployment)
    }

    /// The same for an agent that has been compiled for the heap of `firmware`.
    pub(crate) fn of(
        mut agent: Agent,
        scenario: &Scenario,
        firmware: &Firmware,
        powered: [bool; 3],
    ) -> Result<Self, Error> {
        let flags = Wiring::DEPLOYED | Wiring::MOTORS | power_flags(powered);
        Ok(Self {
            firmware: firmware.clone(),
            wires: Wires::new(&mut agent, Devices::used_by(&scenario.program), flags)?,
            agent,
            signature: Signature::default(),
        })
    }

    /// The heap that is left for working memory and chunks.
    pub fn free_bytes(&self) -> u64 {
        let floor = self.agent.floor().expect("it was compiled for a brick");
        u64::from(soarlet_kernel::brick::TOP - floor) - self.agent.heap_bytes()
    }

    /// Puts it on a brick, after the firmware if that is missing. The Run key then starts it.
    pub fn send(&self, port: impl Port, download: Download) -> Result<(), Error> {
        self.load(&mut download.connect(port, &self.firmware)?)
    }

    /// Stops it on a brick that it was sent to, and reads what has become of it.
    pub fn pull<P: Port>(self, port: P) -> Result<Pull<P>, Error> {
        let link = Contact::new(port)?.into_link()?;
        Pull::read(
            link,
            self.agent,
            self.signature,
            Some(self.firmware.elf().build_id),
        )
    }

    /// Puts it on a new emulated brick.
    pub fn emulate(&self) -> Result<Untethered, Error> {
        let image = soarlet_link::Firmware::parse(self.firmware.file())?;
        let mut link = Link::open(RcxPort::boot(&image)?)?;
        (self.firmware).wipe_spare_code(&self.agent, link.port_mut().brick_mut());
        self.load(&mut link)?;
        Ok(Untethered::new(
            link.into_port(),
            &image,
            self.wires.clone(),
        )?)
    }

    /// The host's copy of the agent. Given the [`Untethered::input`] before each
    /// decision, it has the same checksum as the brick after it.
    pub fn into_twin(self) -> Agent {
        self.agent
    }

    fn load(&self, link: &mut Link<impl Port>) -> Result<(), Error> {
        self.firmware.load(&self.agent, link)?;
        link.sign(self.signature)?;
        Ok(self.wires.send(link)?)
    }
}
