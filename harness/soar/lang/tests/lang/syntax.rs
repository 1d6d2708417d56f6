//! What each form of a rule means. The expansions agree with those that Soar 9.6.5 prints.

use rstest::rstest;
use soarlet_lang::{Action, Constant, Kind, Preference, Support, Term, Test};

use crate::{conditions, last_rule, messages, one_line, program};

fn symbol(name: &str) -> Constant {
    Constant::Symbol(name.to_owned())
}

#[rstest]
#[case("007", Constant::Integer(7))]
#[case("+790", Constant::Integer(790))]
#[case("-9223372036854775808", Constant::Integer(i64::MIN))]
#[case(".5", Constant::Float(0.5))]
#[case("-.5", Constant::Float(-0.5))]
#[case("5.", Constant::Float(5.0))]
#[case("1.5e-3", Constant::Float(0.0015))]
#[case("1.e30", Constant::Float(1e30))]
#[case("1e3", symbol("1e3"))]
#[case("0x10", symbol("0x10"))]
#[case("|12|", symbol("12"))]
#[case("-a", symbol("-a"))]
#[case("a$%&*+-/:=?_@", symbol("a$%&*+-/:=?_@"))]
#[case("state", symbol("state"))]
#[case("b02", symbol("B2"))]
#[case("|b02|", symbol("b02"))]
#[case("||", symbol(""))]
#[case(r#"|a\|b\\c\t } # ; " é|"#, symbol(r#"a|b\ct } # ; " é"#))]
fn constants_are_read_and_printed(#[case] text: &str, #[case] expected: Constant) {
    let value = |text: &str| {
        let mut rule = last_rule(&format!("sp {{r (state <s> ^a {text}) -->}}"));
        match rule.conditions.remove(0) {
            soarlet_lang::Condition::Positive(pattern) => pattern.value,
            other => panic!("{other:?}"),
        }
    };
    let test = Test::Compare(
        soarlet_lang::Relation::Equal,
        Term::Constant(expected.clone()),
    );
    assert_eq!(value(text), std::slice::from_ref(&test));
    assert_eq!(value(&expected.to_string()), [test]);
}

#[rstest]
#[case("(state ^a 1)", "(state <v*1> ^a 1)")]
#[case("(state <s> ^a)", "(state <s> ^a <v*1>)")]
#[case("(state <v*1> ^a)", "(state <v*1> ^a <v*2>)")]
#[case("(state <s> ^a = 1 2 +)", "(state <s> ^a 1) (<s> ^a 2 +)")]
#[case("(state <s> ^a <=> 1)", "(state <s> ^a { <v*1> <=> 1 })")]
#[case(
    "(state <s> ^a {> 1 <x> << 2 3 >>})",
    "(state <s> ^a { <x> << 2 3 >> > 1 })"
)]
#[case(
    "(state <s> ^a.b x y)",
    "(state <s> ^a <v*1>) (<v*1> ^b x) (<v*1> ^b y)"
)]
#[case("(state <s> ^a.1 x)", "(state <s> ^a <v*1>) (<v*1> ^1 x)")]
#[case("(state <s> ^1.a x)", "(state <s> ^1 <v*1>) (<v*1> ^a x)")]
#[case("(state <s> ^a.1.2 x)", "(state <s> ^a <v*1>) (<v*1> ^1.2 x)")]
#[case("(state <s> ^<a>.<b> x)", "(state <s> ^<a> <v*1>) (<v*1> ^<b> x)")]
#[case(
    "(state <s> ^<< a b >> 1 2)",
    "(state <s> ^{ <v*1> << a b >> } 1) (<s> ^<v*1> 2)"
)]
#[case(
    "(state <s> ^a (<x> ^b (^c 1)))",
    "(state <s> ^a <x>) (<x> ^b <v*1>) (<v*1> ^c 1)"
)]
#[case("(state <s> ^a <x>) (<x>)", "(state <s> ^a <x>) (<x> ^<v*1> <v*2>)")]
#[case(
    "(state <s> -^a 1 -^b 2 ^z 0)",
    "(state <s> ^z 0) -(<s> ^a 1) -(<s> ^b 2)"
)]
#[case(
    "(state <s> ^z 0) -(<s> ^a 1 ^b 2)",
    "(state <s> ^z 0) -{(<s> ^a 1) (<s> ^b 2)}"
)]
#[case(
    "(state <s> ^z 0 -^a 1 2)",
    "(state <s> ^z 0) -{(<s> ^a 1) (<s> ^a 2)}"
)]
#[case(
    "(state <s> ^z 0 -^a.b 1)",
    "(state <s> ^z 0) -{(<s> ^a <v*1>) (<v*1> ^b 1)}"
)]
#[case("(state <s> ^z 0) -{(<s> ^a 1)}", "(state <s> ^z 0) -(<s> ^a 1)")]
#[case("(state <s> ^z 0) -(<s> -^a 1)", "(state <s> ^a 1) (<s> ^z 0)")]
#[case(
    "{(state <s> ^a 1)} -{-{(<s> ^b 2 ^c 3)}}",
    "(state <s> ^a 1) (<s> ^b 2) (<s> ^c 3)"
)]
#[case(
    "(state <s> ^a 1) # } | \" \n ; (<s> ^b 2)",
    "(state <s> ^a 1) (<s> ^b 2)"
)]
fn conditions_expand(#[case] text: &str, #[case] expected: &str) {
    assert_eq!(
        conditions(&last_rule(&format!("sp {{r {text} -->}}"))),
        expected
    );
}

