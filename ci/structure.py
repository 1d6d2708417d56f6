#!/usr/bin/env python3
"""Checks the shape of the workspace: crate sizes, import circles, and the licences beside Unicorn."""

import graphlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_LINES = 5000
MAY_BE_LARGER = {"soarlet-kernel", "soarlet-lower"}
# The kernel is one `impl Agent` in many modules, and interrupt handlers reach across a board.
NOT_FOR_THE_HOST = ("kernel", "firmware/boards")
# Those that the GPL-2.0 can be combined with. Apache-2.0 and the CDDL are not among them.
FIT_UNICORN = {
    "0BSD",
    "Apache-2.0-WITH-LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "GPL-2.0",
    "ISC",
    "MIT",
    "MPL-2.0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}
NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\br(\#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""",
    re.DOTALL,
)


def cargo(*arguments: str) -> str:
    return subprocess.check_output(
        ["cargo", *arguments, "--locked"], cwd=ROOT, text=True
    )


def code_of(file: Path) -> str:
    """The code of a file, without comments, strings and the unit tests at its end."""
    code = NOT_CODE.sub("", file.read_text())
    return re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", code)[0]


def first_names(rest: str) -> list[str]:
    """The first name of each path in what follows a `::`.

    >>> first_names("{a::{b, c}, D}; use x::{y, z}")
    ['a', 'D']
    """
    names, depth, starts = [], 0, True
    for word in (found[0] for found in re.finditer(r"\w+|\S", rest)):
        depth += (word == "{") - (word == "}")
        if starts and depth <= 1 and word.isidentifier():
            names.append(word)
        if depth == 0:
            break
        starts = word in "{,"
    return names


def imports(root: Path) -> dict[str, set[str]]:
    """The top-level modules that each one uses, directly or by a name that the root passes on."""
    code = code_of(root)
    owners = {name: name for name in re.findall(r"\bmod (\w+);", code)}
    graph: dict[str, set[str]] = {module: set() for module in owners}
    for module, names in re.findall(r"\buse (?:crate::|self::)?(\w+)::([^;]*);", code):
        if module in graph:
            owners = dict.fromkeys(re.findall(r"\w+", names), module) | owners
    for module, used in graph.items():
        folder = root.parent / module
        for file in [*root.parent.glob(f"{module}.rs"), *folder.rglob("*.rs")]:
            depth = len(file.relative_to(root.parent).parts) - (file.name == "mod.rs")
            code = code_of(file)
            for path in re.finditer(rf"(?<![\w:])(crate::|(super::){{{depth}}})", code):
                names = first_names(code[path.end() :])
                used.update(owners[name] for name in names if name in owners)
        used.discard(module)
    return graph


def crate_faults() -> Iterator[str]:
    for package in json.loads(cargo("metadata", "--no-deps", "--format-version=1"))[
        "packages"
    ]:
        name, folder = package["name"], Path(package["manifest_path"]).parent
        lines = sum(file.read_text().count("\n") for file in folder.glob("src/**/*.rs"))
        if lines > MOST_LINES and name not in MAY_BE_LARGER:
            yield f"{name} has {lines:,} lines of source: split it to stay within {MOST_LINES:,}"
        if folder.relative_to(ROOT).as_posix().startswith(NOT_FOR_THE_HOST):
            continue
        for target in package["targets"]:
            if target["kind"] in (["lib"], ["bin"]):
                try:
                    graphlib.TopologicalSorter(
                        imports(Path(target["src_path"]))
                    ).prepare()
                except graphlib.CycleError as error:
                    yield f"{name} has an import circle: {' -> '.join(error.args[1][::-1])}"


def fits_unicorn(licence: str) -> bool:
    """Whether an SPDX expression offers terms that fit.

    >>> [fits_unicorn(it) for it in ("MIT/Apache-2.0", "(Apache-2.0 OR MIT) AND Zlib")]
    [True, True]
    >>> [fits_unicorn(it) for it in ("Apache-2.0", "(MIT OR Zlib) AND CDDL-1.0", "")]
    [False, False, False]
    """
    while inner := re.search(r"\(([^()]*)\)", licence):
        licence = licence.replace(inner[0], "MIT" if fits_unicorn(inner[1]) else "none")
    choices = re.split(r" OR |\s*/\s*", licence.replace(" WITH ", "-WITH-"))
    return any(FIT_UNICORN.issuperset(choice.split(" AND ")) for choice in choices)


def licence_faults() -> Iterator[str]:
    linked = (
        "--package=soarlet --all-features --target=all --edges=normal,no-proc-macro"
    )
    tree = cargo("tree", *linked.split(), "--prefix=none", "--format={p}|{l}|")
    for package, licence in sorted(
        {tuple(line.split("|")[:2]) for line in tree.splitlines()}
    ):
        if not fits_unicorn(licence):
            yield f"{package} is under `{licence}`, so it may not be linked with Unicorn"


if __name__ == "__main__":
    sys.exit("\n".join([*crate_faults(), *licence_faults()]) or 0)
