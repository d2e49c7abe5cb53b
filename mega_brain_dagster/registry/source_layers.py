"""The layer of each source, from the rules, its own mark, and the rest of the inbox."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import LAYER_NAMES, Layer
from mega_brain_dagster.core.text import count_of, fold
from mega_brain_dagster.registry.build import Build, stored_inputs
from mega_brain_dagster.registry.database import NoRegistryError, open_registry
from mega_brain_dagster.registry.layers import LayerRules, Ruling, nearly_matches
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.sources.inbox import fetch
from mega_brain_dagster.sources.layer_marks import HELD_BACK
from mega_brain_dagster.sources.reader import Unreadable, read_file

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


_NAMING = "`mega-brain sources --private` gives the names and the reasons."


@dataclass(frozen=True, slots=True)
class FileLayer:
    path: str
    layer: Layer
    rule: str


def explain_layer(home: Home, name: str, *, private: bool = False) -> FileLayer | None:
    """The layer of the inbox file that `name` means, or None. Without `private`, a private one needs its whole path."""
    given = Path(name).absolute()
    typed = given.relative_to(home.inbox).as_posix() if given.is_relative_to(home.inbox) else name.replace("\\", "/")
    wanted = {fold(typed), fold(typed).removeprefix("./").removeprefix("inbox/")}
    with open_registry(home, private=True) as whole, open_registry(home, private=private) as shown:
        paths = {path for path in whole.column("SELECT path FROM sources") if fold(path) in wanted} or {
            path for path in shown.column("SELECT path FROM sources") if fold(PurePosixPath(path).name) in wanted
        }
    if len(paths) > 1 and typed not in paths:
        raise UsageError(f"{count_of(len(paths), 'file')} have the name {name}. Give the path from the inbox.")
    if not paths:
        if PurePosixPath(typed).suffix and (home.inbox / typed.removeprefix("inbox/")).is_file():
            raise MegaBrainError(f"{name} is not in the registry. If it is in the inbox, run `mega-brain run` first.")
        return None
    path = typed if typed in paths else min(paths)
    with Build(home, stored_inputs(home), keep=False) as build:
        rulings = [ruling for (other, _), ruling in file_layers(build).items() if other == path]
    return FileLayer(path, *max(rulings)) if rulings else None


def layer_warnings(home: Home, *, private: bool = False) -> list[str]:
    """What is in doubt about the published layers. Without `private`, private files are counted and not named."""
    with open_registry(home, private=True) as registry:
        sources = registry.rows("SELECT path, status, layer, warnings FROM sources ORDER BY path")
    found = list(rule_warnings(load_policy(home).layers, sources, private=private))
    unread = sum(row["layer"] == "L3" and row["status"] in ("failed", "skipped") for row in sources)
    return [*found, f"Not read: {count_of(unread, 'private file')}. {_NAMING}"] if unread and not private else found


def rule_warnings(rules: LayerRules, sources: Sequence[Row], *, private: bool = False) -> Iterator[str]:
    """Patterns that match nothing, and marks that are not understood. `sources` are rows of that table."""
    paths = {row["path"] for row in sources}
    for layer, pattern in rules.unmatched(paths):
        near = layer == "L3" and sum(nearly_matches(pattern, path) for path in paths)
        held = f" It seems meant for {count_of(near, 'file')}, held back as private." if near else ""
        named = f"the {LAYER_NAMES[layer]} pattern {pattern}"
        yield f"In config/layers.yaml, {named} matches no file.{held} Mend or delete it."
    doubts = {row["path"]: warning for row in sources for warning in row["warnings"] if HELD_BACK in warning}
    if private:
        yield from (f"{path}: {warning}" for path, warning in doubts.items())
    elif doubts:
        yield f"Held back as private, for a layer mark that is in doubt: {count_of(len(doubts), 'file')}. {_NAMING}"


def shared_paths(home: Home, paths: Sequence[str]) -> set[str]:
    """Those of these paths that may be named before a run. A file is read for its mark; one that is gone was shared."""
    rules, published = load_policy(home).layers, set()
    with suppress(NoRegistryError), open_registry(home) as registry:
        published = set(registry.column("SELECT path FROM sources"))
    present = [path.relative_to(home.inbox).as_posix() for path in home.inbox.rglob("*")]
    missed = [pattern for layer, pattern in rules.unmatched(present) if layer == "L3"]
    return {
        path
        for path in paths
        if not any(nearly_matches(pattern, path) for pattern in missed)
        and rules.layer_of(path, _declared(home, path, otherwise="L2" if path in published else "L3")) != "L3"
    }


def _declared(home: Home, path: str, *, otherwise: Layer) -> Layer | None:
    try:
        content = fetch(home.inbox, path)
        sources = read_file(content.data, content.suffix, content.side_file)
    except OSError:
        return otherwise
    except Unreadable as refusal:
        return refusal.layer
    return max(filter(None, (source.layer for source in sources)), default=None)
