//! The command lines that a user of Soar 9.6.5 types. Each works as it does there, or says why not.

use std::fs;

use rstest::rstest;

use crate::support::{Folder, assert_has};
use Answer::{Has, Is};

/// Selects `start` in decision 1 and `count` in 2. That needs a substate in 3, whose operator `add`
/// gives the result, a chunk and some output in 4.
const AGENT: &str = "chunk always
sp {propose*start (state <s> ^superstate nil -^count) --> (<s> ^operator <o>) (<o> ^name start)}
sp {apply*start (state <s> ^operator.name start)
    --> (<s> ^count 0 ^box <b>) (<b> ^colour red ^in <i>) (<i> ^size 3)}
sp {propose*count (state <s> ^count <n>) --> (<s> ^operator <o>) (<o> ^name count)}
sp {propose*add (state <s> ^superstate.operator.name count -^next)
    --> (<s> ^operator <o>) (<o> ^name add)}
sp {apply*add (state <s> ^operator.name add ^superstate.count <n>) --> (<s> ^next (+ <n> 1))}
sp {return (state <s> ^next <m> ^superstate <ss>) (<ss> ^count <n> ^io.output-link <out>)
    --> (<ss> ^count <n> - <m>) (<out> ^said <m>)}
sp {spare :default (state <s> ^never t) --> (halt)}
";

fn folder() -> Folder {
    let folder = Folder::rules(AGENT).with("--decisions 6");
    fs::create_dir(folder.path("lib")).unwrap();
    let more = "sp {more (state <s> ^box.colour red) --> (write |a red box|)}\nexcise spare\n";
    fs::write(folder.path("lib/more.soar"), more).unwrap();
    folder
}