#[rstest]
#[case(
    "(<s> ^a 1 2 -, 3 + -)",
    "(<s> ^a 1 +) (<s> ^a 2 -) (<s> ^a 3 +) (<s> ^a 3 -)"
)]
#[case("(<s> ^a -5 - +8)", "(<s> ^a -5 -) (<s> ^a 8 +)")]
#[case(
    "(<s> ^a.b 1 ^a.c 2)",
    "(<s> ^a <v*1> +) (<v*1> ^b 1 +) (<s> ^a <v*2> +) (<v*2> ^c 2 +)"
)]
#[case("(<s> ^(+ 1 2) (- (|*|)))", "(<s> ^(+ 1 2) (- (*)) +)")]
#[case(
    "(<s> ^operator <o> > , <p>)",
    "(<s> ^operator <o> >) (<s> ^operator <p> +)"
)]
#[case(
    "(<s> ^operator <o> > <p> <q>)",
    "(<s> ^operator <o> > <p>) (<s> ^operator <q> +)"
)]
#[case(
    "(<s> ^operator <o> = (/ 1 2) = -0.5)",
    "(<s> ^operator <o> = (/ 1 2)) (<s> ^operator <o> = -0.5)"
)]
#[case("(<s> ^a 1 > ^b 2 ! -)", "(<s> ^a 1 +) (<s> ^b 2 -)")]
#[case(
    "(write <x> (crlf)) (<x> ^b 1) (<s> ^a <x>)",
    "(<s> ^a <x> +) (write <x> (crlf)) (<x> ^b 1 +)"
)]
fn actions_expand(#[case] text: &str, #[case] expected: &str) {
    let rule = last_rule(&format!("sp {{r (state <s> ^z 0) --> {text}}}"));
    assert_eq!(
        one_line(rule.actions.iter().map(|a| a.display(&rule.variables))),
        expected
    );
}

#[test]
fn every_preference_is_told_apart() {
    use Preference::*;
    let rule = last_rule(
        "sp {r (state <s> ^p <p>) --> (<s> ^operator <o> + ! - ~ > < = > <p> < <p> = <p> @)}",
    );
    let (preferences, referents): (Vec<_>, Vec<_>) = (rule.actions.iter())
        .map(|action| match action {
            Action::Make {
                preference,
                referent,
                ..
            } => (*preference, referent.is_some()),
            Action::Call(call) => panic!("{call:?}"),
        })
        .unzip();
    let expected = [
        Acceptable,
        Require,
        Reject,
        Prohibit,
        Best,
        Worst,
        Indifferent,
        Better,
        Worse,
        Indifferent,
        Reconsider,
    ];
    assert_eq!(preferences, expected);
    assert_eq!(
        referents,
        (0..11).map(|n| (7..10).contains(&n)).collect::<Vec<_>>()
    );
}

#[test]
fn the_header_is_read_and_printed() {
    let rule = last_rule(
        r#"sp {|a b| "say \"{hi\" # |" :o-support :i-support :default :interrupt (state <s> ^a 1)-->(halt)}"#,
    );
    assert_eq!(rule.name, "a b");
    assert_eq!(rule.documentation.as_deref(), Some("say \"{hi\" # |"));
    assert_eq!(
        (rule.support, rule.kind, rule.interrupt),
        (Some(Support::I), Kind::Default, true)
    );
    let printed = r#"sp {|a b|
    "say \"\{hi\" \# \|"
    :default
    :i-support
    :interrupt
    (state <s> ^a 1)
    -->
    (halt)}"#;
    assert_eq!(rule.to_string(), printed);
}

#[test]
fn a_rule_may_be_in_double_quotes() {
    let rule = last_rule(r#"sp "r \"doc\" (state <s> ^a |x\ty|) -->""#);
    assert_eq!(rule.documentation.as_deref(), Some("doc"));
    assert!(rule.to_string().contains("|x\ty|"));
}

#[rstest]
#[case("(state <s> ^operator <o>+) -->", "`<o>+` is a symbol, not a variable")]
#[case(
    "(state <s> ^a b1 c2) -->",
    "a letter followed by digits is read in upper case, as in Soar 9.6.5"
)]
#[case(
    "(state <s> ^a <a>) --> (<s> ^<a> 1 >)",
    "only `^operator` takes this preference"
)]
fn likely_mistakes_are_warned_of(#[case] body: &str, #[case] warning: &str) {
    assert_eq!(
        messages(&program(&format!("sp {{r {body}}}")).warnings),
        [warning]
    );
}
