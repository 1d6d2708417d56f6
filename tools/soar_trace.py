#!/usr/bin/env python3
"""Run a scenario in Soar 9.6.5 and print its canonical decision trace as CSV.

Usage: soar_trace.py SCENARIO.toml

Needs Python 3.11 and soar-sml==9.6.5. docs/ specifies both formats.
"""

import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import soar_sml as sml  # type: ignore[import-untyped]

HEADER = ("decision", "event", "depth", "subject", "value")
EVENT_ORDER = ("select", "impasse", "write", "learn", "retract", "output", "halt")
# Keys that tell soarlet where to run a scenario and what to check; Soar needs none.
HARNESS_KEYS = ("budget", "expect", "targets")

Table = dict[str, Any]


class ScenarioError(Exception):
    """The scenario, or the agent that it names, cannot be run."""


class Event(NamedTuple):
    """A trace row without its decision number."""

    kind: str
    depth: str = ""
    subject: str = ""
    value: str = ""


class Wme(NamedTuple):
    """An attribute and value as the trace spells them."""

    attribute: str
    value: str
    child: str | None  # Soar's name for the value, if that is an identifier


@dataclass(frozen=True)
class Scenario:
    agent: Path
    decisions: int
    learn: bool
    inputs: list[Table]
    seed: int | None
    add_osk: bool
    init: list[int]  # decisions before which the agent is re-initialized
    complete: bool


def check_keys(table: Table, required: Table, optional: Table) -> None:
    """Check a table against two maps from key to type."""
    if missing := required.keys() - table.keys():
        raise ScenarioError(f"missing key {min(missing)!r}")
    for key, value in table.items():
        if type(value) is not (required | optional).get(key):
            raise ScenarioError(f"unknown or mistyped key {key!r}")


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def check_values(table: Table, *, tables_in_arrays: bool) -> None:
    for attribute, values in table.items():
        for value in as_list(values):
            if type(value) is dict and (tables_in_arrays or value is values):
                check_values(value, tables_in_arrays=tables_in_arrays)
            elif type(value) not in (int, str):
                raise ScenarioError(f"unsupported value for {attribute!r}")


def load_scenario(path: Path) -> Scenario:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    for key in HARNESS_KEYS:
        table.pop(key, None)
    check_keys(
        table,
        {"agent": str, "decisions": int},
        {
            "learn": bool,
            "input": list,
            "seed": int,
            "add_osk": bool,
            "init": list,
            "complete": bool,
        },
    )
    init = table.get("init", [])
    if any(type(decision) is not int or decision < 1 for decision in init):
        raise ScenarioError("'init' must list decisions, from 1")
    inputs = table.get("input", [])
    for entry in inputs:
        if type(entry) is not dict:
            raise ScenarioError("each input must be a table")
        check_keys(
            entry,
            {"at": int},
            {"set": dict, "add": dict, "remove": list, "status": dict},
        )
        check_values(entry.get("set", {}), tables_in_arrays=False)
        check_values(entry.get("add", {}), tables_in_arrays=True)
        if any(type(dotted) is not str for dotted in entry.get("remove", [])):
            raise ScenarioError("'remove' must list dotted paths")
    if min([table["decisions"], *(entry["at"] for entry in inputs)]) < 1:
        raise ScenarioError("'decisions' and 'at' must be at least 1")
    agent = (path.parent / table["agent"]).resolve()
    return Scenario(
        agent,
        table["decisions"],
        table.get("learn", False),
        inputs,
        table.get("seed"),
        table.get("add_osk", False),
        init,
        table.get("complete", False),
    )


class InputNode:
    """One identifier of the input link and the values that hang from it."""

    def __init__(self, identifier: sml.Identifier) -> None:
        self.identifier = identifier
        # attribute -> value -> element, oldest value first
        self.slots: dict[str, dict[int | str | InputNode, sml.WMElement]] = {}

    def apply(self, entry: Table) -> None:
        for dotted in entry.get("remove", []):
            self.remove(*dotted.split("."))
        self.set(entry.get("set", {}))
        self.add(entry.get("add", {}))

    def remove(self, attribute: str, *rest: str) -> None:
        if rest:
            for child in self.children(attribute):
                child.remove(*rest)
        else:
            self.keep_only(attribute, [])

    def set(self, table: Table) -> None:
        for attribute, value in table.items():
            if isinstance(value, dict):
                children = self.children(attribute)
                child = children[0] if children else self.new_child(attribute)
                self.keep_only(attribute, [child])
                child.set(value)
            else:
                self.keep_only(attribute, as_list(value))
                self.add({attribute: value})

    def add(self, table: Table) -> None:
        for attribute, values in table.items():
            slot = self.slots.setdefault(attribute, {})
            for value in as_list(values):
                if isinstance(value, dict):
                    self.new_child(attribute).add(value)
                elif value in slot:
                    continue
                elif isinstance(value, int):
                    slot[value] = self.identifier.CreateIntWME(attribute, value)
                else:
                    slot[value] = self.identifier.CreateStringWME(attribute, value)

    def children(self, attribute: str) -> list["InputNode"]:
        return [v for v in self.slots.get(attribute, {}) if isinstance(v, InputNode)]

    def new_child(self, attribute: str) -> "InputNode":
        child = InputNode(self.identifier.CreateIdWME(attribute))
        self.slots.setdefault(attribute, {})[child] = child.identifier
        return child

    def keep_only(self, attribute: str, kept: list[Any]) -> None:
        slot = self.slots.get(attribute, {})
        for value in [v for v in slot if v not in kept]:
            slot.pop(value).DestroyWME()


