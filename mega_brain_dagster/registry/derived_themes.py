"""The collection's own themes: those of the sources' topics that several of them cover."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.detection.concept_names import concept_key
from mega_brain_dagster.registry.build import Build

_MOST_THEMES, _MOST_CANDIDATES = 30, 80
_LEAST_CHUNKS = 12
_SOURCES_OF_UNTITLED, _DEPTH_OF_UNTITLED, _LEAST_SUBJECT_SHARE = 3, 5, 0.2


class TopicName(NamedTuple):
    """One spelling of a topic, as a row of the table `topic_names`."""

    name: str
    topic: str
    """The spelling with most chunks."""
    title: str
    chunks: int
    derived: bool
    """The topic is a theme, unless a person has vetoed it. Otherwise it is only suggested."""


def derive_themes(build: Build, *, unasked: bool) -> list[TopicName]:
    """Make the table `topic_names`, and return the spellings of the topics that become themes.

    A veto is applied afterwards, with the other decisions on names, so that no variant takes the vetoed theme's place.
    """
    build.script("topics")
    rows, themes = [], 0
    for topic in _distinct(build.rows("FROM covered_topics ORDER BY weight DESC, key LIMIT ?", [_MOST_CANDIDATES])):
        derived = unasked and themes < _MOST_THEMES and _is_clearly_covered(topic)
        themes += derived
        usual = topic["spellings"][0]
        rows += [TopicName(s["name"], usual["name"], s["title"], s["chunks"], derived) for s in topic["spellings"]]
    build.put("topic_names", rows, **TopicName.__annotations__)
    return [row for row in rows if row.derived]


def _is_clearly_covered(topic: Row) -> bool:
    """Tell whether a topic can be a theme unasked. One that no list knows as a subject must show that it is one."""
    if topic["chunks"] < _LEAST_CHUNKS:
        return False
    name = topic["spellings"][0]["name"]
    if topic["listed"] or (topic["titles"] and "-" in name):
        return True
    # One word may stand in titles because it is the show's name, and an untitled plural is mostly a kind of thing.
    return (
        "-" in name
        and not name.endswith("s")
        and topic["sources"] >= _SOURCES_OF_UNTITLED
        and topic["chunks"] >= _DEPTH_OF_UNTITLED * topic["sources"]
        and topic["subject_share"] >= _LEAST_SUBJECT_SHARE
    )


def _distinct(topics: Sequence[Row]) -> Iterator[Row]:
    """Yield the topics in turn, without an unlisted one that holds an earlier one, as "open source software" does."""
    taken: list[set[str]] = []
    for topic in topics:
        words = {concept_key(word) for word in topic["spellings"][0]["name"].split("-")}
        if topic["listed"] or not any(words <= other or other <= words for other in taken):
            taken += [words] if topic["listed"] or len(words) > 1 else []
            yield topic
