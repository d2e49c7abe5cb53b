"""The layers of a build's sources, and what the user is told of them: the rule behind each, and what is in doubt."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from mega_brain_dagster.core.database import Row, borrow
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import LAYER_NAMES, Layer
from mega_brain_dagster.core.text import count_of, fold
from mega_brain_dagster.evidence.listing import hash_inbox
from mega_brain_dagster.registry.database import NoRegistryError, open_registry
from mega_brain_dagster.registry.gate import read_sources
from mega_brain_dagster.registry.layers import LayerRules, Ruling, SourcePlace, nearly_matches, source_rulings
from mega_brain_dagster.registry.policy import load_policy
from mega_brain_dagster.registry.private_record import were_private
from mega_brain_dagster.sources.layer_marks import HELD_BACK

if TYPE_CHECKING:
    from mega_brain_dagster.registry.build import Build


def file_layers(build: "Build") -> dict[SourcePlace, Ruling]:
    """Return the ruling on each source in a build's inbox, whatever the build's ceiling."""
    return source_rulings(build.connection, build.inputs.policy.layers, build.inputs.listing.files)


_TO_SHARE = "A `team` pattern in config/layers.yaml shares one that is held back for its name or as a copy."
_NAMING = "`mega-brain sources --private` gives the names and the reasons."


@dataclass(frozen=True, slots=True)
class FileLayer:
    """The layer of one inbox file, with the rule that set it."""

    path: str
    layer: Layer
    rule: str


def explain_layer(home: Home, name: str, *, private: bool = False) -> FileLayer | None:
    """Return the layer of the inbox file that `name` means, or None.

    Without `private`, a private file is found only by its whole path.
    """
    from mega_brain_dagster.registry.build import Build, stored_inputs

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
    with Build(home, stored_inputs(home)) as build:
        rulings = [ruling for (other, _), ruling in file_layers(build).items() if other == path]
    return FileLayer(path, *max(rulings)[:2]) if rulings else None


def layer_warnings(home: Home, *, private: bool = False) -> list[str]:
    """Say what is in doubt about the published layers. Without `private`, private files are only counted."""
    with open_registry(home, private=True) as registry:
        sources = registry.rows("SELECT path, status, layer, warnings FROM sources ORDER BY path")
    found = list(rule_warnings(load_policy(home).layers, sources, private=private))
    unread = sum(row["layer"] == "L3" and row["status"] in ("failed", "skipped") for row in sources)
    return [*found, f"Not read: {count_of(unread, 'private file')}. {_NAMING}"] if unread and not private else found


def rule_warnings(rules: LayerRules, sources: Sequence[Row], *, private: bool = False) -> Iterator[str]:
    """Yield a warning for each pattern that matches nothing, and for the sources that are held back in doubt."""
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
        held = count_of(len(doubts), "file")
        yield f"Held back as private, for a name, a mark or text that looks private: {held}. {_NAMING} {_TO_SHARE}"


def shared_paths(home: Home, paths: Sequence[str]) -> set[str]:
    """Return those of these inbox paths that may be named before a run.

    Each file is read for its mark and its text. One that is gone may be named if it was published as shared.
    """
    rules, published = load_policy(home).layers, set()
    with suppress(NoRegistryError), open_registry(home) as registry:
        published = set(registry.column("SELECT path FROM sources"))
    files = {file.path: file for file in hash_inbox(home).files}
    present = [files[path]._replace(key=path) for path in paths if path in files]
    others = [files[path]._replace(key=None) for path in files.keys() - set(paths)]
    with borrow() as evidence:
        read_sources(evidence, home, [file for file in present if not file.status])
        rulings = source_rulings(evidence, rules, [*present, *others])
        private = {path for (path, _), ruling in rulings.items() if ruling.layer == "L3"}
        private |= were_private(home, evidence, present, rulings)
    return {path for path in paths if path not in private and (path in files or path in published)}
