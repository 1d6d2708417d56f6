#!/usr/bin/env python3
"""Trace many scenarios in Soar 9.6.5 without starting Python for each.

Prints `ready`, then reads the path of one scenario from each line, and answers with one of

    trace LENGTH        followed by the trace, of that many bytes
    duplicate LENGTH    the same, but Soar dropped a chunk, and its results with it
    repaired LENGTH     the same, but Soar added conditions to connect a rule that it learned
    unconnected LENGTH  the same, but Soar learned a rule whose conditions are not connected
    runaway             a phase did not settle
    error MESSAGE       the scenario cannot be run

A run that takes too long or too much memory ends the process.
"""

import re
import resource
import signal
import sys
from pathlib import Path
from typing import Any

import soar_sml as sml  # type: ignore[import-untyped]
from soar_trace import ScenarioError, command, load_scenario, open_agent, trace

CPU_SECONDS = 5
MEMORY_BYTES = 2 << 30

# Lower than Soar's own limit, so that a runaway agent is given up sooner.
MOST_WAVES = 30

# Lines of `chunk stats`, by the reply that a count above zero leads to.
ODDITIES = {
    b"duplicate": re.compile(r"(duplicate of existing rule|MAX-\w+ exceeded)\D*[1-9]"),
    b"repaired": re.compile(r"Rules repaired[a-z ]*[1-9]"),
}


def is_unconnected(rule: str) -> bool:
    """Whether a printed rule has a condition to which no state leads."""
    conditions = re.findall(r"\((state )?(\S+) ([^()]*)\)", rule.partition("-->")[0])
    reached = {subject for state, subject, _ in conditions if state}
    for _ in conditions:
        for _, subject, tests in conditions:
            if subject in reached:
                reached.update(tests.replace("^", " ").split())
    return any(subject not in reached for _, subject, _ in conditions)


def answer(path: Path) -> bytes:
    scenario = load_scenario(path)
    rows: list[str] = []
    printed: list[str] = []

    def on_print(_event: int, _data: None, _agent: Any, text: str) -> None:
        printed.append(text)

    with open_agent(scenario) as agent:
        command(agent, f"soar max-elaborations {MOST_WAVES}")
        command(agent, "trace --learning 2")
        agent.RegisterForPrintEvent(sml.smlEVENT_PRINT, on_print, None)
        for row in trace(agent, scenario):
            if any("max-elaborations" in text for text in printed):
                return b"runaway\n"
            rows.append(row)
        stats = command(agent, "chunk stats")
    kinds = [kind for kind, line in ODDITIES.items() if line.search(stats)]
    if any(map(is_unconnected, "".join(printed).split("sp {")[1:])):
        kinds.append(b"unconnected")
    text = "".join(rows).encode()
    return b"%b %d\n%b" % (kinds[0] if kinds else b"trace", len(text), text)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    print("ready", flush=True)
    for line in sys.stdin:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            reply = answer(Path(line.rstrip("\n")))
        except ScenarioError as error:
            reply = f"error {' '.join(str(error).split())}\n".encode()
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
