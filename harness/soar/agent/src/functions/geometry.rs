//! Rounding, headings and ranges. Headings are degrees clockwise from north.

use soarlet_lang::Constant::{self, Float, Integer};
use soarlet_lang::Function;

use super::number::{real, truncate, whole};
use super::{Failure, Outcome};

/// Soar's value, on which the truncated degrees depend.
#[allow(clippy::approx_constant)]
const PI: f64 = 3.141_592_653_589;

pub(super) fn apply(function: Function, arguments: &[Constant]) -> Outcome {
    match (function, arguments) {
        (Function::RoundOff, [number, step]) => round_off(number, step),
        (Function::RoundOffHeading, [number, step]) => Ok(match round_off(number, step)? {
            Float(degrees) => Float(degrees + 360.0 * ((180.0 - degrees) / 360.0).floor()),
            degrees => Integer(half_turns(whole(&degrees)?)),
        }),
        (Function::ComputeRange, [x1, y1, x2, y2]) => {
            let (x, y) = (real(x1)? - real(x2)?, real(y1)? - real(y2)?);
            truncate((x * x + y * y).sqrt()).map(Integer)
        }
        (Function::ComputeHeading, [x1, y1, x2, y2]) => {
            let (x, y) = (
                whole(x2)? as f64 - whole(x1)? as f64,
                whole(y2)? as f64 - whole(y1)? as f64,
            );
            Ok(Integer(heading(x, y)))
        }
        _ => Err(Failure::Undefined),
    }
}

/// Halves go away from zero. With a float step only tenths count, and a symbol is zero.
fn round_off(number: &Constant, step: &Constant) -> Outcome {
    let number = real(number).unwrap_or(0.0);
    match *step {
        Integer(step) if step != 0 => {
            let (number, step) = (i128::from(truncate(number)?), i128::from(step));
            let half = if number < 0 { -step / 2 } else { step / 2 };
            let rounded = (number + half) / step * step;
            Ok(Integer(rounded.try_into().unwrap_or(i64::MAX)))
        }
        Float(step) => {
            let (number, step) = ((10.0 * number).trunc(), (10.0 * step).trunc());
            let half = (if number < 0.0 { -step } else { step } / 2.0).trunc();
            Ok(Float(((number + half) / step).trunc() * step / 10.0))
        }
        _ => Err(Failure::Undefined),
    }
}

/// The same direction, above -180 and up to 180.
fn half_turns(degrees: i64) -> i64 {
    180 - (180 - degrees % 360).rem_euclid(360)
}

/// The whole degrees to a point so far east and north. No distance counts as east.
fn heading(east: f64, north: f64) -> i64 {
    let length = (east * east + north * north).sqrt();
    let from_east = if length == 0.0 {
        0.0
    } else {
        (north / length).atan2(east / length)
    };
    let clockwise = 2.0 * PI - (from_east - PI / 2.0).rem_euclid(2.0 * PI);
    let radians = if clockwise > PI {
        clockwise - 2.0 * PI
    } else {
        clockwise
    };
    half_turns((radians * 180.0 / PI) as i64)
}
