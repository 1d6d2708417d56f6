//! A copy of working memory, the preferences behind it, and the goal stack.

use std::collections::BTreeMap;
use std::sync::Arc;

use soarlet_agent::observe::{HostWord, Id, Identifiers, View, preference_of};
use soarlet_kernel::inspect::{self, Inspect, Pending};
use soarlet_kernel::{Impasse, PreferenceKind, Production};

use crate::element::Element;
use crate::justification::Justification;
use crate::symbol::{Made, Symbol};
use crate::timetags::{Matched, Timetags, Wme};

/// A preference.
#[derive(Clone, Debug, PartialEq)]
pub struct Preference {
    /// What it is for.
    pub element: Element,
    /// What it says. A worse preference is a better one turned round.
    pub kind: soarlet_lang::Preference,
    /// The other operator, or the number.
    pub referent: Option<Symbol>,
    /// Whether it outlasts its instantiation.
    pub o_supported: bool,
    /// The rule that made it, or that returned it as a result.
    pub rule: String,
    /// What that rule matched.
    pub matched: Matched,
}

/// One firing of a rule.
#[derive(Clone)]
pub(crate) struct Firing<W> {
    pub production: Production<W>,
    pub matched: Matched,
}

impl Preference {
    pub(crate) fn new<W: HostWord>(
        view: &View<W>,
        identifiers: &mut Identifiers<W>,
        made: &Made<W>,
        firing: &Firing<W>,
    ) -> Self {
        Self {
            element: Element::read(view, identifiers, made.triple),
            kind: preference_of(made.kind),
            referent: (!made.referent.is_null())
                .then(|| Symbol::read(view, identifiers, made.referent)),
            o_supported: made.o_supported,
            rule: view.machine.names.of(firing.production).to_owned(),
            matched: Arc::clone(&firing.matched),
        }
    }
}

/// A state on the goal stack.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Its identifier.
    pub id: Id,
    /// Why it exists, such as `operator tie`. The top state has no impasse.
    pub impasse: Option<String>,
    /// The selected operator.
    pub operator: Option<Symbol>,
    /// The goal dependency set: the higher elements that it cannot outlast.
    pub dependencies: Vec<Element>,
}

/// An instantiation that has yet to fire.
#[derive(Clone, Debug, PartialEq)]
pub struct Assertion {
    /// Its rule.
    pub rule: String,
    /// Whether it is to have o-support.
    pub o_supported: bool,
    /// What it matches.
    pub matched: Matched,
}

