//! The decoder against `h8300-hms-objdump`.
//!
//! objdump also decodes later chips' instructions, so it cannot say which words are legal. That
//! comes from the programming manual's opcode map, written out here as patterns.

use crate::{Flat, START};
use soarlet_h8::{Cpu, Outcome, disassemble};
use std::process::Command;

/// `r` is any digit from 0 to 7, and `x` any digit at all.
const FIRST_WORDS: &str = "0000 0180 020x 030x 04xx 05xx 06xx 07xx 08xx 09rr 0a0x 0b0r 0b8r 0cxx \
    0drr 0exx 0f0x 100x 108x 110x 118x 120x 128x 130x 138x 14xx 15xx 16xx 170x 178x 18xx 19rr 1a0x \
    1b0r 1b8r 1cxx 1drr 1exx 1f0x 2xxx 3xxx 4xxx 50xr 51xr 5470 55xx 5670 59r0 5a00 5bxx 5dr0 5e00 \
    5fxx 60xx 61xx 62xx 63xx 67xx 68xx 69xr 6a0x 6a8x 6b0r 6b8r 6cxx 6dxr 6exx 6fxr 70rx 71rx 72rx \
    73rx 74xx 75xx 76xx 77xx 790r 7b5c 7cr0 7dr0 7exx 7fxx 8xxx 9xxx axxx bxxx cxxx dxxx exxx fxxx";
const BIT_READS: &str = "63x0 73r0 74x0 75x0 76x0 77x0";
const BIT_WRITES: &str = "60x0 61x0 62x0 67x0 70r0 71r0 72r0";

const SLOT: usize = 16;

fn matching(patterns: &str) -> Vec<u16> {
    let digits = |letter: char| match letter {
        'x' => 0..=15,
        'r' => 0..=7,
        _ => letter.to_digit(16).map(|d| d as u16..=d as u16).unwrap(),
    };
    let expand = |pattern: &str| {
        pattern.chars().fold(vec![0], |words, letter| {
            let longer = |word: u16| digits(letter).map(move |digit| word << 4 | digit);
            words.into_iter().flat_map(longer).collect()
        })
    };
    let mut words: Vec<_> = patterns.split_whitespace().flat_map(expand).collect();
    words.sort_unstable();
    words
}

fn with_second_word(first: u16) -> [u16; 2] {
    let second = match first >> 8 {
        0x7b => 0x598f,
        0x7c | 0x7e => 0x7300,
        0x7d | 0x7f => 0x7000,
        _ => 0x1234,
    };
    [first, second]
}

/// The mnemonic and operands, with numbers in one base and without notes of size.
fn normal_form(text: &str) -> Vec<String> {
    let text = text.split(" (").next().unwrap();
    let text = [":16", ":24", ":8"]
        .iter()
        .fold(text.to_owned(), |t, size| t.replace(size, ""));
    let text = text
        .replace('@', "@ ")
        .replace('#', "# ")
        .replace(".+", ".");
    let mut tokens: Vec<_> = (text.split([' ', '\t', ',', '(', ')']))
        .filter(|token| !token.is_empty())
        .map(|token| match token.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16).unwrap().to_string(),
            None => token.to_owned(),
        })
        .collect();
    // Where the operands' size can be told from their registers, the suffix is optional.
    tokens[0] = tokens[0].split('.').next().unwrap().to_owned();
    tokens
}

