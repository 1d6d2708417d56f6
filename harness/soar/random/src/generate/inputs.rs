//! Random changes to the input link, with the attributes that the schema gives it.

use super::dice::Dice;
use super::schema::{COLOURS, NUMBERS};
use crate::case::Input;

/// A `^tick` changes in about `pace` percent of the decisions.
pub(super) fn inputs(dice: &mut Dice, decisions: u32, pace: u32) -> Vec<Input> {
    let mut inputs = Vec::new();
    let mut add = |at, change| inputs.push(Input { at, change });
    add(
        1,
        format!("set = {{ x = {}, y = {} }}", number(dice), number(dice)),
    );
    add(1, format!("set = {{ light = {} }}", colour(dice)));
    for _ in 0..dice.between(1, 2) {
        add(1, format!("add = {{ thing = {} }}", thing(dice)));
    }
    add(1, "set = { tick = 1 }".to_owned());
    for at in 2..=decisions {
        if dice.percent(pace) {
            add(at, format!("set = {{ tick = {at} }}"));
        }
        while dice.percent(42) {
            add(at, change(dice));
        }
    }
    inputs
}

fn change(dice: &mut Dice) -> String {
    let name = dice.pick(&["x", "x", "y"]);
    match dice.between(0, 11) {
        0..=2 => format!("set = {{ {name} = {} }}", number(dice)),
        3 | 4 => format!("set = {{ light = {} }}", colour(dice)),
        5 => format!("add = {{ {name} = {} }}", number(dice)),
        6 | 7 => format!("set = {{ thing = {} }}", thing(dice)),
        8 => format!("add = {{ thing = {} }}", thing(dice)),
        9 => format!("remove = [\"thing\"]\nadd = {{ thing = {} }}", thing(dice)),
        10 => format!(
            "remove = [\"{name}\"]\nadd = {{ {name} = {} }}",
            number(dice)
        ),
        _ => {
            let paths = [
                name,
                "light",
                "thing",
                "thing.size",
                "thing.colour",
                "thing.part",
            ];
            format!("remove = [\"{}\"]", dice.pick(&paths))
        }
    }
}

fn number(dice: &mut Dice) -> u32 {
    dice.between(0, NUMBERS as u32 - 1)
}

fn colour(dice: &mut Dice) -> String {
    format!("\"{}\"", dice.pick(COLOURS))
}

fn thing(dice: &mut Dice) -> String {
    let part = dice
        .percent(30)
        .then(|| format!(", part = {{ size = {} }}", number(dice)));
    format!(
        "{{ size = {}, colour = {}{} }}",
        number(dice),
        colour(dice),
        part.unwrap_or_default()
    )
}
