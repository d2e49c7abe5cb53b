"""The signals in a text, by the rules in `language/signals_*.yaml`. That file says how a rule is read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from mega_brain_dagster.answers.declarations import Address, declared_address, declared_age, declared_name
from mega_brain_dagster.answers.wording import Clause, Phrase, clauses, phrases, word_list
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.language import LANGUAGES, Language, guess_language, language_data
from mega_brain_dagster.language.terms import stems

SIGNALS = (
    *("mentions_owner", "claims_creator_identity", "is_query", "asks_time", "asks_day", "asks_date", "asks_status"),
    *("asks_cancel", "asks_notify_when_free", "asks_identity", "asks_wellbeing", "asks_hearing_check"),
    *("asks_name_recall", "asks_age_recall", "asks_address_preference_recall", "asks_owner_summary"),
    *("asks_runtime_location", "asks_code_location", "asks_workflow", "asks_tools", "asks_capabilities"),
    *("asks_creator_info", "asks_architecture_info", "mentions_codebase", "mentions_screen", "wants_code_inspection"),
    *("wants_screen_inspection", "is_greeting", "expresses_gratitude", "requests_memory_wipe", "asks_knowledge"),
)
_LIST_NAME = re.compile(r"<(\w+)>")
_LONGEST_PHRASE = 6


@dataclass(frozen=True, slots=True)
class Understanding:
    signals: frozenset[str]
    """Those that hold."""
    name: str | None
    age: str | None
    address: Address | None
    language: Language
    rest: tuple[Clause, ...]
    """The clauses that are not about the user or the system."""

    def as_dict(self) -> dict[str, Any]:
        declared = {"declared_name": self.name, "declared_age": self.age, "declared_address_preference": self.address}
        return declared | {name: name in self.signals for name in SIGNALS}


@dataclass(frozen=True, slots=True)
class _Signal:
    name: str
    scope: str
    rules: tuple[tuple[frozenset[Phrase], ...], ...]
    allowed: frozenset[str]
    unless: frozenset[Phrase]

    def holds(self, said: Phrase, runs: Mapping[Phrase, int], neutral: frozenset[str]) -> bool:
        if self.scope == "clause" and not all(stem in self.allowed or stem in neutral for stem in said):
            return False
        if self.scope == "opening":
            return any(self._opens(run, at, said, neutral) for run, at in runs.items() if run in self.rules[0][0])
        matches = any(all(not group.isdisjoint(runs) for group in rule) for rule in self.rules)
        return matches and self.unless.isdisjoint(runs)

    def _opens(self, run: Phrase, at: int, said: Phrase, neutral: frozenset[str]) -> bool:
        following = said[at + len(run) : at + len(run) + 1]
        return self.allowed.issuperset(said[:at]) and all(stem in neutral or stem in self.allowed for stem in following)


def understand(text: str) -> Understanding:
    if not isinstance(text, str):
        raise UsageError(f"A question must be text, not {type(text).__name__}.")
    likely = guess_language(text)
    # A few words may not show their language, so the reading that explains more is taken.
    readings = (_read(text, language) for language in sorted(LANGUAGES, key=lambda language: language != likely))
    first = next(readings)
    if not first.rest:
        return first
    return min(first, *readings, key=lambda reading: len(reading.rest) > 0)


def _read(text: str, language: Language) -> Understanding:
    held: set[str] = set()
    name = age = address = None
    rest = []
    for clause in clauses(text, language):
        found, explained = _signals_in(clause, language)
        declared = declared_name(clause, language), declared_age(clause, language), declared_address(clause, language)
        name, age, address = declared[0] or name, declared[1] or age, declared[2] or address
        asks = clause.asked or _opens_question(clause, language)
        held |= found | ({"is_query"} if asks or any(signal in _questions() for signal in found) else set())
        if not (explained or any(declared)):
            rest.append(clause)
            held |= {"asks_knowledge"} if asks and not word_list(language, "small").issuperset(clause.words) else set()
    return Understanding(frozenset(held), name, age, address, language, tuple(rest))


@cache
def _questions() -> frozenset[str]:
    return frozenset(name for name in SIGNALS if name.startswith("asks_")) - {"asks_cancel", "asks_notify_when_free"}


def _signals_in(clause: Clause, language: Language) -> tuple[set[str], bool]:
    """The signals, and whether they account for the whole clause."""
    said, neutral = _stems(clause.words, language), _neutral(language)
    runs = {said[at : at + length]: at for at in reversed(range(len(said))) for length in range(1, _LONGEST_PHRASE + 1)}
    held = [signal for signal in _signals(language) if signal.holds(said, runs, neutral)]
    social = frozenset().union(*(signal.allowed for signal in held if signal.scope == "opening"))
    explained = any(signal.scope == "clause" for signal in held) or word_list(language, "courtesy").issuperset(
        clause.words
    )
    return {signal.name for signal in held}, explained or (bool(social) and (neutral | social).issuperset(said))


def _opens_question(clause: Clause, language: Language) -> bool:
    said = tuple(word for word in clause.words if word not in word_list(language, "courtesy"))
    openers = _openers(language)
    return any(said[:length] in openers for length in (1, 2, 3)) and said[1:2] != ("not",)


def _stems(said: Sequence[str], language: Language) -> Phrase:
    """Small words stay whole, or "para" would be taken for "pare"."""
    small = word_list(language, "small")
    return tuple(word if word in small else stem for word, stem in zip(said, stems(said, language), strict=True))


@cache
def _openers(language: Language) -> frozenset[Phrase]:
    return frozenset(phrases(language_data(f"signals_{language}")["question_openers"]))


@cache
def _neutral(language: Language) -> frozenset[str]:
    said = (word_list(language, "small") | word_list(language, "courtesy") | word_list(language, "filler")) - word_list(
        language, "negating"
    )
    return frozenset(_stems(sorted(said), language))


@cache
def _signals(language: Language) -> tuple[_Signal, ...]:
    data = language_data(f"signals_{language}")

    def group(listed: str) -> frozenset[Phrase]:
        spelled = _LIST_NAME.sub(lambda name: data["lists"][name[1]], listed)
        return frozenset(_stems(phrase, language) for phrase in phrases(spelled))

    compiled = []
    for name, entry in data["signals"].items():
        rules = tuple(tuple(map(group, rule.split("+"))) for rule in entry["rules"])
        known = group(entry.get("also", "")).union(*(group for rule in rules for group in rule))
        allowed = frozenset(stem for phrase in known for stem in phrase)
        compiled.append(_Signal(name, entry.get("scope", "clause"), rules, allowed, group(entry.get("unless", ""))))
    return tuple(compiled)
