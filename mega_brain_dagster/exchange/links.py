"""Saving a video, an episode or the latest of a feed into the inbox, through yt-dlp."""

import json
import logging
import re
import tempfile
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urljoin, urlsplit
from xml.etree.ElementTree import Element

from yt_dlp import YoutubeDL
from yt_dlp.extractor import generic
from yt_dlp.utils import DownloadError, YoutubeDLError, unsmuggle_url

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.files import replace, write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest, slugify
from mega_brain_dagster.evidence.listing import look_at_inbox
from mega_brain_dagster.sources.audio import duration_of, require_short_enough
from mega_brain_dagster.sources.inbox import SIDE_FILE_SUFFIX, side_file_of
from mega_brain_dagster.sources.limits import BASE_SECONDS, run_isolated
from mega_brain_dagster.sources.reader import read_file
from mega_brain_dagster.sources.recordings import RECORDING_SUFFIXES, is_recording

Info = Mapping[str, Any]
"""What yt-dlp knows of a video or a list, under its own names."""

_OPTIONS = {
    # The smallest video that has sound will do where there is no audio alone.
    "format": "/".join(f"{kind}[protocol~='^(http|m3u8)']" for kind in ("bestaudio", "worst")),
    **{"extract_flat": "in_playlist", "noplaylist": True, "cachedir": False, "color": "never", "noprogress": True},
    **{"retries": 2, "fragment_retries": 2, "skip_unavailable_fragments": False},
}
_CAPTION_FORMATS = ("vtt", "srt", "ttml", "json3")
_FEED_CAPTIONS = {"vtt": "vtt", "srt": "srt", "x-subrip": "srt"}
"""The suffix for each media subtype that a feed may give a transcript."""
_LANGUAGES = {"en": "en", "eng": "en", "english": "en", "pt": "pt", "por": "pt", "portuguese": "pt", "und": "und"}


@dataclass(frozen=True, slots=True)
class Added:
    """What became of one video or episode."""

    title: str
    outcome: Literal["captions", "audio", "present", "failed"]
    path: str | None = None
    """Its path in the inbox, if it is saved now."""
    reason: str | None = None


class _Downloader(YoutubeDL):  # type: ignore[misc]
    def urlopen(self, req: Any) -> Any:
        """Open a web address, and refuse any other that a page or a feed leads to."""
        if not _web_address(req if isinstance(req, str) else getattr(req, "url", None) or req.full_url):
            raise DownloadError("It leads to an address that is not http or https.")
        return super().urlopen(req)


class GenericIE(generic.GenericIE):  # type: ignore[misc]
    """yt-dlp's reader of feeds, with the captions that it leaves out. Under this name it takes that one's place."""

    def _extract_rss(self, url: str, video_id: str, doc: Element) -> Info:
        """Give each episode its `podcast:transcript` files as subtitles."""
        feed: Info = super()._extract_rss(url, video_id, doc)
        items = {file.get("url"): item for item in doc.iter("item") for file in item.findall("enclosure")}
        for entry in feed["entries"]:
            for tag in items.get(unsmuggle_url(entry["url"])[0], Element("item")).findall("{*}transcript"):
                language = (tag.get("language") or doc.findtext("channel/language") or "und").strip()
                if suffix := _FEED_CAPTIONS.get(tag.get("type", "").partition(";")[0].rpartition("/")[2].lower()):
                    with suppress(ValueError):
                        track = {"url": urljoin(url, tag.get("url", "").strip()), "ext": suffix}
                        entry.setdefault("subtitles", {}).setdefault(language, []).append(track)
        return feed


def add_link(home: Home, url: str, *, latest: int, private: bool, dry_run: bool) -> Iterator[Added]:
    """Save what a link leads to, or the `latest` entries of a list, and yield the outcome for each."""
    if not _web_address(url := url.strip()):
        raise UsageError("Only an http or https address can be added. Copy any other file into the inbox.")
    if not (home.is_new or home.inbox.is_dir()):
        raise MegaBrainError(f"The inbox {home.inbox} is missing. Mount its drive, or put it back.")
    silent = logging.Logger("yt-dlp", logging.CRITICAL)
    with _Downloader(_OPTIONS | {"logger": silent}) as downloader:
        downloader.add_info_extractor(GenericIE())
        try:
            entries = _newest_first(downloader.extract_info(url, download=False))[:latest]
        except YoutubeDLError as error:
            raise MegaBrainError(f"Nothing can be had from this address. {_cause(error)}") from None
        known = _identities_in_inbox(home)
        folder = home.inbox / ("private/links" if private else "links")
        for entry in entries:
            try:
                yield _add(home, downloader, entry, known, folder, dry_run=dry_run)
            except (YoutubeDLError, MegaBrainError) as error:
                yield Added(str(entry.get("title") or "An episode"), "failed", reason=_cause(error))


def _newest_first(info: Info | None) -> list[Info]:
    """Return the entries of a list, or a lone video. They stay as listed unless each has a time."""
    if not (entries := _flattened(info)):
        raise DownloadError("It lists no episodes.")
    is_dated = all(entry.get("timestamp") for entry in entries)
    return sorted(entries, key=lambda entry: -entry["timestamp"]) if is_dated else entries


def _flattened(info: Info | None) -> list[Info]:
    if info and "entries" in info:
        return [entry for listed in info["entries"] for entry in _flattened(listed)]
    return [info] if info else []


