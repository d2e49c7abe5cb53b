"""The title, date and link that the registry shows for each source, once all sources are compared."""

import json
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.registry.quotes import is_video_id, video_id
from mega_brain_dagster.sources.notes import with_path
from mega_brain_dagster.sources.pieces import is_generic_title
from mega_brain_dagster.sources.trust import DESCRIPTION, withholding


class Claim(NamedTuple):
    """What one source declares about itself."""

    path: str
    evidence: Row
    """Its title, date, url and warnings. Empty for a file that was not read."""
    entry: str
    """Its entry in `config/sources.yaml`, as JSON, or ""."""
    work: str
    """The same for the copies and versions of one text."""
    is_indexed: bool


class Description(NamedTuple):
    """What is shown of one source."""

    title: str
    date: str | None
    url: str | None
    warnings: list[str]


def describe_sources(claims: Sequence[Claim]) -> Iterator[Description]:
    """Yield each source's description, which is withheld if its video's id is invalid or another text claims it too."""
    by_video: dict[str | None, dict[str, str]] = {}
    for claim in sorted((claim for claim in claims if claim.is_indexed), key=lambda claim: claim.path):
        by_video.setdefault(video_id(claim.evidence.get("url")), {}).setdefault(claim.work, claim.path)
    for claim in claims:
        shown = {name: claim.evidence.get(name) for name in DESCRIPTION.values()}
        warnings = list(claim.evidence.get("warnings") or ())
        settled = json.loads(claim.entry or "{}")
        video = video_id(shown["url"])
        if video is not None and "link" not in settled and (doubt := _doubt(claim, video, by_video.get(video, {}))):
            shown |= {name: None for key, name in DESCRIPTION.items() if key not in settled}
            warnings += withholding(doubt, settled)
        title = shown["title"] or _title_from_path(claim.path)
        yield Description(title, shown["date"], shown["url"], [with_path(warning, claim.path) for warning in warnings])


def _doubt(claim: Claim, video: str, claimants: dict[str, str]) -> str | None:
    if not is_video_id(video):
        return "Its video link has no valid id"
    rival = next((path for work, path in claimants.items() if work != claim.work and path != claim.path), None)
    return rival and f"{rival} has other words and declares the same video"


def _title_from_path(path: str) -> str:
    """Return the file's name, or the nearest folder's where that name says as little as "transcript"."""
    file = PurePosixPath(path)
    return next((name for name in (file.stem, *file.parent.parts[::-1]) if not is_generic_title(name)), file.stem)
