//! Commands, in each of their spellings.

use rstest::rstest;
use soarlet_lang::{Learning, NumericMode, Policy, Selection, Settings};

use crate::{messages, names, program, refusal};

#[rstest]
#[case(&["chunk always", "chunk enabled", "chu alw", "learn --on", "learn -e"], |s: &mut Settings| s.learning = Some(Learning::Always))]
#[case(&["chunk never", "chunk off", "learn --off", "learn --disable"], |s: &mut Settings| s.learning = Some(Learning::Never))]
#[case(&["chunk only", "chunk flagged", "chunk on", "learn -o"], |s: &mut Settings| s.learning = Some(Learning::Only))]
#[case(&["chunk except", "chunk unflagged", "learn --except", "learn -E"], |s: &mut Settings| s.learning = Some(Learning::Except))]
#[case(&["chunk bottom-only on", "chunk bottom on; chunk bottom-only", "learn -ab", "learn --bottom-up"], |s: &mut Settings| s.bottom_only = true)]
#[case(&["chunk add-osk on", "learn -p"], |s: &mut Settings| s.add_osk = Some(true))]
#[case(&["srand 7", "decide srand 7", "decide set-random-seed \\\n 7 # lucky"], |s: &mut Settings| s.seed = Some(7))]
#[case(&["srand -1"], |s: &mut Settings| s.seed = Some(u32::MAX))]
#[case(&["indifferent-selection --first", "inds -f", "decide indifferent-selection -f"], |s: &mut Settings| s.selection = Selection::First)]
#[case(&["inds --last"], |s: &mut Settings| s.selection = Selection::Last)]
#[case(&["inds -g; inds --epsilon .25"], |s: &mut Settings| (s.selection, s.epsilon) = (Selection::Random(Policy::EpsilonGreedy), 0.25))]
#[case(&["inds -b; inds -t 3"], |s: &mut Settings| (s.selection, s.temperature) = (Selection::Random(Policy::Boltzmann), 3.0))]
#[case(&["numeric-indifferent-mode --avg", "decide numeric-indifferent-mode -a"], |s: &mut Settings| s.numeric_mode = NumericMode::Average)]
#[case(&["max-elaborations 5", "soar max-elaborations 5", "soar max-elab {5}"], |s: &mut Settings| s.max_elaborations = Some(5))]
#[case(&["max-goal-depth 9", "soar max-goal-depth \"9\""], |s: &mut Settings| s.max_goal_depth = Some(9))]
#[case(&["waitsnc --on", "waitsnc -e", "soar wait-snc on"], |s: &mut Settings| s.wait_snc = true)]
#[case(&["alias w8 soar wait-snc; w8 on", "a p waitsnc; alias p soar wait-snc on; p", "time waitsnc -e", "ctf -a log waitsnc -e"], |s: &mut Settings| s.wait_snc = true)]
#[case(&["output agent-writes off", "out agent-w off"], |s: &mut Settings| s.writes = false)]
#[case(&["output agent-logs 7 off"], |s: &mut Settings| s.silent_logs = [7].into())]
#[case(&["trace 2", "watch --level 2", "w -d -p", "trace 5; trace --productions remove"], |s: &mut Settings| s.trace_levels = [1, 2].into())]
fn settings_are_set(#[case] spellings: &[&str], #[case] change: fn(&mut Settings)) {
    let mut expected = Settings::default();
    change(&mut expected);
    for spelling in spellings {
        assert_eq!(program(spelling).settings, expected, "{spelling}");
    }
}

#[rstest]
#[case(
    "watch 0; w --wmes; trace --learning 2; cs; pc; st; warnings -d; timers --off; echo {a b} \"c\""
)]
#[case("output enabled off; soar timers off; soar stop-phase input; init-soar; stats")]
#[case("chunk; chunk max-chunks; chunk naming-style numbered; learn; soar max-goal-depth")]
#[case("package require TinySoar;\nset link [expr {1 + 2}]")]
#[case("smem --set learning off; epmem --set trigger dc; rl -s learning off; svs --disable")]
#[case("wma --set activation on; wma --set forgetting off; inds -p epsilon linear")]
fn commands_without_effect_are_accepted(#[case] text: &str) {
    let program = program(text);
    assert_eq!(program.settings, Settings::default());
    assert!(program.warnings.is_empty(), "{}", program.warnings);
}

