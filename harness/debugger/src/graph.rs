//! `rete`: the network as a Graphviz file.

use std::collections::HashMap;

use soarlet_inspect::{Node, NodeKind};
use soarlet_model::Error;
use soarlet_model::files::has_extension;
use soarlet_model::output::kind;
use soarlet_model::text::{counted, printable};

use super::Debugger;

/// The most characters in a label. Graphviz refuses strings of 16 KiB.
const MAX_LABEL: usize = 2000;

impl Debugger<'_> {
    pub(super) fn save_rete(&mut self, file: &str, words: &[String]) -> Result<String, Error> {
        let path = self.directories.path(file);
        let is_graph = has_extension(&path, "dot") || has_extension(&path, "gv");
        if !is_graph {
            let error = Error::writing(&path, "that is no name for a Graphviz file");
            return Err(error.help("use one that ends in .dot or .gv"));
        }
        let moment = self.moment();
        let named = words.iter().map(|word| moment.rule(word));
        let mut rules = named.collect::<Result<Vec<_>, _>>()?;
        if rules.is_empty() {
            rules.extend(moment.rules());
        }
        let nodes = self.timeline.recorded.network(&rules);
        self.open(&path, &kind::NETWORK)?.save(dot(&nodes))?;
        let count = counted(nodes.len() as u64, "node");
        Ok(format!("Wrote {count} to {}.", path.display()))
    }
}

fn dot(nodes: &[Node]) -> String {
    let mut text = "digraph rete {\n  node [shape=box fontname=monospace]\n".to_owned();
    let mut alphas = HashMap::new();
    for (index, node) in nodes.iter().enumerate() {
        let (words, look) = match node.kind {
            NodeKind::Memory if node.parent.is_none() => ("top", "shape=oval"),
            NodeKind::Memory => ("memory", "shape=oval"),
            NodeKind::Join => (&*node.label, "style=solid"),
            NodeKind::Negative | NodeKind::Conjunctive => (&*node.label, "color=red"),
            NodeKind::Partner(_) => ("partner", "shape=oval color=red"),
            NodeKind::Production => (&*node.label, "style=filled fillcolor=lightblue"),
        };
        text += &format!("  n{index} [label={} {look}]\n", label(words));
        if let Some(parent) = node.parent {
            text += &format!("  n{parent} -> n{index}\n");
        }
        if let NodeKind::Partner(owner) = node.kind {
            text += &format!("  n{index} -> n{owner} [color=red constraint=false]\n");
        }
        if let Some(alpha) = &node.alpha {
            let unused = alphas.len();
            let number = *alphas.entry(alpha).or_insert(unused);
            if number == unused {
                text += &format!("  a{number} [label={} style=dashed]\n", label(alpha));
            }
            text += &format!("  a{number} -> n{index} [style=dashed]\n");
        }
    }
    text + "}\n"
}

/// A quoted string in which Graphviz finds no escape and no entity but those for `text` itself.
fn label(text: &str) -> String {
    let mut kept = String::from_iter(text.chars().take(MAX_LABEL));
    if kept.len() < text.len() {
        kept += "...";
    }
    let lines = kept.lines().map(|line| {
        let line = printable(line).replace('\\', "\\\\").replace('"', "\\\"");
        line.replace('&', "&amp;")
    });
    let lines = Vec::from_iter(lines);
    let end = if lines.len() > 1 { "\\l" } else { "" };
    format!("\"{}{end}\"", lines.join("\\l"))
}
