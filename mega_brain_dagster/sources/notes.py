"""What a reader notes about a file besides its text: the layout of its turns, what it left out, and warnings."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.core.text import count_of

_NOTABLE_WORDS = 50
_NOTABLE_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class Declared:
    """Who speaks in a file, as its front matter or its entry in `config/sources.yaml` says."""

    speakers: tuple[str, ...] = ()
    guests: tuple[str, ...] = ()
    host: str | None = None
    speaker: str | None = None
    """The person whose words are those without a label."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The person behind each label, or "" for a label that is no speaker."""


class Notes:
    """What a reader learns about one source besides its text. `settled` is what the user's config says of it."""

    def __init__(self, settled: Declared | None = None) -> None:
        self.settled = settled or Declared()
        self.layout: str | None = None
        self.warnings: list[str] = []
        self._left_out: Counter[str] = Counter()

    def part(self) -> "Notes":
        """Return empty notes for another source of the same file."""
        return Notes(self.settled)

    def doubt(self, line: int | None, label: str | None, why: str) -> None:
        """Note that a speaker or time was withheld. `why` is a whole sentence, without the remedy."""
        self.warnings.append(f"Line {line}: {why}" if line else why)

    def leave_out(self, reason: str, text: str) -> None:
        """Count words that are not read. The reason is a noun, such as "code"."""
        self._left_out[reason] += len(text.split())

    def onto(self, source: Source) -> Source:
        """The source with these notes among its facts and warnings."""
        facts = {"layout": self.layout} if self.layout else {}
        warnings = list(dict.fromkeys(self.warnings))
        if lost := self._left_out.total():
            reasons = ", ".join(f"{reason} {count:,}" for reason, count in self._left_out.most_common() if count)
            facts |= {"left_out_words": str(lost), "left_out": reasons}
            whole = lost + sum(chunk.text.count(" ") + chunk.text.count("\n") + 1 for chunk in source.chunks)
            if lost >= max(_NOTABLE_WORDS, _NOTABLE_SHARE * whole):
                warnings.append(
                    f"{count_of(lost, 'word')} of {whole:,} were left out: {reasons}. "
                    "If they are prose or speech, save them as plain text."
                )
        return replace(source, warnings=(*source.warnings, *warnings), facts=(*source.facts, *facts.items()))
