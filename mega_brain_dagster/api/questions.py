"""The public functions for questions: `understand`, `ask`, `brief`, `recall` and `verify`."""

import logging
from typing import Any

from mega_brain_dagster.answers import signals
from mega_brain_dagster.api.protocol import logged
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.search.filters import Day, Filters, Folder, Speakers


@logged
def understand(text: str) -> dict[str, Any]:
    """Return a text's 31 signals, each true or false, and its three extractions, each a value or None.

    `declared_name` and `declared_age` are strings. `declared_address_preference` is `(primary, secondary or None)`.
    """
    return signals.understand(text).as_dict()


@logged
def ask(
    question: str,
    *,
    private: bool = False,
    render: bool = False,
    side_effects: bool = True,
    confirmation: str | None = None,
    speaker: Speakers = None,
    folder: Folder = None,
    since: Day = None,
    until: Day = None,
) -> dict[str, Any]:
    """Answer a question with a `status` (`answered` or `no_evidence`), an `answer`, and `quotes` as of `recall`.

    `private` adds L3 material, and `render` has the delegate write the answer. Without `side_effects`, no sentence can
    change the profile, cancel a run or erase memory. A request to erase memory gives a `confirmation`, and is carried
    out only when it is asked again with that. Without evidence, `closest` holds the nearest passages.

    `verdict` is `sure`, `doubtful` or `no_evidence`. `searched_for` is the question with its typos corrected, or None.

    `speaker` (a name or a list), `folder` (relative to the inbox), and `since` and `until` (a year, month or day, both
    inclusive) narrow the sources.
    """
    # `understand` needs neither DuckDB nor the search index.
    from mega_brain_dagster.answers.router import respond

    filters = Filters.of(speaker, folder, since, until)
    return respond(
        Home.locate(),
        question,
        private=private,
        filters=filters,
        knows_user=True,
        render=render,
        side_effects=side_effects,
        confirmation=confirmation,
    ).as_dict()


@logged
def brief(
    topic: str,
    *,
    private: bool = False,
    speaker: Speakers = None,
    folder: Folder = None,
    since: Day = None,
    until: Day = None,
) -> dict[str, Any]:
    """Write a one-page briefing on a topic. Return its `status`, the Markdown `answer`, and its `quotes`.

    The filters are those of `ask`. Two or more speakers are set side by side.
    """
    from mega_brain_dagster.answers import briefs

    filters = Filters.of(speaker, folder, since, until)
    return briefs.brief(Home.locate(), topic, private=private, filters=filters).as_dict()


@logged
def recall(
    query: str,
    *,
    k: int = 5,
    private: bool = False,
    speaker: Speakers = None,
    folder: Folder = None,
    since: Day = None,
    until: Day = None,
) -> list[dict[str, Any]]:
    """Return the `k` quotes and knowledge items that best match `query`, best first. `private` adds L3 material.

    Each has `text`, `path`, `speaker`, `start_seconds`, `url`, `citation` and `score`, None where unknown. Its `kind`
    is `quote` or that of a knowledge item, which also has a `status`, a `date` and maybe `superseded_by`.
    `excerpt` is the whole thought, in which `text` stands at `passage_span`, and `verdict` is as in `ask`.

    `speaker` (a name or a list), `folder` (relative to the inbox), and `since` and `until` (a year, month or day, both
    inclusive) narrow the sources. Where the ranking model cannot be had, a warning says so.
    """
    from mega_brain_dagster.search import search

    filters = Filters.of(speaker, folder, since, until)
    hits, warning = search.recall(Home.locate(), query, k=int(k), private=private, filters=filters)
    if warning:
        logging.getLogger("mega_brain_dagster").warning(warning)
    return [hit.as_dict() for hit in hits]


@logged
def verify(text: str, *, private: bool = False) -> dict[str, Any]:
    """Check a draft that cites as `“words” [CITATION]`: its citations, quotes, speakers and figures.

    `status` is `success` or `failure`. Each of the `findings` has a `line`, a `kind`, a `message`, the `citation` and
    what is `right`. `filled` is the draft with speakers, dates and timed links. `private` adds L3 material.
    """
    from mega_brain_dagster.answers.verification import verify_draft

    return verify_draft(Home.locate(), text, private=private).as_dict()
