#!/usr/bin/env python3
"""Run every agent in some folders in soarlet and in Soar 9.6.5, and compare their traces.

An agent is a .soar file that is not sourced from another folder, directly or not. The status is 1
if an agent differs, faults or is refused, unless it needs a part of Soar that soarlet leaves out.
Needs Python 3.11 and soar-sml==9.6.5.
"""

import argparse
import csv
import hashlib
import io
import multiprocessing
import os
import re
import resource
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import zip_longest
from pathlib import Path
from typing import Any

import soar_sml as sml  # type: ignore[import-untyped]
import soar_trace
from soar_steer import Choices, choices_in, steer

CPU_SECONDS = 60
MEMORY_BYTES = 4 << 30
LEFT_OUT = re.compile(
    r"(semantic memory|episodic memory|reinforcement learning|SVS|forgetting).* not supported"
)

Row = list[str]


class Verdict(Enum):
    AGREES = "agrees"
    AGREES_STEERED = "agrees, given the same indifferent choices"
    CHANCE = "agrees until a random number"
    LEFT_OUT = "needs another memory or reinforcement learning"
    SOAR_FAILS = "does not run in Soar"
    DIFFERS = "differs"
    FAULTS = "faults"
    REFUSED = "is refused"


FAILURES = (Verdict.DIFFERS, Verdict.FAULTS, Verdict.REFUSED)


class SoarFailure(Exception):
    """Soar refused the agent, crashed, or took too long or too much memory."""


def sourced_by(file: Path) -> Iterator[Path]:
    folders = [file.parent]
    commands = (
        r'^\s*(source|load file|pushd|popd|cd)\b(?: +-\S+)*[ \t]*["{]?([^"}#;\r\n]*)'
    )
    text = file.read_text(errors="replace")
    for command, argument in re.findall(commands, text, re.MULTILINE):
        path = (folders[-1] / argument.strip()).resolve()
        if command == "pushd":
            folders.append(path)
        elif command == "popd":
            folders = folders[:-1] or folders
        elif command == "cd":
            folders[-1] = path
        elif path.is_file():
            yield path


def files_of(agent: Path) -> set[Path]:
    files, unread = {agent}, [agent]
    while unread:
        new = set(sourced_by(unread.pop())) - files
        files |= new
        unread += new
    return files


def agents_in(path: Path) -> list[Path]:
    files = {file.resolve() for file in path.rglob("*.soar")}
    parts = {
        part for file in files for part in files_of(file) if part.parent != file.parent
    }
    return sorted(files - parts) if path.is_dir() else [path.resolve()]


def limit_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def record(scenario: Path, choices: Choices, result: Path) -> None:
    """Write Soar's trace, or its error. As in soarlet, an interrupt ends the run."""
    limit_resources()
    os.chdir(scenario.parent)  # Soar leaves a log where it crashes.
    os.dup2(os.open(os.devnull, os.O_RDWR), sys.stdin.fileno())
    lines: list[str] = []
    last: list[int] = []

    def on_interrupt(_event: int, _data: None, agent: Any, _phase: int) -> None:
        last.append(agent.GetDecisionCycleCounter())

    try:
        loaded = soar_trace.load_scenario(scenario)
        with soar_trace.open_agent(loaded) as agent:
            agent.RegisterForRunEvent(sml.smlEVENT_AFTER_INTERRUPT, on_interrupt, None)
            soar_trace.command(agent, "output enabled on")  # The tracer reads `print`.
            if choices:
                steer(agent, choices)
            stop = None
            for line in soar_trace.trace(agent, loaded):
                decision = line.partition(",")[0]
                if last and (stop := stop or decision) != decision:
                    break
                lines.append(line)
    except soar_trace.ScenarioError as error:
        lines = [" ".join(str(error).partition("}: ")[2].split())]
    result.write_bytes("".join(lines).encode(errors="replace"))


def rows_of(trace: str) -> list[Row]:
    return list(csv.reader(io.StringIO(trace, newline="")))[1:]


def without_names(rows: list[Row]) -> list[Row]:
    """The rows, with `*` for whatever in a line of `write` looks like an identifier."""
    name = re.compile(r"[A-Z]\d+")
    unnamed = [[*r[:4], name.sub("*", r[4])] if r[1] == "write" else r for r in rows]
    return sorted(unnamed, key=lambda row: (int(row[0]), row))


def first_difference(a: list[Row], b: list[Row]) -> int | None:
    for pair in zip_longest(without_names(a), without_names(b)):
        if pair[0] != pair[1]:
            return min(int(row[0]) for row in pair if row)
    return None