def _add(home: Home, downloader: Any, entry: Info, known: set[Hashable], folder: Path, *, dry_run: bool) -> Added:
    """Save one entry with its description, unless the inbox has it."""
    info, about = entry, _description(entry, entry)
    if entry.get("_type", "video") != "video" and known.isdisjoint(_identities(about)):
        info = downloader.process_ie_result(dict(entry), download=False)
        if not info or "entries" in info:
            raise DownloadError("It is a list of its own. Add it by its address.")
        about = _description(info, entry)
    if not known.isdisjoint(_identities(about)):
        return Added(about["title"], "present")
    if info.get("is_live"):
        raise DownloadError("It is still live. Add it when it has ended.")
    stem = f"{slugify(about['title'])}-{digest(about['webpage_url'] or '', about['id'] or '')[:8]}"
    captions = _captions(info)
    if dry_run:
        return Added(about["title"], "captions" if captions else "audio")
    home.create()
    # On the inbox's drive, so that the file appears there whole. Being hidden, it is never read.
    with tempfile.TemporaryDirectory(prefix=".download-", dir=home.inbox) as scratch:
        file = _fetch_captions(downloader, captions, Path(scratch)) or _fetch_audio(downloader, info, Path(scratch))
        if (target := folder / f"{stem}{file.suffix}").exists():
            return Added(about["title"], "present")
        write_file(folder / f"{stem}{SIDE_FILE_SUFFIX}", json.dumps(about, indent=2) + "\n")
        replace(file, target)
    known |= _identities(about)
    outcome: Literal["audio", "captions"] = "audio" if is_recording(file.name) else "captions"
    return Added(about["title"], outcome, target.relative_to(home.inbox).as_posix())


def _description(info: Info, entry: Info) -> dict[str, Any]:
    """Return the id, title, date and link, as in a `.info.json`. yt-dlp's own would also hold cookies."""
    is_listed = info.get("_type", "video") != "video"
    link, hidden = unsmuggle_url(info.get("url" if is_listed else "webpage_url") or "", {})
    # For a bare file, yt-dlp gives the day on which the server got it. Only a feed knows when it was published.
    dated = info if not info.get("direct") else entry if entry is not info else {}
    date = dated.get("upload_date")
    if not date and dated.get("timestamp"):
        date = datetime.fromtimestamp(dated["timestamp"], UTC).strftime("%Y%m%d")
    return {
        "id": info.get("id") or hidden.get("force_videoid"),
        "title": " ".join(str(info.get("title") or "").split()) or "Untitled",
        "upload_date": date,
        "webpage_url": _web_address(link),
    }


def _web_address(url: str) -> str | None:
    """Return an http or https address without its user and password, and None for anything else."""
    with suppress(ValueError):
        if (parts := urlsplit(url)).scheme in ("http", "https") and parts.hostname:
            return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return None


def _identities(about: Info) -> set[Hashable]:
    """Return what an episode is known by. A page may hold several, and a feed may change an episode's address."""
    name, title, date, link = (str(about.get(key) or "") for key in ("id", "title", "upload_date", "webpage_url"))
    return {
        *([link if is_recording(link) else (link, name)] if link else []),
        *([(name, title, date)] if name and date and name != title else []),
    }


def _identities_in_inbox(home: Home) -> set[Hashable]:
    """Return the identities of each file that has a `.info.json`, wherever in the inbox it was moved."""
    identities: set[Hashable] = set()
    for side in {side_file_of(home.inbox / file.path) for file in look_at_inbox(home) if not file.status}:
        with suppress(OSError, ValueError, AttributeError, RecursionError):
            identities |= _identities(json.loads(side.read_bytes())) if side else set()
    return identities


def _captions(info: Info) -> list[Info]:
    """Return the usable captions, the best first: in the spoken language, and written by a person."""
    spoken = _language(info.get("language") or "")
    # Of a site's own captions, all but those in the spoken language are its translations.
    automatic = {
        tag: tracks
        for tag, tracks in (info.get("automatic_captions") or {}).items()
        if tag.endswith("-orig") or _language(tag) == spoken
    }
    offered = [*(info.get("subtitles") or {}).items(), *automatic.items()]
    return [
        {"http_headers": info.get("http_headers"), **track}
        for tag, tracks in sorted(offered, key=lambda pair: _language(pair[0]) != spoken)
        if _language(tag)
        for suffix in _CAPTION_FORMATS
        for track in tracks
        if track.get("ext") == suffix
    ]


def _language(tag: str) -> str | None:
    return _LANGUAGES.get(re.split("[-_ ]", tag.lower())[0])


def _fetch_captions(downloader: Any, captions: list[Info], folder: Path) -> Path | None:
    """Download the first of these captions that can be had and read."""
    for number, track in enumerate(captions):
        file = folder / f"{number}.{track['ext']}"
        with suppress(YoutubeDLError, MegaBrainError, FileNotFoundError):
            if track.get("data"):
                file.write_text(track["data"], "utf-8")
            elif _web_address(track.get("url") or ""):
                downloader.dl(str(file), dict(track), subtitle=True)
            read_file(file.read_bytes(), file.suffix)
            return file
    return None


def _fetch_audio(downloader: Any, info: Info, folder: Path) -> Path:
    """Download the format that was chosen, and check that it is a recording which can be transcribed."""
    require_short_enough(info.get("duration") or 0)
    # The decoder goes by the content, so any recording's suffix will do where the server names none.
    file = folder / ("audio" + next((known for known in RECORDING_SUFFIXES if known[1:] == info["ext"]), ".mp3"))
    if not downloader.dl(str(file), dict(info))[0]:
        raise DownloadError("The download did not finish.")
    run_isolated(duration_of, file, seconds=BASE_SECONDS)
    return file


def _cause(error: Exception) -> str:
    """Return the first line of an error, without yt-dlp's prefixes and its advice to report a bug."""
    said = str(error).partition("\n")[0].partition("; please report")[0].partition(" (caused by")[0]
    return re.sub(r"^(?:ERROR: ?)+\s*(?:\[\w+\] (?:\S*: )?)?", "", said).strip().rstrip(".") + "."
