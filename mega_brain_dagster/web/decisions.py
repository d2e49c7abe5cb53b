"""The reader's review, its list of decisions, and the forms that decide."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from markupsafe import Markup
from starlette.datastructures import URL
from starlette.responses import RedirectResponse, Response

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.records import ENTITY_TYPES
from mega_brain_dagster.core.text import fold, words
from mega_brain_dagster.curation import corrections, decisions
from mega_brain_dagster.curation.review import ReviewItem, answer_reviews, open_reviews, quotes_for
from mega_brain_dagster.documents.decisions_log import describe_entry
from mega_brain_dagster.registry.citations import follow_citation
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.exclusions import Exclusions
from mega_brain_dagster.registry.journal import JournalEntry, in_force, read_journal
from mega_brain_dagster.registry.quotes import Quote, chunk_quotes
from mega_brain_dagster.web.questions import marked
from mega_brain_dagster.web.site import Site
from mega_brain_dagster.web.visit import Visit

_PAIRS, _DECISIONS, _SHOWN_WORDS = 10, 25, 30
_CITATION = re.compile(r"(?<=^Pin ).+?:\d+(?= to )")


class ShownDecision(NamedTuple):
    """A decision as a page tells it."""

    entry: JournalEntry
    summary: str
    quote: Quote | None
    """For a pin or an exclusion, the first words of its passage, while its source still has them."""


def review(visit: Visit) -> Response:
    """Show a few of the pairs of names that wait for a decision and fit the filter, with a quote for each side."""
    contents, kind, wanted = visit.contents, visit.text("type"), words(visit.text("q"))

    def fits(item: ReviewItem) -> bool:
        names = fold(" ".join(contents.title(item.entity_type, name) for name in (item.name, item.candidate)))
        return kind in ("", item.entity_type) and all(word in names for word in wanted)

    with visit.site.registry() as registry:
        seen, items = len(read_journal(visit.site.home)), open_reviews(registry)
        listed = visit.paged(list(filter(fits, items)), _PAIRS)
        quotes = quotes_for(registry, listed.items)
    kinds = Counter(item.entity_type for item in items)
    values = {"listed": listed, "quotes": quotes, "kinds": kinds, "kind": kind, "q": visit.text("q"), "seen": seen}
    return visit.page(visit.render("review.html", mark=_with_name_marked, **values), "review")


def standing_decisions(visit: Visit) -> Response:
    """List the decisions that this reader may undo."""
    site = visit.site
    listed = visit.paged(_standing(site), _DECISIONS)
    with site.registry() as registry:
        described = [describe(registry, entry) for entry in listed.items]
    body = visit.render("decisions.html", listed=listed, described=described, shows_all=site.shows_history)
    return visit.page(body, "review")


def describe(registry: Registry, entry: JournalEntry) -> ShownDecision:
    """Return a decision with the passage that it pins or excludes, if the registry holds that."""
    data, summary = entry.data, describe_entry(entry)
    cited = data.get("citation") or data.get("found_in") or next(iter(_CITATION.findall(summary)), None)
    if not cited or entry.kind not in ("pin", "exclude"):
        return ShownDecision(entry, summary, None)
    own = Exclusions({part["text_hash"]: part.get("sketch") for part in data.get("parts", [data])})
    places = [cited, *filter(None, (trail.citation for trail in follow_citation(registry, cited)))]
    shown = """SELECT chunk_id FROM chunks JOIN sources USING (source_id)
        WHERE chunk_id IN ? AND NOT has_secret AND source_key NOT IN (SELECT unnest(?::BIGINT[]))"""
    for quote in chunk_quotes(registry, registry.column(shown, [places, sorted(registry.deleted)])).values():
        if own.cover(quote.text) and not (entry.kind == "pin" and Exclusions.of(registry.home).cover(quote.text)):
            pairs = zip(quote.text.split(), own.blanked(quote.text).split(), strict=False)
            said = quote.text.split()[next((at for at, (word, blank) in enumerate(pairs) if word != blank), 0) :]
            text = " ".join(said[:_SHOWN_WORDS]) + "…" * (len(said) > _SHOWN_WORDS)
            return ShownDecision(entry, summary.partition(f"{cited} to ")[2], replace(quote, text=text))
    return ShownDecision(entry, summary, None)


def decide(visit: Visit) -> Response:
    """Take the decision that a form sends.

    One that would lose something is shown first, and taken once it is confirmed.
    """
    back = visit.form.get("back", "")
    if not back.startswith("/") or back.startswith("//") or "\\" in back or not back.isprintable():
        back = "/"
    with visit.site.deciding:
        if not (entry := visit.site.just_decided(visit.form)):
            with visit.site.registry() as registry:
                decision = _draft(visit, registry)
            if decision.warning and "confirmed" not in visit.form:
                return visit.page(visit.render("confirm.html", decision=decision, form=visit.form, back=back))
            entry = visit.site.decide(decision, visit.form)
    return RedirectResponse(URL(back).include_query_params(decided=entry.id), 303)


def _draft(visit: Visit, registry: Registry) -> corrections.Decision:
    """Return the decision that a form asks for, without recording it."""
    action, target = visit.form.get("action"), visit.form.get("target", "")
    if action in ("accept", "reject"):
        seen = visit.form.get("seen", "")
        if target not in {item.review_id for item in open_reviews(registry, int(seen) if seen.isdecimal() else 0)}:
            raise MegaBrainError(
                "This pair was withdrawn, since one of its names has been decided on since the page was shown. "
                "Nothing was changed. If it is still open, the review shows it anew."
            )
        if action == "reject":
            return answer_reviews(registry, reject=[target])[0]
        return answer_reviews(registry, accept=[target], keep=visit.form.get("keep"))[0]
    if action == "exclude":
        return corrections.exclude(registry, target)
    if action == "pin":
        given, _, subject = visit.form.get("to", "").partition(":")
        return corrections.pin(
            registry, target, subject or None, None, next((t for t in ENTITY_TYPES if t == given), None)
        )
    if action == "undo":
        if target not in {str(entry.id) for entry in _standing(visit.site)}:
            raise MegaBrainError("This decision is already undone, or is not one that the reader shows.")
        return decisions.undo(registry.home, target)
    raise UsageError("The form names no action. Reload the page, and try again.")


def _standing(site: Site) -> list[JournalEntry]:
    """Return the decisions that this reader may see and undo, the latest first."""
    standing = in_force(read_journal(site.home))[::-1]
    return standing if site.shows_history else [entry for entry in standing if entry.id in site.decided]


def _with_name_marked(text: str, name: str) -> Markup:
    start = fold_aligned(text).find(fold_aligned(name))
    return marked(text, [(start, start + len(name))] if start >= 0 else [])