@dataclass(frozen=True)
class Comparison:
    """One agent, and the folder for its scenarios and traces."""

    agent: Path
    folder: Path
    options: argparse.Namespace

    def scenario(self, name: str, decisions: int, seed: int = 1) -> Path:
        rules = f'source "{self.agent.as_posix()}"\n'
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / f"{name}.soar").write_text(rules)
        scenario = self.folder / f"{name}.toml"
        learn = "learn = true\n" if self.options.learn else ""
        scenario.write_text(
            f'agent = "{name}.soar"\ndecisions = {decisions}\nseed = {seed}\n{learn}'
        )
        return scenario

    def soar(self, scenario: Path, choices: Choices) -> list[Row]:
        """Soar's trace, which is kept for as long as the files that led to it are the same."""
        files = [scenario, *sorted(files_of(scenario.with_suffix(".soar")))]
        texts = [
            *map(Path.read_bytes, files),
            *(repr(it).encode() for it in choices.items()),
        ]
        if choices:
            texts.append(Path(__file__).with_name("soar_steer.py").read_bytes())
        digest = hashlib.sha256(b"".join(texts)).hexdigest()
        result = self.folder / f"soar-{digest[:16]}.txt"
        if not result.exists():
            process = multiprocessing.Process(
                target=record, args=(scenario, choices, result)
            )
            process.start()
            process.join()
            if process.exitcode:
                result.write_text("it crashed, or took too long or too much memory")
        trace = result.read_bytes().decode()
        if not trace.startswith("decision,"):
            raise SoarFailure(trace[:200])
        scenario.with_suffix(".csv").write_bytes(trace.encode())
        return rows_of(trace)

    def soarlet(self, scenario: Path, *options: str) -> tuple[int, list[Row], str]:
        """The status, the trace and the error."""
        command = [self.options.soarlet, "run", scenario, *options]
        run = subprocess.run(
            [*command, "--target", self.options.target],
            capture_output=True,
            check=False,
            preexec_fn=limit_resources,
        )
        errors = re.findall(
            r"^(?:error: |(?=fault at))(.*)", run.stderr.decode(), re.MULTILINE
        )
        error = next(filter(LEFT_OUT.search, errors), errors[0] if errors else "")
        if run.returncode < 0:
            error = "it took too long or too much memory"
        return run.returncode, rows_of(run.stdout.decode()), error

    def judge(self) -> tuple[Verdict, str]:
        scenario = self.scenario("agent", self.options.decisions)
        status, actual, error = self.soarlet(scenario)
        if status == 2 and LEFT_OUT.search(error):
            return Verdict.LEFT_OUT, error
        expected = self.soar(scenario, {})
        if status == 2:
            return Verdict.REFUSED, error
        verdict = Verdict.AGREES
        decision = first_difference(expected, actual)
        last = int(actual[-1][0]) if actual else 0
        choices: Choices = {}
        if decision and decision <= last:
            verdict = Verdict.AGREES_STEERED
            choices = choices_in(self.soarlet(scenario, "--deep")[1])
            expected = self.soar(scenario, choices)
            decision = first_difference(expected, actual)
        if decision is None:
            return verdict, ""
        if status and decision > last:
            if "max-goal-depth" in error and expected[-1][0] == str(decision):
                return verdict, "both stop at max-goal-depth"
            return Verdict.FAULTS, error
        if any(b"(rand-" in file.read_bytes() for file in files_of(self.agent)):
            before = [row for row in expected if int(row[0]) <= decision]
            seeded = (
                self.soar(self.scenario("seed", decision, n), {}) for n in range(2, 10)
            )
            if any(first_difference(before, rows) for rows in seeded):
                return Verdict.CHANCE, f"in decision {decision}"
        return Verdict.DIFFERS, f"in decision {decision}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a folder, or one agent")
    add("--decisions", type=int, default=300, help="the most to run (300)")
    add("--learn", action="store_true", help="learn, unless the agent says otherwise")
    add("--target", default="native", help="where soarlet runs the agents (native)")
    add("--filter", default="", help="only agents whose path has this text")
    add("--soarlet", default="soarlet", help="the program (soarlet)")
    add("--out", type=Path, default="target/compare", help="for scenarios and traces")
    options = parser.parse_args()
    csv.field_size_limit(sys.maxsize)
    verdicts: Counter[Verdict] = Counter()
    for path in options.paths:
        if not path.exists():
            parser.error(f"there is no {path}")
        for agent in agents_in(path):
            name = Path(os.path.relpath(agent, path.resolve().parent))
            if options.filter not in name.as_posix():
                continue
            folder = (options.out / name.with_suffix("")).resolve()
            try:
                verdict, cause = Comparison(agent, folder, options).judge()
            except SoarFailure as failure:
                verdict, cause = Verdict.SOAR_FAILS, str(failure)
            except OSError as error:
                parser.error(str(error))
            verdicts[verdict] += 1
            print(name, verdict.value + (cause and f": {cause}"), flush=True)
    if not verdicts:
        parser.error("no agent was found")
    print()
    for verdict in filter(verdicts.get, Verdict):
        print(f"{verdicts[verdict]:6}  {verdict.value}")
    sys.exit(any(map(verdicts.get, FAILURES)))


if __name__ == "__main__":
    main()
