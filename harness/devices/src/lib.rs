//! A robot's devices, as an agent's rules meet them. The table of their attributes is the firmware's.

mod links;
mod slips;

use std::collections::BTreeSet;

use soarlet_agent::Value;
use soarlet_lang::Program;
pub use soarlet_monitor::names::{self, Name, Role, Values};

use links::{Holder, Reach, is_of_a_port};
pub use slips::{is_for_a_robot, slips};

/// The attributes of the input link that are the sensor ports themselves.
pub const SENSORS: [Name; 3] = [Name::Sensor1, Name::Sensor2, Name::Sensor3];
/// The motor ports' attributes of the output link.
pub const MOTORS: [Name; 3] = [Name::MotorA, Name::MotorB, Name::MotorC];

/// Whether an attribute of the input link can have these values. Any can, but a robot's. A port's is
/// always there, and symbols in one of the others may be another environment's.
pub fn allows(path: &str, values: &[Value]) -> bool {
    let name = Holder::InputLink
        .attributes()
        .into_iter()
        .find(|it| it.text() == path);
    match (name.and_then(Name::values), values) {
        (None, _) => true,
        (Some(Values::Range(range)), &[Value::Integer(value)]) => {
            i16::try_from(value).is_ok_and(|it| range.contains(&it))
        }
        _ if !name.is_some_and(is_of_a_port) => true,
        (Some(Values::OneOf(symbols)), [Value::Symbol(value)]) => {
            symbols.iter().any(|it| it.text() == value)
        }
        _ => false,
    }
}

/// Some of the attributes that lie directly on a robot's links.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Devices(BTreeSet<Name>);

impl Devices {
    /// The inputs that some rule could test, and the outputs that some rule could make.
    pub fn used_by(program: &Program) -> Self {
        let mut used = BTreeSet::new();
        for mention in links::mentions(program, Reach::Possible) {
            let is_use = match mention.holder {
                Holder::InputLink => !mention.is_action,
                Holder::OutputLink => mention.is_action,
                Holder::State | Holder::Io | Holder::Command(_) => false,
            };
            if is_use {
                let attributes = mention.holder.attributes().into_iter();
                used.extend(
                    attributes.filter(|name| mention.attribute.is_none_or(|it| it == name.text())),
                );
            }
        }
        Self(used)
    }

    /// Those of which `keeps` holds.
    #[must_use]
    pub fn only(mut self, keeps: impl Fn(Name) -> bool) -> Self {
        self.0.retain(|&name| keeps(name));
        self
    }

    /// Whether `name` is one of them.
    pub fn has(&self, name: Name) -> bool {
        self.0.contains(&name)
    }

    /// The inputs, in the order in which firmware changes them.
    pub fn inputs(&self) -> impl Iterator<Item = Name> {
        self.0
            .iter()
            .copied()
            .filter(|it| matches!(it.role(), Role::Input(_)))
    }

    /// The commands, in the order in which firmware serves them.
    pub fn commands(&self) -> impl Iterator<Item = Name> {
        self.0
            .iter()
            .copied()
            .filter(|it| matches!(it.role(), Role::Command(_)))
    }

    /// They themselves, their parameters and the symbols among their values.
    pub fn names(&self) -> BTreeSet<Name> {
        let mut names = self.0.clone();
        names.extend(
            self.commands()
                .flat_map(|it| Holder::Command(it).attributes()),
        );
        for attribute in names.clone() {
            if let Some(Values::OneOf(symbols)) = attribute.values() {
                names.extend(symbols);
            }
        }
        names
    }
}
