"""Giving a new home the language of its first sources, so that its documents are written in that."""

import re

from mega_brain_dagster.core.config import parse_yaml
from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.registry.build import Build, load_inputs
from mega_brain_dagster.registry.database import Registry, facts_of
from mega_brain_dagster.registry.duplicates import COUNTING

_REAL_SOURCE = "status = 'indexed' AND kind = 'prose' AND source_id NOT LIKE 'SAMPLE-%'"
_MOST_WRITTEN = f"""
    SELECT language FROM evidence_passages JOIN counted_sources USING (source_key)
    WHERE {_REAL_SOURCE} AND layer <> 'L3'
    GROUP BY language ORDER BY sum(end_offset - start_offset) DESC, language LIMIT 1
"""
_AS_INIT_WROTE = re.compile(r"^#documents:\n#  language: \w+", re.MULTILINE)


def remember_language(home: Home) -> None:
    """Write `documents.language`, unless the user has set it or sources were published before."""
    path = home.config / "settings.yaml"
    text = decode(path.read_bytes()) if path.exists() else "version: 1\n"
    before = parse_yaml(text.encode(), path.name)[0]
    if "documents" in before or _had_sources(home):
        return
    with Build(home, load_inputs(home)) as build:
        if not (found := build.need(COUNTING).rows(_MOST_WRITTEN)):
            return
    setting = f"documents:\n  language: {found[0]['language']}"
    changed, replaced = _AS_INIT_WROTE.subn(setting, text, count=1)
    changed = changed if replaced else f"{text.rstrip()}\n\n{setting} # of the headings: en or pt\n"
    # A file in flow style, such as JSON, cannot take a line at its end, and is left as it is.
    try:
        if parse_yaml(changed.encode(), path.name)[0] == before | {"documents": found[0]}:
            write_file(path, changed)
    except ConfigError:
        return


def _had_sources(home: Home) -> bool:
    if not facts_of(home, home.registry):
        return any(home.dossiers.glob("*/*.md")) or any(home.agents.glob("*.md"))
    with Registry(home, home.registry, any_release=True) as registry:
        return bool(registry.value(f"SELECT 1 FROM sources WHERE {_REAL_SOURCE} AND layer <> 'L3' LIMIT 1"))
