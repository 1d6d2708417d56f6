//! Bodies that meet. A robot pushes objects freely and another robot at half its speed, and it
//! stays where it is if anything would be pushed into a wall.

use crate::{Point, World};

/// Within this angle of the push, by its cosine, friction keeps a body from sliding aside.
const GRIP: f64 = 0.8;
/// Overlaps of less than this are rounding.
const SLACK: f64 = 1e-6;
/// A heap that needs more pushes than this for one step is jammed.
const MOST_PUSHES: usize = 64;

/// Moves a robot by `way`, or by what it can of that, with all that it pushes.
pub(crate) fn advance(world: &World, centres: &mut [Point], robot: usize, way: Point) {
    let mut moves = plan(world, centres, robot, way);
    let is_other_robot = |&(body, _): &(usize, Point)| body != robot && body < world.robots.len();
    if moves.iter().flatten().any(is_other_robot) {
        moves = plan(world, centres, robot, way * 0.5);
    }
    for (body, centre) in moves.into_iter().flatten() {
        centres[body] = centre;
    }
}

/// The new centres, in the order in which they come about, unless something cannot give way.
fn plan(world: &World, centres: &[Point], robot: usize, way: Point) -> Option<Vec<(usize, Point)>> {
    let mut moves = vec![(robot, centres[robot] + way)];
    let now = |moves: &[(usize, Point)], body| {
        let latest = moves.iter().rev().find(|&&(moved, _)| moved == body);
        latest.map_or(centres[body], |&(_, centre)| centre)
    };
    let mut done = 0;
    while let Some(&(pusher, _)) = moves.get(done) {
        done += 1;
        let centre = now(&moves, pusher);
        if world.blocks(pusher, centre) || moves.len() > MOST_PUSHES {
            return None;
        }
        for body in (0..centres.len()).filter(|&body| body != pusher) {
            let (other, reach) = (now(&moves, body), world.radius(pusher) + world.radius(body));
            let apart = other - centre;
            if apart.dot(apart) < (reach - SLACK) * (reach - SLACK) {
                if body == robot {
                    return None;
                }
                moves.push((body, other + give(apart, reach, centre - centres[pusher])));
            }
        }
    }
    Some(moves)
}

/// How a body that is `apart` from its pusher gets clear of it, when that has moved by `push`.
fn give(apart: Point, reach: f64, push: Point) -> Point {
    let (distance, length) = (apart.length(), push.length());
    let (overlap, cosine) = (reach - distance, apart.dot(push) / (distance * length));
    match cosine >= GRIP {
        true => push * (overlap / (cosine * length)),
        false => apart * (overlap / distance),
    }
}
