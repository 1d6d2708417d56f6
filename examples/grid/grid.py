#!/usr/bin/env python3
"""A grid world with a Soar agent in the loop. Arguments go to `soarlet serve`."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

AGENT = Path(__file__).with_name("eater.soar")
MAP = """\
#######
#@.*..#
#.##*.#
#*...*#
#######"""
WAYS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
# How many decisions the agent must wait for each command.
DURATIONS = {"eat": 1, "move": 3}
MOST_DECISIONS = 1000

Cell = tuple[int, int]
Message = dict[str, Any]


class Grid:
    def __init__(self, picture: str) -> None:
        lines = enumerate(picture.splitlines())
        marks = {(x, y): mark for y, line in lines for x, mark in enumerate(line)}
        self.floor = {cell for cell, mark in marks.items() if mark != "#"}
        self.food = {cell for cell, mark in marks.items() if mark == "*"}
        self.place = next(cell for cell, mark in marks.items() if mark == "@")
        self.visits = Counter([self.place])
        self.waited = 0

    def beside(self, way: str) -> Cell:
        return self.place[0] + WAYS[way][0], self.place[1] + WAYS[way][1]

    def content(self, cell: Cell) -> str:
        return (
            "food" if cell in self.food else "empty" if cell in self.floor else "wall"
        )

    def senses(self) -> Message:
        cells = {way: self.beside(way) for way in WAYS}
        around = {
            way: {"content": self.content(cell), "visits": self.visits[cell]}
            for way, cell in cells.items()
        }
        return {"here": self.content(self.place), "food-left": len(self.food), **around}

    def act(self, output: Message) -> list[str]:
        """Goes on with the command on the output link, and gives it if it is now done."""
        for command, duration in DURATIONS.items():
            if command in output and f"{command}.status" not in output:
                self.waited += 1
                if self.waited < duration:
                    return []
                self.waited = 0
                if command == "eat":
                    self.food.discard(self.place)
                elif (cell := self.beside(output["move.direction"][0])) in self.floor:
                    self.place = cell
                    self.visits[cell] += 1
                return [command]
        return []


def play(grid: Grid, options: list[str]) -> list[Message]:
    """Runs the agent until it halts, and gives the answer to each decision."""
    command = [os.environ.get("SOARLET", "soarlet"), "serve", str(AGENT), *options]
    answers: list[Message] = []
    done: list[str] = []
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as agent:
        assert agent.stdin and agent.stdout
        while len(answers) < MOST_DECISIONS and not (answers and answers[-1]["halted"]):
            request = {"set": grid.senses(), "complete": done}
            print(json.dumps(request), file=agent.stdin, flush=True)
            answer = json.loads(
                agent.stdout.readline() or '{"error": "soarlet has ended"}'
            )
            if "error" in answer:
                raise RuntimeError(answer["error"])
            answers.append(answer)
            done = grid.act(answer["output"])
    return answers


def main() -> None:
    grid = Grid(MAP)
    answers = play(grid, sys.argv[1:])
    moves = grid.visits.total() - 1
    print(f"{len(answers)} decisions, {moves} moves, {len(grid.food)} food left")


if __name__ == "__main__":
    main()
