"""The tools that search, read and check. They store nothing."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.mcp_server.messages import for_a_model

Speaker = Annotated[str | list[str] | None, Field(description="Only what this person says, or any of these people.")]
Folder = Annotated[str | None, Field(description="Only the sources in this folder of the inbox.")]
Since = Annotated[str | int | None, Field(description="Only sources dated from here on: 2024, 2024-03 or 2024-03-31.")]
Until = Annotated[str | int | None, Field(description="Only sources dated up to here, inclusive.")]

_BYTES_IN_TOKEN = 4
_TOKENS_FOR_A_HIT, _TOKENS_FOR_A_GLANCE = 110, 80
"""The second is for a survey of many voices, and for hits that are only the nearest."""
_QUICK_HITS = 10
"""For more hits than these, the ranking model reads more candidates, and the search takes longer."""
_MOST_TOKENS = 10_000
_NEAREST_SIZE = 1200
_MOST_WORDINGS, _MOST_CITATIONS = 8, 30
_VERDICTS = {
    "sure": "likely answered",
    "doubtful": "doubtful",
    "no_evidence": "no evidence; these are only the nearest",
}
_RANGE = re.compile(r"(.+):(\d{1,9})[-–](\d{1,9})")


def recall(
    home: Home,
    query: Annotated[
        str | list[str],
        Field(description='A question, or a list of several wordings of it. A "quoted phrase" must stand verbatim.'),
    ],
    k: Annotated[int, Field(ge=1, le=50, description="How many hits.")] = 5,
    spread: Annotated[bool, Field(description="Give each voice a hit before any gets a second.")] = False,
    budget: Annotated[
        int | None,
        Field(
            ge=100,
            le=_MOST_TOKENS,
            description="The reply's most tokens; about 100 for each hit by default.",
        ),
    ] = None,
    speaker: Speaker = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    *,
    private: bool,
) -> str:
    """Search the sources, decisions and remembered notes, best first, with a verdict on whether they answer.

    Words stand verbatim behind their [citation]. "…" marks where the budget cut a thought: show gives the rest.
    """
    from mega_brain_dagster.mcp_server.listing import list_hits
    from mega_brain_dagster.search.filters import Filters
    from mega_brain_dagster.search.hits import verdict_of
    from mega_brain_dagster.search.search import QUICK, search

    wordings = _listed("query", query, _MOST_WORDINGS)
    filters = Filters.of(speaker, folder, since, until)
    effort = QUICK * max(k / _QUICK_HITS, 1)
    hits, warning = search(home, wordings, k=k, private=private, filters=filters, spread=spread, effort=effort)
    if not hits:
        remedy = "Try other words, or fewer filters." if home.registry.exists() else "Run `mega-brain run`."
        return for_a_model(f"Verdict: no evidence. Nothing matches. {remedy} {warning or ''}")
    opening = f"Verdict: {_VERDICTS[verdict_of(hits)]}. {for_a_model(warning or '')}".strip()
    closing = "{} more did not fit the budget."
    each = _TOKENS_FOR_A_GLANCE if spread or verdict_of(hits) == "no_evidence" else _TOKENS_FOR_A_HIT
    size = _BYTES_IN_TOKEN * (budget or max(k, 2) * each) - len(opening.encode()) - len(closing) - 2
    blocks = list_hits(hits, wordings, size, evenly=spread)
    return "\n\n".join([opening, *blocks, *([closing.format(len(hits) - len(blocks))] if hits[len(blocks) :] else [])])


def show(
    home: Home,
    citation: Annotated[str | list[str], Field(description="One citation or several. ID:4-9 is a range.")],
    around: Annotated[int, Field(ge=0, le=10, description="How many chunks on each side of a single citation.")] = 1,
    *,
    private: bool,
) -> str:
    """Give the whole text behind citations, with what was said before and after."""
    from mega_brain_dagster.curation.explanations import show_citation
    from mega_brain_dagster.mcp_server.listing import cited, list_chunks

    parts, seen, faults = list[str](), set[str](), list[MegaBrainError]()
    citations = _listed("citation", citation, _MOST_CITATIONS)
    for given in (each.strip("[]` ") for each in citations):
        span = _RANGE.fullmatch(given)
        first, reach = (f"{span[1]}:{span[2]}", max(int(span[3]) - int(span[2]), 0)) if span else (given, around)
        try:
            found = show_citation(home, first, reach, private=private)
        except MegaBrainError as error:
            faults.append(error)
            parts.append(for_a_model(str(error)))
            continue
        chunks = [
            one for one in (*([] if span else found.before), found.quote, *found.after) if one.citation not in seen
        ]
        seen.update(chunk.citation for chunk in chunks)
        earlier = (f"Earlier: {cited(quote.citation, quote.text)}" for quote in found.earlier)
        parts.append("\n".join(filter(None, [found.changed, *(list_chunks(chunks) if chunks else ()), *earlier])))
    if len(faults) == len(citations):
        raise faults[0]
    text, most = "\n\n".join(filter(None, parts)), _BYTES_IN_TOKEN * _MOST_TOKENS
    return text if len(text) <= most else text[:most].rpartition("\n")[0] + "\nThe rest did not fit. Call show for it."


def ask(
    home: Home,
    question: Annotated[str, Field(description="In English or Portuguese, as a person would ask it.")],
    speaker: Speaker = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    *,
    private: bool,
) -> str:
    """Answer a question with up to three whole, cited thoughts, or say that there is no evidence."""
    from mega_brain_dagster.answers.router import respond
    from mega_brain_dagster.mcp_server.listing import list_hits
    from mega_brain_dagster.search.filters import Filters

    # In a dry run, no sentence can change the profile, cancel a run or erase memory, and the question is not noted.
    filters = Filters.of(speaker, folder, since, until)
    answer = respond(home, question, private=private, filters=filters, dry_run=True, always_search=True)
    own = answer.reply or ("" if answer.hits or answer.closest else answer.text)
    parts = [for_a_model(answer.warning or ""), answer.text.replace(own, for_a_model(own), 1)]
    if answer.closest and answer.text == answer.reply:
        parts += ["The nearest passages:", *list_hits(answer.closest, [question], _NEAREST_SIZE)]
    return "\n\n".join(filter(None, parts))


def brief(
    home: Home,
    topic: Annotated[str, Field(description="Any topic, in a few words.")],
    speaker: Speaker = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    *,
    private: bool,
) -> str:
    """Write a one-page cited briefing on a topic, grouped by voice. Two or more speakers are set side by side."""
    from mega_brain_dagster.answers import briefs
    from mega_brain_dagster.search.filters import Filters

    found = briefs.brief(home, topic, private=private, filters=Filters.of(speaker, folder, since, until))
    title, intro, *quotes = found.text.split("\n\n")
    return "\n\n".join(filter(None, [for_a_model(found.warning or ""), title, for_a_model(intro), *quotes]))


class Fault(BaseModel):
    """One fault of a draft."""

    line: int
    kind: str
    message: str
    right: str | None = Field(description="What the source has in its place.")


class Verified(BaseModel):
    """What the check of a draft found."""

    status: Literal["success", "failure"]
    summary: str
    findings: list[Fault]
    filled: str | None


def verify(
    home: Home,
    text: Annotated[str, Field(description="The draft, which cites as “words” [CITATION].")],
    fill: Annotated[bool, Field(description="Give the draft back with speakers, dates and timed links.")] = False,
    *,
    private: bool,
) -> Verified:
    """Check a draft's citations, quotes, speakers and figures against the sources, and give what is right."""
    from mega_brain_dagster.answers.verification import verify_draft

    result = verify_draft(home, text, private=private)
    return Verified.model_validate(
        result.as_dict() | {"summary": result.summary, "filled": result.filled if fill else None}
    )


def _listed(name: str, given: str | list[str], most: int) -> list[str]:
    """Return one text or several as a list without repeats. Raises `UsageError` for none, or too many."""
    texts = list(dict.fromkeys(text for text in ([given] if isinstance(given, str) else given) if text.strip()))
    if not 0 < len(texts) <= most:
        raise UsageError(f"{name} has {len(texts)} texts, but it takes 1 to {most}.")
    return texts
