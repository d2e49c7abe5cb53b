"""The export of one layer of the registry, which is made aside, audited, and only then handed over."""

import dataclasses
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.files import aside, load_versioned, replace, save_versioned
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK, Layer
from mega_brain_dagster.core.text import count_of, digest
from mega_brain_dagster.documents.writer import write_folder
from mega_brain_dagster.evidence.segments import rows_with
from mega_brain_dagster.exchange.registry_file import FILE_NAME, registry_json
from mega_brain_dagster.pipeline import outdated_assets
from mega_brain_dagster.privacy.audits import keys_in
from mega_brain_dagster.privacy.scope import place_of
from mega_brain_dagster.privacy.screen import Screen
from mega_brain_dagster.registry.build import stored_inputs
from mega_brain_dagster.registry.database import Registry, open_registry, registry_tables
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.insights import read_insights
from mega_brain_dagster.registry.picks import without_excluded
from mega_brain_dagster.registry.publisher import trial_registry
from mega_brain_dagster.registry.queries import to_csv

_SHOWN = 10
_WITHHELD = "(withheld: it holds a secret or an excluded passage)"
# A chunk with a secret is never quoted, but these columns repeat a source's words outside its chunks.
_FREE_TEXT = {
    "sources": ("title", "url"),
    "chunks": ("heading",),
    "quotes": ("context",),
    "insight_quotes": ("context",),
}


@dataclass(frozen=True, slots=True)
class Exported:
    """What an export wrote or, in a dry run, would write."""

    folder: Path
    layer: Layer
    sources: int
    entities: int
    files: Sequence[str]
    removed: Sequence[str]
    """The files of an earlier export that this one lacks."""


def export_registry(home: Home, folder: Path, layer: Layer = "L2", *, dry_run: bool = False) -> Exported:
    """Write a layer's tables and ENTITY-REGISTRY.json to a folder. L1 and L3 get documents and a report too."""
    folder = folder.expanduser().resolve()
    earlier = earlier_export(home, folder)
    with open_registry(home, private=True) as whole, tempfile.TemporaryDirectory(prefix="mega-brain-") as place:
        # A file that was made private since the last run is still shared in what is published.
        if layer != "L3" and (reason := outdated_assets(home).get("entity_registry")):
            raise MegaBrainError(f"{reason} The published layers may be out of date. Run `mega-brain run` first.")
        draft = Path(place)
        with _build(home, layer) as registry:
            _write(registry, draft, layer)
            sources = registry.value("SELECT count(*) FROM sources WHERE status = 'indexed'")
            entities = registry.value("SELECT count(*) FROM entities")
        files = sorted(path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file())
        if layer != "L3" and (findings := _audit(home, layer, draft, files)):
            head = (
                f"The {layer} export failed its audit with {count_of(len(findings), 'finding')}, and was not written."
            )
            remedy = "Take that text out of its source or template, or undo the import that brought it."
            raise MegaBrainError("\n".join([head, *findings[:_SHOWN], remedy]))
        if not dry_run:
            hand_over(home, draft, folder, layer, whole.facts.policy_version)
    return Exported(folder, layer, sources, entities, [*files, MANIFEST], sorted(earlier.keys() - set(files)))


def _build(home: Home, layer: Layer) -> AbstractContextManager[Registry]:
    """Open the build of one layer. That of L1 is made for the export, and is gone afterwards."""
    if layer == "L1":
        return trial_registry(home, dataclasses.replace(stored_inputs(home), ceiling="L1"))
    return open_registry(home, private=layer == "L3")


def _write(registry: Registry, folder: Path, layer: Layer) -> None:
    """Write all files of an export into a draft folder, without secrets and excluded passages."""
    exclusions = Exclusions.of(registry.home)
    standing = {insight.insight_id for insight in read_insights(registry)}
    for name in registry_tables():
        table = registry.connection.sql(f"FROM {name}").to_arrow_table()
        if name == "quotes" and exclusions:
            table = pa.Table.from_pylist(without_excluded(registry, table.to_pylist()), table.schema)
        if "insight_id" in table.column_names:
            table = rows_with(table, "insight_id", standing)
        for column in _FREE_TEXT.get(name, ()):
            table = table.set_column(table.column_names.index(column), column, _withheld(table[column], exclusions))
        pq.write_table(table, folder / f"{name}.parquet")
        (folder / f"{name}.csv").write_bytes(to_csv(table.to_pandas(types_mapper=pd.ArrowDtype)).encode())
    (folder / FILE_NAME).write_bytes(registry_json(registry).encode())
    if layer != "L2":
        write_folder(registry, folder)
    if layer == "L3":
        (folder / ".gitignore").write_bytes(b"# This export is private (L3).\n*\n")


