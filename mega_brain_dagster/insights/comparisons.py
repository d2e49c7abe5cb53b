"""The comparing task: for a theme, role or framework, the questions on which voices agree and differ.

It sees only the shared build, so no comparison is made from a private insight.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from mega_brain_dagster.core.database import Row
from mega_brain_dagster.core.errors import MegaBrainError
from mega_brain_dagster.core.files import now
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.settings import load_settings
from mega_brain_dagster.core.text import digest, text_hash
from mega_brain_dagster.insights import store
from mega_brain_dagster.insights.checks import one_line, unsupported
from mega_brain_dagster.insights.positions import Comparison, Position, Question, load_comparisons, save_comparison
from mega_brain_dagster.insights.quotes import Unsound
from mega_brain_dagster.insights.replies import objects_in
from mega_brain_dagster.insights.tasks import LANGUAGE_NAMES, Outcome, Refusal, chosen_sources
from mega_brain_dagster.registry.database import Registry, open_registry
from mega_brain_dagster.registry.lookup import Titles

_PROMPT = Path(__file__).with_name("comparing.md")
_PREFIX = "compare-"
_FEWEST_INSIGHTS = 3
_FEWEST_CHANGES, _CHANGED_SHARE = 2, 0.25
_LONGEST_SENTENCE = 400
# Text with no known speaker is the voice of its source. Of one voice, advice comes first: it is what voices differ on.
_INSIGHTS = """
    SELECT entity_type, canonical, insight_id, source_id, source_key, claim, name,
        coalesce(person, source_id) AS voice, CASE WHEN person NOTNULL THEN speaker ELSE path END AS label
    FROM insight_subjects JOIN insights i USING (insight_id) JOIN sources USING (source_id)
    WHERE entity_type <> 'person'
    ORDER BY entity_type, canonical, i.kind NOT IN ('principle', 'mistake'), insight_id
"""

Subject = tuple[str, str]
Insights = Mapping[str, Row]
"""A subject's rows of `_INSIGHTS`, by id."""


@dataclass(frozen=True, slots=True)
class ComparingTask:
    """A subject's insights, with the instructions for comparing them."""

    id: str
    title: str
    prompt: str
    words: int


def is_comparison(task_id: str) -> bool:
    """Tell a comparing task's id from a reading task's."""
    return task_id.startswith(_PREFIX)


def open_comparisons(home: Home, paths: Collection[str] = (), *, private: bool = False) -> Iterator[ComparingTask]:
    """Yield a task for each subject that is due, those with the most voices first.

    With `paths`, a subject needs an insight from one of them. `private` only lets them name private sources.
    """
    with open_registry(home, private=private) as named:
        sources = chosen_sources(named.rows("FROM sources WHERE status = 'indexed'"), paths, home)
    with open_registry(home) as registry:
        subjects, titles = _subjects(registry), Titles(registry)
    stored, wanted = load_comparisons(home), {source["source_key"] for source in sources}
    size = load_settings(home).distill.task_words
    for subject, insights in sorted(subjects.items(), key=lambda pair: -len(_voices(pair[1]))):
        is_wanted = any(row["source_key"] in wanted for row in insights.values())
        if is_wanted and _is_due(insights, list(_earlier(subject, subjects, stored).values())):
            title, lines = titles.of(*subject), _lines(insights, size)
            text, language = "\n".join(lines.values()), LANGUAGE_NAMES[titles.language]
            prompt = _PROMPT.read_text("utf-8").format(insights=text, subject=_as_json(title), language=language)
            yield ComparingTask(_task_id(subject, insights), title, prompt, len(text.split()))


def submit_comparison(home: Home, task_id: str, reply: str, *, model: str, dry_run: bool = False) -> Outcome:
    """Check a reply to a comparing task, and store its sound questions in place of the subject's earlier ones."""
    with open_registry(home) as registry:
        subjects = _subjects(registry)
    subject = next((one for one, insights in subjects.items() if _task_id(one, insights) == task_id), None)
    if not subject:
        raise MegaBrainError(
            f"No comparing task has the id {task_id!r}. Its insights may have changed. "
            "`mega-brain distill --next` gives one."
        )
    insights, (items, is_whole), kept, refused = subjects[subject], objects_in(reply, "questions"), {}, []
    for item in items:
        fields = item if isinstance(item, dict) else {}
        try:
            question = _checked(fields, insights)
            kept[text_hash(question.question)] = question
        except Unsound as fault:
            refused.append(Refusal(one_line(fields.get("question"))[:200], str(fault)))
    if not (kept or (is_whole and not items)):
        cause = "No question of the reply is sound." if items else 'The reply holds no list "questions" in JSON.'
        return Outcome(task_id, 0, tuple(refused), False, f"{cause} Nothing was stored; send it again.")
    if not dry_run:
        comparison = Comparison(*subject, one_line(model), now(), tuple(kept.values()), tuple(sorted(insights)))
        with store.changing(home):
            replaced = _earlier(subject, subjects, load_comparisons(home))
            for file in replaced.keys() - {save_comparison(home, task_id, comparison)}:
                file.unlink()
    return Outcome(task_id, len(kept), tuple(refused), True)