def command(agent: sml.Agent, line: str) -> str:
    result: str = agent.ExecuteCommandLine(line)
    if not agent.GetLastCommandLineResult():
        raise ScenarioError(f"{line}: {result.strip()}")
    return result


@contextmanager
def open_agent(scenario: Scenario) -> Iterator[sml.Agent]:
    """Load the scenario's rules into a kernel that has no thread and no socket."""
    kernel = sml.Kernel.CreateKernelInCurrentThread(True, sml.Kernel.kSuppressListener)
    try:
        agent = kernel.CreateAgent("oracle")
        agent.SetOutputLinkChangeTracking(False)
        command(agent, "trace 0")
        command(agent, "soar stop-phase input")
        command(agent, f"chunk add-osk {'on' if scenario.add_osk else 'off'}")
        command(agent, "chunk bottom-only off")
        command(agent, "chunk always" if scenario.learn else "chunk never")
        command(agent, f"source {{{scenario.agent.as_posix()}}}")
        if scenario.seed is not None:
            command(agent, f"decide set-random-seed {scenario.seed}")
        yield agent
    finally:
        kernel.Shutdown()


def elements(xml: Any, tag: str) -> Iterator[ElementTree.Element]:
    # Soar leaves line breaks raw inside attributes, where a parser makes them spaces.
    text = re.sub(r"[\t\n\r]", lambda m: f"&#{ord(m[0])};", xml.GenerateXMLString(True))
    return ElementTree.fromstring(text).iter(tag)


def unquote(printed: str) -> str:
    """Undo the bars and backslashes that Soar prints around unusual symbols."""
    if printed.startswith("|"):
        return re.sub(r"\\(.)", r"\1", printed[1:-1])
    return printed


def children(parent: Any, attribute: str) -> list[Any]:
    """The identifiers that an attribute of `parent` leads to, the oldest first."""
    elements = [parent.GetChild(n) for n in range(parent.GetNumberChildren())]
    elements.sort(key=lambda element: element.GetTimeTag())
    alike = [e for e in elements if e.IsIdentifier() and e.GetAttribute() == attribute]
    return [element.ConvertToIdentifier() for element in alike]


