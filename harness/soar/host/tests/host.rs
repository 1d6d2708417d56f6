//! An agent by names on the host, and the same agent embedded.

use rstest::rstest;
use soarlet_embed as embed;
use soarlet_host::{Agent, Compiled, Constant, Error, Fault, Options, Value};

const SORTER: &str = include_str!("../../../../examples/firmware/sorter.soar");

fn compiled(rules: &str) -> Compiled {
    Compiled::new(
        &soarlet_lang::parse("a.soar", rules).unwrap(),
        &Options::default(),
    )
    .unwrap()
}

fn image(compiled: &Compiled) -> embed::Image<'_> {
    embed::Image {
        kernel: soarlet_kernel::brick::VERSION,
        words: &compiled.words,
    }
}

fn path(compiled: &Compiled, path: &str) -> Vec<embed::Name> {
    let word = |name| {
        compiled
            .names
            .iter()
            .find(|(known, _)| known == name)
            .unwrap()
            .1
    };
    path.split('.')
        .map(word)
        .map(embed::Name::from_word)
        .collect()
}

#[test]
fn a_program_supplies_functions_and_completes_commands() {
    let rules = "sp {ask (state <s> ^io <io>) (<io> ^input-link.ball.size <n> ^output-link <out>)
            --> (<out> ^move <m>) (<m> ^far (exec double <n>) ^text |12|)}
        sp {done (state <s> ^io.output-link.move.status complete) --> (write done) (halt)}";
    let mut agent = Agent::parse(rules).unwrap();
    agent.provide("double", |arguments| match arguments {
        [Constant::Integer(number)] => Some(Constant::Integer(2 * number)),
        _ => None,
    });
    agent.set("ball.size", 21).unwrap();
    assert!(!agent.decide().unwrap().halted);
    assert_eq!(agent.output("move.far"), [Value::Integer(42)]);
    assert_eq!(agent.output("move.text"), ["12".into()]);
    assert!(agent.complete("move") && !agent.complete("move"));
    let last = agent.decide().unwrap();
    assert!(last.halted && last.written == ["done"]);

    let mut unprovided = Agent::parse(rules).unwrap();
    unprovided.set("ball.size", 21).unwrap();
    assert!(matches!(
        unprovided.decide(),
        Err(Error::Fault(Fault::NoFunction))
    ));
}

/// Each buffer either gives the host's decisions or a fault, which then stays.
#[test]
fn an_embedded_agent_decides_as_on_the_host_or_faults() {
    let (compiled, weights) = (compiled(SORTER), [120, 120, 900, 900, 75, 640]);
    let mut host = Agent::parse(SORTER).unwrap();
    let expected = Vec::from_iter((1..).zip(weights).map(|(number, grams)| {
        host.set("parcel.number", number).unwrap();
        host.set("parcel.grams", i64::from(grams)).unwrap();
        host.decide().unwrap().operator
    }));
    let [number, grams] = ["parcel.number", "parcel.grams"].map(|it| path(&compiled, it));
    let names = Vec::from_iter(
        compiled
            .names
            .iter()
            .map(|(name, word)| (embed::Name::from_word(*word), &**name)),
    );
    let mut endings = Vec::new();
    for words in (compiled.words.len()..compiled.words.len() + 1500)
        .step_by(7)
        .chain([100_000])
    {
        let heap = &mut vec![0xa5a5; words];
        let mut agent = match embed::Agent::load(&image(&compiled), heap) {
            Err(embed::Error::Fault(Fault::OutOfMemory)) => continue,
            agent => agent.unwrap(),
        };
        let decisions = (1..).zip(weights).map(|(count, weight)| {
            agent.set(&number, count)?;
            agent.set(&grams, weight)?;
            Ok(agent
                .decide()?
                .operator
                .and_then(|it| it.text(&names))
                .map(String::from))
        });
        let ending = decisions.collect::<Result<Vec<_>, embed::Error>>();
        match ending {
            Ok(ref operators) => assert_eq!(*operators, expected),
            Err(error) => assert_eq!(agent.decide(), Err(error)),
        }
        endings.push(ending.err());
    }
    for fault in [Fault::OutOfMemory, Fault::NoRoomForChunk] {
        assert!(endings.contains(&Some(embed::Error::Fault(fault))));
    }
    assert_eq!(endings.last(), Some(&None));
}

#[test]
fn embedded_links_take_several_values_and_answers() {
    let compiled = compiled(
        "sp {echo (state <s> ^io <io>) (<io> ^input-link.a.b <v> ^output-link <out>) --> (<out> ^c <v> ^go <g>)}
         sp {stop (state <s> ^io.output-link.go.status complete) --> (halt)}",
    );
    let [input, output, go, words] =
        ["a.b", "c", "go", "status.complete"].map(|it| path(&compiled, it));
    let heap = &mut [0; 2000];
    let mut agent = embed::Agent::load(&image(&compiled), heap).unwrap();
    let outputs = |agent: &mut embed::Agent| {
        assert!(!agent.decide().unwrap().halted);
        (0..).map_while(|n| agent.nth_output(&output, n)).count()
    };
    [1, 2, 2]
        .into_iter()
        .for_each(|value| agent.add(&input, value).unwrap());
    assert_eq!(outputs(&mut agent), 2);
    agent.remove(&input).unwrap();
    assert_eq!(outputs(&mut agent), 0);
    assert_eq!(agent.set(&input, 16_384), Err(embed::Error::BadInput));
    [3, -4]
        .into_iter()
        .for_each(|value| agent.set(&input, value).unwrap());
    assert_eq!(
        (outputs(&mut agent), agent.output(&output)),
        (1, Some((-4).into()))
    );
    assert_eq!(
        [(); 2].map(|()| agent.answer(&go, words[0], words[1])),
        [Ok(true), Ok(false)]
    );
    assert!(agent.decide().unwrap().halted);
}

#[test]
fn an_image_needs_its_own_kernel_and_room() {
    let compiled = compiled(SORTER);
    let (own, heap) = (image(&compiled), &mut [0; 4000]);
    let other = embed::Image {
        kernel: own.kernel ^ 1,
        ..own
    };
    assert_eq!(
        embed::Agent::load(&other, heap).err(),
        Some(embed::Error::Version)
    );
    let small = embed::Agent::load(&own, &mut heap[..10]).err();
    assert_eq!(small, Some(embed::Error::TooSmall(own.words.len())));
}

#[rstest]
#[case::usual("motor-a", "MOTOR_A")]
#[case::alike("|Motor A|", "MOTOR_A_2")]
#[case::digit_first("|3d|", "_3D")]
#[case::rust(r#"|"; fn x|"#, "FN_X")]
fn each_name_has_a_constant_and_stays_text(#[case] name: &str, #[case] constant: &str) {
    let compiled = compiled(&format!(
        "sp {{a (state <s> ^motor-a {name}) --> (write |{{}}|)}}"
    ));
    let text = name.trim_matches('|');
    let (source, word) = (
        compiled.to_string(),
        compiled.names.iter().find(|it| it.0 == text).unwrap().1,
    );
    assert!(
        source.contains(&format!(" {constant}: Name = Name::from_word({word});")),
        "{source}"
    );
    assert!(source.contains(&format!("({word}), {text:?}),")));
}
