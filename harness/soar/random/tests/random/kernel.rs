//! Brief runs of random agents.

use rstest::rstest;
use soarlet::firmware::Firmwares;
use soarlet::targets::{self, Native, RunOptions, Target, TargetName};
use soarlet_random::{Case, Family, Judge, Run, Verdict, decision_of, generate, run};

use crate::scenario;

/// The host with the brick's 16-bit words, and all the heap that they can address.
const TWIN: RunOptions = RunOptions {
    measure: true,
    deep: false,
    rules: false,
    writers: false,
    chunks: false,
    heap_bytes: Some(28_000),
    client: None,
};

fn native(case: &Case) -> Run {
    run(&Native, &scenario(case), RunOptions::default()).unwrap()
}

/// Checks the first so many agents. `check` panics on a wrong one, and gives `None` for one that
/// it cannot judge, which at most half may be.
fn check_agents(family: Family, agents: u64, mut check: impl FnMut(&Case) -> Option<()>) {
    let judged = (0..agents).filter_map(|seed| {
        println!("seed {seed}");
        check(&generate(family, seed))
    });
    let judged = judged.count() as u64;
    assert!(judged >= agents / 2, "only {judged} were judged");
}

/// A run with 16-bit words is the same as the host's, until it meets a limit.
fn check_against_host(target: &dyn Target, options: RunOptions, case: &Case) -> Option<()> {
    let narrow = run(target, &scenario(case), options).unwrap();
    let wide = native(case);
    if narrow
        .failure
        .as_ref()
        .is_some_and(|failure| failure.starts_with("fault"))
    {
        assert!(wide.trace.starts_with(&narrow.trace));
        return None;
    }
    assert_eq!(narrow.failure, None);
    assert_eq!(narrow.trace, wide.trace);
    assert_eq!(narrow.chunks, wide.chunks);
    Some(())
}

#[rstest]
fn the_brick_agrees_with_the_host(
    #[values(Family::Flat, Family::Substates, Family::Chunking)] family: Family,
) {
    let rcx = targets::open(TargetName::Rcx, &Firmwares::default()).unwrap();
    check_agents(family, 12, |case| {
        check_against_host(&*rcx, RunOptions::default(), case)
    });
}

#[rstest]
fn both_widths_of_word_agree(
    #[values(Family::Flat, Family::Substates, Family::Chunking)] family: Family,
) {
    check_agents(family, 60, |case| check_against_host(&Native, TWIN, case));
}

#[rstest]
fn soar_agrees_with_the_host(
    #[values(Family::Flat, Family::Substates, Family::Chunking)] family: Family,
) {
    let mut judge = Judge::start().unwrap();
    check_agents(family, 20, |case| {
        let (verdict, _) = judge.judge(case).unwrap();
        assert_ne!(verdict, Verdict::Differs);
        (verdict == Verdict::Agrees).then_some(())
    });
}

#[rstest]
fn the_heap_is_flat_once_nothing_more_is_learned(
    #[values(Family::Flat, Family::Substates, Family::Chunking)] family: Family,
) {
    const PASSES: u32 = 5;
    check_agents(family, 40, |case| {
        let run = run(&Native, &scenario(&case.repeated(PASSES)), TWIN).unwrap();
        let after = |pass: u32| run.heap_bytes.get((pass * case.decisions - 1) as usize);
        let last_pass = rows_from(&run.trace, (PASSES - 1) * case.decisions);
        if last_pass.iter().any(|(_, row)| row.starts_with("learn")) {
            return None;
        }
        assert_eq!(after(PASSES)?, after(PASSES - 1)?);
        Some(())
    });
}

/// Up to the next chunk, an agent that loads its chunks does as one that has learned them.
#[test]
fn chunks_have_the_same_effect_when_loaded() {
    check_agents(Family::Chunking, 60, |case| {
        let first = native(case);
        if first.failure.is_some() || first.chunks.is_empty() || first.trace.contains(",halt,") {
            return None;
        }
        let (twice, loaded) = (
            native(&case.repeated(2)),
            native(&case.with_chunks(first.chunks)),
        );
        let mut runs = [
            rows_from(&twice.trace, case.decisions),
            rows_from(&loaded.trace, 0),
        ];
        let learning = runs
            .iter()
            .flatten()
            .filter(|(_, row)| row.starts_with("learn"));
        let end = learning
            .map(|&(decision, _)| decision)
            .min()
            .unwrap_or(u32::MAX);
        // The first output rows are changes from what the earlier pass left.
        let is_change = |row: &str| row.starts_with("output") || row.starts_with("retract");
        for rows in &mut runs {
            rows.retain(|&(decision, row)| decision < end && !(decision == 1 && is_change(row)));
        }
        assert_eq!(runs[0], runs[1]);
        Some(())
    });
}

/// The rows after decision `start`, each with its decision counted from there.
fn rows_from(trace: &str, start: u32) -> Vec<(u32, &str)> {
    let rows = trace.lines().filter_map(|row| {
        let decision = decision_of(row).filter(|&decision| decision > start)?;
        Some((decision - start, row.split_once(',')?.1))
    });
    rows.collect()
}
