//! State counts on the RCX's bus, and the observer that reports them.

use crate::MS;
use crate::toolchain::{Program, boot};
use rstest::rstest;
use soarlet_rcx::{Brick, Flow, Observer, Step};
use std::ops::Range;

struct Log {
    stretch: Range<u16>,
    steps: Vec<Step>,
}

impl Observer for Log {
    fn stretch(&self, _: u16) -> Range<u16> {
        self.stretch.clone()
    }

    fn step(&mut self, step: &Step) {
        self.steps.push(*step);
    }
}

const EACH_INSTRUCTION: Range<u16> = 0..0;

fn log(brick: &mut Brick, stretch: Range<u16>, states: u64) -> Vec<Step> {
    let steps = Vec::new();
    brick.observe(Log { stretch, steps });
    brick.run(states).unwrap();
    std::mem::take(&mut brick.observer::<Log>().unwrap().steps)
}

/// The states of one instruction, with code, data, stack and `@@0xf0` all at or just above `base`.
fn states(instruction: &[u8], base: u16) -> u64 {
    let mut brick = Brick::boot(&[]).unwrap();
    let near = base + 0x40;
    brick.write_memory(base, instruction);
    brick.write_memory(0x00f0, &near.to_be_bytes());
    brick.write_memory(near, [near.to_be_bytes(); 2].as_flattened());
    let cpu = brick.cpu_mut();
    (cpu.pc, cpu.r) = (base, [near; 8]);
    cpu.r[4] = 5;
    // A `sleep` here can never wake, which is beside the point.
    let _ = brick.run(1);
    brick.states()
}

/// The programming manual's counts, priced for on-chip memory and for the RCX's external RAM.
#[rstest]
#[case(
    "nop; sleep; add.b r0l,r1l; addx #1,r1l; cmp.w r0,r1; mov.w r0,r1; mov.b #1,r0l",
    2,
    6
)]
#[case(
    "shal r0l; rotxr r0l; neg r0l; inc r0l; daa r0l; das r0l; adds #2,r0; subs #1,r0",
    2,
    6
)]
#[case(
    "bset #1,r0l; btst r1l,r0l; bild #1,r0l; add.w r0,r1; sub.w r0,r1",
    2,
    6
)]
#[case(
    "ldc r0l,ccr; ldc #0,ccr; stc ccr,r0l; andc #1,ccr; orc #1,ccr; xorc #1,ccr",
    2,
    6
)]
#[case("mov.w #1,r0", 4, 12)]
#[case(
    "mov.b @r0,r1l; mov.b r1l,@r0; mov.b @PAGE:8,r1l; mov.b r1l,@PAGE:8",
    4,
    9
)]
#[case(
    "mov.b @(2,r0),r1l; mov.b r1l,@(2,r0); mov.b @NEAR:16,r1l; mov.b r1l,@NEAR:16",
    6,
    15
)]
#[case("mov.b @r0+,r1l; mov.b r1l,@-r0", 6, 11)]
#[case("mov.w @r0,r1; mov.w r1,@r0", 4, 12)]
#[case(
    "mov.w @(2,r0),r1; mov.w r1,@(2,r0); mov.w @NEAR,r1; mov.w r1,@NEAR",
    6,
    18
)]
#[case("mov.w @r0+,r1; mov.w r1,@-r0; push r0; pop r0", 6, 14)]
#[case(
    "btst #1,@r0; btst r1l,@r0; band #1,@r0; bixor #1,@r0; bld #1,@PAGE:8",
    6,
    15
)]
#[case(
    "bset #1,@r0; bclr r1l,@r0; bnot #1,@r0; bist #1,@r0; bst #1,@PAGE:8",
    8,
    18
)]
#[case("mulxu r0l,r1; divxu r0l,r1", 14, 18)]
#[case("bra .+8; brn .+8; beq .+8; bne .+8; jmp @r0", 4, 12)]
#[case::jmp_absolute(".word 0x5a00, NEAR", 6, 14)]
#[case("jmp @@0xf0", 8, 16)]
#[case("bsr .+8; jsr @r0", 6, 18)]
#[case::jsr_absolute(".word 0x5e00, NEAR", 8, 20)]
#[case("jsr @@0xf0; rts", 8, 20)]
#[case("rte", 10, 26)]
#[case("eepmov", 4 * 5 + 9, 6 * 5 + 19)]
fn each_class_of_instruction(#[case] class: &str, #[case] on_chip: u64, #[case] external: u64) {
    for (base, page, expected) in [(0xfe00, "0x00", on_chip), (0x9000, "0x80", external)] {
        let source = class.replace(';', "; .align 3;").replace("PAGE", page);
        let source = source.replace("NEAR", &(base + 0x40).to_string());
        let image = Program::assemble(&source).image();
        assert_eq!(image.chunks(8).len(), class.split(';').count());
        for (text, instruction) in class.split(';').zip(image.chunks(8)) {
            assert_eq!(states(instruction, base), expected, "{text} at {base:x}");
        }
    }
}

