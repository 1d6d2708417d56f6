#!/usr/bin/env python3
"""Time a whole `soarlet run` beside Soar 9.6.5 on the agents of the host benchmark.

Usage: race.py [SOARLET]

SOARLET is the binary, target/release/soarlet by default. Soar's time is that of
its run alone, without loading. Each figure is the best of three runs, taken in turn.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, NamedTuple

TOOLS = Path(__file__).resolve().parent
ROUNDS = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str], output: IO[str]) -> Cost:
    """GNU time is the parent, since a child of Python starts with Python's peak memory."""
    began = time.perf_counter()
    timed = ["time", "--format=%M", *command]
    report = subprocess.run(timed, stdout=output, stderr=subprocess.PIPE, check=True)
    return Cost(time.perf_counter() - began, int(report.stderr.split()[-1]) / 1024)


def ours(soarlet: str, scenario: Path) -> Cost:
    with tempfile.TemporaryFile("w") as trace:
        return measure([soarlet, "run", str(scenario)], trace)


def soar(scenario: Path) -> Cost:
    with tempfile.TemporaryFile("w+") as report:
        cost = measure(
            [sys.executable, str(TOOLS / "soar_time.py"), str(scenario)], report
        )
        report.seek(0)
        seconds = report.read().split("seconds=")[1].split()[0]
    return cost._replace(seconds=float(seconds))


def main() -> None:
    soarlet = (
        sys.argv[1] if sys.argv[1:] else str(TOOLS.parent / "target/release/soarlet")
    )
    print("| Agent | Soar, s | soarlet, s | Times faster | Soar, MiB | soarlet, MiB |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios = []
    for scenario in sorted(
        (TOOLS.parent / "harness/soar/agent/benches/agents").glob("*.toml")
    ):
        rounds = [(soar(scenario), ours(soarlet, scenario)) for _ in range(ROUNDS)]
        peer, own = (min(costs) for costs in zip(*rounds))
        ratios.append(peer.seconds / own.seconds)
        print(
            f"| `{scenario.stem}` | {peer.seconds:.2f} | {own.seconds:.2f} | {ratios[-1]:.1f}"
            f" | {peer.megabytes:.0f} | {own.megabytes:.0f} |"
        )
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.1f} | | |")


if __name__ == "__main__":
    main()
