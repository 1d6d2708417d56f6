//! Results and flags over all operands, against the manual's rules put in another way: ranges of
//! whole numbers here, carries between bits in the CPU.

use crate::{Flat, START};
use rstest::rstest;
use soarlet_h8::Cpu;

const H: u8 = 0x20;
const N: u8 = 8;
const Z: u8 = 4;
const V: u8 = 2;
const C: u8 = 1;

/// Between them these have each flag set and clear, and each pairing of Z and C.
const STARTING_CCRS: [u8; 4] = [0x00, 0xff, 0x25, 0xda];
const MORE_CCRS: [u8; 2] = [C, Z];

fn flag(flag: u8, set: bool) -> u8 {
    if set { flag } else { 0 }
}

/// Runs `word` with r0 and r1 given, and returns r1 and CCR.
fn run(memory: &mut Flat, word: u16, r0: u16, r1: u16, ccr: u8) -> (u16, u8) {
    let mut cpu = Cpu {
        r: [r0, r1, 0, 0, 0, 0, 0, 0],
        ccr: ccr.into(),
        pc: 0,
    };
    memory.step(&mut cpu, &[word]);
    (cpu.r[1], cpu.ccr.into())
}

/// `d + sign * (s + carry)` in `bits` bits, and its flags.
fn arithmetic(bits: u32, d: u16, sign: i32, s: u16, carry: i32) -> (u16, u8) {
    let (size, d, s) = (1 << bits, i32::from(d), i32::from(s));
    let signed = |x: i32| if x >= size / 2 { x - size } else { x };
    let combine = |d: i32, s: i32| d + sign * (s + carry);
    let (result, low) = (combine(d, s).rem_euclid(size), size / 16);
    let flags = flag(H, !(0..low).contains(&combine(d % low, s % low)))
        | flag(N, signed(result) < 0)
        | flag(Z, result == 0)
        | flag(V, combine(signed(d), signed(s)) != signed(result))
        | flag(C, combine(d, s) != result);
    (result as u16, flags)
}

fn n_and_z(result: u8) -> u8 {
    flag(N, result >= 0x80) | flag(Z, result == 0)
}

/// The forms of a byte operation with r0l, or an immediate, as source and r1l as destination.
fn forms(register: u16, immediate: Option<u16>, s: u16) -> impl Iterator<Item = u16> {
    [register << 8 | 0x89]
        .into_iter()
        .chain(immediate.map(|opcode| opcode << 12 | 0x900 | s))
}

fn byte_pairs() -> impl Iterator<Item = (u16, u16)> {
    (0..=u16::MAX).map(|pair| (pair >> 8, pair & 0xff))
}

#[rstest]
#[case::add(0x08, Some(0x8), 1, false, true)]
#[case::addx(0x0e, Some(0x9), 1, true, true)]
#[case::sub(0x18, None, -1, false, true)]
#[case::subx(0x1e, Some(0xb), -1, true, true)]
#[case::cmp(0x1c, Some(0xa), -1, false, false)]
fn byte_arithmetic(
    #[case] register: u16,
    #[case] immediate: Option<u16>,
    #[case] sign: i32,
    #[case] extended: bool,
    #[case] stores: bool,
) {
    let mut memory = Flat::new();
    for (s, d) in byte_pairs() {
        for ccr in STARTING_CCRS.into_iter().chain(MORE_CCRS) {
            let (result, flags) = arithmetic(8, d, sign, s, (extended && ccr & C != 0).into());
            let flags = flags & !flag(Z, extended && ccr & Z == 0);
            let expected = (0xa500 | if stores { result } else { d }, ccr & 0xd0 | flags);
            for word in forms(register, immediate, s) {
                let got = run(&mut memory, word, s, 0xa500 | d, ccr);
                assert_eq!(got, expected, "{word:04x} s={s:x} d={d:x} ccr={ccr:x}");
            }
        }
    }
}

#[rstest]
#[case::or(0x14, 0xc, |s, d| s | d)]
#[case::xor(0x15, 0xd, |s, d| s ^ d)]
#[case::and(0x16, 0xe, |s, d| s & d)]
#[case::mov(0x0c, 0xf, |s, _| s)]
fn logic(#[case] register: u16, #[case] immediate: u16, #[case] rule: fn(u16, u16) -> u16) {
    let mut memory = Flat::new();
    for (s, d) in byte_pairs() {
        for ccr in [0x00, 0xff] {
            let expected = (rule(s, d), ccr & !(N | Z | V) | n_and_z(rule(s, d) as u8));
            for word in forms(register, Some(immediate), s) {
                assert_eq!(run(&mut memory, word, s, d, ccr), expected, "{word:04x}");
            }
        }
    }
}

