"""The layer of each inbox file, and the rule that sets it: a pattern, a name, a mark, or a private original."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Annotated, NamedTuple

from pydantic import AfterValidator
from rapidfuzz import fuzz

from mega_brain_dagster.core.config import DEFAULTS, Settings, packaged
from mega_brain_dagster.core.database import Connection, Row, fetch_rows
from mega_brain_dagster.core.path_patterns import path_spec, pattern_readings
from mega_brain_dagster.core.records import LAYER_NAMES, InboxFile, Layer
from mega_brain_dagster.core.text import bare_words, fold, words
from mega_brain_dagster.sources.layer_marks import HELD_BACK, private_words_in
from mega_brain_dagster.sources.recordings import is_recording

TO_SHARE = "To share it, add its path to the `team` patterns in config/layers.yaml."
COPY_SHARE = 0.4
"""A source is a copy of private ones if this share of its fingerprints stands in them."""

# What file managers, browsers and sync clients add to the name of a copy.
_COPY_MARK = re.compile(
    r"(?:(?<=/)|^)(?:copy of|copia de) "
    r"|(?: ?\(\d+\)| \([^()/]*(?:conflict|conflito|copy|copia)[^()/]*\)|[ _-]+(?:copy|copia)(?: \d+)?| \d"
    r"|[._-](?:sync-)?conflict[^./]*)+(?=\.[^./]*$|$)"
)
_NEAR = 80
_DECLARED = """
    SELECT key, part, layer, source_key, speech_hash FROM evidence_sources
    UNION ALL SELECT key, 0, layer, NULL, NULL FROM evidence_refusals
"""
_COPIES = """
    WITH private AS (SELECT DISTINCT gram FROM evidence_fingerprints WHERE source_key IN (SELECT unnest($private))),
    hits AS MATERIALIZED (
        SELECT source_key, gram FROM evidence_fingerprints SEMI JOIN private USING (gram)
        WHERE source_key IN (SELECT unnest($shared))
    ),
    sizes AS (
        SELECT source_key, count(*) AS size FROM evidence_fingerprints SEMI JOIN hits USING (source_key) GROUP BY 1
    ),
    alike AS (
        SELECT source_key, size FROM hits JOIN sizes USING (source_key) GROUP BY ALL HAVING count(*) >= $share * size
    ),
    -- A footer that several shared sources carry, none of them a copy, is nobody's private text.
    stock AS (
        SELECT gram FROM hits ANTI JOIN alike USING (source_key) GROUP BY 1 HAVING count(DISTINCT source_key) >= 3
    )
    SELECT source_key FROM hits JOIN alike USING (source_key) LEFT JOIN stock s USING (gram)
    GROUP BY source_key, size HAVING count(*) - count(s.gram) >= greatest($share * (size - count(s.gram)), 1)
"""

SourcePlace = tuple[str, int]
"""A file's path, and the place of a source in that file. A file that gave no source has the place 0."""


class Ruling(NamedTuple):
    """A source's layer, with the rule that set it, and whether that is only the default."""

    layer: Layer
    rule: str
    """The rule that set it, as a sentence."""
    is_default: bool = False

    @property
    def warnings(self) -> list[str]:
        """The rule, if it holds back a source that the user may have meant to share."""
        return [self.rule] if HELD_BACK in self.rule else []


_COMPANION = Ruling("L3", "It is a recording or is not read, and is named like a private file beside it.")
_COPY = Ruling("L3", f"It is a copy of a private source, in whole or in large part, so {HELD_BACK}. {TO_SHARE}")


