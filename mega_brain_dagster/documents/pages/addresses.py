"""The address of each page, in the reader and in the report."""

import os
from collections.abc import Mapping
from typing import cast
from urllib.parse import quote, urlencode

from mega_brain_dagster.core.records import EntityType

READER_PORT = 3030
READER_VARIABLE = "MEGA_BRAIN_READER_URL"
SECTIONS: Mapping[EntityType, str] = {"role": "roles", "person": "people", "theme": "topics"}
"""The name of the page that lists each type of subject."""


def reader_address() -> str:
    """Where `mega-brain ui` serves the reader, else where `mega-brain read` does by default."""
    return os.environ.get(READER_VARIABLE) or f"http://127.0.0.1:{READER_PORT}"


class ReaderLinks:
    """The addresses of the reader's pages."""

    live = True

    def page(self, name: str) -> str:
        return f"/{name}"

    def subject(self, entity_type: str, name: str, *, agent: bool = False) -> str:
        return f"/{SECTIONS[cast(EntityType, entity_type)]}/{quote(name, safe='')}{'?view=agent' if agent else ''}"

    def source(self, source_id: str, **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value})
        return f"/sources/{quote(source_id, safe='')}{'?' if given else ''}{given}"

    def passage(self, citation: str, marked: str = "") -> str:
        source_id, _, ordinal = citation.rpartition(":")
        return f"{self.source(source_id, at=ordinal, q=marked)}#cited"


class ReportLinks:
    """The addresses inside the report, which holds no source's full text."""

    live = False

    def page(self, name: str) -> str:
        return f"#{name}"

    def subject(self, entity_type: str, name: str, *, agent: bool = False) -> str:
        return "#" + quote(f"{'agent:' if agent else ''}{entity_type}:{name}", safe="")
