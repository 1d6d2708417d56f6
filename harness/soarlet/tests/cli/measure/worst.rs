//! `soarlet worst`.

use crate::support::{ECHO, Project};

const SEARCH: &str = "worst echo.toml --out found/worst.toml --seconds 600 --decisions 30 --tries";

/// The cross product needs three inputs at once, one of them by way of another rule.
const PLANTED: &str = "
sp {items (state <s> ^superstate nil) --> (<s> ^item 1 ^item 2 ^item 3 ^item 4 ^item 5)}
sp {armed (state <s> ^io.input-link.sensor-3 { > 300 < 305 }) --> (<s> ^armed yes)}
sp {planted
    (state <s> ^armed yes ^io.input-link <in>)
    (<in> ^sensor-2 777 ^mode |a \"b\"|)
    (<s> ^item <a> ^item > <a>)
    --> (<s> ^pair <a>)}
sp {other (state <s> ^io.input-link <in>) (<in> ^mode << idle busy >> ^sensor-2 < 50 ^sensor-3 > 900) --> (<s> ^busy yes)}
";

fn project(rules: &str) -> Project {
    let project = Project::echo("");
    project.write("echo.soar", format!("{ECHO}{rules}"));
    project
}

#[test]
fn a_planted_cross_product_is_found_and_its_scenario_shows_it() {
    let project = project(PLANTED);
    let ran = project
        .soarlet(&format!("{SEARCH} 40"))
        .exits(0)
        .prints("not a bound");
    let (_, rules) = ran.stdout.split_once("of the worst decision\n").unwrap();
    assert!(
        rules.lines().next().unwrap().contains("`planted`"),
        "{}",
        ran.stdout
    );
    let found = project.read("found/worst.toml");
    assert!(
        found.contains("sensor-2 = 777") && found.matches("[[input]]").count() <= 3,
        "{found}"
    );

    project
        .soarlet("run found/worst.toml --target rcx --metrics m.csv")
        .exits(0);
    let cycles = project.column("m.csv", "cycles");
    ran.prints(&format!(
        "{} cycles",
        soarlet::text::grouped(*cycles.last().unwrap())
    ));
    project.soarlet(&format!("{SEARCH} 40")).exits(0);
    assert_eq!(project.read("found/worst.toml"), found);

    project.append("found/worst.toml", "[budget.rcx]\nworst_ms = 1\n");
    project.soarlet(&format!("{SEARCH} 1")).exits(2);
    project.soarlet("worst echo.toml --out echo.toml").exits(2);
}

#[test]
fn a_fault_is_the_worst_of_all() {
    let project = project(
        "sp {scale (state <s> ^io.input-link.speed { <v> > 200 }) --> (<s> ^fast (* <v> <v>))}",
    );
    project
        .soarlet(&format!("{SEARCH} 40 --for fault"))
        .exits(1)
        .prints("integer overflow");
    project
        .soarlet("run found/worst.toml --target rcx")
        .exits(1)
        .says("fault at decision 1");
}

#[test]
fn the_fullest_heap_is_held_to_the_budget() {
    let project = project(PLANTED);
    project.append("echo.toml", "[budget.rcx]\nheap = 1\n");
    let ran = project.soarlet(&format!("{SEARCH} 20 --for heap")).exits(1);
    ran.prints("bytes of heap at decision")
        .prints("over the scenario's budget of 1");
}
