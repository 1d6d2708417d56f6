//! Gives each branch and call of a section the shortest form that reaches its target.

use std::collections::BTreeMap;
use std::ops::Range;

use super::line::{Item, Routine, Target};
use crate::h8::{Condition, Inst};
use crate::symbol::Constant;

const BSR: u16 = 0x5500;
const RTS: u16 = 0x5470;
const JMP: u16 = 0x5a00;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// No code: a jump to what comes next.
    Absent,
    Short,
    /// A short branch to another one, which is then sure to go on to the same target.
    Via(usize),
    Long,
}

/// The routines of one section, with offsets from its start.
pub struct Placed<'a> {
    routines: &'a [Routine],
    items: Vec<&'a Item>,
    /// For each item, the index of the item that it goes to, if that is in this section.
    targets: Vec<Option<usize>>,
    forms: Vec<Form>,
    offsets: Vec<usize>,
}

/// Whether an 8-bit displacement in the instruction at `from` reaches `to`.
pub fn reaches(from: usize, to: usize) -> bool {
    (-128..=126).contains(&(to as isize - from as isize - 2))
}

impl<'a> Placed<'a> {
    pub fn new(routines: &'a [Routine]) -> Self {
        let (mut items, mut positions) = (Vec::new(), BTreeMap::new());
        for routine in routines {
            positions.insert(
                Target::Address(Constant::address(routine.symbol)),
                items.len(),
            );
            for item in &routine.items {
                if let Item::Label(label) = item {
                    positions.insert(Target::Label(routine.symbol, *label), items.len());
                }
                items.push(item);
            }
        }
        let targets: Vec<_> = items
            .iter()
            .map(|item| positions.get(&item.target()?).copied())
            .collect();
        let form = |(index, item): (usize, &&Item)| match (item, targets[index]) {
            (Item::Branch(..), Some(target)) if target == index + 1 => Form::Absent,
            (Item::Branch(..), _) | (_, Some(_)) => Form::Short,
            _ => Form::Long,
        };
        let forms = items.iter().enumerate().map(form).collect();
        let mut placed = Self {
            routines,
            items,
            targets,
            forms,
            offsets: Vec::new(),
        };
        while placed.lengthen() {}
        placed
    }

    fn size_of(&self, index: usize) -> usize {
        match (self.items[index], self.forms[index]) {
            (Item::Label(_), _) | (_, Form::Absent) => 0,
            (Item::Return, _) | (_, Form::Short | Form::Via(_)) => 2,
            (Item::Inst(inst), Form::Long) => inst.size(),
            (Item::Branch(Condition::ALWAYS, _), Form::Long) => 4,
            (Item::Branch(..), Form::Long) => 6,
        }
    }

    /// Where a short form goes to.
    fn destination(&self, index: usize, form: Form) -> Option<usize> {
        match form {
            Form::Via(other) if self.forms[other] == Form::Long => {
                Some(self.offsets[other] + self.size_of(other) - 4)
            }
            Form::Via(other) => Some(self.offsets[other]),
            _ => self.targets[index].map(|target| self.offsets[target]),
        }
    }

    /// A short relay must lie on the way to the target, so that relays make no circle.
    fn can_relay(&self, index: usize, other: usize) -> bool {
        let (Item::Branch(condition, target), Item::Branch(relay, same)) =
            (self.items[index], self.items[other])
        else {
            return false;
        };
        let is_on_the_way =
            self.targets[index].is_some_and(|to| index.min(to) < other && other < index.max(to));
        let is_taken = [Condition::ALWAYS, *condition].contains(relay);
        target == same
            && match self.forms[other] {
                Form::Long => true,
                Form::Short => is_taken && is_on_the_way,
                Form::Absent | Form::Via(_) => false,
            }
    }

    /// Lengthens the forms that fall short, and says whether any did.
    fn lengthen(&mut self) -> bool {
        self.offsets = vec![0];
        (0..self.items.len())
            .for_each(|index| self.offsets.push(self.offsets[index] + self.size_of(index)));
        let mut changed = false;
        for index in 0..self.items.len() {
            let fits = |form| {
                self.destination(index, form)
                    .is_some_and(|to| reaches(self.offsets[index], to))
            };
            if matches!(self.forms[index], Form::Absent | Form::Long) || fits(self.forms[index]) {
                continue;
            }
            let nearby = index.saturating_sub(100)..self.items.len().min(index + 100);
            let relay = nearby
                .filter(|&other| self.can_relay(index, other))
                .map(Form::Via)
                .find(|&form| fits(form));
            (self.forms[index], changed) = (relay.unwrap_or(Form::Long), true);
        }
        changed
    }

    pub fn size(&self) -> usize {
        self.offsets[self.items.len()]
    }

    /// Each routine, with the offset of each of its items and lastly of its end.
    pub fn routines(&self) -> impl Iterator<Item = (&'a Routine, &[usize])> {
        self.routines.iter().scan(0, |first, routine| {
            let offsets = &self.offsets[*first..=*first + routine.items.len()];
            *first += routine.items.len();
            Some((routine, offsets))
        })
    }

    pub fn extents(&self) -> impl Iterator<Item = (&'a Routine, Range<usize>)> {
        self.routines()
            .map(|(routine, offsets)| (routine, offsets[0]..offsets[routine.items.len()]))
    }

    /// The section's words, for running at `address`.
    pub fn encode(&self, address: usize) -> Vec<Constant> {
        let mut words = Vec::new();
        let bcc = |condition: Condition| 0x4000 | u16::from(condition.0) << 8;
        for (index, (item, &form)) in self.items.iter().zip(&self.forms).enumerate() {
            let to = self.destination(index, form).unwrap_or(0);
            let displacement = u16::from(to.wrapping_sub(self.offsets[index] + 2) as u8);
            let (first, rest) = match (item, form) {
                (Item::Label(_), _) | (_, Form::Absent) => continue,
                (Item::Return, _) => (RTS, vec![]),
                (Item::Inst(Inst::Call(_)), Form::Short) => (BSR | displacement, vec![]),
                (Item::Inst(inst), _) => (inst.encode().0, Vec::from_iter(inst.encode().1)),
                (Item::Branch(condition, _), Form::Short | Form::Via(_)) => {
                    (bcc(*condition) | displacement, vec![])
                }
                (Item::Branch(condition, target), Form::Long) => {
                    let target = if let Target::Address(target) = target {
                        *target
                    } else {
                        Constant::number((address + to) as u16)
                    };
                    match *condition {
                        Condition::ALWAYS => (JMP, vec![target]),
                        _ => (
                            bcc(condition.inverse()) | 4,
                            vec![Constant::number(JMP), target],
                        ),
                    }
                }
            };
            words.push(Constant::number(first));
            words.extend(rest);
        }
        words
    }
}
