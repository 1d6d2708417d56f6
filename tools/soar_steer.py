"""Has Soar make the same indifferent choices as a run of soarlet's did.

Nothing is forced: before each decide phase, Soar's generator is seeded anew until it happens to
pick the same operator. Operators are told apart by what they lead to, since their names differ.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from typing import Any

import soar_sml as sml  # type: ignore[import-untyped]
from soar_trace import unquote

DEPTH = 4
MOST_SEEDS = 200
IDENTIFIER = re.compile(r"[A-Z]\d+")
# soarlet leaves these out where no rule could test them.
OPTIONAL = {"reward-link", "epmem", "smem", "non-numeric", "non-numeric-count"}

Elements = Iterable[tuple[str, str]]
# By decision, the selected operator's descriptions to each depth, the deepest first.
Choices = dict[int, list[str]]


def describe(operator: str, elements: Callable[[str], Elements]) -> list[str]:
    @cache
    def digest(symbol: str, depth: int) -> str:
        if not IDENTIFIER.fullmatch(symbol):
            return symbol
        below = elements(symbol) if depth else ()
        # A name such as `c11` is spelt like an identifier.
        pairs = [
            (a, v if a == "name" else digest(v, depth - 1))
            for a, v in below
            if a not in OPTIONAL
        ]
        return sha256(repr(sorted(pairs)).encode()).hexdigest()[:16]

    return [digest(operator, depth) for depth in range(DEPTH, 0, -1)]


def choices_in(deep_trace: list[list[str]]) -> Choices:
    """Reads the rows of `soarlet run --deep`."""
    memory: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    choices: Choices = {}
    for decision, event, _, subject, value in deep_trace:
        identifier, _, attribute = subject.partition(" ^")
        if event == "remove":
            memory[identifier].discard((attribute, value))
        elif event != "add" or (attribute == "operator" and value.endswith(" +")):
            continue
        elif attribute == "operator" and identifier.startswith("S"):
            if int(decision) not in choices:
                choices[int(decision)] = describe(value, lambda it: memory.get(it, ()))
        else:
            memory[identifier].add((attribute, value))
    return choices


def steer(agent: sml.Agent, choices: Choices) -> None:
    """Has the agent follow `choices` as it runs, as far as chance allows."""

    def elements(identifier: str) -> Elements:
        printed = agent.ExecuteCommandLine(f"print --internal {identifier}")
        found = re.findall(r"^\(\d+: \S+ \^(\S+) (.*?)\)$", printed, re.MULTILINE)
        return [
            (unquote(attribute), unquote(value))
            for attribute, value in found
            if attribute != "operator" or not identifier.startswith("S")
        ]

    def before_deciding(_event: int, _data: None, _agent: Any, _phase: int) -> None:
        wanted = choices.get(agent.GetDecisionCycleCounter() + 1)
        if wanted is None:
            return
        known = cache(elements)
        misses: dict[str, tuple[list[bool], int]] = {}
        for seed in range(MOST_SEEDS):
            agent.ExecuteCommandLine(f"decide set-random-seed {seed}")
            operator = agent.ExecuteCommandLine("decide predict").strip()
            if operator not in misses:
                found = describe(operator, known)
                misses[operator] = [a != b for a, b in zip(found, wanted)], seed
                if found == wanted:
                    return
        agent.ExecuteCommandLine(f"decide set-random-seed {min(misses.values())[1]}")
        agent.ExecuteCommandLine("decide predict")

    agent.RegisterForRunEvent(sml.smlEVENT_AFTER_PROPOSE_PHASE, before_deciding, None)
