"""The gate for all that leaves a home: is each source of the published shared build still to be shared?

A run takes a private source out of the shared build. Until then, and after a failed run, only this gate knows of the
change. It judges by the inbox and the layer rules as they are now, and reads only files that have changed.
"""

import os
from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mega_brain_dagster.core.database import Connection, borrow, parquet_files
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.evidence.listing import hash_inbox
from mega_brain_dagster.registry.layers import LayerRules, source_rulings
from mega_brain_dagster.registry.policy import load_layer_rules, load_policy
from mega_brain_dagster.sources.inbox import fetch_listed
from mega_brain_dagster.sources.layer_marks import looks_private
from mega_brain_dagster.sources.reader import Unreadable
from mega_brain_dagster.sources.surface import surface_text

if TYPE_CHECKING:
    from mega_brain_dagster.registry.database import Registry

# The part of the evidence that decides a layer.
_TABLES = {
    "sources": {
        "key": "VARCHAR",
        "part": "INTEGER",
        "layer": "VARCHAR",
        "source_key": "BIGINT",
        "speech_hash": "VARCHAR",
    },
    "refusals": {"key": "VARCHAR", "layer": "VARCHAR"},
    "fingerprints": {"source_key": "BIGINT", "gram": "UBIGINT"},
}


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """What has happened to the sources of a shared build since it was published."""

    private: int = 0
    """How many are private now, or may be."""
    deleted: frozenset[int] = frozenset()
    """The evidence keys of those whose files have left the inbox."""

    @property
    def notice(self) -> str:
        """Why nothing is given out, and the remedy. It names no file."""
        return (
            f"{count_of(self.private, 'shared source')} turned private since the last run, so nothing is shown or "
            "handed out. Run `mega-brain run` first. Until then, `--private` shows everything."
        )


class _Published(NamedTuple):
    """A row of the shared build's sources. One for a file that was not read has no keys."""

    path: str
    source_key: int
    key: str | None
    part: int


_latest: dict[Hashable, Withdrawn] = {}
_watched: dict[Home, dict[str, Hashable]] = {}


def withdrawn_sources(shared: "Registry") -> Withdrawn:
    """Compare a shared build with the inbox and the rules. The answer is kept until one of them is written to."""
    state = shared.home, shared.facts.content, sharing_stamp(shared.home)
    if (withdrawn := _latest.get(state)) is None:
        withdrawn = _compare(shared)
        _latest.clear()
        _latest[state] = withdrawn
    return withdrawn


def sharing_stamp(home: Home) -> int:
    """Return a number that changes when an inbox or config file does. Whoever keeps shared content watches it.

    Each question waits for this, so the folders are listed again only when a known file or folder has changed.
    """
    known = _watched.get(home)
    if not known or list(map(_stamp, known)) != list(known.values()):
        known = _watched[home] = _stamps(home)
    return hash((*known, *known.values()))


def _stamps(home: Home) -> dict[str, Hashable]:
    """Return the stamp of each file and folder of the inbox, the transcripts and the config, by its path."""
    folders = [str(home.config), str(home.inbox), str(home.transcripts)]
    follows = load_settings(home).inbox.follow_links
    stamps, seen = {folder: _stamp(folder) for folder in folders}, set()
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                # A folder is stamped before it is listed, so that a file which arrives meanwhile is noticed.
                stamps[entry.path] = stamp = _stamp(entry.path)
                if entry.is_dir(follow_symlinks=follows) and not entry.name.startswith("."):
                    folders += [] if entry.is_symlink() and stamp in seen else [entry.path]
                    seen.add(stamp)
    return stamps