#[rstest]
#[case::add(0x0901, 1, true)]
#[case::sub(0x1901, -1, true)]
#[case::cmp(0x1d01, -1, false)]
fn word_arithmetic(#[case] word: u16, #[case] sign: i32, #[case] stores: bool) {
    let mut memory = Flat::new();
    for s in [0, 1, 0xff, 0x0fff, 0x1000, 0x5a5a, 0x7fff, 0x8000, 0xffff] {
        for (d, ccr) in (0..=u16::MAX).zip([0x00, 0xff, 0x25].into_iter().cycle()) {
            let (result, flags) = arithmetic(16, d, sign, s, 0);
            let expected = (if stores { result } else { d }, ccr & 0xd0 | flags);
            assert_eq!(
                run(&mut memory, word, s, d, ccr),
                expected,
                "s={s:x} d={d:x}"
            );
        }
    }
}

/// Each rule takes the operand and the carry, and gives the result untruncated, V and C.
#[rstest]
#[case::inc(0x0a09, |x, c| (x + 1, x == 127, c == 1))]
#[case::dec(0x1a09, |x, c| (x + 255, x == 128, c == 1))]
#[case::not(0x1709, |x, c| (255 - x, false, c == 1))]
#[case::shll(0x1009, |x, _| (x * 2, false, x >= 128))]
#[case::shal(0x1089, |x, _| (x * 2, (64..192).contains(&x), x >= 128))]
#[case::shlr(0x1109, |x, _| (x / 2, false, x % 2 == 1))]
#[case::shar(0x1189, |x, _| (x / 2 + x / 128 * 128, false, x % 2 == 1))]
#[case::rotxl(0x1209, |x, c| (x * 2 + c, false, x >= 128))]
#[case::rotl(0x1289, |x, _| (x * 2 + x / 128, false, x >= 128))]
#[case::rotxr(0x1309, |x, c| (x / 2 + c * 128, false, x % 2 == 1))]
#[case::rotr(0x1389, |x, _| (x / 2 + x % 2 * 128, false, x % 2 == 1))]
fn unary(#[case] word: u16, #[case] rule: fn(u16, u16) -> (u16, bool, bool)) {
    let mut memory = Flat::new();
    for x in 0..256 {
        for ccr in STARTING_CCRS {
            let (result, v, c) = rule(x, (ccr & C).into());
            let flags = ccr & 0xf0 | n_and_z(result as u8) | flag(V, v) | flag(C, c);
            assert_eq!(
                run(&mut memory, word, 0, x, ccr),
                (result % 256, flags),
                "x={x:x}"
            );
        }
    }
}

#[test]
fn neg_is_subtraction_from_zero() {
    let mut memory = Flat::new();
    for x in 0..256 {
        assert_eq!(
            run(&mut memory, 0x1789, 0, x, 0x2f),
            arithmetic(8, 0, -1, x, 0)
        );
    }
}

#[rstest]
#[case::daa(0x0e89, 0x0f09, 1)]
#[case::das(0x1e89, 0x1f09, -1)]
fn decimal_adjustment_gives_decimal_arithmetic(
    #[case] word: u16,
    #[case] adjust: u16,
    #[case] sign: i32,
) {
    let mut memory = Flat::new();
    let bcd = |n: i32| (n / 10 * 16 + n % 10) as u16;
    for (d, s, carry) in (0..20_000).map(|n| (n % 100, n / 100 % 100, n / 10_000)) {
        let (binary, ccr) = run(&mut memory, word, bcd(s), bcd(d), carry as u8);
        let (result, ccr) = run(&mut memory, adjust, 0, binary, ccr);
        let exact = d + sign * (s + carry);
        let flags = n_and_z(result as u8) | flag(C, !(0..100).contains(&exact));
        assert_eq!(
            (result, ccr & (N | Z | C)),
            (bcd(exact.rem_euclid(100)), flags)
        );
    }
}

