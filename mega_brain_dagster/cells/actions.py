"""What a cell proposes, and the handler that carries it out."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

Json = Mapping[str, Any]

Effect = Literal["own_files", "user_files", "command"]
"""What an action touches. The last two always need a person's approval."""


@dataclass(frozen=True)
class Action:
    """Plain data, so that it can wait in the event log and be run by a later process."""

    cell: str
    """Its key in `cells.yaml`."""
    kind: str
    """Its handler's key in the `HANDLERS` of the cell's module."""
    key: str
    """What it is about. A veto stops every action of the cell that has this key."""
    summary: str
    """In the imperative, for people: "Move a.txt to people/ana/"."""
    params: Json = field(default_factory=dict)
    """All that the handler needs, as JSON with lists and no tuples. An approval covers exactly these."""
    reason: str = ""
    policy_version: str | None = None
    sources: Mapping[str, str | None] = field(default_factory=dict)
    """The ids of the sources behind it, each with its declared date."""
    exact_evidence: Json = field(default_factory=dict)
    fuzzy_evidence: Json = field(default_factory=dict)
    """What rests on similarity or confidence. Outcomes are grouped by its `score`, from 0 to 1."""
    payload: bytes | None = field(default=None, repr=False)
    """Content too large for a log line. It is kept beside the log while the action waits."""

    @cached_property
    def raw_payload_hash(self) -> str:
        payload = [] if self.payload is None else [self.payload]
        return digest(self.cell, self.kind, self.key, json.dumps(self.params, sort_keys=True), *payload)

    @property
    def id(self) -> str:
        """A hash of the action. Its first letter keeps it apart from the journal's numbers."""
        return f"a{self.raw_payload_hash[:9]}"


Gate = Callable[[Home, Action], str | None]
"""Gives the reason why the action must not run, or None. It changes nothing."""


@dataclass(frozen=True, slots=True)
class Handler:
    effect: Effect
    run: Callable[[Home, Action], Json | None]
    """Returns what the log should keep. Raises `MegaBrainError` or `OSError` to fail."""
    state: Callable[[Home, Action], Json] = lambda _home, _action: {}
    """What the action changes, as it is now. The log keeps it from before and after."""
    is_done: Callable[[Home, Action], bool] = lambda _home, _action: False
    """Whether running it would change nothing."""
    gates: Mapping[str, Gate] = field(default_factory=dict)
    """By the names in the cell's `evaluation_gates`."""
    undo: Callable[[Home, Action], None] | None = None
    """None where it cannot be taken back."""
    undo_gate: Gate = lambda _home, _action: None
    only_asked: bool = False
    """It runs only where a person asks for it or approves it, at any level."""
    input_fault: Callable[[Home], str | None] = lambda _home: None
    """What is wrong with the inputs that it reads outside the registry."""