def _withheld(column: pa.ChunkedArray, exclusions: Exclusions) -> pa.ChunkedArray:
    """Return a column with a notice in place of each text that holds a secret or an excluded passage."""
    texts = [
        text for text in column.drop_null().unique().to_pylist() if keys_in(text) or exclusions.cover_context(text)
    ]
    return pc.if_else(pc.is_in(column, pa.array(texts, column.type)), pa.scalar(_WITHHELD, column.type), column)


def _audit(home: Home, layer: Layer, folder: Path, files: Sequence[str]) -> list[str]:
    """Return the secrets and private words in a draft. Each Parquet file holds the same values as its CSV."""
    screen = Screen(home, layer)
    texts = ({name: (folder / name).read_text("utf-8")} for name in files if not name.endswith(".parquet"))
    found = [finding for text in texts for finding in screen.findings(text, excluded=False)]
    return [f"{place_of(finding.path, finding.line)}: {finding.fault}" for finding in found]


MANIFEST = "mega-brain-export.json"
_FORMAT_VERSION = 1
_FOREIGN_SHOWN = 3
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def earlier_export(home: Home, folder: Path) -> dict[str, str]:
    """Return the hash of each file of the export in a folder. Raise if the folder holds anything else."""
    own = (home.inbox, home.evidence, home.agents, home.dossiers, home.config, home.tasks, home.memory, home.logs)
    if home.root.is_relative_to(folder) or any(folder.is_relative_to(place.resolve()) for place in own):
        raise UsageError(f"{folder} is one of the home's own folders, or holds them. Give a new folder.")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give a new or empty folder.")
    listed, present = _listed(folder), _files(folder)
    if foreign := [name for name, hashed in present.items() if hashed not in listed.get(name, ())]:
        raise MegaBrainError(
            f"{folder} holds {count_of(len(foreign), 'file')} that no export wrote, or that changed since: "
            f"{', '.join(foreign[:_FOREIGN_SHOWN])}{', ...' if len(foreign) > _FOREIGN_SHOWN else ''}. "
            "Nothing was changed. Move that away, or give a new folder."
        )
    return present


def hand_over(home: Home, draft: Path, folder: Path, layer: Layer, policy_version: str) -> None:
    """Replace the earlier export with the draft. After a kill, the next export knows the files of both."""
    old, new = earlier_export(home, folder), _files(draft)
    if (folder / ".git").exists() and layer == "L3":
        raise UsageError(f"{folder} is a git repository, and this export is private. Give another folder.")
    both = {name: [side[name] for side in (old, new) if name in side] for name in old.keys() | new.keys()}
    _write_manifest(folder, both, None, policy_version)
    for name in sorted(old.keys() - new.keys(), reverse=True):
        (folder / name).unlink()
        for parent in list(Path(name).parents)[:-1]:
            if not any((folder / parent).iterdir()):
                (folder / parent).rmdir()
    for name in (name for name, hashed in new.items() if old.get(name) != hashed):
        replace(Path(shutil.copyfile(draft / name, aside(folder / name))), folder / name)
    for leftover in folder.rglob(".*.partial"):
        leftover.unlink()
    _write_manifest(folder, {name: [hashed] for name, hashed in new.items()}, layer, policy_version)


def _files(folder: Path) -> dict[str, str]:
    """Return the hash of each file in a folder, without `.git`. A link is never ours, and is not followed."""
    paths = (path for top in folder.glob("*") if top.name != ".git" for path in (top, *top.rglob("*")))
    return {
        path.relative_to(folder).as_posix(): digest(path.read_bytes()) if _is_plain(path) else "not a file"
        for path in sorted(paths)
        if (path.is_symlink() or not path.is_dir())
        and not (path == folder / MANIFEST or path.name in _LITTER or path.match(".*.partial"))
    }


def _is_plain(path: Path) -> bool:
    """Tell whether a path is an ordinary file, and no link."""
    return path.is_file() and not path.is_symlink()


def _listed(folder: Path) -> dict[str, list[str]]:
    """Read the hashes that the folder's manifest allows for each file."""
    path = folder / MANIFEST
    files = load_versioned(path, _FORMAT_VERSION, lambda content: {k: list(v) for k, v in content["files"].items()})
    if files is None and path.exists():
        raise MegaBrainError(f"{path} is damaged. Delete the folder, or give a new one.")
    return files or {}


def _write_manifest(folder: Path, files: Mapping[str, list[str]], layer: Layer | None, policy_version: str) -> None:
    """Write the list of an export's files with their hashes. An unfinished export has no layer."""
    facts = {"mark": GENERATED_MARK, "layer": layer, "policy_version": policy_version}
    save_versioned(folder / MANIFEST, _FORMAT_VERSION, facts | {"files": dict(sorted(files.items()))}, indent=2)
