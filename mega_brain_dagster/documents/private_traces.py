"""Whether a version of a document draws on a source that has turned private since it was written."""

from dataclasses import dataclass
from functools import cached_property

from mega_brain_dagster.documents.quote_blocks import read_quotes
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import bare_words
from mega_brain_dagster.store.registry import history_is_private, open_registry

_NAMES = "SELECT unnest([canonical, title]) FROM entities UNION SELECT unnest([path, title]) FROM sources"


@dataclass(frozen=True)
class PrivateTraces:
    home: Home

    def only_in(self, text: str, other: str) -> bool:
        """Whether `text`, and not `other`, cites what is not shared or names what only private sources have.

        A file that was moved and edited looks like a deleted one, so any citation that is gone counts.
        """
        if not self._applies:
            return False
        cited, kept = ({quote.citation for quote in read_quotes(each)} for each in (text, other))
        if cited - kept - self._shared_citations:
            return True
        lines = set(other.split("\n"))
        dropped = f" {bare_words(' '.join(line for line in text.splitlines() if line not in lines))} "
        return any(f" {name} " in dropped for name in self._private_names)

    @cached_property
    def _applies(self) -> bool:
        return self.home.registry.exists() and history_is_private(self.home)

    @cached_property
    def _shared_citations(self) -> set[str]:
        with open_registry(self.home) as shared:
            return set(shared.column("SELECT chunk_id FROM chunks"))

    @cached_property
    def _private_names(self) -> set[str]:
        with open_registry(self.home) as shared, open_registry(self.home, private=True) as whole:
            names = set(whole.column(_NAMES)) - set(shared.column(_NAMES))
        return {bare_words(name) for name in names if name} - {""}