#[test]
fn mulxu_multiplies_and_divxu_undoes_it() {
    let mut memory = Flat::new();
    for (s, d) in byte_pairs() {
        for ccr in [0x00, 0xff] {
            assert_eq!(run(&mut memory, 0x5081, s, 0xa500 | d, ccr), (s * d, ccr));
            let remainder = s.saturating_sub(1);
            let result = if s == 0 { 0 } else { remainder << 8 | d };
            let flags = ccr & !(N | Z) | n_and_z(s as u8);
            assert_eq!(
                run(&mut memory, 0x5181, s, s * d + remainder, ccr),
                (result, flags)
            );
        }
    }
}

/// Each rule takes the bit, C and Z, and gives them back.
#[rstest]
#[case::bset(0x7000, |[_, c, z]: [bool; 3]| [true, c, z])]
#[case::bnot(0x7100, |[b, c, z]: [bool; 3]| [!b, c, z])]
#[case::bclr(0x7200, |[_, c, z]: [bool; 3]| [false, c, z])]
#[case::btst(0x7300, |[b, c, _]: [bool; 3]| [b, c, !b])]
#[case::bst(0x6700, |[_, c, z]: [bool; 3]| [c, c, z])]
#[case::bist(0x6780, |[_, c, z]: [bool; 3]| [!c, c, z])]
#[case::bor(0x7400, |[b, c, z]: [bool; 3]| [b, c || b, z])]
#[case::bior(0x7480, |[b, c, z]: [bool; 3]| [b, c || !b, z])]
#[case::bxor(0x7500, |[b, c, z]: [bool; 3]| [b, c != b, z])]
#[case::bixor(0x7580, |[b, c, z]: [bool; 3]| [b, c == b, z])]
#[case::band(0x7600, |[b, c, z]: [bool; 3]| [b, c && b, z])]
#[case::biand(0x7680, |[b, c, z]: [bool; 3]| [b, c && !b, z])]
#[case::bld(0x7700, |[b, _, z]: [bool; 3]| [b, b, z])]
#[case::bild(0x7780, |[b, _, z]: [bool; 3]| [b, !b, z])]
fn bits(#[case] word: u16, #[case] rule: fn([bool; 3]) -> [bool; 3]) {
    let mut memory = Flat::new();
    for (x, number) in (0..2048).map(|n| (n / 8, n % 8)) {
        for ccr in STARTING_CCRS.into_iter().chain(MORE_CCRS) {
            let [bit, c, z] = rule([x >> number & 1 == 1, ccr & C != 0, ccr & Z != 0]);
            let result = x & !(1 << number) | u16::from(bit) << number;
            let expected = (result, ccr & !(C | Z) | flag(C, c) | flag(Z, z));
            assert_eq!(
                run(&mut memory, word | number << 4 | 9, 0, x, ccr),
                expected
            );
            if (0x7000..0x7400).contains(&word) {
                // The number in a register counts modulo 8.
                assert_eq!(
                    run(&mut memory, word - 0x1000 + 0x89, number + 0xf8, x, ccr),
                    expected
                );
            }
            let writes = word < 0x7300;
            let mut cpu = Cpu {
                ccr: ccr.into(),
                ..Cpu::default()
            };
            memory.0[0xff20] = x as u8;
            memory.step(
                &mut cpu,
                &[0x7e20 | u16::from(writes) << 8, word | number << 4],
            );
            assert_eq!((memory.0[0xff20].into(), cpu.ccr.into()), expected);
        }
    }
}

#[test]
fn branches_after_a_comparison_mean_what_their_names_say() {
    let mut memory = Flat::new();
    for (s, d) in byte_pairs() {
        let (_, ccr) = run(&mut memory, 0x1c89, s, d, 0);
        let (signed_s, signed_d) = (s as i8, d as i8);
        let (difference, overflow) = signed_d.overflowing_sub(signed_s);
        // bra, bhi, bcc, bne, bvc, bpl, bge, bgt. Each is followed by its opposite.
        let truths = [
            true,
            d > s,
            d >= s,
            d != s,
            !overflow,
            difference >= 0,
            signed_d >= signed_s,
            signed_d > signed_s,
        ];
        for (condition, taken) in (0..).zip(truths.into_iter().flat_map(|t| [t, !t])) {
            let mut cpu = Cpu {
                ccr: ccr.into(),
                ..Cpu::default()
            };
            memory.step(&mut cpu, &[0x40fe | condition << 8]);
            assert_eq!((cpu.pc == START, u8::from(cpu.ccr)), (taken, ccr));
        }
    }
}