enum Answer {
    Is(&'static str),
    Has(&'static str),
}

/// Each case has the number of decisions that run first.
#[rustfmt::skip]
#[rstest]
// Running
#[case(0, "run", Has("After decision 6."))]
#[case(0, "run --forever", Has("After decision 6."))]
#[case(0, "r 2", Is("     1:    O: O1 (start)\n     2:    O: O2 (count)\n"))]
#[case(0, "run 0", Is(""))]
#[case(1, "run -d 1", Is("     2:    O: O2 (count)\n"))]
#[case(1, "run 1 --decision", Is("     2:    O: O2 (count)\n"))]
#[case(1, "run --self 1", Is("     2:    O: O2 (count)\n"))]
#[case(1, "step", Is("     2:    O: O2 (count)\n"))]
#[case(1, "d", Is("     2:    O: O2 (count)\n"))]
#[case(1, "s", Is("     2:    O: O2 (count)\n"))]
#[case(0, "e", Is("In the propose phase of decision 1. About to fire: propose*start\n"))]
#[case(0, "run -e 2", Has("In the apply phase of decision 1. About to fire: apply*start\n"))]
#[case(0, "run -p", Is("Before the propose phase of decision 1.\n"))]
#[case(0, "run -p 3", Is("     1:    O: O1 (start)\nBefore the apply phase of decision 1.\n"))]
#[case(0, "run 5 --phase", Has("After decision 1."))]
#[case(0, "run -p 12", Has("Before the decide phase of decision 3."))]
#[case(0, "run -o; stats -d", Has("=>output: ^said 1\n4\n"))]
#[case(0, "soar max-nil-output-cycles 2; run --output", Has("No output in 2 decisions."))]
#[case(3, "run --goal", Has("After decision 4."))]
#[case(0, "soar stop-phase apply; run 2", Has("(count)\nBefore the apply phase of decision 2."))]
#[case(0, "set-stop-phase decision; step; step", Has("(start)\nBefore the decide phase of decision 2."))]
#[case(4, "init-soar", Is("Before decision 1, with 1 chunk.\n"))]
#[case(4, "soar init; p s1", Has("(S1 ^io I1 ^superstate nil ^type state)"))]
#[case(4, "is; fc -f", Is("Before decision 1, with 1 chunk.\nfirings  rule\n"))]
#[case(1, "stop-soar", Is("After decision 1.\n"))]
#[case(0, "pbreak --set apply*add; run", Has("Breakpoint on apply*add."))]
#[case(0, "production break -s return; production break --print", Is("return\n"))]
#[case(0, "chunk interrupt on; run", Has("Stopped for a new chunk. After decision 4."))]
#[case(1, "predict; stats -d", Is("O: O2 (count)\n1\n"))]
// Working memory
#[case(1, "print s1", Is("(S1 ^box B1 ^count 0 ^io I1 ^operator O2 + ^superstate nil ^type state)\n"))]
#[case(3, "p <s>", Has("^superstate S1"))]
#[case(3, "p <ss>", Has("(S1 ^box B1"))]
#[case(3, "p <so>", Is("(O2 ^name count)\n"))]
#[case(1, "p -d 2 b1", Is("(B1 ^colour red ^in I4)\n(I4 ^size 3)\n"))]
#[case(1, "print b1 --depth 2", Has("\n(I4 ^size 3)\n"))]
#[case(1, "p --tree -d 2 b1", Is("(B1 ^colour red)\n(B1 ^in I4)\n  (I4 ^size 3)\n"))]
#[case(1, "p -t -d 3 s1", Has("(S1 ^box B1)\n  (B1 ^colour red)\n  (B1 ^in I4)\n    (I4 ^size 3)\n(S1 ^c"))]
#[case(0, "print --internal i1", Is("(4: I1 ^input-link I2)\n(5: I1 ^output-link I3)\n"))]
#[case(0, "p -i -t -d 2 s1", Has("(3: S1 ^io I1)\n  (4: I1 ^input-link I2)\n"))]
#[case(0, "p -i 4", Is("(4: I1 ^input-link I2)\n"))]
#[case(0, "p 4", Is("(I1 ^input-link I2 ^output-link I3)\n"))]
#[case(0, "p -i (* ^type *)", Is("(1: S1 ^type state)\n"))]
#[case(1, "print --exact (* ^colour *)", Is("(B1 ^colour red)\n"))]
#[case(1, "varprint b1", Is("(<B1> ^colour red ^in <I4>)\n(<I4> ^size 3)\n"))]
#[case(1, "output print-depth 2; p b1", Has("(I4 ^size 3)"))]
#[case(1, "default-wme-depth", Is("output print-depth 1\n"))]
#[case(3, "print --stack", Is("==>S: S1\n   O: O2 (count)\n   ==>S: S2 (operator no-change)\n"))]
#[case(3, "ps", Has("==>S: S2"))]
#[case(3, "p -s --operators", Is("   O: O2 (count)\n"))]
#[case(3, "p -s -S", Is("==>S: S1\n   ==>S: S2 (operator no-change)\n"))]
#[case(3, "pbreak -s return; run; print --gds", Has("S2 depends on:\n"))]
#[case(3, "pbreak -s return; run; gds_print", Has("  (S1 ^count 0)\n"))]
#[case(1, "preferences", Has("(S1 ^operator O2 (count) +)  :I       propose*count"))]
#[case(1, "preferences s1 operator --names", Has("propose*count"))]
#[case(1, "preferences -3 s1 count", Has("apply*start\n    (8: S1 ^operator O1)\n"))]
#[case(1, "pref s1 count --timetags", Has("apply*start 8 "))]
#[case(1, "preferences o2", Has("(S1 ^operator O2 (count) +)"))]
#[case(1, "preferences --object s1", Has("(S1 ^box B1 +)"))]
#[case(0, "add-wme i2 ^light 5; p i2", Is("(6: I2 ^light 5)\n(I2 ^light 5)\n"))]
#[case(1, "wm add s1 never t; run", Has("The agent halted in decision 2."))]
#[case(0, "aw i2 ^ball *; aw b1 ^x 1; p -d 2 i2", Has("(I2 ^ball B1)\n(B1 ^x 1)\n"))]
#[case(0, "aw i2 ^light 5; remove-wme 6; p i2", Has("\n(I2)\n"))]
// Rules
#[case(0, "print", Has("propose*start\napply*start\n"))]
#[case(0, "print --all", Has("return\nspare\n"))]
#[case(0, "p propose*count", Has("sp {propose*count\n"))]
#[case(0, "print --internal propose*count", Has("(state <s> ^count <n>)"))]
#[case(0, "print --defaults", Is("spare\n"))]
#[case(0, "p -u", Has("apply*add\nreturn\n"))]
#[case(0, "p -D -F", Is("a.soar:11: spare\n"))]
#[case(4, "pc", Is("chunk*1\n"))]
#[case(4, "print --chunks --full", Has("sp {chunk*1\n"))]
#[case(4, "print --justifications", Is("No justifications.\n"))]
#[case(4, "production", Is("8 productions (1 default, 6 user, 1 chunks), 0 justifications\n"))]
#[case(1, "sp {hi (state <s> ^count 0) --> (write hello)}; step", Is("Added hi.\nhello\n     2:    O: O2 (count)\n"))]
#[case(1, "sp \"hi (state <s> ^count 0) --> (write hello)\"; step", Has("hello\n"))]
#[case(0, "sp {spare (state <s> ^superstate nil) --> (halt)}; run", Is("Replaced spare.\nThe agent halted in decision 1.\n"))]
#[case(0, "gp {g (state <s> ^a [1 2 3]) --> (halt)}", Is("3 productions sourced, 0 excised.\n"))]
#[case(1, "source lib/more.soar; step", Has("1 production sourced, 1 excised.\na red box\n"))]
#[case(1, "load file -v lib/more.soar", Has("Excised spare."))]
#[case(1, "pushd lib; source more.soar; popd; p more", Has("# lib/more.soar:1"))]
#[case(0, "excise propose*start; step", Is("1 production excised.\n     1:    ==>S: S2 (state no-change)\n"))]
#[case(4, "excise --chunks; pc", Is("1 production excised.\nNo chunks.\n"))]
#[case(4, "ex -c; init; run 3", Has("==>S: S2"))]
#[case(4, "production excise --all; p -a", Is("8 productions excised.\nBefore decision 1, with 0 chunks.\nNo rules.\n"))]
#[case(4, "excise --task; p -a", Has("chunks.\nspare\n"))]
#[case(0, "excise -d", Is("1 production excised.\n"))]
#[case(4, "excise --user; p -a", Has("\nspare\nchunk*1\n"))]
#[case(1, "excise --never-fired; p -a", Has("\npropose*start\napply*start\npropose*count\n"))]
#[case(4, "firing-counts", Has("      2  propose*count\n      1  propose*start\n"))]
#[case(4, "fc 1", Is("firings  rule\n      2  propose*count\n"))]
#[case(4, "fc apply*add", Is("firings  rule\n      1  apply*add\n"))]
#[case(4, "fc 0", Has("rule\n      0  spare\n"))]
#[case(4, "production firing-counts --chunks", Is("firings  rule\n      0  chunk*1\n"))]
#[case(3, "memories 1", Has("tokens  rule\n"))]
#[case(1, "production memory-usage propose*count", Is("tokens  rule\n     1  propose*count\n"))]
#[case(0, "production find (<s> ^count <n>)", Is("propose*count\napply*add\nreturn\n"))]
#[case(0, "production find (state <s> ^operator.name start)", Is("apply*start\n"))]
#[case(0, "production-find (<s> -^next *)", Is("propose*add\n"))]
#[case(0, "production find --rhs -s (<x> ^name add)", Is("propose*add  <x> = <o>\n"))]
#[case(1, "matches propose*start", Has(">>>> -(<s> ^count"))]
#[case(1, "production matches --wmes propose*count", Has(": S1 ^count 0)"))]
#[case(1, "matches propose*count --count", Has("1 complete match"))]
#[case(0, "matches", Has("I Assertions:\n  propose*start\n"))]
#[case(0, "run -p 3; matches --assertions", Has("O Assertions:\n  apply*start\nI Assertions:\n"))]
#[case(0, "run -p 3; matches -a -w", Has("  apply*start\n    (8: S1 ^operator O1)\n"))]
#[case(0, "run -e 3; matches --retractions", Has("Retractions:\n  propose*start\n"))]
// Tracing
#[case(0, "watch", Is("Level 1: writes, decisions, gds, learning 1.\n"))]
#[case(0, "watch 0; run 4", Is(""))]
#[case(0, "w 3; step", Has("Firing propose*start\n"))]
#[case(0, "trace --level 2; step", Has("--- decide phase ---\n"))]
#[case(0, "watch --none; step", Is(""))]
#[case(0, "watch --wmes; step", Has("=>WM: (S1 ^count 0)\n"))]
#[case(0, "watch 0 -p; step", Has("--- propose phase ---\n--- decide phase ---\n--- apply"))]
#[case(0, "watch 4 --wmes remove --phases 0; step", Has("Firing propose*start\n     1:    O: O1"))]
#[case(0, "watch --productions --preferences; step", Has("Firing propose*start\n --> ("))]
#[case(0, "watch 3 --fullwmes; step", Has("Firing propose*start\n    (2: S1 ^superstate nil)\n"))]
#[case(0, "watch 3 --timetags; step", Has("Firing propose*start 2\n"))]
#[case(4, "init; watch 0 --chunks; run 2", Has("chunk.\nFiring chunk*1"))]
#[case(3, "watch 0 --learning 1; step", Is("Learned chunk*1\n"))]
#[case(3, "watch --learning 2; step", Has("Learned chunk*1\nsp {chunk*1\n"))]
#[case(3, "trace -L 0; step", Has("(add)\nRemoved"))]
#[case(3, "watch 0 --gds; step", Is("Removed S2, because (S1 ^count 0) of its goal dependency set is gone\n"))]
#[case(0, "watch 0; pwatch apply*start; run 2", Is("Firing apply*start\nRetracting apply*start\n"))]
#[case(0, "pw return spare; production watch -d spare; pw", Is("return\n"))]
// Statistics and settings
#[case(4, "stats", Has("4 decisions\n"))]
#[case(4, "st", Has("7 production firings\n"))]
#[case(0, "stats --system", Has("WM size: 5 current, 5 maximum\n"))]
#[case(0, "stats --memory", Has("bytes of heap in use"))]
#[case(0, "stats --rete", Has("    7  production\n"))]
#[case(4, "chunk stats", Has("1 chunk learned"))]
#[case(0, "chunk", Has("chunk always\nchunk bottom-only off\n"))]
#[case(0, "chunk never; run 4; pc", Has("No chunks.\n"))]
#[case(0, "chunk never; chunk always; run 4; pc", Has("\nchunk*1\n"))]
#[case(0, "learn --off", Has("chunk never\n"))]
#[case(0, "chunk only", Is("chunk only\n"))]
#[case(0, "chunk bottom-only on", Is("chunk bottom-only on\n"))]
#[case(0, "chunk add-osk on", Is("chunk add-osk on\n"))]
#[case(0, "chunk allow-local-negations off; run 4; pc", Has("No chunks.\n"))]
#[case(0, "max-chunks 9; chunk max-dupes 2; chunk", Has("max-chunks 9\nchunk max-dupes 2\n"))]
#[case(0, "chunk singleton state count any", Is("chunk singleton state {count} any\n"))]
#[case(0, "chunk ?", Has("bottom-only"))]
#[case(4, "explain chunk chunk*1", Has("chunk*1 was learned in decision 4"))]
#[case(4, "explain all on; c 1; explain formation", Has("was tested by"))]
#[case(4, "explain list-chunks", Is("chunk*1\n"))]
#[case(0, "decide", Has("decide indifferent-selection --softmax\n"))]
#[case(0, "decide indifferent-selection --first", Has("selection --first\n"))]
#[case(0, "inds -e 0.25", Has("--epsilon 0.25\n"))]
#[case(0, "numeric-indifferent-mode --avg", Is("decide numeric-indifferent-mode --avg\n"))]
#[case(0, "srand 7", Is("decide srand 7\n"))]
#[case(0, "decide set-random-seed", Has("decide srand "))]
#[case(0, "soar", Has("soar max-elaborations 100\n"))]
#[case(0, "max-elaborations 20; soar max-elaborations", Has("20\nsoar max-elaborations 20\n"))]
#[case(0, "soar max-goal-depth 50", Is("soar max-goal-depth 50\n"))]
#[case(0, "ex -a; waitsnc on; run 2", Has("     2: ==>S: S1\n"))]
// The shell
#[case(0, "help", Has("production"))]
#[case(0, "help run", Has("--phase"))]
#[case(0, "man fc", Has("--fired"))]
#[case(1, "alias top print -d 2; top b1", Has("\n(I4 ^size 3)\n"))]
#[case(0, "alias fc", Is("fc = production firing-counts\n"))]
#[case(0, "echo two words", Is("two words\n"))]
#[case(0, "version", Has("after Soar 9.6.5"))]
#[case(0, "cd lib; pwd", Has("lib\n"))]
#[case(0, "cd lib; ls", Is("more.soar\n"))]
#[case(0, "time run 1", Has(" s\n"))]
#[case(4, "ctf c.soar print -c -f; ex -c; source c.soar; pc", Has("\nchunk*1\n"))]
#[case(4, "save chunks c.soar; ex -c; source c.soar; pc", Has("\nchunk*1\n"))]
#[case(4, "save agent all.soar; ex -a; chunk never; source all.soar; production; chunk", Has("1 chunks), 0 justifications\nchunk always"))]
fn works_as_in_soar(#[case] decisions: u32, #[case] lines: &str, #[case] answer: Answer) {
    let given = folder().after(&format!("run {decisions}"), lines);
    match answer {
        Is(text) => assert_eq!(given, text),
        Has(text) => assert_has(&given, text),
    }
}

#[rstest]
#[case("smem --print", "smem", "no semantic memory")]
#[case("epmem --set learning on", "epmem", "no episodic memory")]
#[case("rl --stats", "rl", "no reinforcement learning")]
#[case("print --rl", "print --rl", "no reinforcement learning")]
#[case("watch --rl", "watch --rl", "no reinforcement learning")]
#[case("svs --enable", "svs", "no spatial visual system")]
#[case("wma", "wm activation", "no activation")]
#[case("watch-wmes -l", "wm watch", "no filter")]
#[case("watch -b", "watch -b", "`explain CHUNK`")]
#[case("visualize wm", "visualize", "`print --tree`")]
#[case("select O1", "decide select", "with a rule")]
#[case("stats --max", "stats --max", "`soarlet profile`")]
#[case("timers", "soar timers", "`soarlet profile`")]
#[case("soar tcl on", "soar tcl", "no Tcl")]
#[case("chunk naming-style rule", "chunk naming-style", "are numbered")]
#[case("explain instantiation 3", "explain instantiation", "`explain CHUNK`")]
#[case("clog run.log", "output log", "`command-to-file`")]
#[case("output warnings off", "output warnings", "always shown")]
#[case(
    "multi-attributes block 5",
    "production optimize-attribute",
    "in the file"
)]
#[case("rete-net -s a.soarx", "load rete-network", "compiled each time")]
#[case("capture-input -o in.txt", "save percepts", "--record")]
#[case("help smem", "smem", "no semantic memory")]
fn says_why_it_cannot(#[case] line: &str, #[case] name: &str, #[case] reason: &str) {
    let session = folder().session(line);
    assert_eq!((session.status, &*session.stdout), (Some(2), ""));
    assert_has(&session.stderr, &format!("`{name}` is not supported"));
    assert_has(&session.stderr, reason);
}
