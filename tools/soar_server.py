#!/usr/bin/env python3
"""Trace many scenarios in Soar 9.6.5 without starting Python for each.

Prints `ready`, then reads a manner and the path of a scenario from each line. The manners are

    Plain     as users run it
    Watched   watched for oddities, which is slower
    Crowded   beside another agent, which takes records from the same pools

Each answer is one of

    trace LENGTH          followed by the trace, of that many bytes
    identifier LENGTH     the same, but Soar learned a chunk that names an identifier
    unconnected LENGTH    the same, but Soar learned a chunk whose conditions are not connected
    limit LENGTH          the same, but Soar reached max-chunks or max-dupes
    justification LENGTH  the same, but Soar failed to retract a justification
    error MESSAGE         the scenario cannot be run

A run that takes too long or too much memory ends the process.
"""

import os
import re
import resource
import signal
import sys
from pathlib import Path

import soar_sml as sml  # type: ignore[import-untyped]
from soar_trace import command, load_scenario, open_agent, trace

CPU_SECONDS = 1
MEMORY_BYTES = 2 << 30

# How Soar prints an identifier.
IDENTIFIER = re.compile(r"[( ][A-Z][0-9]+[ )]")
# What it prints of a justification that has lost its match and has no instantiation.
LOST_JUSTIFICATION = re.compile(r"^justify\S+: $", re.MULTILINE)


def is_unconnected(rule: str) -> bool:
    """Whether a printed rule has a condition to which no state leads."""
    conditions = re.findall(r"\((state )?(\S+) ([^()]*)\)", rule.partition("-->")[0])
    reached = {subject for state, subject, _ in conditions if state}
    for _ in conditions:
        for _, subject, tests in conditions:
            if subject in reached:
                reached.update(tests.replace("^", " ").split())
    return any(subject not in reached for _, subject, _ in conditions)


def watch(agent: sml.Agent) -> list[str]:
    """Collects what Soar prints of its match set."""
    printed: list[str] = []
    command(agent, "trace --assertions")
    agent.RegisterForPrintEvent(
        sml.smlEVENT_PRINT, lambda *event: printed.append(event[-1]), None
    )
    return printed


def oddity(agent: sml.Agent, printed: str) -> bytes | None:
    chunks = command(agent, "print --chunks --full")
    if IDENTIFIER.search(chunks):
        return b"identifier"
    if any(map(is_unconnected, chunks.split("sp {")[1:])):
        return b"unconnected"
    if re.search(r"MAX-\w+ exceeded\D*[1-9]", command(agent, "chunk stats")):
        return b"limit"
    return b"justification" if LOST_JUSTIFICATION.search(printed) else None


def crowd(agent: sml.Agent) -> None:
    """Has another agent take the element that was freed last, before each decide phase.

    Soar knows a waiting retraction by the addresses of its elements, even freed ones. So it
    can take a new match for that old one, and never fire it.
    """
    other = agent.GetKernel().CreateAgent("bystander")
    agent.RegisterForRunEvent(
        sml.smlEVENT_BEFORE_DECIDE_PHASE,
        lambda *_: other.ExecuteCommandLine("wm add S1 ^padding yes"),
        None,
    )


def answer(manner: str, path: Path) -> bytes:
    scenario = load_scenario(path)
    with open_agent(scenario) as agent:
        if manner == "Crowded":
            crowd(agent)
        printed = watch(agent) if manner == "Watched" else None
        text = "".join(trace(agent, scenario)).encode()
        kind = None if printed is None else oddity(agent, "".join(printed))
    return b"%b %d\n%b" % (kind or b"trace", len(text), text)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    print("ready", flush=True)
    # Soar prints to standard output too.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for line in sys.stdin:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        manner, _, path = line.rstrip("\n").partition(" ")
        try:
            reply = answer(manner, Path(path))
        except MemoryError:
            return
        except Exception as error:  # noqa: BLE001 (to end here would blame Soar)
            reply = f"error {' '.join(str(error).split())}\n".encode()
        replies.write(reply)
        replies.flush()


if __name__ == "__main__":
    main()
