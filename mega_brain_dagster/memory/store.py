"""Knowledge items, and `memory/memory.json`, which holds the profile and the remembered ones.

The file is the user's own, so each change is durable.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock

from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Layer

ItemKind = Literal["note", "decision", "failure", "change_of_course", "adr"]

SUPERSEDED = "superseded"
PARTLY_SUPERSEDED = "partly superseded"


@dataclass(frozen=True, slots=True)
class KnowledgeItem:
    """One thing worth knowing, remembered by hand or distilled from a source."""

    id: str
    """`memory:<hash>` where it is remembered, else the id of its chunk; a chunk's second item adds `#2`."""
    kind: ItemKind
    text: str
    title: str | None = None
    status: str = "current"
    """For an ADR, the status that it declares, in lower case."""
    superseded_by: str | None = None
    date: str | None = None
    layer: Layer = "L2"
    source_id: str | None = None
    """None where it is remembered."""
    metadata: dict[str, str] = field(default_factory=dict)

    @property
    def citation(self) -> str:
        """Return the id by which it is cited: that of its chunk, or its own if it is remembered."""
        head, _, number = self.id.rpartition("#")
        return head if number.isdecimal() else self.id


_FORMAT_VERSION = 1
MEMORY_PREFIX = "memory:"


@dataclass(frozen=True, slots=True)
class Profile:
    """What the user has said about themselves."""

    name: str | None = None
    age: int | None = None
    address: str | None = None
    """How the user wants to be addressed."""


@dataclass(frozen=True, slots=True)
class Memory:
    """The content of the memory file."""

    profile: Profile = field(default_factory=Profile)
    items: tuple[KnowledgeItem, ...] = ()
    """Oldest first, superseded ones included."""
    overrides: dict[str, str] = field(default_factory=dict)
    """From the text hash of an item of the inbox to the remembered item that supersedes it."""


def memory_file(home: Home) -> Path:
    """Return the path of the memory file."""
    return home.memory / "memory.json"


@contextmanager
def changing_memory(home: Home) -> Iterator[None]:
    """Hold the memory's own lock, which a run never takes. The holder may enter again."""
    home.memory.mkdir(parents=True, exist_ok=True)
    with FileLock(home.memory / ".lock", is_singleton=True):
        yield


def load_memory(home: Home) -> Memory:
    """Read the memory file, or return an empty memory if there is none. Raise if it is damaged."""

    def parse(content: dict[str, Any]) -> Memory:
        items = tuple(KnowledgeItem(**item) for item in content["items"])
        return Memory(Profile(**content["profile"]), items, dict(content["overrides"]))

    remedy = "Mend it, restore it from a backup, or erase it with `mega-brain forget --all`."
    return load_versioned(memory_file(home), _FORMAT_VERSION, parse, remedy=remedy) or Memory()


def save_memory(home: Home, memory: Memory) -> None:
    """Write the memory file. The caller holds `changing_memory`."""
    save_versioned(memory_file(home), _FORMAT_VERSION, asdict(memory), indent=2)


def load_profile(home: Home) -> Profile:
    """Read the user's profile."""
    return load_memory(home).profile


def update_profile(
    home: Home,
    *,
    name: str | Literal[False] | None = False,
    age: int | Literal[False] | None = False,
    address: str | Literal[False] | None = False,
) -> Profile:
    """Set what is given, and keep the rest. None clears a field."""
    with changing_memory(home):
        memory = load_memory(home)
        known = memory.profile
        profile = Profile(
            known.name if name is False else name,
            known.age if age is False else age,
            known.address if address is False else address,
        )
        save_memory(home, replace(memory, profile=profile))
    return profile
