"""The guard against input that has vanished, as on a drive that is not mounted, and that no person deleted."""

import os
from collections.abc import Sequence
from contextlib import suppress

from mega_brain_dagster.core.errors import ConfigError, MegaBrainError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import GENERATED_MARK, InboxFile
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.evidence.listing import look_at_inbox
from mega_brain_dagster.evidence.manifest import load_manifest
from mega_brain_dagster.registry.database import NoRegistryError, Registry
from mega_brain_dagster.registry.journal import missing_decisions

_FEWEST_TO_DOUBT = 20
"""An inbox of fewer sources may well be emptied by hand."""


def find_losses(home: Home, *, sources_accepted: bool = False) -> list[str]:
    """Describe what seems to have vanished from the inbox and the journal, each with the way to go on."""
    losses = [missing_decisions(home)]
    if not sources_accepted:
        with suppress(ConfigError):  # The scan reports it, and then looks for a loss itself.
            losses.append(missing_sources(home, look_at_inbox(home)))
    return list(filter(None, losses))


def refuse_losses(home: Home, *, sources_accepted: bool = False) -> None:
    """Raise if the inbox or the journal seems to have vanished."""
    if losses := find_losses(home, sources_accepted=sources_accepted):
        raise MegaBrainError("\n".join(losses))


def missing_sources(home: Home, files: Sequence[InboxFile]) -> str | None:
    """Say why these files cannot be taken for the whole inbox. Return None if they can."""
    empty = all(file.status and not file.recording for file in files)
    unopened = [file.path for file in files if file.status and _is_out_of_reach(home, file)]
    if not (empty or unopened):
        return None
    earlier = _earlier_sources(home)
    if not home.inbox.is_dir():
        # A clone of a home has neither registry nor evidence, but its documents came from sources.
        if earlier or (earlier is None and _has_generated_documents(home)):
            return _describe(f"The inbox {home.inbox} is missing", earlier)
    elif earlier and empty and len(earlier) >= _FEWEST_TO_DOUBT:
        return _describe(f"The inbox {home.inbox} is empty of files that can be read", earlier)
    for folder in unopened:
        if held := [path for path in earlier or () if path.startswith(f"{folder}/")]:
            named = f"The folder {home.inbox / folder}" if _was_shared(home, held) else "A private folder of the inbox"
            return _describe(f"{named} cannot be opened", held)
    return None


def _has_generated_documents(home: Home) -> bool:
    """Tell whether the home has a document that we wrote, and that therefore came from sources."""
    paths = (*home.agents.glob("*.md"), *home.dossiers.glob("*/*.md"))
    return any(GENERATED_MARK.encode() in path.read_bytes() for path in paths if path.is_file())


def _was_shared(home: Home, paths: Sequence[str]) -> bool:
    """Tell whether the shared build has a source at any of these paths."""
    with suppress(NoRegistryError), Registry(home, home.registry, shared=True, any_release=True) as registry:
        return not set(paths).isdisjoint(registry.column("SELECT path FROM sources"))
    return False


def _is_out_of_reach(home: Home, file: InboxFile) -> bool:
    """Tell whether an entry may be a folder that could not be listed, or a link to one that is gone."""
    return (file.status == "failed" and not file.size) or not os.access(home.inbox / file.path, os.F_OK)


def _earlier_sources(home: Home) -> list[str] | None:
    """Return the paths of the sources that were last published, or else scanned. None if neither is known."""
    with suppress(NoRegistryError), Registry(home, home.registry, any_release=True) as registry:
        return registry.column("SELECT path FROM sources WHERE status IN ('indexed', 'duplicate')")
    manifest = load_manifest(home)
    return [file.path for file in manifest.listing.files if file.key] if manifest and manifest.listing else None


def _describe(cause: str, held: Sequence[str] | None) -> str:
    """Return the message for a loss: its cause, how many sources it takes, and how to go on."""
    return (
        f"{cause}, but it held {count_of(len(held), 'source') if held else 'sources'}, so nothing was changed. "
        "Mount its drive, or put it back. If you mean to drop them and retire their documents, confirm that with "
        "`mega-brain run --accept-missing-sources`."
    )
