"""Whether a version of a document draws on a source that has turned private since it was written."""

from dataclasses import dataclass
from functools import cached_property

from mega_brain_dagster.core.files import load_versioned, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import bare_words
from mega_brain_dagster.documents.quote_blocks import read_quotes
from mega_brain_dagster.registry.database import history_is_private, open_registry

_FILE, _FORMAT_VERSION = "shared_names.json", 1
_NAMES = "SELECT unnest([canonical, title]) FROM entities UNION SELECT unnest([path, title]) FROM sources"


def remember_shared_names(home: Home) -> None:
    """Note the names that documents may now hold. One that turns private need not stay in any registry."""
    known = once_shared(home)
    with open_registry(home) as shared:
        if new := set(filter(None, shared.column(_NAMES))) - known:
            save_versioned(home.logs / _FILE, _FORMAT_VERSION, {"names": sorted(known | new)})


def once_shared(home: Home) -> set[str]:
    return load_versioned(home.logs / _FILE, _FORMAT_VERSION, lambda stored: set(stored["names"])) or set()


@dataclass(frozen=True)
class PrivateTraces:
    home: Home

    def only_in(self, text: str, other: str) -> bool:
        """Whether `text`, and not `other`, cites what is not shared or names what the shared build does not.

        A file that was moved and edited looks like a deleted one, so any citation or name that is gone counts.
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
            names = {*whole.column(_NAMES), *once_shared(self.home)} - set(shared.column(_NAMES))
        return {bare_words(name) for name in names if name} - {""}
