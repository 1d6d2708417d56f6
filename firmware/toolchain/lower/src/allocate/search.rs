//! Simulated annealing over the colourings of the whole program.

use super::cost::Model;
use crate::h8::{REGISTERS, price};
use crate::random::Random;

const TEMPERATURES: i64 = 40;
const TRIES_FOR_EACH_NODE: usize = 12;
const LARGEST_CHAIN: usize = 40;

pub fn improve(model: &mut Model) {
    let (nodes, mut random) = (model.open_nodes(), Random::default());
    let hottest = price(1, 0, 0.0);
    for temperature in (0..TEMPERATURES)
        .rev()
        .map(|step| hottest * step / TEMPERATURES)
    {
        for _ in 0..nodes.len() * TRIES_FOR_EACH_NODE {
            let start = random.pick(&nodes);
            let (node, before) = (&model.nodes[start], model.cost);
            let from = node.color;
            let follows_partner = !node.partners.is_empty() && random.below(2) == 0;
            let to = if follows_partner {
                model.nodes[random.pick(&node.partners)].color
            } else {
                random.below(REGISTERS)
            };
            let Some(chain) = chain(model, start, to, &mut random) else {
                continue;
            };
            model.exchange(&chain, from, to);
            if !random.tolerates(model.cost - before, temperature) {
                model.exchange(&chain, from, to);
            }
        }
    }
}

/// The nodes that must exchange colours for `start` to get `color` (a Kempe chain), and by chance
/// those that share a colour with them through copies.
fn chain(model: &Model, start: usize, color: usize, random: &mut Random) -> Option<Vec<usize>> {
    let (colors, loyalty) = ([model.nodes[start].color, color], random.below(4));
    let (mut chain, mut next) = (vec![start], 0);
    while let Some(node) = chain.get(next).map(|&node| &model.nodes[node]) {
        if colors[0] == colors[1] || chain.len() > LARGEST_CHAIN {
            return None;
        }
        let bound = node
            .neighbours
            .iter()
            .filter(|&&other| colors.contains(&model.nodes[other].color));
        let loyal = node.partners.iter().filter(|&&other| {
            let other = &model.nodes[other];
            other.color == node.color && !other.is_settled && random.below(3) < loyalty
        });
        for &other in bound.chain(loyal) {
            if !chain.contains(&other) {
                chain.push(other);
            }
        }
        next += 1;
    }
    Some(chain)
}
