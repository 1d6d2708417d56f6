"""The grid world against the `soarlet` that $SOARLET names, or else the one on the path."""

import csv
import os
import subprocess

import pytest
from grid import MAP, Grid, play


def operators(answers):
    return [answer["operator"] for answer in answers]


@pytest.mark.parametrize("picture", [MAP, "#####\n#*.@#\n#####", "@.\n.*\n*."])
def test_the_agent_eats_everything_and_halts(picture):
    grid = Grid(picture)
    answers = play(grid, [])
    assert not grid.food and answers[-1]["halted"]
    assert operators(answers).count("eat") == picture.count("*")


def test_it_waits_for_each_command():
    answers = play(Grid("@*"), [])
    assert operators(answers)[:4] == ["move", "wait", "wait", "wait"]
    assert [answer["output"].get("move.direction") for answer in answers[:4]] == [
        ["east"]
    ] * 3 + [None]


def test_the_brick_does_the_same_and_its_recording_replays_everywhere(tmp_path):
    recording = tmp_path / "eaten.toml"
    answers = play(Grid(MAP), ["--target", "rcx", "--record", str(recording)])
    assert operators(answers) == operators(play(Grid(MAP), []))
    assert all(answer["cycles"] > 0 for answer in answers)

    subprocess.run(
        [os.environ.get("SOARLET", "soarlet"), "test", recording, "--bless"], check=True
    )
    with recording.with_suffix(".csv").open() as trace:
        selected = [
            row["subject"] for row in csv.DictReader(trace) if row["event"] == "select"
        ]
    assert selected == [name for name in operators(answers) if name]
