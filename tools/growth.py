#!/usr/bin/env python3
"""Measure how a decision's cost grows with rules and elements that take no part.

The agent is the baseline counter, padded with idle rules and idle elements. The
rules share the counter's first conditions, and half of the elements hang on its
top state, which is the worst place for them. The status is 1 if the brick's cost
grows more than 1.3 times.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL

ROOT = Path(__file__).resolve().parent.parent
COUNTER = (ROOT / "scenarios/baseline/counter.soar").read_text()
IDLE_RULES = [
    "(state <s> ^operator <o>) (<o> ^name idle-{n}) --> (<s> ^done {n})",
    "(state <s> ^cursor <b>) (<b> ^value {n}00) --> (<s> ^seen {n})",
    "(state <s> ^task task-{n}) --> (<s> ^busy {n})",
]
# Without this, they could be seen never to fire, and would be left out.
WAKE = "sp {wake (state <s> ^io.input-link.x <x>) --> (<s> ^name <x> ^value <x> ^task <x>)}"
HOST_DECISIONS = 2_000_000
MOST_GROWTH = 1.3


def padded(rules: int, elements: int) -> str:
    text = [COUNTER, WAKE]
    for n in range(1, rules + 1):
        text.append(f"sp {{idle*{n} {IDLE_RULES[n % len(IDLE_RULES)].format(n=n)}}}")
    pairs = " ".join(
        f"(<s> ^thing <t{n}>) (<t{n}> ^weight {n})" for n in range(elements // 2)
    )
    text.append(f"sp {{things (state <s> ^operator.name start) --> {pairs}}}")
    return "\n".join(text)


def run(soarlet: str, agent: Path, decisions: int, *options: str) -> float:
    began = time.perf_counter()
    command = [soarlet, "run", str(agent), "--decisions", str(decisions), *options]
    subprocess.run(command, stdout=DEVNULL, stderr=DEVNULL, check=True)
    return time.perf_counter() - began


def host_microseconds(soarlet: str, agent: Path) -> float:
    """The best of five runs, less the time to load."""
    short, long = (
        min(run(soarlet, agent, n) for _ in range(5)) for n in (2, HOST_DECISIONS)
    )
    return (long - short) / HOST_DECISIONS * 1e6


def brick_cycles(soarlet: str, agent: Path) -> float:
    """The mean after the first decision, which makes the idle elements."""
    metrics = agent.with_suffix(".csv")
    run(soarlet, agent, 200, "--target", "rcx", "--metrics", str(metrics))
    with metrics.open() as rows:
        cycles = [int(row["cycles"]) for row in csv.DictReader(rows)][1:]
    return sum(cycles) / len(cycles)


def main() -> None:
    targets = {
        "native": ("µs", host_microseconds, 1_000, 1_000),
        "rcx": ("cycles", brick_cycles, 8, 12),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("soarlet", nargs="?", default=str(ROOT / "target/release/soarlet"))
    add("target", nargs="?", choices=targets, help="only this one")
    options = parser.parse_args()
    print("| Target | Idle rules, elements | Cost | With ten times both | Growth |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        agent = Path(folder, "padded.soar")
        for name in [options.target] if options.target else targets:
            unit, cost_of, rules, elements = targets[name]
            costs = []
            for factor in (1, 10):
                agent.write_text(padded(factor * rules, factor * elements))
                costs.append(cost_of(options.soarlet, agent))
            small, large = (f"{cost:,.{0 if cost > 100 else 2}f}" for cost in costs)
            growth = costs[1] / costs[0]
            cells = f"`{name}`, {unit}", f"{rules:,}, {elements:,}", small, large
            print("|", " | ".join(cells), f"| {growth:.2f} |")
            if name == "rcx" and growth > MOST_GROWTH:
                sys.exit(f"the brick's cost grows more than {MOST_GROWTH} times")


if __name__ == "__main__":
    main()
