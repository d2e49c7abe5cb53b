"""The text that the user excluded, which neither a search nor a citation shows."""

from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import sentence_spans, text_hash
from mega_brain_dagster.policy.decisions import Decisions
from mega_brain_dagster.store.database import literal, parquet_files
from mega_brain_dagster.store.journal import read_journal
from mega_brain_dagster.store.registry import Registry


class Exclusions:
    def __init__(self, home: Home) -> None:
        self._hashes = Decisions.of(read_journal(home)).excluded_quotes

    def cover(self, text: str) -> bool:
        """Whether the user excluded this text, or any run of its sentences."""
        if not self._hashes:
            return False
        spans = list(sentence_spans(text))
        runs = (text[start:end] for at, (start, _) in enumerate(spans) for _, end in spans[at:])
        return any(text_hash(run) in self._hashes for run in runs)

    def struck_sql(self, registry: Registry) -> str:
        """A condition on `source_key` and `ordinal`: an excluded quote was cut from that chunk."""
        if not (self._hashes and registry.text_files):
            return "false"
        passages = parquet_files(path.with_name("passages.parquet") for path in registry.text_files)
        return f"""(source_key, ordinal) IN (SELECT (source_key, ordinal) FROM {passages}
            WHERE text_hash IN ({", ".join(map(literal, self._hashes))}))"""