class Tracer:
    """Steps an agent one phase at a time and notes what each decision did."""

    def __init__(self, agent: sml.Agent) -> None:
        self.agent = agent
        self.events: list[Event] = []
        self.output: Counter[tuple[str, str]] = Counter()
        self.completed: set[str] = set()
        top = command(agent, "print --stack").split()[-1]
        self.output_link = self.child(self.child(top, "io"), "output-link")
        agent.RegisterForXMLEvent(sml.smlEVENT_XML_TRACE_OUTPUT, self.on_trace, None)
        agent.RegisterForProductionEvent(
            sml.smlEVENT_AFTER_PRODUCTION_ADDED, self.on_rule_added, None
        )

    def on_trace(self, _event: int, _data: None, _agent: Any, xml: Any) -> None:
        for write in elements(xml, "rhs_write"):
            lines = write.get("string", "").split("\n")
            self.events += [Event("write", value=line) for line in lines if line]

    def on_rule_added(
        self, _event: int, _data: None, _agent: Any, name: str, _match: Any
    ) -> None:
        if name.startswith("chunk"):
            self.events.append(Event("learn"))

    def wmes(self, identifier: str) -> list[Wme]:
        reply = sml.ClientAnalyzedXML()
        self.agent.ExecuteCommandLineXML(f"print --internal {identifier}", reply)
        found = []
        for wme in elements(reply, "wme"):
            attribute, value = unquote(wme.attrib["attr"]), wme.attrib["value"]
            if wme.get("valtype") == "id":
                found.append(Wme(attribute, "*", value))
            else:
                found.append(Wme(attribute, unquote(value), None))
        return found

    def child(self, identifier: str, attribute: str) -> str:
        wmes = self.wmes(identifier)
        return next(w.child for w in wmes if w.attribute == attribute and w.child)

    def value(self, identifier: str, attribute: str) -> str:
        """The attribute's first value in text order, or nothing."""
        values = (w.value for w in self.wmes(identifier) if w.attribute == attribute)
        return min(values, default="")

    def note_decision(self) -> None:
        """Whatever a decision phase installs ends up at the bottom of the stack."""
        stack = command(self.agent, "print --stack")
        entries = re.findall(r"^ *: *(==>S|O): (\S+)", stack, re.MULTILINE)
        depth = str(sum(slot != "O" for slot, _ in entries))
        slot, newest = entries[-1]
        if slot == "O":
            is_identifier = re.fullmatch(r"[A-Z]\d+", newest)
            name = self.value(newest, "name") if is_identifier else ""
            self.events.append(Event("select", depth, name))
        else:
            subject, kind = (
                self.value(newest, "attribute"),
                self.value(newest, "impasse"),
            )
            self.events.append(Event("impasse", depth, subject, kind))

    def walk(self, trail: list[str], prefix: str) -> Iterator[tuple[str, str]]:
        for wme in self.wmes(trail[-1]):
            yield prefix + wme.attribute, wme.value
            if wme.child and wme.child not in trail:
                yield from self.walk([*trail, wme.child], f"{prefix}{wme.attribute}.")

    def note_output(self) -> None:
        before, after = self.output, Counter(self.walk([self.output_link], ""))
        for kind, changed in (("retract", before - after), ("output", after - before)):
            self.events += [Event(kind, "", *pair) for pair in changed.elements()]
        self.output = after

    def complete_commands(self) -> None:
        """Answer each identifier on the output link once, as an environment does."""
        link = self.agent.GetOutputLink()
        for index in range(link.GetNumberChildren() if link else 0):
            value = link.GetChild(index)
            if value.IsIdentifier() and value.GetValueAsString() not in self.completed:
                self.completed.add(value.GetValueAsString())
                value.ConvertToIdentifier().AddStatusComplete()

    def answer(self, statuses: Table) -> None:
        """Give each command its status. `timer#2` is the second oldest `^timer`."""
        for key, status in statuses.items():
            path, _, number = key.partition("#")
            found = [link] if (link := self.agent.GetOutputLink()) else []
            for attribute in path.split("."):
                found = [child for it in found for child in children(it, attribute)]
            for command in found[int(number or 1) - 1 :][:1]:
                command.CreateStringWME("status", status)

    def run_decision(self) -> list[Event]:
        """Run input, propose, decide, apply and output, unless the agent halts."""
        self.events = []
        for observe in (None, None, self.note_decision, None, self.note_output):
            self.agent.RunSelf(1, sml.sml_PHASE)
            if observe:
                observe()
            if self.agent.GetRunState() == sml.sml_RUNSTATE_HALTED:
                self.events.append(Event("halt"))
                break
        return sorted(self.events, key=lambda e: (EVENT_ORDER.index(e.kind), e))


def csv_line(*fields: str) -> str:
    def quote(field: str) -> str:
        return (
            '"' + field.replace('"', '""') + '"'
            if re.search('[,"\r\n]', field)
            else field
        )

    return ",".join(map(quote, fields)) + "\n"


def trace(agent: sml.Agent, scenario: Scenario) -> Iterator[str]:
    input_link, tracer = InputNode(agent.GetInputLink()), Tracer(agent)
    yield csv_line(*HEADER)
    for decision in range(1, scenario.decisions + 1):
        if decision in scenario.init:
            # The chunks stay, and the client sends the input link again.
            command(agent, "soar init")
            tracer.completed.clear()
        for entry in scenario.inputs:
            if entry["at"] == decision:
                tracer.answer(entry.get("status", {}))
                input_link.apply(entry)
        if scenario.complete:
            tracer.complete_commands()
        for event in tracer.run_decision():
            yield csv_line(str(decision), *event)
            if event.kind == "halt":
                return


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: soar_trace.py SCENARIO.toml")
    try:
        scenario = load_scenario(Path(sys.argv[1]))
        with open_agent(scenario) as agent:
            sys.stdout.buffer.writelines(
                line.encode() for line in trace(agent, scenario)
            )
    except (OSError, tomllib.TOMLDecodeError, ScenarioError) as error:
        sys.exit(f"{sys.argv[1]}: {error}")


if __name__ == "__main__":
    main()