#[test]
fn a_return_at_the_top_of_on_chip_ram_pays_for_an_external_word() {
    let rts = [0x54, 0x70];
    assert_eq!(states(&rts, 0xff7e), states(&rts, 0xff7c) + 4);
}

#[rstest]
#[case::register_byte("mov.b @0xdc:8,r0l", 2 + 3)]
#[case::register_word("mov.w @0xff92,r0", 2 * 2 + 6)]
#[case::rom("mov.w @0,r0", 2 * 2 + 2)]
#[case::motor_latch("mov.b r0l,@0xf000", 2 * 2 + 3)]
#[case::jump_off_chip("jmp @_start", 2 + 2 + 6)]
fn mixed_memories(#[case] source: &str, #[case] expected: u64) {
    assert_eq!(states(&Program::assemble(source).image(), 0xfe00), expected);
}

/// Calls `work` for ever, with a handler on the 16-bit timer's compare match A that counts in r5.
const TICKING: &str = "putw 0xfda2,tick; put 0xff90,8
    again: bsr work; bra again
    work: push r1; mulxu r0l,r1; pop r1; rts
    tick: bclr #3,@0x91:8; adds #1,r5; rts";

#[test]
fn an_interrupt_goes_through_the_roms_dispatcher() {
    let steps = log(&mut boot(TICKING), EACH_INSTRUCTION, 2 * MS);
    let entry = steps
        .iter()
        .position(|s| s.flow == Flow::Interrupt)
        .unwrap();
    let costs: Vec<_> = steps[entry..][..9]
        .iter()
        .map(|s| (s.flow, s.states))
        .collect();
    use Flow::*;
    let before = [(Interrupt, 1 + 18), (Next, 6), (Next, 6), (Call, 10)];
    let handler = [(Next, 18), (Next, 6), (Return, 12)];
    let after = [(Next, 6), (InterruptReturn, 14)];
    assert_eq!(costs, [&before[..], &handler, &after].concat());
    assert_eq!(steps[entry + 7].pc, 0x04d4);
    assert_eq!(steps[entry + 8].next_pc, steps[entry].pc);
    assert_eq!(steps[entry + 8].sp, steps[entry].sp + 4);
}

#[test]
fn neither_observing_nor_slicing_changes_a_count() {
    let image = Program::assemble(TICKING).image();
    let [mut plain, mut watched, mut calls, mut sliced] =
        [(); 4].map(|()| Brick::boot(&image).unwrap());
    plain.run(10 * MS).unwrap();
    let steps = log(&mut watched, EACH_INSTRUCTION, 10 * MS);
    let long_steps = log(&mut calls, 0x8000..0xf000, 10 * MS);
    while sliced.states() < 10 * MS {
        sliced.run(1).unwrap();
    }
    assert_eq!(plain.cpu().r[5], 9);
    for other in [watched, calls, sliced] {
        assert_eq!((other.states(), other.cpu()), (plain.states(), plain.cpu()));
    }
    assert_eq!(
        steps.iter().map(|s| u64::from(s.states)).sum::<u64>(),
        plain.states()
    );
    assert!(steps.windows(2).all(|pair| pair[0].next_pc == pair[1].pc));

    assert!(long_steps.len() < steps.len() / 2);
    let mut instructions = &steps[..];
    for step in long_steps {
        let count = instructions.partition_point(|it| it.now <= step.now);
        let run = instructions.split_off(..count).unwrap();
        let (last, others) = run.split_last().unwrap();
        let stays = |it: &Step| it.flow == Flow::Next && it.next_pc >= 0x8000;
        assert!(others.iter().all(stays));
        let reads = run.iter().flat_map(|it| it.reads).filter(|&it| it != 0);
        let reads = Vec::from_iter([0; 4].into_iter().chain(reads));
        let whole = Step {
            reads: *reads.last_chunk().unwrap(),
            written: run
                .iter()
                .map(|it| it.written)
                .rfind(|&it| it != 0)
                .unwrap_or(0),
            states: run.iter().map(|it| it.states).sum(),
            lowest_sp: run.iter().map(|it| it.sp).min().unwrap(),
            ..*last
        };
        assert_eq!(step, whole);
    }
    assert!(instructions.is_empty());
}

#[test]
fn sleep_skips_ahead() {
    let mut brick = boot("idle");
    let steps = log(&mut brick, EACH_INSTRUCTION, 3_600_000 * MS);
    assert_eq!((steps.len(), brick.states()), (2, 3_600_000 * MS));
}
