//! Completing the commands on the output link.

use rstest::rstest;
use soarlet_agent::{Agent, Command, Configuration, Options};

const BRICK: Configuration = Configuration::Brick { floor: 0x8000 };

/// Sends two `move`s, the slow one a wave later, and an `arm` with a `grip` inside.
const RULES: &str = "
soar wait-snc on
sp {send (state <s> ^io.output-link <out>)
    --> (<out> ^move <m> ^arm <a> ^lamp on) (<m> ^speed fast) (<a> ^grip <g>)}
sp {send*slow (state <s> ^io.output-link <out>) (<out> ^lamp on)
    --> (<out> ^move <m>) (<m> ^speed slow)}
sp {moved (state <s> ^io.output-link.move <m>) (<m> ^status complete ^speed <speed>)
    --> (write <speed>)}
";

fn sender(configuration: Configuration) -> Agent {
    let program = soarlet_lang::parse("send.soar", RULES).unwrap();
    let mut agent = Agent::new(&program, &Options::default(), configuration).unwrap();
    agent.decide();
    agent
}

/// The next decision's writes and output.
fn news(agent: &mut Agent) -> Vec<String> {
    let rows = agent.decide().rows.iter().filter(|row| row.depth.is_none());
    Vec::from_iter(rows.map(|row| format!("{} {}", row.subject, row.value).trim().to_owned()))
}

#[rstest]
fn a_path_completes_its_oldest_open_command(
    #[values(Configuration::Host, BRICK)] configuration: Configuration,
) {
    let mut agent = sender(configuration);
    for (open, speed) in [(2, "fast"), (1, "slow")] {
        assert_eq!(agent.completions("move").len(), open);
        assert!(agent.complete("move"));
        assert_eq!(news(&mut agent), [speed, "move.status complete"]);
    }
    assert!(agent.complete("arm.grip"));
    assert_eq!(news(&mut agent), ["arm.grip.status complete"]);
    for path in ["move", "lamp", "arm.grip", "arm.leg", "grip", "arm.", ""] {
        assert_eq!(agent.completions(path).len(), 0);
        assert!(!agent.complete(path));
    }
    assert!(news(&mut agent).is_empty());
}

#[test]
fn firmware_is_told_of_each_command_on_the_link_once() {
    let mut agent = sender(BRICK);
    let words = ["status", "complete"].map(|name| agent.symbol(name).unwrap());
    assert!(agent.complete_all());
    assert!(!agent.complete_all());
    let told = agent.take_commands();
    assert_eq!(told.len(), 3);
    assert!(
        told.iter()
            .all(|it| matches!(it, Command::Add([_, rest @ ..]) if *rest == words))
    );
    assert_eq!(agent.completions("arm.grip").len(), 1);
}
