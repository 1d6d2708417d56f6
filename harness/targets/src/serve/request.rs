//! One line from a simulator.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use soarlet_agent::{Agent, Change, Configuration, Table, Value};

/// How deeply objects may nest, which a recording can still hold.
const MOST_NESTING: usize = 32;

/// What an agent's input can hold.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub configuration: Configuration,
    pub floats: bool,
}

impl Limits {
    /// The change that a line asks of `agent`, or what is wrong with the line.
    pub fn read(self, line: &[u8], agent: &Agent) -> Result<Change, String> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let Json::Object(keys) =
            serde_json::from_slice(line).map_err(|cause| format!("this is not JSON: {cause}"))?
        else {
            return Err("a line is a JSON object; `{}` runs a decision with no new input".into());
        };
        let mut change = Change::default();
        for (key, value) in &keys {
            match &**key {
                "set" => change.set = self.table(key, value, 0)?,
                "add" => change.add = self.table(key, value, 0)?,
                "remove" => change.remove = paths(key, value)?.map(String::from).collect(),
                "complete" => {
                    let mut open = BTreeMap::new();
                    for path in paths(key, value)? {
                        let next = open
                            .entry(path)
                            .or_insert_with(|| agent.completions(path).into_iter())
                            .next();
                        change.status.push(next.ok_or_else(|| {
                            format!("no command at `{path}` is waiting to be completed")
                        })?);
                    }
                }
                _ => {
                    return Err(format!(
                        "unknown key `{key}`; the keys are set, add, remove and complete"
                    ));
                }
            }
        }
        Agent::check(&change, self.configuration).map_err(|problem| problem.to_string())?;
        Ok(change)
    }

    /// The object at a place, which starts with `set` or `add`.
    fn table(self, place: &str, json: &Json, depth: usize) -> Result<Table, String> {
        let object = json
            .as_object()
            .ok_or_else(|| format!("`{place}` must be an object"))?;
        if depth == MOST_NESTING {
            return Err(format!("objects may nest {MOST_NESTING} deep"));
        }
        let entries = object.iter().map(|(attribute, json)| {
            let place = format!("{place}.{attribute}");
            let members = json
                .as_array()
                .map_or(std::slice::from_ref(json), |array| array);
            if json.is_array() && members.iter().any(Json::is_object) && !place.starts_with("add") {
                return Err(format!(
                    "`{place}`: only under `add` may an array hold an object"
                ));
            }
            let values = members
                .iter()
                .map(|member| self.value(&place, member, depth));
            Ok((attribute.clone(), values.collect::<Result<_, _>>()?))
        });
        entries.collect()
    }

    fn value(self, place: &str, json: &Json, depth: usize) -> Result<Value, String> {
        match (json, json.as_i64(), json.as_f64()) {
            (_, Some(number), _) => Ok(Value::Integer(number)),
            _ if json.is_u64() => Err(format!("`{place}` is too large for an integer")),
            (_, _, Some(number)) if self.floats => Ok(Value::Float(number)),
            (Json::Number(_), ..) => Err(format!(
                "`{place}` is a float, which needs a scenario with `targets = [\"native\"]`"
            )),
            (Json::String(name), ..) => Ok(Value::Symbol(name.clone())),
            (Json::Object(_), ..) => self.table(place, json, depth + 1).map(Value::Object),
            _ => Err(format!(
                "`{place}` must be an integer, a string or an object; `[]` leaves it no value"
            )),
        }
    }
}

fn paths<'a>(key: &str, json: &'a Json) -> Result<impl Iterator<Item = &'a str> + use<'a>, String> {
    let paths = json
        .as_array()
        .filter(|paths| paths.iter().all(Json::is_string));
    let paths = paths.ok_or_else(|| format!("`{key}` must be an array of dotted paths"))?;
    Ok(paths.iter().filter_map(Json::as_str))
}