/// objdump's text and length for each instruction.
fn objdump(instructions: &[[u16; 2]]) -> Vec<(String, u16)> {
    let mut bytes = vec![0; instructions.len() * SLOT];
    for (slot, words) in bytes.chunks_mut(SLOT).zip(instructions) {
        slot[..4].copy_from_slice(words.map(u16::to_be_bytes).as_flattened());
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let output = Command::new("h8300-hms-objdump")
        .args([
            "-D",
            "-z",
            "-b",
            "binary",
            "-m",
            "h8300",
            "--no-show-raw-insn",
        ])
        .arg(file.path())
        .output()
        .expect("h8300-hms-objdump must be installed");
    assert!(output.status.success());
    let listing = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<_> = (listing.lines())
        .filter_map(|line| {
            let (address, text) = line.split_once(":\t")?;
            Some((usize::from_str_radix(address.trim(), 16).ok()?, text))
        })
        .collect();
    let starts = lines.windows(2).filter(|pair| pair[0].0 % SLOT == 0);
    let found: Vec<_> = starts
        .map(|p| (p[0].1.to_owned(), (p[1].0 - p[0].0) as u16))
        .collect();
    assert_eq!(found.len(), instructions.len());
    found
}

fn assert_agree(instructions: &[[u16; 2]]) {
    for (&words, (theirs, their_length)) in instructions.iter().zip(objdump(instructions)) {
        let (ours, length) = disassemble(words).unwrap();
        assert_eq!(
            (normal_form(&ours), length),
            (normal_form(&theirs), their_length),
            "{words:04x?} is `{ours}` here and `{theirs}` to objdump"
        );
    }
}

#[test]
fn exactly_the_manuals_first_words_are_legal() {
    let legal = (0..=u16::MAX).filter(|&word| disassemble(with_second_word(word)).is_some());
    let legal: Vec<_> = legal.collect();
    // The H8/300 has 32 more, movfpe and movtpe, which the H8/3292 cannot execute.
    assert_eq!(legal.len(), 54_527);
    assert!(legal == matching(FIRST_WORDS));
}

#[test]
fn every_legal_first_word_reads_as_it_does_to_objdump() {
    // objdump takes an odd displacement for a later chip's delayed branch, or for nothing.
    let (odd_branches, rest): (Vec<_>, Vec<_>) =
        (matching(FIRST_WORDS).into_iter()).partition(|word| word & 0xf001 == 0x4001);
    assert_agree(&rest.into_iter().map(with_second_word).collect::<Vec<_>>());

    // Those go where their even neighbours, just checked, go.
    assert_eq!(odd_branches.len(), 2048);
    let mut memory = Flat::new();
    for word in odd_branches {
        for ccr in 0..16 {
            let [odd, even] = [word, word - 1].map(|word| {
                let mut cpu = Cpu {
                    ccr: ccr.into(),
                    ..Cpu::default()
                };
                memory.step(&mut cpu, &[word]);
                cpu
            });
            assert_eq!(odd, even);
        }
    }
}

#[test]
fn every_second_word_of_a_bit_operation_reads_as_it_does_to_objdump() {
    let families = [
        (0x7c30, BIT_READS),
        (0x7e42, BIT_READS),
        (0x7d30, BIT_WRITES),
        (0x7f42, BIT_WRITES),
    ];
    for (first, patterns) in families {
        let all = (0..=u16::MAX).map(|second| [first, second]);
        let legal: Vec<_> = all.filter(|&words| disassemble(words).is_some()).collect();
        assert_eq!(
            legal.iter().map(|w| w[1]).collect::<Vec<_>>(),
            matching(patterns)
        );
        assert_agree(&legal);
    }
}

#[test]
fn execution_agrees_with_the_disassembler_on_legality_and_length() {
    let mut memory = Flat::new();
    let bad_second_words = [[0x7b5c, 0x598e], [0x7c00, 0x7000], [0x7f00, 0x7001]];
    for words in (0..=u16::MAX).map(with_second_word).chain(bad_second_words) {
        let before = Cpu {
            pc: START,
            ..Cpu::default()
        };
        let mut cpu = before.clone();
        let outcome = memory.step(&mut cpu, &words);
        match disassemble(words) {
            None => assert_eq!((outcome, cpu), (Outcome::Illegal, before)),
            Some((text, length)) => {
                assert_ne!(outcome, Outcome::Illegal, "{text}");
                let jumps = matches!(words[0] >> 8, 0x40..=0x4f | 0x54..=0x5f);
                assert!(jumps || cpu.pc == START + length, "{text}");
            }
        }
    }
}