def _stamp(path: str) -> Hashable:
    """Return what changes when a file is written to, or when a folder gains or loses an entry."""
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path takes as long again to make)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _compare(shared: "Registry") -> Withdrawn:
    """Work out what has become of each published source, by the inbox and the rules as they are now."""
    home = shared.home
    rules, listing = load_layer_rules(home), hash_inbox(home)
    with suppress(ConfigError):  # A slip in a threshold must not stop the search for its remedy.
        if (listing.state, load_policy(home).version) == (shared.facts.inbox_state, shared.facts.policy_version):
            return Withdrawn()
    key_of = {file.path: file.key for file in listing.files}
    with borrow() as evidence, shared.reading_segments():
        _attach_evidence(evidence, [file.parent for file in shared.text_files])
        published, keys = _published(shared, evidence), set(key_of.values())
        gone = [source for source in published if source.key and source.key not in keys and source.path not in key_of]
        scanned = _known_keys(evidence)
        new = [file for file in listing.files if file.key and file.key not in scanned]
        watched = key_of.keys() if gone else {source.path for source in published}
        _read_into(evidence, home, [file for file in new if _may_matter(home, file, rules, watched)])
        rulings = source_rulings(evidence, rules, listing.files)

    private_paths = {path for (path, _), ruling in rulings.items() if ruling.layer == "L3"}
    shown = {(key_of[path], part) for (path, part), ruling in rulings.items() if ruling.layer != "L3"}
    # A file that was moved to a private place and then edited looks like a deleted one.
    may_have_moved = any(file.path in private_paths for file in new)

    def is_private(source: _Published) -> bool:
        if source.key and key_of.get(source.path) == source.key:
            return rulings[source.path, source.part].layer == "L3"
        if source.path in key_of:  # It was edited, or was never read.
            return source.path in private_paths
        if source.key and source.key in keys:  # It was moved.
            return (source.key, source.part) not in shown
        return (bool(source.key) and may_have_moved) or rules.ruling(source.path, "L1").layer == "L3"

    # A missing inbox is more likely a drive that is not mounted than a deletion.
    deleted = frozenset(source.source_key for source in gone if home.inbox.is_dir())
    return Withdrawn(sum(map(is_private, published)), deleted)


def _published(shared: "Registry", evidence: Connection) -> list[_Published]:
    """Return the sources of a shared build, each with the content that it was read from."""
    known = evidence.execute("SELECT source_key, key, part FROM evidence_sources").fetchall()
    origins = {source_key: (key, part) for source_key, key, part in known}
    rows = shared.connection.execute("SELECT path, coalesce(source_key, -1) FROM sources").fetchall()
    return [_Published(path, source_key, *origins.get(source_key, (None, 0))) for path, source_key in rows]


def _known_keys(evidence: Connection) -> set[str]:
    """Return the keys of the file contents that the evidence covers, read or refused."""
    sql = "SELECT key FROM evidence_sources UNION SELECT key FROM evidence_refusals"
    return {key for (key,) in evidence.execute(sql).fetchall()}


def _may_matter(home: Home, file: InboxFile, rules: LayerRules, watched: Collection[str]) -> bool:
    """Tell whether new content must be read. Elsewhere than at a watched path, only private content can matter."""
    if file.path in watched or rules.ruling(file.path, None, file.target).layer == "L3":
        return True
    try:
        return looks_private(surface_text(fetch_listed(home, file).data))
    except OSError:
        return False


def read_sources(evidence: Connection, home: Home, files: Sequence[InboxFile]) -> None:
    """Read these files, and give an empty connection the `evidence_*` views that decide their layers."""
    _attach_evidence(evidence, ())
    _read_into(evidence, home, files)


def _attach_evidence(evidence: Connection, segments: Sequence[Path]) -> None:
    """Create the `evidence_*` views over these segments and over the tables `new_*`, which start empty."""
    for name, columns in _TABLES.items():
        files = parquet_files(folder / f"{name}.parquet" for folder in segments)
        stored = f"UNION ALL SELECT {', '.join(columns)} FROM {files}" if segments else ""
        evidence.execute(f"""
            CREATE TEMP TABLE new_{name} ({", ".join(f"{column} {kind}" for column, kind in columns.items())});
            CREATE TEMP VIEW evidence_{name} AS FROM new_{name} {stored}
        """)


def _read_into(evidence: Connection, home: Home, files: Sequence[InboxFile]) -> None:
    """Parse these files, and add their marks and fingerprints to the tables `new_*`."""
    if not files:
        return
    from mega_brain_dagster.detection.source_text import SourceText
    from mega_brain_dagster.sources.fingerprints import fingerprint

    number = 0
    for key, file in {file.key: file for file in files}.items():
        try:
            sources = fetch_listed(home, file).read()
        except (OSError, Unreadable) as error:
            layer = error.layer if isinstance(error, Unreadable) else None
            evidence.execute("INSERT INTO new_refusals VALUES (?, ?)", [key, layer])
            continue
        for part, source in enumerate(sources):
            text = SourceText.of(source.chunks)
            prints = fingerprint(text.text, text.folded, text.starts)
            number -= 1  # The keys of stored sources are positive.
            row = [key, part, source.layer, number, prints.speech_hash]
            evidence.execute("INSERT INTO new_sources VALUES (?, ?, ?, ?, ?)", row)
            grams = ",".join(map(str, prints.grams.tolist()))
            evidence.execute(f"INSERT INTO new_fingerprints SELECT {number}, unnest('[{grams}]'::UBIGINT[])")
