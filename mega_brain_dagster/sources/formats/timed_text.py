"""Captions in XML: TTML, and the formats in which YouTube serves them."""

import html
import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.captions import Cue, caption_chunks
from mega_brain_dagster.sources.formats.archive import attribute, parse_xml
from mega_brain_dagster.sources.labels import speaker_name
from mega_brain_dagster.sources.limits import Unreadable
from mega_brain_dagster.sources.notes import Notes
from mega_brain_dagster.sources.pieces import clean
from mega_brain_dagster.sources.times import parse_seconds

_ROOT = re.compile(r"<(?:\w++:)?(?:tt|timedtext|transcript)[\s>]")
_COUNT = re.compile(r"([\d.]{1,20})(ms|t|f)")


def read(text: str, notes: Notes) -> list[Source]:
    if not _ROOT.search(text, 0, 2000):
        raise Unreadable("This XML holds no captions, and other XML is not read. Save it as text.", "skipped")
    try:
        root = parse_xml(io.StringIO(text.lstrip()))
    except ParseError as error:
        raise Unreadable(f"The XML is broken ({error}). Export or download it again.") from None
    names = {attribute(agent, "id"): clean(agent.findtext("name") or "") for agent in root.iter("agent")}
    cues = []
    for element, agent, start in _captions(root, root, "", None):
        speaker = speaker_name(names.get(agent) or agent) or None
        # YouTube escapes its text twice.
        said = html.unescape(_text(element)) if root.tag != "tt" else _text(element)
        lines = filter(None, map(clean, said.split("\u2028" if root.tag == "tt" else "\n")))
        cues.append(Cue(tuple((speaker, line) for line in lines), start))
    return [notes.onto(Source(caption_chunks(cues, notes), "ttml"))]


def _captions(
    element: Element, root: Element, agent: str, start: float | None
) -> Iterator[tuple[Element, str, float | None]]:
    """Each caption with its speaker and start. It inherits the one, and counts the other from its parent's."""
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
