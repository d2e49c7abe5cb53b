"""The review, the decisions that stand, and taking a new one."""

from markupsafe import Markup
from starlette.datastructures import URL
from starlette.responses import RedirectResponse, Response

from mega_brain_dagster.core.aligned import fold_aligned
from mega_brain_dagster.core.errors import MegaBrainError, UsageError
from mega_brain_dagster.core.records import ENTITY_TYPES
from mega_brain_dagster.curation import drafts, undoing
from mega_brain_dagster.curation.review import answer_reviews, answered_reviews, quotes_for, review_items
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.journal import JournalEntry, in_force, read_journal
from mega_brain_dagster.web.asking import marked
from mega_brain_dagster.web.site import Site
from mega_brain_dagster.web.visit import Visit

_PAIRS = 5


def review(visit: Visit) -> Response:
    contents = visit.contents
    with visit.site.registry() as registry:
        answered = answered_reviews(visit.site.home)
        items = [item for item in review_items(registry) if item.review_id not in answered]
        start = min(visit.number("skip") or 0, max(len(items) - 1, 0) // _PAIRS * _PAIRS)
        shown = items[start : start + _PAIRS]
        quotes = quotes_for(registry, shown)
    values = {"pairs": shown, "quotes": quotes, "start": start, "total": len(items), "size": _PAIRS}
    return visit.page(visit.render("review.html", contents=contents, mark=_with_name_marked, **values), "review")


def decisions(visit: Visit) -> Response:
    site = visit.site
    body = visit.render("decisions.html", entries=_standing(site), shows_all=site.shows_history)
    return visit.page(body, "review")


def decide(visit: Visit) -> Response:
    """A decision that would lose something is shown first, and taken when the form is sent again."""
    back = visit.form.get("back", "")
    if not back.startswith("/") or back.startswith("//") or "\\" in back or not back.isprintable():
        back = "/"
    with visit.site.deciding, visit.site.registry() as registry:
        decision = _draft(visit, registry)
        if decision.warning and "confirmed" not in visit.form:
            return visit.page(visit.render("confirm.html", decision=decision, form=visit.form, back=back))
        entry = visit.site.decide(decision)
    return RedirectResponse(URL(back).include_query_params(decided=entry.id), 303)


def _draft(visit: Visit, registry: Registry) -> drafts.Decision:
    action, target = visit.form.get("action"), visit.form.get("target", "")
    if action in ("accept", "reject"):
        if target in answered_reviews(registry.home):
            raise MegaBrainError("This pair is already decided.")
        if action == "reject":
            return answer_reviews(registry, reject=[target])[0]
        return answer_reviews(registry, accept=[target], keep=visit.form.get("keep"))[0]
    if action == "exclude":
        return drafts.exclude(registry, target)
    if action == "pin":
        given, _, subject = visit.form.get("to", "").partition(":")
        return drafts.pin(registry, target, subject or None, None, next((t for t in ENTITY_TYPES if t == given), None))
    if action == "undo":
        if target not in {str(entry.id) for entry in _standing(visit.site)}:
            raise MegaBrainError("This decision is already undone, or is not one that the reader shows.")
        return undoing.undo(registry.home, target)
    raise UsageError("The form names no action. Reload the page, and try again.")


def _standing(site: Site) -> list[JournalEntry]:
    """Those that this reader may see and undo, the latest first."""
    standing = in_force(read_journal(site.home))[::-1]
    return standing if site.shows_history else [entry for entry in standing if entry.id in site.decided]


def _with_name_marked(text: str, name: str) -> Markup:
    start = fold_aligned(text).find(fold_aligned(name))
    return marked(text, [(start, start + len(name))] if start >= 0 else [])
