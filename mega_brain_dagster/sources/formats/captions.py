"""Caption files: SRT, WebVTT, SBV and XML. They are read leniently, as real exports break each standard."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from mega_brain_dagster.core.records import TRANSCRIBED, Source
from mega_brain_dagster.sources.formats.archive import attribute, parse_xml
from mega_brain_dagster.sources.labels import LONGEST_LABEL, Likeness, read_label, speaker_name
from mega_brain_dagster.sources.limits import Unreadable
from mega_brain_dagster.sources.metadata import describe, split_front_matter
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import Join, Piece, clean, make_chunks
from mega_brain_dagster.sources.recordings import require_known_format
from mega_brain_dagster.sources.records import Record, RecordFile, read_records
from mega_brain_dagster.sources.rows import Cue, caption_chunks
from mega_brain_dagster.sources.times import parse_seconds

_TIME = r"(?:\d{1,4}:)?\d{1,4}:\d{1,2}(?:[.,:]\d{1,9})?"
_TIMING = re.compile(rf"\s*+({_TIME})(?:\s*+(?:-{{1,2}}|[–—]) ?>\s*+\d|(?<=\.\d{{3}}),{_TIME}\s*+$)")
_BROKEN_TIMING = re.compile(r"\s*+\S{0,20}\d:\S{0,20}\s*+-->")
_NAME_AFTER_TIMING = re.compile(r"\d \[([^\[\]]{1,60})\]\s*+$")
_TEAMS_TIME = re.compile(r"(\d:\d\d?:\d\d?)\.(\d\d?)")
_NOT_SPEECH = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VTT_BLOCK = re.compile(r"^(?:NOTE|STYLE|REGION|WEBVTT)\b.*+(?:\n(?!.*-->).++)*+", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_MARKUP = re.compile(
    r"<r[tp](?:[.\s][^<>]*+)?>[^<]*+|</?(?:[biucsv]|font|lang|ruby|r[tp]|span|br)(?:[.\s][^<>]*+)?/?>|<\d[\d:.]*+>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,30};")
_ROOT = re.compile(r"<(?:\w++:)?(?:tt|timedtext|transcript)[\s>]")
_SPEAKER = re.compile(r"[<\s](?:\w++:)?(?:speaker|who|falante)(?:[-_]?(?:id|name))?(?:=|[>/]| \w++=)", re.IGNORECASE)
_COUNT = re.compile(r"([\d.]{1,20})(ms|t|f)")


def read_subtitles(text: str, notes: Notes) -> list[Source]:
    """Return the one source in an SRT, WebVTT or SBV file."""
    fields, warnings, body = split_front_matter(text)
    is_vtt = body.lstrip().startswith("WEBVTT")
    cues = read_cues(body.split("\n"))
    if not cues and not is_vtt:
        raise Unreadable("No timed captions were found. If the file is plain text, give it the extension .txt.")
    notes.leave_out("markup", "\n".join(_VTT_BLOCK.findall(body)) if is_vtt else "")
    source = Source(caption_chunks(cues, notes, fields), "vtt" if is_vtt else "srt")
    return [describe(notes.onto(source), fields, warnings)]


def read_transcribed(text: str, notes: Notes) -> list[Source]:
    """Return the one source in the stored transcript of a recording.

    Speakers are not inferred as in other captions: a name that opens a line was said, unless the user made it a label.
    """
    require_known_format(text)
    notes.leave_out("markup", "\n".join(_VTT_BLOCK.findall(text)))
    pieces, speaker = [], notes.settled.speaker
    for cue in read_cues(text.split("\n")):
        for voice, said in cue.lines:
            label, colon, rest = said.partition(": ")
            if not voice and colon and read_label(label[:LONGEST_LABEL]).likeness >= Likeness.NAME_SHAPED:
                voice, said = speaker_name(label), rest
            speaker = notes.settled.person(voice) if voice else speaker
            pieces.append(Piece(said, Join.SPACE, cue.line, None, speaker, cue.start_seconds))
    return [notes.onto(Source(make_chunks(pieces), TRANSCRIBED))]


def has_cues(lines: Sequence[str]) -> bool:
    """Return whether a text opens as captions do, whatever its file is called."""
    opening = [line for line in lines[:50] if line.strip()][:4]
    return any(line.startswith("WEBVTT") or _TIMING.match(line) for line in opening[:2]) or (
        any(map(_TIMING.match, opening)) and sum(bool(_TIMING.match(line)) for line in lines[:50]) > 2
    )


def read_cues(lines: Sequence[str]) -> list[Cue]:
    """Return the cues in the lines of SRT, WebVTT or SBV, without their ids and markup."""
    starts = [index for index, line in enumerate(lines) if _TIMING.match(line) or _BROKEN_TIMING.match(line)]
    cues = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        body = _without_next_id(lines[start + 1 : end]) if end < len(lines) else lines[start + 1 :]
        timing = _TIMING.match(lines[start])
        named = _NAME_AFTER_TIMING.search(lines[start]) if "[" in lines[start] else None
        said = tuple((voice or (named and speaker_name(named[1])), text) for voice, text in _speech(body))
        cues.append(Cue(said, _seconds(timing[1]) if timing else None, start + 2))
    return _with_name_lines(cues)


def _seconds(time: str) -> float | None:
    # Teams pads nothing: 0:0:2.90 is 2 seconds and 90 milliseconds.
    if unpadded := _TEAMS_TIME.fullmatch(time):
        time = f"{unpadded[1]}.{unpadded[2]:0>3}"
    return parse_seconds(time)


def _without_next_id(lines: Sequence[str]) -> Sequence[str]:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if not filled:
        return ()
    last = filled[-1]
    apart, touches_timing = last > 0 and not lines[last - 1].strip(), last == len(lines) - 1
    if lines[last].strip().isdecimal():
        is_id = (apart and (touches_timing or len(filled) > 1)) or (touches_timing and len(filled) > 1)
    else:
        is_id = apart and touches_timing
    return lines[:last] if is_id else lines


def _speech(lines: Sequence[str]) -> Iterator[tuple[str | None, str]]:
    after_blank = skipping = False
    for line in lines:
        skipping = bool(line) and (skipping or (after_blank and bool(_NOT_SPEECH.match(line))))
        after_blank = not line
        if skipping:
            continue
        untagged, *voices = _VOICE.split(line)
        for voice, said in [("", untagged), *zip(voices[::2], voices[1::2], strict=True)]:
            text = clean(_unescape(_MARKUP.sub(lambda tag: " " * tag[0].lower().startswith("<br"), said)))
            if text or voice:
                yield speaker_name(_unescape(voice)) or None, text


def _unescape(text: str) -> str:
    """Replace whole entities only: `html.unescape` alone would turn "R&D&notes" into "R&D¬es"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _with_name_lines(cues: list[Cue]) -> list[Cue]:
    """Take each cue's first line as its speaker, where most cues open with a name as those of Teams do."""
    whole = [cue for cue in cues if len(cue.lines) > 1]
    if not whole or len(whole) < 0.8 * len(cues):
        return cues
    firsts = [cue.lines[0][1][:LONGEST_LABEL] for cue in whole if not cue.lines[0][0]]
    named = sum(
        first[-1] not in ".,?!"
        and ":" not in first
        and (read_label(first).likeness >= Likeness.NAME_SHAPED or (" " in first and first.istitle()))
        for first in firsts
    )
    few = len(set(firsts)) <= len(whole) / 2 or all(" " in first and first.istitle() for first in firsts)
    if named <= len(whole) / 2 or not few:
        return cues
    return [
        cue._replace(lines=tuple((speaker_name(cue.lines[0][1]), text) for _, text in cue.lines[1:]))
        if len(cue.lines) > 1
        else cue
        for cue in cues
    ]


