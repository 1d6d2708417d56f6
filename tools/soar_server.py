#!/usr/bin/env python3
"""Trace many scenarios in Soar 9.6.5 without starting Python for each.

Prints `ready`, then reads the path of one scenario from each line, and answers with one of

    trace LENGTH        followed by the trace, of that many bytes
    identifier LENGTH   the same, but Soar learned a chunk that names an identifier
    unconnected LENGTH  the same, but Soar learned a chunk whose conditions are not connected
    limit LENGTH        the same, but Soar reached max-chunks or max-dupes
    error MESSAGE       the scenario cannot be run

A run that takes too long or too much memory ends the process.
"""

import re
import resource
import signal
import sys
from pathlib import Path

from soar_trace import ScenarioError, command, load_scenario, open_agent, trace

CPU_SECONDS = 1
MEMORY_BYTES = 2 << 30

# How Soar prints an identifier.
IDENTIFIER = re.compile(r"[( ][A-Z][0-9]+[ )]")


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
    with open_agent(scenario) as agent:
        text = "".join(trace(agent, scenario)).encode()
        chunks = command(agent, "print --chunks --full")
        stats = command(agent, "chunk stats")
    if IDENTIFIER.search(chunks):
        kind = b"identifier"
    elif any(map(is_unconnected, chunks.split("sp {")[1:])):
        kind = b"unconnected"
    elif re.search(r"MAX-\w+ exceeded\D*[1-9]", stats):
        kind = b"limit"
    else:
        kind = b"trace"
    return b"%b %d\n%b" % (kind, len(text), text)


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
