//! Functions of numbers, where a float takes part or comes out.

use fastrand::Rng;
use soarlet_kernel::Fault;
use soarlet_lang::Constant::{self, Float, Integer};
use soarlet_lang::Function;

use super::{Failure, Outcome};

const OVERFLOW: Failure = Failure::Fault(Fault::Overflow);
/// With more dice, Soar's count of the ways to choose some passes 64 bits.
const MOST_DICE: i64 = 67;

pub(super) fn real(number: &Constant) -> Outcome<f64> {
    match *number {
        Integer(value) => Ok(value as f64),
        Float(value) => Ok(value),
        Constant::Symbol(_) => Err(Failure::Undefined),
    }
}

/// A number without its fraction.
pub(super) fn whole(number: &Constant) -> Outcome<i64> {
    match *number {
        Integer(value) => Ok(value),
        _ => truncate(real(number)?),
    }
}

pub(super) fn truncate(value: f64) -> Outcome<i64> {
    (value.abs() < i64::MAX as f64)
        .then_some(value as i64)
        .ok_or(OVERFLOW)
}

pub(super) fn apply(function: Function, arguments: &[Constant]) -> Outcome {
    use Function as F;
    let integers = arguments.iter().map_while(|it| match *it {
        Integer(value) => Some(value),
        _ => None,
    });
    let all_integers = integers.clone().count() == arguments.len();
    match (function, arguments) {
        (F::Int, [Constant::Symbol(text)]) => return leading_integer(text).map(Integer),
        (F::Int, [number]) => return whole(number).map(Integer),
        (F::Float, [Constant::Symbol(text)]) => return leading_float(text).map(Float),
        (F::Min, _) if all_integers => {
            return integers.min().map(Integer).ok_or(Failure::Undefined);
        }
        (F::Max, _) if all_integers => {
            return integers.max().map(Integer).ok_or(Failure::Undefined);
        }
        (F::ComputeDiceProbability, [dice, sides, count, Constant::Symbol(relation)]) => {
            return dice_probability(whole(dice)?, whole(sides)?, whole(count)?, relation)
                .map(Float);
        }
        _ => {}
    }
    let numbers = arguments.iter().map(real).collect::<Outcome<Vec<_>>>()?;
    Ok(Float(match (function, &numbers[..]) {
        (F::Add, [a, b]) => a + b,
        (F::Subtract, [a, b]) => a - b,
        (F::Multiply, [a, b]) => a * b,
        (F::Divide, &[a]) if a != 0.0 => 1.0 / a,
        (F::Divide, [a, rest @ ..]) if !rest.is_empty() && !rest.contains(&0.0) => {
            rest.iter().fold(*a, |quotient, b| quotient / b)
        }
        (F::Min, [a, rest @ ..]) => rest.iter().copied().fold(*a, f64::min),
        (F::Max, [a, rest @ ..]) => rest.iter().copied().fold(*a, f64::max),
        (F::Abs, [a, _]) => a.abs(),
        (F::Float, &[a]) => a,
        (F::Sqrt, [a]) => a.sqrt(),
        (F::Sin, [a]) => a.sin(),
        (F::Cos, [a]) => a.cos(),
        (F::Atan2, &[y, x]) => y.atan2(x),
        _ => return Err(Failure::Undefined),
    }))
}

pub(super) fn random(function: Function, arguments: &[Constant], random: &mut Rng) -> Outcome {
    let most = arguments.first().unwrap_or(&Integer(0));
    if function == Function::RandFloat {
        let most = real(most)?;
        return Ok(Float(random.f64() * if most > 0.0 { most } else { 1.0 }));
    }
    let most = match whole(most)? {
        ..=0 => u32::MAX,
        most => u32::try_from(most).map_err(|_| OVERFLOW)?,
    };
    Ok(Integer(random.u32(..=most).into()))
}

/// The text from the sign of the number that it starts with, and from its digits.
fn skip_to_number(text: &str) -> (&str, &str) {
    let signed = text.trim_start_matches([' ', '\t', '\n', '\u{b}', '\u{c}', '\r']);
    (signed, skip_sign(signed))
}