#[rstest]
#[case("smem --enable", "semantic memory is not supported")]
#[case("smem --set learning on", "semantic memory is not supported")]
#[case("smem --add {(<a> ^b c)}", "semantic memory is not supported")]
#[case("epmem -s learning on", "episodic memory is not supported")]
#[case("rl --set learning on", "reinforcement learning is not supported")]
#[case("svs --enable", "SVS, the spatial visual system, is not supported")]
#[case(
    "wma --set forgetting on",
    "forgetting by working-memory activation is not supported"
)]
#[case("rl --set apoptosis chunks", "reinforcement learning is not supported")]
#[case(
    "gp {r (state <s> ^a [1 2) -->}",
    "a list of values in this `gp` is empty or not closed"
)]
#[case(
    "gp-max 3; gp {r (state <s> ^a [1 2] ^b [3 4]) -->}",
    "this `gp` makes more than 3 rules"
)]
#[case(
    "alias again debug time again; again",
    "this `again` command is not supported"
)]
#[case("alias l chunk always; unalias l; l", "unknown command `l`")]
#[case("select O1", "this `select` command is not supported")]
#[case("soar tcl on", "this `soar` command is not supported")]
#[case("source other.soar", "this `source` command is not supported")]
#[case("proc f {} {}", "unknown command `proc`")]
#[case("chunk sometimes", "`chunk` does not take `sometimes` here")]
#[case("learn -x", "`learn` does not take `-x` here")]
#[case("inds -e 2", "`inds` does not take `2` here")]
#[case("max-goal-depth 0", "`max-goal-depth` does not take `0` here")]
#[case("waitsnc on off", "`waitsnc` does not take `off` here")]
#[case("sp", "`sp` lacks an argument")]
#[case("excise nothing", "no rule is named `nothing`")]
fn commands_are_refused_by_name(#[case] text: &str, #[case] message: &str) {
    assert_eq!(messages(&refusal(text)), [message]);
}

#[test]
fn a_rule_after_a_run_is_refused_unless_the_agent_starts_over() {
    let rule = "sp {r (state <s> ^a 1) -->}";
    let errors = refusal(&format!("run 2; {rule}"));
    assert_eq!(messages(&errors)[1], "this rule comes after a `run`");
    assert_eq!(names(&program(&format!("run 2; init-soar; {rule}"))), "r");
}

const RULES: &str = "
    sp {user (state <s> ^a 1) -->}
    sp {default :default (state <s> ^a 2) -->}
    sp {chunk :chunk (state <s> ^a 3) -->}
";

#[rstest]
#[case("", "user default chunk")]
#[case("excise default", "user chunk")]
#[case("production excise --all", "")]
#[case("excise -cd", "user")]
#[case("excise --task", "default")]
#[case("excise -u", "default chunk")]
#[case(
    "sp {rl (state <s> ^operator <o> +) --> (<s> ^operator <o> = 0.5)}; excise --rl",
    "user default chunk"
)]
#[case(
    "excise -a; gp {r (state <s> ^a [1 2] ^b [x |y z|]) -->}",
    "r*1 r*2 r*3 r*4"
)]
#[case::replaced("sp {user (state <s> ^a 4) -->}", "default chunk user")]
#[case::replaced_by_itself("sp {user (state <s> ^a 1) -->}", "default chunk user")]
#[case::replaced_by_a_duplicate("sp {user (state <s> ^a 2) -->}", "default chunk")]
#[case::duplicate("sp {twin :o-support (state <t> ^a 1) -->}", "user default chunk")]
#[case::not_after_excise("excise user; sp {twin (state <t> ^a 1) -->}", "default chunk twin")]
#[case::symbol_is_not_integer("sp {twin (state <t> ^a |1|) -->}", "user default chunk twin")]
fn rules_are_replaced_and_excised(#[case] then: &str, #[case] left: &str) {
    assert_eq!(names(&program(&format!("{RULES}{then}"))), left);
}

#[test]
fn a_duplicate_in_another_order_is_warned_of() {
    let program = program(
        "sp {one (state <s> ^a <x> ^b 2) (<x> ^c 3) --> (<s> ^d <new>)}
         sp {two (state <t> ^b 2 ^a.c 3) --> (<t> ^d <fresh>)}",
    );
    assert_eq!(
        messages(&program.warnings),
        ["`two` is ignored: it is a duplicate of `one`"]
    );
}