def _valid(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """Return the patterns, or raise if one is not a pattern as in .gitignore."""
    if wrong := [pattern for pattern in patterns if not pattern_readings(pattern)]:
        raise ValueError(f"each must be a pattern as in .gitignore, which {wrong[0]!r} is not")
    return patterns


Patterns = Annotated[tuple[str, ...], AfterValidator(_valid)]


class LayerRules(Settings):
    """The content of `layers.yaml`: the default layer, and the path patterns of each layer."""

    default: Layer
    public: Patterns
    team: Patterns
    private: Patterns

    def layer_of(self, path: str, declared: Layer | None = None) -> Layer:
        """Return the layer of a file with this path and this mark of its own."""
        return self.ruling(path, declared).layer

    def ruling(self, path: str, declared: Layer | None = None, target: str | None = None) -> Ruling:
        """Return the most private of what the patterns, the path's names and the file's mark say, else the default.

        `target` is where the file really lies, if a link leads to it. Its names count like those of the path.
        """
        folded = fold(path)
        matched = {
            layer: [pattern for pattern in patterns if path_spec((pattern,)).match_file(folded)]
            for layer, patterns in self._patterns.items()
            if patterns and path_spec(patterns).match_file(folded)
        }
        said = [
            Ruling(layer, f"It matches the {LAYER_NAMES[layer]} pattern {found[0]} of layers.yaml.")
            for layer, found in matched.items()
        ]
        # Whoever writes `team: [private-equity/]` has seen the name, and means otherwise.
        spelled = bare_words(" ".join(pattern for found in matched.values() for pattern in found))
        for name in f"{path}/{target or ''}".split("/"):
            if word := next((word for word in private_words_in(name) if word not in spelled), None):
                is_plain = len(words(name)) == 1 and name in path.split("/")
                held = f". {TO_SHARE}" if is_plain else f", so {HELD_BACK}. {TO_SHARE}"
                said.append(Ruling("L3", f'A name in its path, or in that of its link, says "{word}"{held}'))
        if not (matched or declared) and path_spec(self.private).match_file(_COPY_MARK.sub("", folded)):
            said.append(_COPY)
        if declared:
            said.append(Ruling(declared, "A layer mark in the file says so, or is not understood."))
        otherwise = Ruling(self.default, "No rule speaks of it, so it has the default layer of layers.yaml.", True)
        return max(said, key=lambda ruling: ruling.layer, default=otherwise)

    def unmatched(self, paths: Collection[str]) -> Iterator[tuple[Layer, str]]:
        """Yield the user's own patterns that match none of these paths, each with its layer."""
        folded, shipped = [fold(path) for path in paths], packaged(DEFAULTS / "layers.yaml")
        for layer, patterns in self._patterns.items():
            for pattern in (pattern for pattern in patterns if pattern not in shipped[LAYER_NAMES[layer]]):
                if not any(map(path_spec((pattern.removeprefix("!"),)).match_file, folded)):
                    yield layer, pattern

    @property
    def _patterns(self) -> dict[Layer, tuple[str, ...]]:
        return {"L1": self.public, "L2": self.team, "L3": self.private}


def nearly_matches(pattern: str, path: str) -> bool:
    """Tell whether a pattern seems meant for this path, but for a typing slip, a suffix or the folders above."""
    names = [name for name in re.split(r"[/\\]", pattern) if words(name)]
    if pattern.startswith("!") or not names:
        return False
    wanted = _bare_name(names[-1])
    # Another number makes another name: call-1 is not call-2.
    return bool(wanted) and any(
        re.sub(r"\D", "", name) == re.sub(r"\D", "", wanted) and fuzz.ratio(name, wanted) >= _NEAR
        for name in map(_bare_name, path.split("/"))
    )


@lru_cache(maxsize=4096)
def _bare_name(name: str) -> str:
    """Return a name's folded letters and digits, without its suffix."""
    return "".join(words(PurePosixPath(name).stem))


def source_rulings(evidence: Connection, rules: LayerRules, files: Sequence[InboxFile]) -> dict[SourcePlace, Ruling]:
    """Return the ruling on each source of these files. The connection must have the `evidence_*` views."""
    declared: defaultdict[str | None, list[Row]] = defaultdict(list)
    for row in fetch_rows(evidence, _DECLARED):
        declared[row["key"]].append(row)
    missed = [pattern for layer, pattern in rules.unmatched([file.path for file in files]) if layer == "L3"]
    rulings, read = {}, {}
    for file in files:
        near = next((pattern for pattern in missed if nearly_matches(pattern, file.path)), None)
        for row in declared.get(file.key) or [{"part": 0, "layer": None, "source_key": None}]:
            ruling = rules.ruling(file.path, row["layer"], file.target)
            if near and ruling.layer != "L3":
                ruling = Ruling("L3", f"The private pattern {near} matches nothing, and seems meant for it. Mend that.")
            rulings[file.path, row["part"]] = ruling
            if row["source_key"] is not None:
                read[file.path, row["part"]] = row
    texts = {path for path, _ in read if not is_recording(path)}
    while turned := (
        dict.fromkeys(_copies(evidence, rulings, read), _COPY)
        or dict.fromkeys(_companions(rulings, texts), _COMPANION)
        or dict.fromkeys(_copied_recordings(rulings, files), _COPY)
    ):
        rulings |= turned
    return rulings


def _copies(
    evidence: Connection, rulings: Mapping[SourcePlace, Ruling], read: Mapping[SourcePlace, Row]
) -> list[SourcePlace]:
    """Return the sources that are shared by default only, and that say the same as private ones."""
    private = [row for place, row in read.items() if rulings[place].layer == "L3"]
    by_default = [place for place in read if rulings[place].is_default and rulings[place].layer != "L3"]
    if not (private and by_default):
        return []
    shared = [row["source_key"] for place, row in read.items() if rulings[place].layer != "L3"]
    parameters = {"private": [row["source_key"] for row in private], "shared": shared, "share": COPY_SHARE}
    near = {key for (key,) in evidence.execute(_COPIES, parameters).fetchall()}
    same = {row["speech_hash"] for row in private}
    return [place for place in by_default if read[place]["source_key"] in near or read[place]["speech_hash"] in same]


def _copied_recordings(rulings: Mapping[SourcePlace, Ruling], files: Sequence[InboxFile]) -> list[SourcePlace]:
    """Return the recordings that are shared by default only, and that have the same content as private ones."""
    hashes = {(file.path, 0): file.recording for file in files if file.recording}
    private = {key for place, key in hashes.items() if rulings[place].layer == "L3"}
    shared = (place for place in hashes if rulings[place].is_default and rulings[place].layer != "L3")
    return [place for place in shared if hashes[place] in private]


def _companions(rulings: Mapping[SourcePlace, Ruling], read: Collection[str]) -> Iterator[SourcePlace]:
    """Yield the recordings and unread files that are named like a private file in the same folder."""
    private: defaultdict[PurePosixPath, set[str]] = defaultdict(set)
    for (path, _), ruling in rulings.items():
        if ruling.layer == "L3":
            private[PurePosixPath(path).parent].add(_stem(path))
    for (path, part), ruling in rulings.items():
        if path not in read and ruling.layer != "L3":
            stem, beside = _stem(path), private[PurePosixPath(path).parent]
            # Word's lock file has its mark in place of the first letters of a long name.
            if stem in beside or ("~$" in path and any(stem in (name[1:], name[2:]) for name in beside)):
                yield path, part


def _stem(path: str) -> str:
    """Return the part of a name that a transcript shares with its recording, its `.info.json` and editors' files."""
    return fold(PurePosixPath(path).name).removeprefix(".~lock").lstrip("._~$#").partition(".")[0].rstrip("~#")
