//! Branches, loops and calls, with more live values than there are registers.

use crate::Sum;

#[inline(never)]
pub fn switches(a: u32, b: u32) -> u32 {
    let mut sum = Sum::default();
    match a as u16 {
        0 => sum.word(1),
        1 | 2 | 0x7f => sum.long(b),
        0xff => return 3,
        _ => {}
    }
    match b {
        0x100 | 0xffff => sum.word(a as u16),
        0x8000_0000 => return 4,
        1 => sum.long(a),
        _ => sum.word(5),
    }
    match (a >> 4) as u8 % 12 {
        0 => sum.word(b as u16),
        1 => sum.long(b),
        2 => sum.0 ^= 9,
        3 | 4 => sum.0 = sum.0.wrapping_add(b),
        5 => return a,
        6 => sum.0 |= a,
        8 => sum.0 >>= 1,
        9 => sum.0 &= b,
        10 => sum.0 = !sum.0,
        _ => {}
    }
    sum.0 ^ [11, 500, 7, 0][b as usize % 4]
}

#[inline(never)]
fn halve(value: u16, wanted: bool) -> Option<u16> {
    (value.is_multiple_of(2) == wanted).then_some(value / 2)
}

#[inline(never)]
fn both(a: u8, b: i16) -> (bool, i8) {
    (i16::from(a) < b, (a as i8).wrapping_sub(b as i8))
}

#[inline(never)]
pub fn conditions(a: u32, b: u32) -> u32 {
    let (x, y, mut sum) = (a as u16, b as u16, Sum::default());
    let (less, difference) = both(a as u8, b as i16);
    let (p, q) = (x > y, x & 0x100 != 0);
    sum.word(((p & q) | (less ^ q)).into());
    sum.word(if p && !less || x == 2 { x } else { y });
    sum.word(-i16::from(p != less) as u16);
    sum.word(difference as u16);
    sum.word(halve(x, p).and_then(|half| halve(half, q)).unwrap_or(y));
    sum.0
}

#[inline(never)]
fn descend(depth: u8, left: u16, right: u16) -> u16 {
    match depth.checked_sub(1) {
        None => left ^ right,
        Some(depth) => descend(depth, right, left)
            .wrapping_sub(detour(left, depth))
            .wrapping_add(right),
    }
}

#[inline(never)]
fn detour(value: u16, depth: u8) -> u16 {
    descend(depth / 2, value.wrapping_add(1), depth.into()) ^ value
}

#[inline(never)]
pub fn recursion(a: u32, b: u32) -> u32 {
    descend(a as u8 % 8, (a >> 3) as u16, b as u16).into()
}

#[inline(never)]
fn seven(a: u16, b: u16, c: u8, d: u16, e: u16, f: u16, g: u16) -> u16 {
    (a.wrapping_sub(b) ^ u16::from(c))
        .wrapping_add(d & e)
        .wrapping_sub(f | g >> 1)
}

#[inline(never)]
pub fn permuted_arguments(a: u32, b: u32) -> u32 {
    let (p, q, r, s) = (a as u16, (a >> 16) as u16, b as u16, (b >> 16) as u16);
    let t = seven(p, q, r as u8, s, 1, p, r);
    let u = seven(q, p, t as u8, r, s, t, 0);
    let v = seven(u, t, 3, q, r, s, p);
    u32::from(seven(t, u, p as u8, v, q, r, s)) << 16 | u32::from(seven(s, r, q as u8, p, v, u, t))
}

#[inline(never)]
pub fn crowded_loop(a: u32, b: u32) -> u32 {
    let (mut p, mut q, mut r, mut s) = (a as u16, (a >> 16) as u16, b as u16, (b >> 16) as u16);
    let (mut t, mut u, mut v, mut w, mut sum) = (a ^ b, a as u8, b as i8, false, Sum::default());
    for round in 0..b as u8 % 16 {
        (p, q, r) = (q, r, p);
        (u, v) = (v as u8 ^ round, (u as i8).saturating_add(s as i8));
        if w {
            sum.word(p);
            s = s.wrapping_add(q);
        } else if (t as i32) < i32::from(r) {
            t = t.wrapping_sub(s.into());
        }
        w ^= p > s;
    }
    sum.long(t ^ u32::from(u) ^ v as u32);
    sum.0 ^ u32::from(p.wrapping_add(q & r) ^ s)
}

/// Sorts by insertion into a linked list, as the kernel's code walks its own.
#[inline(never)]
pub fn lists(a: u32, b: u32) -> u32 {
    let (mut keys, mut next, mut sum) = ([0; 8], [0; 8], Sum::default());
    for node in 1..8 {
        keys[node] = (a >> node) as i16 ^ b as i16;
        let mut before = 0;
        while next[before] != 0 && keys[next[before] % 8] < keys[node] {
            before = next[before] % 8;
        }
        next[node] = core::mem::replace(&mut next[before], node);
    }
    core::iter::successors(Some(next[0]), |&node| Some(next[node % 8]))
        .take_while(|&node| node != 0)
        .for_each(|node| sum.word(node as u16));
    sum.0
}

#[derive(Clone, Copy)]
enum Operation {
    Divide,
    Rotate,
    Add,
    Keep,
}

/// The switch has no default, and LLVM freezes what it both divides and takes the remainder of.
#[inline(never)]
fn operate(operation: Operation, x: Option<u16>, y: u16, sum: &mut Sum) {
    let Some(x) = x else { return };
    match operation {
        Operation::Divide => sum.word((x / (y | 1)) ^ (x % (y | 1))),
        Operation::Rotate => sum.0 = sum.0.rotate_left(8),
        Operation::Add => sum.long(u32::from(x) + u32::from(y)),
        Operation::Keep => {}
    }
}

#[inline(never)]
pub fn operations(a: u32, b: u32) -> u32 {
    let all = [
        Operation::Divide,
        Operation::Rotate,
        Operation::Add,
        Operation::Keep,
    ];
    let mut sum = Sum(a);
    operate(
        all[(a ^ b) as usize % 4],
        (a as u16).checked_sub(3),
        b as u16,
        &mut sum,
    );
    sum.0
}
