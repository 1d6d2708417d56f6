#!/usr/bin/env python3
"""Time a whole `soarlet run` beside Soar 9.6.5, on the agents in a folder.

Each agent runs without input, and learns if it says so or if the scenario beside it does. It is
first held to Soar's trace, as by soar_compare.py. Both then make the same number of decisions: the
fewer, where chance has one halt before the other.

Times are user and system time, each the best of several runs taken in turn. soarlet's is that of
the whole process, with its trace going to a file. Soar's is that of loading and running alone, with
tracing and timers off, and its memory leaves out that of an idle Python. The status is 1 if an agent
that both load differs or faults.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

from soar_compare import Comparison, SoarFailure, Verdict, agents_in

ROOT = Path(__file__).resolve().parent.parent
OWN_AGENTS = ROOT / "harness/soar/agent/benches/agents"
DEFAULT_DECISIONS = 10_000
COMPARED_DECISIONS = 300
SAME = (Verdict.AGREES, Verdict.AGREES_STEERED, Verdict.CHANCE)
NOT_LOADED = (Verdict.REFUSED, Verdict.LEFT_OUT)


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    decisions: int


class Failure(Exception):
    """A timed run did not end well."""


def measure(*command: str | Path) -> tuple[Cost, list[str]]:
    """The cost of a command, and the lines that it printed."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        # GNU time is the parent, since a child of Python starts with Python's peak memory.
        timed = ["time", "--quiet", "--format=%M", *command]
        child = subprocess.Popen(timed, stdout=output, stderr=errors)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        output.seek(0)
        errors.seek(0)
        *messages, kilobytes = errors.read().splitlines()
        if child.returncode:
            raise Failure(messages[-1] if messages else f"{command[0]} was killed")
        seconds = usage.ru_utime + usage.ru_stime
        return Cost(seconds, int(kilobytes) / 1024, 0), output.read().splitlines()


def ours(soarlet: str, scenario: Path) -> Cost:
    cost, trace = measure(soarlet, "run", scenario)
    return cost._replace(decisions=int(trace[-1].partition(",")[0]))


def soar(scenario: Path) -> Cost:
    cost, report = measure(sys.executable, ROOT / "tools/soar_time.py", scenario)
    figures = dict(pair.split("=") for pair in report[-1].split())
    return Cost(
        float(figures["loading"]) + float(figures["seconds"]),
        cost.megabytes - measure(sys.executable, "-c", "")[0].megabytes,
        int(figures["decisions"]),
    )


def race(agent: Comparison, most: int) -> tuple[Cost, Cost]:
    """Soar's cost and soarlet's."""
    soarlet, rounds = agent.options.soarlet, list[tuple[Cost, Cost]]()
    while len(rounds) < agent.options.rounds:
        scenario = agent.scenario("race", most)
        peer, own = soar(scenario), ours(soarlet, scenario)
        if peer.decisions == own.decisions:
            rounds.append((peer, own))
        else:
            most, rounds = min(peer.decisions, own.decisions), []
    return min(peer for peer, _ in rounds), min(own for _, own in rounds)


def limit(text: str) -> tuple[str, int]:
    name, _, decisions = text.rpartition("=")
    return name, int(decisions)


def enter(
    file: Path, folder: Path, options: argparse.Namespace
) -> tuple[Comparison, int]:
    """An agent, and the most decisions that it is to make."""
    beside = file.with_suffix(".toml")
    scenario = tomllib.loads(beside.read_text()) if beside.exists() else {}
    limits = [most for name, most in options.decisions if name in file.stem]
    settings = argparse.Namespace(
        soarlet=options.soarlet.resolve(),
        rounds=options.rounds,
        learn=scenario.get("learn", False),
        target="native",
        decisions=COMPARED_DECISIONS,
    )
    most = limits[-1] if limits else scenario.get("decisions", DEFAULT_DECISIONS)
    return Comparison(file, folder, settings), most


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("soarlet", nargs="?", type=Path, default=ROOT / "target/release/soarlet")
    add("--agents", type=Path, default=OWN_AGENTS, help="a folder, or one agent")
    add("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    add(
        "--decisions",
        type=limit,
        nargs="+",
        default=[],
        metavar="[TEXT=]N",
        help=f"the most for agents whose name has TEXT ({DEFAULT_DECISIONS})",
    )
    options = parser.parse_args()
    for path in options.soarlet, options.agents:
        if not path.exists():
            parser.error(f"there is no {path}")

    times, sizes = ("Soar, s", "soarlet, s"), ("Soar, MiB", "soarlet, MiB")
    row("Agent", "Decisions", *times, "Times faster", *sizes)
    print("|---" + "|--:" * 6 + "|")
    ratios, failed = [], False
    for file in agents_in(options.agents):
        with tempfile.TemporaryDirectory() as folder:
            agent, most = enter(file, Path(folder), options)
            try:
                verdict, cause = agent.judge()
                if verdict not in SAME:
                    failed |= verdict not in NOT_LOADED
                    print(f"{file.stem} {verdict.value}: {cause}", file=sys.stderr)
                    continue
                peer, own = race(agent, most)
            except (SoarFailure, Failure) as failure:
                failed |= isinstance(failure, Failure)
                print(f"{file.stem} is not timed: {failure}", file=sys.stderr)
                continue
        ratios.append(peer.seconds / own.seconds)
        row(
            f"`{file.stem}`",
            f"{own.decisions:,}",
            *(f"{it.seconds:.3f}" for it in (peer, own)),
            f"{ratios[-1]:.1f}",
            *(f"{it.megabytes:.0f}" for it in (peer, own)),
        )
    if not ratios:
        sys.exit("no agent was timed")
    mean = statistics.geometric_mean(ratios)
    row("geometric mean", "", "", "", f"{mean:.1f}", "", "")
    sys.exit(failed)


if __name__ == "__main__":
    main()