def _subjects(registry: Registry) -> dict[Subject, Insights]:
    subjects: defaultdict[Subject, dict[str, Row]] = defaultdict(dict)
    for row in registry.rows(_INSIGHTS):
        if row["source_key"] not in registry.deleted:
            subjects[row["entity_type"], row["canonical"]][row["insight_id"]] = row
    return dict(subjects)


def _task_id(subject: Subject, insights: Insights) -> str:
    return _PREFIX + digest(*subject, *sorted(insights))


def _voices(insights: Insights) -> list[list[Row]]:
    """Group insights by voice, and put the voices with the most first."""
    voices: defaultdict[str, list[Row]] = defaultdict(list)
    for row in insights.values():
        voices[row["voice"]].append(row)
    return sorted(voices.values(), key=len, reverse=True)


def _earlier(
    subject: Subject, subjects: Mapping[Subject, Insights], stored: Mapping[Path, Comparison]
) -> dict[Path, Comparison]:
    """Return the stored comparisons of a subject's insights, under its name or under one that is gone."""
    return {
        file: comparison
        for file, comparison in stored.items()
        if comparison.entity_type == subject[0]
        and (comparison.canonical == subject[1] or (comparison.entity_type, comparison.canonical) not in subjects)
        and 2 * len(subjects[subject].keys() & comparison.insight_ids)
        > (0 if comparison.canonical == subject[1] else len(comparison.insight_ids))
    }


def _is_due(insights: Insights, earlier: Sequence[Comparison]) -> bool:
    """Tell whether a subject has enough to compare, and enough has changed since that was last done."""
    if len(insights) < _FEWEST_INSIGHTS or len(_voices(insights)) < 2:
        return False
    known = {insight_id for comparison in earlier for insight_id in comparison.insight_ids}
    return len(known ^ insights.keys()) >= max(_FEWEST_CHANGES, _CHANGED_SHARE * len(known))


def _lines(insights: Insights, size: int) -> dict[str, str]:
    """Return the line of each insight that fits into a task of this many words. The voices take turns."""
    lines: dict[str, str] = {}
    for row in filter(None, chain.from_iterable(zip_longest(*_voices(insights)))):
        line = _as_json({"id": row["insight_id"], "voice": row["label"], "claim": row["claim"]})
        if (size := size - len(line.split())) < 0 and len(lines) >= _FEWEST_INSIGHTS:
            break
        lines[row["insight_id"]] = line
    return lines


def _as_json(value: object) -> str:
    """Write a value so that it cannot end the tag around it."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


def _checked(item: Mapping[str, object], insights: Insights) -> Question:
    """Return a question of a reply, if its ids are the subject's and different voices hold it. Raises `Unsound`."""
    given = item.get("positions")
    if not (isinstance(given, list) and given and all(isinstance(position, dict) for position in given)):
        raise Unsound("It needs a list of positions, each with a stance and ids.")
    positions = []
    for position in given:
        ids = position.get("ids")
        if not (isinstance(ids, list) and ids and all(isinstance(one, str) for one in ids)):
            raise Unsound("Each position needs a list of ids.")
        if unknown := [one for one in ids if one not in insights]:
            raise Unsound(f"No insight of this task has the id {one_line(unknown[0])[:40]!r}.")
        ids = tuple(dict.fromkeys(ids))
        positions.append(Position(_sentence(position.get("stance"), "stance", ids, insights), ids))
    voices = [{insights[one]["voice"] for one in position.ids} for position in positions]
    if (everyone := len(set().union(*voices))) < sum(map(len, voices)):
        raise Unsound("One voice stands on two of its positions. Each position needs voices of its own.")
    if everyone < 2:
        raise Unsound("Only one voice speaks on it.")
    if len({text_hash(position.stance) for position in positions}) < len(positions):
        raise Unsound("Two of its positions have the same stance. An agreement is one position.")
    cited = [one for position in positions for one in position.ids]
    return Question(_sentence(item.get("question"), "question", cited, insights), tuple(positions))


def _sentence(value: object, what: str, ids: Sequence[str], insights: Insights) -> str:
    """Return a model's sentence, if it has no figure or name that these insights lack. Raises `Unsound`."""
    if not (sentence := one_line(value)) or len(sentence) > _LONGEST_SENTENCE:
        raise Unsound(f"It needs a {what} of one sentence, in at most {_LONGEST_SENTENCE} characters.")
    told = "\n".join(insights[one][key] or "" for one in ids for key in ("claim", "name", "canonical"))
    if unsupported(sentence, told):
        raise Unsound(f"The {what} “{sentence}” has a figure or a name that its insights lack.")
    return sentence
