#!/usr/bin/env python3
"""Compare the memory that agents take on the brick with what an earlier soarlet gave them.

Usage: room.py EARLIER [SOARLET]

EARLIER is a `soarlet` built from another commit. Both run every scenario here that
both can run on `rcx`. A share is the peak heap over all the heap that the run has.
"""

import csv
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIGURES = [
    r"([\d,]+) .*agent image",
    r"([\d,]+) .*free heap",
    r"has ([\d,]+) bytes more",
]


@dataclass
class Room:
    image: int
    peak: int
    heap: int

    @property
    def share(self) -> float:
        return self.peak / self.heap


def measure(soarlet: str, scenario: Path) -> Room | None:
    def run(*arguments: str) -> str | None:
        command = [soarlet, *arguments, "--target", "rcx", str(scenario)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.stdout if done.returncode == 0 else None

    with tempfile.TemporaryDirectory() as folder:
        metrics = Path(folder) / "metrics.csv"
        table = run("check")
        if table is None or run("run", "--metrics", str(metrics)) is None:
            return None
        rows = csv.DictReader(metrics.read_text().splitlines())
        peak = max(int(row["heap_bytes"]) for row in rows)
    found = [re.search(pattern, table) for pattern in FIGURES]
    image, free, annex = (int(it[1].replace(",", "")) if it else 0 for it in found)
    is_wired = "[world]" in scenario.read_text()
    return Room(image, peak, image + free + (0 if is_wired else annex))


def main() -> None:
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    now = sys.argv[2] if len(sys.argv) == 3 else str(ROOT / "target/release/soarlet")
    images, shares = [], []
    for scenario in sorted((ROOT / "scenarios").rglob("*.toml")):
        before = measure(sys.argv[1], scenario)
        after = before and measure(now, scenario)
        if before and "examples" in scenario.parts:
            print(f"{scenario.stem}: {before}, now {after}")
        if before and after:
            images.append(after.image / before.image)
            shares.append(after.share / before.share)
    print(f"{len(images)} scenarios, geometric means of now over before")
    print(f"agent image: {statistics.geometric_mean(images):.2f}")
    print(f"share of the heap: {statistics.geometric_mean(shares):.2f}")
    print(f"shares above 1: {sum(it > 1 for it in shares)}, up to {max(shares):.2f}")


if __name__ == "__main__":
    main()
