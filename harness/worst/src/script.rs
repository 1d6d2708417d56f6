//! The inputs of a run, in pieces that a search can add and take away one by one.

use soarlet_agent::{Change, Table, Value};

/// The attributes that lead from the input link to a value.
pub type Path = Vec<String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// With no values, it takes the attribute away.
    Set(Path, Vec<Value>),
    /// An addition of the scenario's own, which is kept whole.
    Add(String, Vec<Value>),
}

/// The edits before each decision.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script(pub Vec<Vec<Edit>>);

impl Script {
    pub fn of(changes: &[(u64, Change)], decisions: usize) -> Self {
        let mut script = Self(vec![Vec::new(); decisions]);
        for (decision, change) in changes {
            let at = *decision as usize - 1;
            for path in &change.remove {
                script.put(
                    at,
                    Edit::Set(path.split('.').map(String::from).collect(), Vec::new()),
                );
            }
            script.put_table(at, &[], &change.set);
            script.0[at].extend(
                change
                    .add
                    .iter()
                    .map(|(name, values)| Edit::Add(name.clone(), values.clone())),
            );
        }
        script
    }

    fn put_table(&mut self, at: usize, above: &[String], table: &Table) {
        for (name, values) in table {
            let path = [above, std::slice::from_ref(name)].concat();
            match &values[..] {
                [Value::Object(table)] if !table.is_empty() => self.put_table(at, &path, table),
                _ => self.put(at, Edit::Set(path, values.clone())),
            }
        }
    }

    /// Adds an edit. A decision sets each attribute once, as a sensor is read once.
    pub fn put(&mut self, at: usize, edit: Edit) {
        if let Edit::Set(path, values) = &edit {
            let is_replaced = |old: &Edit| match old {
                Edit::Set(old, _) if old.starts_with(path) => true,
                Edit::Set(old, held) => {
                    path.starts_with(old) && !held.is_empty() && !values.is_empty()
                }
                Edit::Add(..) => false,
            };
            self.0[at].retain(|old| !is_replaced(old));
        }
        self.0[at].push(edit);
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.0.iter().flatten()
    }

    /// One change for each decision that has edits.
    pub fn changes(&self) -> Vec<(u64, Change)> {
        let change = |edits: &[Edit]| {
            let mut change = Change::default();
            for edit in edits {
                match edit {
                    Edit::Set(path, values) if values.is_empty() => {
                        change.remove.push(path.join("."))
                    }
                    Edit::Set(path, values) => insert(&mut change.set, path, values),
                    Edit::Add(name, values) => slot(&mut change.add, name).extend(values.clone()),
                }
            }
            change
        };
        let busy = (1..).zip(&self.0).filter(|(_, edits)| !edits.is_empty());
        busy.map(|(decision, edits)| (decision, change(edits)))
            .collect()
    }
}

fn slot<'a>(table: &'a mut Table, name: &str) -> &'a mut Vec<Value> {
    let index = table.iter().position(|(known, _)| known == name);
    match index {
        Some(index) => &mut table[index].1,
        None => &mut table.push_mut((name.to_owned(), Vec::new())).1,
    }
}

fn insert(table: &mut Table, path: &[String], values: &[Value]) {
    let Some((name, rest)) = path.split_first() else {
        return;
    };
    let slot = slot(table, name);
    match &mut slot[..] {
        _ if rest.is_empty() => *slot = values.to_vec(),
        [Value::Object(inner)] => insert(inner, rest, values),
        _ => {
            let mut inner = Table::new();
            insert(&mut inner, rest, values);
            *slot = vec![Value::Object(inner)];
        }
    }
}
