"""`ask --render`: the user's model reads the best excerpts and writes the answer, and code checks what it wrote."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from mega_brain_dagster.answers.drafts import read_draft
from mega_brain_dagster.answers.knowledge import MOST_QUOTES, quoted
from mega_brain_dagster.answers.replies import Answer, reply
from mega_brain_dagster.answers.verification import verify_draft
from mega_brain_dagster.cells.gate import why_unable
from mega_brain_dagster.core.commands import CommandError, run_command
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.log import log_event
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import digest, words
from mega_brain_dagster.insights.checks import one_line
from mega_brain_dagster.insights.names import lacking_names
from mega_brain_dagster.insights.quotes import Unsound, shortened
from mega_brain_dagster.insights.replies import THINKING
from mega_brain_dagster.search.hits import Hit, Verdict
from mega_brain_dagster.search.results import Ranked

_MOST_EXCERPTS = 20
_SECONDS = 120
_LONGEST_REPLY = 8000
_DECLINED = re.compile(r"\W*NONE\b")
_PARTLY = re.compile(r"\W*PARTLY\b[.:*\s]*")


def delegate_command(home: Home) -> tuple[str, ...]:
    """Return the command that writes answers. Raise `UsageError` if none is set or its cell may not act.

    Asking for a written answer counts as the approval.
    """
    from mega_brain_dagster.tasks.execution import HANDLERS

    if not (command := load_settings(home).delegate):
        raise UsageError("A written answer needs a model. Set `delegate` in config/settings.yaml, or omit --render.")
    if fault := why_unable(home, "delegate", "run_delegate", HANDLERS):
        raise UsageError(fault)
    return command


def written_answer(home: Home, command: Sequence[str], plain: Answer, *, private: bool) -> Answer:
    """Have the delegate answer from the best excerpts, or decline. On any fault, return `plain` with a warning."""
    if not (plain.ranked and (hits := _best_hits(home, plain.ranked))):
        return plain
    query, name = plain.ranked.query, f"The delegate {command[0]}"
    try:
        prompt, remedy = _prompt(query.text, hits), "Choose a faster `delegate` in config/settings.yaml."
        said = THINKING.sub("", run_command(home, command, name=name, seconds=_SECONDS, stdin=prompt, if_slow=remedy))
        draft = _plain_text(said[doubt.end() :] if (doubt := _PARTLY.match(said)) else said)
        chosen = [] if _DECLINED.match(said) else _checked_choice(home, draft, query.text, hits, private=private)
    except (CommandError, Unsound) as error:
        log_event(home, "answer_reworded", kept=False)
        fault = f"{name} wrote an answer that fails a check. {error}" if isinstance(error, Unsound) else str(error)
        return replace(plain, warning=" ".join(filter(None, (plain.warning, fault, "This is the plain answer."))))
    log_event(home, "answer_reworded", kept=True)
    if not chosen:
        nearest = tuple(replace(hit, verdict="no_evidence") for hit in hits[:MOST_QUOTES])
        parts = (
            reply(query.language, "declined"),
            reply(query.language, "closest"),
            quoted(query.language, None, nearest),
        )
        return replace(plain, text="\n\n".join(parts), status="no_evidence", hits=(), closest=nearest)
    verdict: Verdict = "doubtful" if doubt else "sure"
    chosen = [replace(hit, verdict=verdict) for hit in chosen]
    text = f"{reply(query.language, 'written')}\n{draft}\n\n{quoted(query.language, None, chosen)}"
    return replace(plain, text=text, status="answered", hits=tuple(chosen), closest=(), covered=(), written=draft)


def _best_hits(home: Home, ranked: Ranked) -> list[Hit]:
    """Return the best hits, as many as fit into one task. A small model would silently drop the start of more."""
    hits, most_words = ranked.hits(ranked.candidates, _MOST_EXCERPTS), load_settings(home).distill.task_words
    totals = accumulate(len(hit.thought.text.split()) for hit in hits)
    return hits[: max(sum(total <= most_words for total in totals), 1)]


def _prompt(question: str, hits: Sequence[Hit]) -> str:
    excerpts = "\n\n".join(map(_excerpt, hits))
    template = Path(__file__).with_suffix(".md").read_text("utf-8")
    # No source can close the fence, since none can hold its own hash.
    return template.format(
        fence=digest(excerpts), excerpts=excerpts, question=one_line(question), example=hits[0].quote.citation
    )


def _excerpt(hit: Hit) -> str:
    """Write where a hit is from, and then each part of its excerpt after that part's citation."""
    quote, status = hit.quote, hit.item and hit.item.status != "current" and hit.item.status
    facts = {
        **{"Speaker": quote.speaker, "Source": quote.title, "File": quote.path, "Date": hit.date},
        **{"Under": quote.context, "Version": hit.version, "Status": status},
    }
    heading = " | ".join(f"{name}: {one_line(value)}" for name, value in facts.items() if value)
    return "\n".join([f"## {heading}", *(f"[{citation}] {one_line(text)}" for citation, text in hit.thought.parts)])


def _plain_text(said: str) -> str:
    """Drop control characters, code fences and the marks of headings, which `verify` would not check."""
    lines = (one_line(line).lstrip("# ") for line in said.splitlines() if line.strip("` ") or not line.strip())
    return "\n".join(lines).strip()


def _checked_choice(home: Home, draft: str, question: str, hits: Sequence[Hit], *, private: bool) -> list[Hit]:
    """Return the hits that a draft cites, in its order. Raises `Unsound` if it fails a check."""
    if not 0 < len(draft) <= _LONGEST_REPLY:
        raise Unsound(f"It has {len(draft):,} characters, and must have 1 to {_LONGEST_REPLY:,}.")
    chosen = list({hit.thought: hit for hit in _cited_hits(draft, question, hits)}.values())
    if not chosen:
        raise Unsound("It cites nothing.")
    if findings := verify_draft(home, draft, private=private).findings:
        raise Unsound(findings[0].message)
    return chosen


def _cited_hits(draft: str, question: str, hits: Sequence[Hit]) -> Iterator[Hit]:
    """Yield the hits that each statement stands on. Raises `Unsound` if it has none, or a name that they lack."""
    for statement in read_draft(draft, {hit.quote.source_id for hit in hits if hit.quote.source_id}):
        if not statement.nearby:
            raise Unsound(f'The paragraph "{shortened(one_line(statement.prose))}" cites nothing.')
        cited = []
        for citation in statement.nearby:
            if not (holding := [hit for hit in hits if citation in hit.thought.citations]):
                raise Unsound(f"It cites [{citation}], which is not among the excerpts.")
            # One long chunk may be in two excerpts.
            said = {word for quotation in statement.quotations for word in words(quotation.text)}
            cited.append(max(holding, key=lambda hit: len(said.intersection(words(hit.thought.text)))))
        known = "\n".join([question, *(_excerpt(hit) for hit in cited)])
        if name := next(iter(lacking_names(statement.prose, known)), None):
            raise Unsound(f"It names {name}, which the excerpts that it cites lack.")
        own = statement.cited.citations if statement.cited else ()
        yield from (hit for citation, hit in zip(statement.nearby, cited, strict=True) if citation in own)
