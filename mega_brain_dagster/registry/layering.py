"""The layer of each source, from the rules, its own mark, and the rest of the inbox."""

from collections import defaultdict
from pathlib import PurePosixPath

from mega_brain_dagster.core.records import Layer
from mega_brain_dagster.core.text import fold
from mega_brain_dagster.registry.build import Build
from mega_brain_dagster.registry.layers import Ruling, nearly_matches

_DECLARED = """
    SELECT key, part, layer, true AS read FROM evidence_sources
    UNION ALL SELECT key, 0, layer, false FROM evidence_refusals
"""
_COMPANION = Ruling("L3", "It is not read, and is named like a private file beside it.")


def file_layers(build: Build) -> dict[tuple[str, int], Ruling]:
    """By path and by the source's place in its file. A file that gave no source has the place 0."""
    rules, files = build.inputs.policy.layers, build.inputs.listing.files
    declared: defaultdict[str | None, dict[int, Layer | None]] = defaultdict(dict)
    read = set()
    for row in build.rows(_DECLARED):
        declared[row["key"]][row["part"]] = row["layer"]
        read |= {row["key"]} if row["read"] else set()
    missed = [pattern for layer, pattern in rules.unmatched([file.path for file in files]) if layer == "L3"]
    rulings = {}
    for file in files:
        near = next((pattern for pattern in missed if nearly_matches(pattern, file.path)), None)
        for part, layer in (declared.get(file.key) or {0: None}).items():
            ruling = rules.ruling(file.path, layer)
            if near and ruling.layer != "L3":
                ruling = Ruling("L3", f"The private pattern {near} matches nothing, and seems meant for it. Mend that.")
            rulings[file.path, part] = ruling
    private: defaultdict[PurePosixPath, set[str]] = defaultdict(set)
    for (path, _), ruling in rulings.items():
        if ruling.layer == "L3":
            private[PurePosixPath(path).parent].add(_stem(path))
    for file in files:
        if file.key not in read and rulings[file.path, 0].layer != "L3":
            stem, beside = _stem(file.path), private[PurePosixPath(file.path).parent]
            # Word's lock file has its mark in place of the first letters of a long name.
            if stem in beside or ("~$" in file.path and any(stem in (name[1:], name[2:]) for name in beside)):
                rulings[file.path, 0] = _COMPANION
    return rulings


def _stem(path: str) -> str:
    """What a transcript's name has in common with its recording, its `.info.json`, and an editor's files for it."""
    return fold(PurePosixPath(path).name).removeprefix(".~lock").lstrip("._~$#").partition(".")[0].rstrip("~#")