impl State {
    pub(crate) fn new<W: HostWord>(
        view: &View<W>,
        identifiers: &mut Identifiers<W>,
        state: inspect::State<W>,
    ) -> Self {
        let (impasse, operator) = (view.get(state.impasse()), view.selected(state));
        Self {
            id: identifiers.id(view.get(state.id()).symbol()),
            impasse: (impasse != Impasse::NONE).then(|| {
                let words = [impasse.attribute(), impasse.name()];
                words.map(|word| identifiers.text(view, word)).join(" ")
            }),
            operator: (!operator.is_null()).then(|| Symbol::read(view, identifiers, operator)),
            dependencies: view
                .dependencies(state)
                .map(|it| Element::read(view, identifiers, view.triple(it)))
                .collect(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Object {
    elements: Vec<Element>,
    preferences: Vec<Preference>,
}

/// All that the states reach, at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Memory {
    /// The goal stack, from the top down.
    pub states: Vec<State>,
    /// The instantiations that wait to fire, by rule.
    pub assertions: Vec<Assertion>,
    /// The rules of those that wait to retract.
    pub retractions: Vec<String>,
    /// The justifications, oldest first.
    pub justifications: Vec<Justification>,
    /// Every element with its timetag, by identifier, attribute and value.
    pub wmes: Vec<Arc<Wme>>,
    objects: BTreeMap<Id, Object>,
}

/// What has preferences behind it.
pub(crate) enum Support<W> {
    Preference(inspect::Preference<W>),
    /// An element for which the kernel keeps no preference, and whether that is o-support.
    Own(inspect::Element<W>, bool),
}

impl Memory {
    /// `maker` finds the firing behind a support. Retractions and justifications are left to add.
    pub(crate) fn read<'a, W: HostWord>(
        view: &View<W>,
        identifiers: &mut Identifiers<W>,
        timetags: &Timetags<W>,
        maker: impl Fn(Support<W>) -> Option<&'a Firing<W>>,
    ) -> Self {
        let states = Vec::from_iter(view.iter(view.states()));
        let mut unvisited = Vec::from_iter(states.iter().map(|state| view.get(state.id())));
        let mut objects = BTreeMap::new();
        while let Some(id) = unvisited.pop() {
            let name = identifiers.id(id.symbol());
            if objects.contains_key(&name) {
                continue;
            }
            let mut object = Object::default();
            for element in view.iter(id.elements()) {
                let triple = view.triple(element);
                let own = [
                    (view.is_persistent(element), true),
                    (view.is_innate(element), false),
                ];
                let own = own
                    .into_iter()
                    .filter(|(has, _)| *has)
                    .map(|(_, o_supported)| {
                        (
                            Made::acceptable(triple, o_supported),
                            Support::Own(element, o_supported),
                        )
                    });
                let preferences = view.iter(element.preferences()).map(|preference| {
                    let made = Made::read(view, preference, view.is_o_supported(preference));
                    (made, Support::Preference(preference))
                });
                let mut shown = view.in_working_memory(element);
                if shown {
                    object
                        .elements
                        .push(Element::read(view, identifiers, triple));
                }
                for (made, support) in own.chain(preferences) {
                    if let Some(firing) = maker(support)
                        && made.kind != PreferenceKind::SPENT
                    {
                        let preference = Preference::new(view, identifiers, &made, firing);
                        object.preferences.push(preference);
                        shown = true;
                    }
                }
                if shown {
                    unvisited.extend(triple[1..].iter().filter_map(|it| it.as_identifier()));
                }
            }
            let order = |a: &Element, b: &Element| a.partial_cmp(b).expect("no float is NaN");
            object.elements.sort_by(order);
            object
                .preferences
                .sort_by(|a, b| order(&a.element, &b.element).then_with(|| a.rule.cmp(&b.rule)));
            objects.insert(name, object);
        }
        let assertions = view
            .agenda()
            .filter_map(|(production, pending)| match pending {
                Pending::Retraction => None,
                Pending::Assertion(token, o_supported) => Some(Assertion {
                    rule: view.machine.names.of(production).to_owned(),
                    o_supported,
                    matched: timetags.matched(view, token),
                }),
            });
        let mut assertions = Vec::from_iter(assertions);
        assertions.sort_by(|a, b| a.rule.cmp(&b.rule));
        let mut wmes = Vec::from_iter(timetags.iter().cloned());
        wmes.retain(|wme| objects.contains_key(&wme.element.id));
        wmes.sort_by(|a, b| a.partial_cmp(b).expect("no float is NaN"));
        let states = states.into_iter();
        Self {
            states: Vec::from_iter(states.map(|state| State::new(view, identifiers, state))),
            assertions,
            retractions: Vec::new(),
            justifications: Vec::new(),
            wmes,
            objects,
        }
    }

    /// Every identifier, in order.
    pub fn identifiers(&self) -> impl Iterator<Item = Id> {
        self.objects.keys().copied()
    }

    /// Whether a state reaches `id`.
    pub fn contains(&self, id: Id) -> bool {
        self.objects.contains_key(&id)
    }

    /// The elements of `id`, by attribute and then value.
    pub fn elements(&self, id: Id) -> &[Element] {
        self.objects.get(&id).map_or(&[], |object| &object.elements)
    }

    /// The same, with their timetags.
    pub fn wmes_of(&self, id: Id) -> &[Arc<Wme>] {
        let rest = &self.wmes[self.wmes.partition_point(|wme| wme.element.id < id)..];
        &rest[..rest.partition_point(|wme| wme.element.id == id)]
    }

    /// The elements of `id` that have this attribute, by value.
    pub fn slot(&self, id: Id, attribute: &Symbol) -> &[Element] {
        equal_range(self.elements(id), attribute, |element| &element.attribute)
    }

    /// The preferences for the elements of `id`, in the order of those.
    pub fn preferences(&self, id: Id) -> &[Preference] {
        let object = self.objects.get(&id);
        object.map_or(&[], |object| &object.preferences)
    }
}

/// Those of `elements` whose `field`, by which they are sorted, is `wanted`.
pub(crate) fn equal_range<'a>(
    elements: &'a [Element],
    wanted: &Symbol,
    field: fn(&Element) -> &Symbol,
) -> &'a [Element] {
    let rest = &elements[elements.partition_point(|element| field(element) < wanted)..];
    &rest[..rest.partition_point(|element| field(element) == wanted)]
}