def read_xml(text: str, notes: Notes) -> list[Source]:
    """Return the captions of TTML or YouTube's XML, or the turns of other XML that names speakers."""
    other = Unreadable("This XML holds no captions, and other XML is not read. Save it as text.", "skipped")
    if not (_ROOT.search(text, 0, 2000) or _SPEAKER.search(text, 0, 20_000)):
        raise other
    try:
        root = parse_xml(io.StringIO(text.lstrip()))
    except ParseError as error:
        raise Unreadable(f"The XML is broken ({error}). Export or download it again.") from None
    has_records = root.tag != "tt" and _SPEAKER.search(text, 0, 20_000)
    if has_records and (sources := read_records(RecordFile([Record(_as_record(root), None)], "xml"), notes)):
        return sources
    if not _ROOT.search(text, 0, 2000):
        raise other
    names = {attribute(agent, "id"): clean(agent.findtext("name") or "") for agent in root.iter("agent")}
    cues = []
    for element, agent, start in _captions(root, root, "", None):
        speaker = speaker_name(names.get(agent) or agent) or None
        # YouTube escapes its text twice.
        said = html.unescape(_text(element)) if root.tag != "tt" else _text(element)
        lines = filter(None, map(clean, said.split("\u2028" if root.tag == "tt" else "\n")))
        cues.append(Cue(tuple((speaker, line) for line in lines), start))
    return [notes.onto(Source(caption_chunks(cues, notes), "ttml"))]


def _as_record(element: Element) -> dict[str, Any]:
    """Return an element as JSON would give it. A child is a field if it is a lone text or a speaker, else a list."""
    record: dict[str, Any] = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    if own := clean(" ".join([element.text or "", *(child.tail or "" for child in element)])):
        record["name" if _SPEAKER.match(f"<{element.tag}>") else "text"] = own
    counts = Counter(child.tag for child in element)
    for child in element:
        if counts[child.tag] == 1 and not (len(child) or child.attrib):
            record[child.tag] = child.text
        elif counts[child.tag] == 1 and _SPEAKER.match(f"<{child.tag}>"):
            record[child.tag] = _as_record(child)
        elif isinstance(listed := record.setdefault(child.tag, []), list):
            listed.append(_as_record(child))
    return record


def _captions(
    element: Element, root: Element, agent: str, start: float | None
) -> Iterator[tuple[Element, str, float | None]]:
    """Yield each caption with its speaker, which it may inherit, and its start, counted from its parent's."""
    agent = attribute(element, "agent") or agent
    if (own := _start(element, root)) is not None:
        start = round(own + (start or 0), 3)
    if element.tag in ("p", "text"):
        yield element, agent or attribute(element.find("span"), "agent"), start
    else:
        for child in element:
            yield from _captions(child, root, agent, start)


def _text(element: Element) -> str:
    if element.tag == "metadata" or attribute(element, "ruby") in ("text", "textContainer", "delimiter"):
        return ""
    own = "\u2028" if element.tag == "br" else element.text or ""
    return own + "".join(_text(child) + (child.tail or "") for child in element)


def _start(element: Element, root: Element) -> float | None:
    given = f"{element.get('t')}ms" if element.get("t") else element.get("begin") or element.get("start") or ""
    if not (count := _COUNT.fullmatch(given)):
        return parse_seconds(given)
    rates = {"ms": "1000", "t": attribute(root, "tickRate") or "1", "f": attribute(root, "frameRate") or "30"}
    rate = rates[count[2]][:12]
    whole = count[1].partition(".")[0]
    return parse_seconds(int(whole), per_second=int(rate)) if whole and rate.isdecimal() and int(rate) else None
