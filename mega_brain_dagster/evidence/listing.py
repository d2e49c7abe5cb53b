"""What the inbox holds, and the key of each file's content."""

import time

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import InboxFile
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.evidence.manifest import Listing, load_listing
from mega_brain_dagster.evidence.recordings import with_transcripts
from mega_brain_dagster.sources.inbox import fetch_listed, unfetched, walk_inbox
from mega_brain_dagster.sources.source_config import load_source_config

# Some file systems keep times to two seconds, so a file this young could change again under the same stamp.
_COARSEST_CLOCK_NS = 2_000_000_000


def look_at_inbox(home: Home) -> list[InboxFile]:
    """List the files from their names, times and entries in `config/sources.yaml`, without reading any."""
    config = load_source_config(home)
    files = walk_inbox(home.inbox, follow_links=load_settings(home).inbox.follow_links)
    return [
        file._replace(entry=entry, stamp=f"{file.stamp}+{digest(entry)}")
        if not file.status and (entry := config.entry_for(file.path))
        else file
        for file in files
    ]


def source_config_warnings(home: Home) -> list[str]:
    """Return a warning for each pattern in `config/sources.yaml` that matches no file."""
    config = load_source_config(home)
    paths = [file.path for file in look_at_inbox(home)] if config.entries else []
    return [
        f"In config/sources.yaml, {pattern} matches no file. Mend or delete it." for pattern in config.unmatched(paths)
    ]


def hash_inbox(home: Home) -> Listing:
    """List the files with their keys. Only those whose stamp has changed since the stored listing are read."""
    settled = time.time_ns() - _COARSEST_CLOCK_NS
    earlier = load_listing(home)
    keys = {(file.path, file.stamp): file.key for file in earlier.files if file.key} if earlier else {}
    files = look_at_inbox(home)
    recordings = {file.path: file for file in with_transcripts(home, files, earlier.files if earlier else ())}
    files = [recordings.get(file.path, file) for file in files]
    files = [f if f.status else _keyed(home, f, keys.get((f.path, f.stamp))) for f in files]
    return Listing.of([f._replace(stamp="") if _changed_at(f) > settled else f for f in files])


def has_unnoticed_edits(home: Home) -> bool:
    """Tell whether a file's content has changed although its stamp has not. This reads every file."""
    listed = {(file.path, file.stamp): file.key for file in earlier.files} if (earlier := load_listing(home)) else {}
    same_stamp = ((file, key) for file in look_at_inbox(home) if (key := listed.get((file.path, file.stamp))))
    return any(_keyed(home, file, None).key not in (key, None) for file, key in same_stamp)


def _keyed(home: Home, file: InboxFile, known_key: str | None) -> InboxFile:
    try:
        return file._replace(key=known_key or fetch_listed(home, file).key)
    except OSError as error:
        return unfetched(file, error)


def _changed_at(file: InboxFile) -> int:
    """Return the later of a file's two times, since on Windows st_ctime is that of its creation."""
    return max((int(at) for stamp in file.stamp.split("+") for at in stamp.split(":")[1:]), default=0)
