"""An answer, and the sentences of `language/replies.yaml` that answers are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from mega_brain_dagster.language import Language, language_data
from mega_brain_dagster.search.hits import Hit
from mega_brain_dagster.search.search import Ranked


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    route: str
    status: Literal["answered", "no_evidence"] = "answered"
    hits: tuple[Hit, ...] = ()
    covered: tuple[str, ...] = ()
    """Without evidence, what the sources do cover."""
    closest: tuple[Hit, ...] = ()
    """Without evidence, the passages that come nearest."""
    resolved: Mapping[str, Any] = field(default_factory=dict)
    """What a question on knowledge was taken to ask."""
    signals: Mapping[str, Any] = field(default_factory=dict)
    """Those that hold."""
    confirmation: str | None = None
    """What must be passed back for a wipe to happen."""
    warning: str | None = None
    ranked: Ranked | None = field(default=None, compare=False, repr=False)
    """For a question on knowledge, all that was found, so that more can be shown without a second search."""

    def as_dict(self) -> dict[str, Any]:
        return {
            **{"status": self.status, "answer": self.text, "quotes": [hit.as_dict() for hit in self.hits]},
            "closest": [hit.as_dict() for hit in self.closest],
            **{"covered": list(self.covered), "route": self.route, "signals": dict(self.signals)},
            **{"resolved": dict(self.resolved), "confirmation": self.confirmation, "warning": self.warning},
        }


def reply(language: Language, key: str, **facts: object) -> str:
    sentence: str = language_data("replies")[key][language]
    return sentence.format(**facts)


def listed(language: Language, items: Sequence[str]) -> str:
    """ "a, b and c"."""
    return f" {reply(language, 'and')} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
