"""Has Soar make the same indifferent choices as a run of soarlet's did.

Before each decide phase, Soar's generator is seeded anew until it happens to pick the same
operator. Where Soar cannot say what it will pick, the operator is forced, but only if Soar lists
it among those that it is about to choose from. Operators are told apart by what they lead to,
since their names differ.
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
SEEDS = range(100)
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
        below = elements(symbol) if depth and not symbol.startswith("S") else ()
        # A name such as `c11` is spelt like an identifier.
        pairs = [
            (a, v if a in ("name", "id") else digest(v, depth - 1))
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

    def run(command: str) -> str:
        return str(agent.ExecuteCommandLine(command))

    def predict(seed: int) -> str:
        run(f"decide set-random-seed {seed}")
        return run("decide predict").strip()

    def elements(identifier: str) -> Elements:
        printed = run(f"print --internal {identifier}")
        found = re.findall(r"^\(\d+: \S+ \^(\S+) (.*?)\)$", printed, re.MULTILINE)
        return [(unquote(attribute), unquote(value)) for attribute, value in found]

    def before_deciding(_event: int, _data: None, _agent: Any, _phase: int) -> None:
        wanted = choices.get(agent.GetDecisionCycleCounter() + 1)
        if wanted is None:
            return
        known = cache(elements)

        @cache
        def misses(operator: str) -> list[bool]:
            return [a != b for a, b in zip(describe(operator, known), wanted)]

        if not IDENTIFIER.fullmatch(predict(0)):
            # A higher tie whose items have changed hides the choice below it.
            state = run("print --stack").rpartition("==>S: ")[2].split()[0]
            chances = run(f"preferences {state} operator").partition(
                "selection probabilities"
            )[2]
            if candidates := re.findall(r"^ +([A-Z]\d+) ", chances, re.MULTILINE):
                run(f"decide select {min(candidates, key=misses)}")
        elif all(any(misses(predict(seed))) for seed in SEEDS):
            predict(min(SEEDS, key=lambda seed: misses(predict(seed))))

    agent.RegisterForRunEvent(sml.smlEVENT_AFTER_PROPOSE_PHASE, before_deciding, None)
