//! The ROM's multiplication and division, which brickOS uses in place of libgcc's.

const MULTIPLY: u16 = 0x0130;
const UNSIGNED_MODULO: u16 = 0x014a;
const UNSIGNED_DIVIDE: u16 = 0x01be;
const SIGNED_MODULO: u16 = 0x0188;
const SIGNED_DIVIDE: u16 = 0x0156;
const LONG_MULTIPLY: u16 = 0x01fe;
const LONG_UNSIGNED_DIVIDE: u16 = 0x0306;
const LONG_SIGNED_DIVIDE: u16 = 0x026e;

/// In the order of their pointers, from 004a.
pub const ENTRIES: [u16; 8] = [
    MULTIPLY,
    UNSIGNED_MODULO,
    UNSIGNED_DIVIDE,
    SIGNED_MODULO,
    SIGNED_DIVIDE,
    LONG_MULTIPLY,
    LONG_UNSIGNED_DIVIDE,
    LONG_SIGNED_DIVIDE,
];

/// Quotient and remainder. Division by zero gives all ones, and leaves the dividend.
fn divide(a: impl Into<i64>, b: impl Into<i64>) -> (i64, i64) {
    match (a.into(), b.into()) {
        (a, 0) => (-1, a),
        (a, b) => (a / b, a % b),
    }
}

/// Runs the routine at `entry`, if there is one, and returns a guess at the states it takes.
pub fn call(entry: u16, r: &mut [u16; 8]) -> Option<u64> {
    let (a, b) = (r[6], r[5]);
    let long = |high: usize| u32::from(r[high]) << 16 | u32::from(r[high + 1]);
    let (long_a, long_b) = (long(5), long(3));
    let mut short = |result: i64, states| {
        r[6] = result as u16;
        Some(states)
    };
    let ((result, remainder), states) = match entry {
        MULTIPLY => return short(a.wrapping_mul(b).into(), 60),
        UNSIGNED_DIVIDE => return short(divide(a, b).0, 200),
        UNSIGNED_MODULO => return short(divide(a, b).1, 200),
        SIGNED_DIVIDE => return short(divide(a as i16, b as i16).0, 240),
        SIGNED_MODULO => return short(divide(a as i16, b as i16).1, 240),
        LONG_MULTIPLY => ((long_a.wrapping_mul(long_b).into(), long_b.into()), 240),
        LONG_UNSIGNED_DIVIDE => (divide(long_a, long_b), 1200),
        LONG_SIGNED_DIVIDE => (divide(long_a as i32, long_b as i32), 1260),
        _ => return None,
    };
    (r[5], r[6]) = ((result >> 16) as u16, result as u16);
    (r[3], r[4]) = ((remainder >> 16) as u16, remainder as u16);
    Some(states)
}
