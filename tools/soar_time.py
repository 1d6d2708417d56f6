#!/usr/bin/env python3
"""Time Soar 9.6.5 on a scenario: processor seconds to load and to run, and decisions.

Usage: soar_time.py SCENARIO.toml

Loading is making the agent and sourcing its rules. Tracing and timers are off and no
callback is registered; Python regains control only where the scenario has input to apply.
"""

import sys
import time
import tomllib
from pathlib import Path

import soar_sml as sml  # type: ignore[import-untyped]
from soar_trace import (
    InputNode,
    Scenario,
    ScenarioError,
    command,
    load_scenario,
    open_agent,
)


def timed_run(agent: sml.Agent, scenario: Scenario) -> tuple[float, int]:
    command(agent, "soar timers off")
    command(agent, "output enabled off")
    input_link = InputNode(agent.GetInputLink())
    end = scenario.decisions + 1
    stops = {1, *scenario.init, *(entry["at"] for entry in scenario.inputs)}
    starts = sorted(stop for stop in stops if stop < end)
    seconds, decisions = 0.0, 0
    for first, following in zip(starts, [*starts[1:], end]):
        if first in scenario.init:
            decisions += agent.GetDecisionCycleCounter()
            command(agent, "soar init")
        for entry in scenario.inputs:
            if entry["at"] == first:
                input_link.apply(entry)
        began = time.process_time()
        agent.RunSelf(following - first)
        seconds += time.process_time() - began
        if agent.GetRunState() == sml.sml_RUNSTATE_HALTED:
            break
    command(agent, "output enabled on")
    return seconds, decisions + agent.GetDecisionCycleCounter()


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: soar_time.py SCENARIO.toml")
    try:
        scenario = load_scenario(Path(sys.argv[1]))
        began = time.process_time()
        with open_agent(scenario) as agent:
            loading = time.process_time() - began
            seconds, decisions = timed_run(agent, scenario)
            print(f"loading={loading:.4f} seconds={seconds:.4f} decisions={decisions}")
    except (OSError, tomllib.TOMLDecodeError, ScenarioError) as error:
        sys.exit(f"{sys.argv[1]}: {error}")


if __name__ == "__main__":
    main()