fn skip_sign(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn skip_digits(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_ascii_digit())
}

/// As C's `strtol`: zero if there are no digits, and no value if there are too many.
fn leading_integer(text: &str) -> Outcome<i64> {
    let (signed, digits) = skip_to_number(text);
    match skip_digits(digits) {
        rest if rest.len() == digits.len() => Ok(0),
        rest => signed[..signed.len() - rest.len()]
            .parse()
            .map_err(|_| Failure::Undefined),
    }
}

/// As C's `strtod`: zero if there are no digits, and no value if it is too large or too small.
fn leading_float(text: &str) -> Outcome<f64> {
    let (signed, digits) = skip_to_number(text);
    let starts = |word: &str| {
        digits
            .get(..word.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(word))
    };
    if starts("inf") || starts("nan") {
        return Err(OVERFLOW);
    }
    if starts("0x") {
        let sign = if signed.starts_with('-') { -1.0 } else { 1.0 };
        return Ok(sign * leading_hexadecimal(&digits[2..]));
    }
    let rest = skip_digits(digits);
    let rest = rest.strip_prefix('.').map_or(rest, skip_digits);
    let mantissa = &signed[..signed.len() - rest.len()];
    if !mantissa.contains(|c: char| c.is_ascii_digit() && c != '0') {
        return Ok(0.0);
    }
    let number = format!("{mantissa}e{}", exponent(rest, ['e', 'E']));
    number
        .parse()
        .ok()
        .filter(|it: &f64| it.is_normal())
        .ok_or(Failure::Undefined)
}

fn leading_hexadecimal(text: &str) -> f64 {
    let (mut value, mut fraction_bits, mut rest) = (0.0, None, text);
    for c in text.chars() {
        match c.to_digit(16) {
            Some(digit) => {
                value = 16.0 * value + f64::from(digit);
                fraction_bits = fraction_bits.map(|bits: i32| bits + 4);
            }
            None if c == '.' && fraction_bits.is_none() => fraction_bits = Some(0),
            None => break,
        }
        rest = &rest[1..];
    }
    let power: f64 = exponent(rest, ['p', 'P']).parse().unwrap_or_default();
    value * (power - f64::from(fraction_bits.unwrap_or(0))).exp2()
}

/// The sign and digits that follow one of `marks` at the start of `text`, or else zero.
fn exponent(text: &str, marks: [char; 2]) -> &str {
    let signed = text.strip_prefix(marks).unwrap_or_default();
    match skip_digits(skip_sign(signed)) {
        rest if rest.len() == skip_sign(signed).len() => "0",
        rest => &signed[..signed.len() - rest.len()],
    }
}

/// The chance that the number of `dice` that show one side has `relation` to `count`.
fn dice_probability(dice: i64, sides: i64, count: i64, relation: &str) -> Outcome<f64> {
    if dice > MOST_DICE {
        return Err(OVERFLOW);
    }
    let exactly = |count: i64| {
        if sides < 1 || !(0..=dice).contains(&count) {
            return 0.0;
        }
        let ways = (0..count).fold(1_i128, |ways, n| {
            ways * i128::from(dice - n) / i128::from(n + 1)
        });
        let (sides, hits, misses) = (sides as f64, count as f64, (dice - count) as f64);
        ways as f64 * (1.0 / sides.powf(hits)) * ((sides - 1.0).powf(misses) / sides.powf(misses))
    };
    let at_least = || (count..=dice).map(exactly).sum::<f64>();
    let chance = match relation {
        "eq" => exactly(count),
        "ne" => 1.0 - exactly(count),
        "lt" | "le" if count < 0 || count == 0 && relation == "lt" => 0.0,
        "gt" | "ge" if count < 0 || count == 0 && relation == "ge" => 1.0,
        "le" if count >= dice => 1.0,
        "lt" => 1.0 - at_least(),
        "le" => 1.0 - at_least() + exactly(count),
        "gt" => at_least() - exactly(count),
        "ge" => at_least(),
        _ => return Err(Failure::Undefined),
    };
    // Soar rounds the smallest chances away.
    Ok(if chance.abs() <= 1e-5 { 0.0 } else { chance })
}
