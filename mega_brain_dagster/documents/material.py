"""All that one document may show: its subject's profile, with the quotes that insights leave, made whole."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mega_brain_dagster.documents.insights import Distilled
from mega_brain_dagster.documents.inventory import SubjectKey
from mega_brain_dagster.documents.subjects import Catalogue, Profile, Subject
from mega_brain_dagster.registry.picks import PINNED
from mega_brain_dagster.registry.quotes import Quote

_MOST_DEFINITIONS = 4
_MOST_QUOTES = {"role": 70, "theme": 40, "person": 24, "concept": 0}
"""Besides the pinned ones. A document has no room for more, and a framework's page chooses its own."""


class Material(NamedTuple):
    """What a document picks from."""

    profile: Profile
    parts: Mapping[Quote, tuple[Quote, ...]]
    """The quotes, the best first, each with the parts that make it whole."""
    definitions: Mapping[str, Quote]


def gather(
    catalogue: Catalogue, subjects: Sequence[Subject], shows_insights: Callable[[Subject], bool]
) -> dict[SubjectKey, Material]:
    """Fetch the material of these ready subjects. A document that shows no insights keeps the quotes of all sources."""
    profiles, shortlist = catalogue.profiles(subjects), catalogue.shortlist
    definitions = catalogue.definitions([p for p in profiles if p.subject.entity_type in ("theme", "person")])
    chosen = []
    for profile in profiles:
        explained, quotes = definitions.get(profile.subject.key, {}), profile.quotes
        if shows_insights(profile.subject):
            quotes = shortlist.beside(profile.distilled, quotes)
            explained = {name: quote for name, quote in explained.items() if not shortlist.replaces(quote)}
        else:
            profile = replace(profile, distilled=Distilled())
        explained = dict(list(explained.items())[:_MOST_DEFINITIONS])
        cited = {quote.citation for quote in explained.values()}
        loose = [quote for quote in quotes if quote.score != PINNED and quote.citation not in cited]
        pinned = [quote for quote in quotes if quote.score == PINNED]
        chosen.append((profile, [*pinned, *loose[: _MOST_QUOTES[profile.subject.entity_type]]], explained))
    catalogue.whole.fetch(quote for _, quotes, _ in chosen for quote in quotes)
    return {p.subject.key: Material(p, catalogue.whole.of(quotes), explained) for p, quotes, explained in chosen}
