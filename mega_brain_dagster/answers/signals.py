"""The signals in an English or Portuguese text, and what it declares about the user.

The text is cut into clauses, which are matched against the rules in `signals_*.yaml`. That file says how a rule is
read.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from mega_brain_dagster.core.decoding import compose
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import LANGUAGES, Language, guess_language, language_data
from mega_brain_dagster.language.terms import stems

Phrase = tuple[str, ...]

_TOKEN = re.compile(r"(?:-(?=\d))?[^\W_]+(?:(?:['’-]|(?<=\d)[.,](?=\d))[^\W_]+)*|[.!?;,:\n—]")
_WORD = re.compile(r"[^\W_]+")
_ENDS, _PAUSES = frozenset(".!?;\n"), frozenset(",:—")
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "dra", "sr", "sra", "prof", "st", "vs"})


class Token(NamedTuple):
    """One word of a question."""

    word: str
    """Folded, with its alias applied."""
    raw: str
    """As typed. Empty for the later words of "what's" or "Jean-Luc"."""


@dataclass(frozen=True, slots=True)
class Clause:
    """A part of a sentence that can be understood alone."""

    tokens: tuple[Token, ...]
    asked: bool
    """It ends in a question mark."""

    @property
    def words(self) -> Phrase:
        """Return its folded words."""
        return tuple(token.word for token in self.tokens)

    @property
    def text(self) -> str:
        """Return the clause as it was typed, without its commas."""
        return " ".join(token.raw for token in self.tokens if token.raw) + ("?" if self.asked else ".")


def phrases(listed: str) -> list[Phrase]:
    """Split a comma-separated list into phrases of folded words."""
    return [phrase for entry in listed.split(",") if (phrase := tuple(_WORD.findall(fold(entry))))]


@cache
def word_list(language: Language, name: str) -> frozenset[str]:
    """Return one of the named word lists of the language's signal file."""
    return frozenset(fold(language_data(f"signals_{language}")["words"][name]).split())


def places(phrase: Phrase, said: Phrase) -> list[int]:
    """Return each position at which the phrase begins."""
    if phrase[0] not in said:
        return []
    return [at for at, word in enumerate(said) if word == phrase[0] and said[at : at + len(phrase)] == phrase]


def clauses(text: str, language: Language) -> list[Clause]:
    """Cut a text into clauses. An opening such as "For an SDR," stays with what it qualifies."""
    found = []
    for sentence, asked in _sentences(text, language):
        parts = _parts(sentence, language)
        found += [Clause(tuple(part), asked and part is parts[-1]) for part in parts]
    return found


def _sentences(text: str, language: Language) -> Iterator[tuple[list[Token], bool]]:
    aliases: Mapping[str, str] = language_data(f"signals_{language}")["aliases"]
    sentence: list[Token] = []
    for raw in _TOKEN.findall(compose(text)):
        if raw in _PAUSES:
            sentence.append(Token(",", raw))
        elif raw not in _ENDS:
            folded = fold(raw)
            for ending in (ending for ending in ("n't", "'re", "'ve", "'ll", "'d") if folded.endswith(ending)):
                folded = aliases.get(folded) or f"{folded.removesuffix(ending)} {aliases.get(ending, '')}"
            said = _WORD.findall(aliases.get(folded, folded))
            sentence += [Token(word, "" if at else raw) for at, word in enumerate(said)]
        elif sentence and not (raw == "." and _is_abbreviation(sentence[-1])):
            yield sentence, raw == "?"
            sentence = []
    if sentence:
        yield sentence, False


def _is_abbreviation(token: Token) -> bool:
    return token.word in _TITLES or (len(token.raw) == 1 and token.raw.isupper() and token.raw != "I")


def _parts(sentence: Sequence[Token], language: Language) -> list[list[Token]]:
    qualifying, joining, opening = (word_list(language, name) for name in ("qualifying", "joining", "opening"))
    parts: list[list[Token]] = [[]]
    for token, following in zip(sentence, [*(token.word for token in sentence[1:]), ""], strict=True):
        # Typed without its accent, the verb in "qual e o meu nome" looks like "and".
        joins = (
            token.raw.lower() in joining and following in opening and parts[-1] and parts[-1][-1].word not in opening
        )
        if token.word == "," or joins:
            if parts[-1] and parts[-1][0].word not in qualifying and following not in qualifying:
                parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


Address = tuple[str, str | None]

_OLDEST = 129
_LONGEST_NAME = 6
_LONGEST_ADDRESS = 3


def declared_name(clause: Clause, language: Language) -> str | None:
    """Return the name that the user gives for themselves in this clause, or None."""
    for _, rest in _after(clause, language, "name"):
        if name := _name(rest, language, _LONGEST_NAME):
            return name
    # "I am ..." is far more often followed by a job or a mood, so here it must look like a name.
    for _, rest in _after(clause, language, "maybe_name"):
        said = [token for token in rest if token.raw and token.word not in word_list(language, "particles")]
        if said and not clause.asked and all(token.raw[0].isupper() and not token.raw.isupper() for token in said):
            return _name(rest, language, _LONGEST_NAME) if _is_given_name(said[0].word) else None
    return None


def declared_age(clause: Clause, language: Language) -> str | None:
    """Return the age, from 0 to 129, that the user gives in this clause, or None."""
    numbers: dict[str, int] = language_data(f"signals_{language}")["numbers"]
    for cue, rest in (*_after(clause, language, "age"), *_after(clause, language, "age_with_unit")):
        said = [token.word for token in rest if token.word not in word_list(language, "joining")]
        figure = next((at for at, word in enumerate(said) if word not in numbers), len(said))
        if figure:
            age, tail = sum(numbers[word] for word in said[:figure]), said[figure:]
        elif said and said[0].isdecimal() and len(said[0]) <= 3 and not rest[0].raw.startswith("-"):
            age, tail = int(said[0]), said[1:]
        else:
            continue
        unit = word_list(language, "age_units")
        needs_unit = cue in _cues(language, "age_with_unit") and not unit.intersection(tail)
        if age <= _OLDEST and not needs_unit and set(tail) <= unit | word_list(language, "courtesy"):
            return str(age)
    return None


def declared_address(clause: Clause, language: Language) -> Address | None:
    """Return what the user asks to be called, with a second choice if they give one, or None."""
    for _, rest in _after(clause, language, "address"):
        cut = next((at for at, token in enumerate(rest) if token.word in word_list(language, "alternative")), len(rest))
        if primary := _name(rest[:cut], language, _LONGEST_ADDRESS):
            return primary, _name(rest[cut + 1 :], language, _LONGEST_ADDRESS)
    return None


@cache
def _cues(language: Language, kind: str) -> list[Phrase]:
    return sorted(phrases(language_data(f"signals_{language}")["declarations"][kind]), key=len, reverse=True)


def _after(clause: Clause, language: Language, kind: str) -> Iterator[tuple[Phrase, Sequence[Token]]]:
    """Yield each cue of this kind with the words after it.

    Only polite words may precede the cue: "customers call me boss" declares nothing.
    """
    said, leading = clause.words, word_list(language, "leading") | word_list(language, "courtesy")
    for cue in _cues(language, kind):
        for at in places(cue, said):
            if leading.issuperset(said[:at]):
                yield cue, clause.tokens[at + len(cue) :]


def _name(tokens: Sequence[Token], language: Language, longest: int) -> str | None:
    """Read a name from the first words, up to one that cannot be part of it. Capitals that the user typed are kept."""
    particles, courtesy = word_list(language, "particles"), word_list(language, "courtesy")
    ordinary = word_list(language, "small") | word_list(language, "not_names")
    parts: list[str] = []
    for token in (token for token in tokens if token.raw):
        is_whole_name = len(tokens) == 1 and token.word in word_list(language, "small") and _is_given_name(token.word)
        capitalized = (token.raw.istitle() and token.word != "i") or (is_whole_name and len(token.word) > 3)
        if parts and token.word in particles:
            parts.append(token.raw if capitalized else token.raw.lower())
        elif token.word in courtesy and not parts and token.word in word_list(language, "leading"):
            continue
        elif not token.raw[0].isalpha() or (
            not capitalized and token.word in (ordinary | courtesy if parts else ordinary)
        ):
            break
        else:
            parts.append(token.raw.title() if token.raw.islower() or token.raw.isupper() else token.raw)
    while len(parts) > 1 and parts[-1] in particles:
        parts.pop()
    return " ".join(parts) if 0 < len(parts) <= longest else None


def _is_given_name(word: str) -> bool:
    from mega_brain_dagster.detection.names import given_names

    return word in given_names()


SIGNALS = (
    *("mentions_owner", "claims_creator_identity", "is_query", "asks_time", "asks_day", "asks_date", "asks_status"),
    *("asks_cancel", "asks_notify_when_free", "asks_identity", "asks_wellbeing", "asks_hearing_check"),
    *("asks_name_recall", "asks_age_recall", "asks_address_preference_recall", "asks_owner_summary"),
    *("asks_runtime_location", "asks_code_location", "asks_workflow", "asks_tools", "asks_capabilities"),
    *("asks_creator_info", "asks_architecture_info", "mentions_codebase", "mentions_screen", "wants_code_inspection"),
    *("wants_screen_inspection", "is_greeting", "expresses_gratitude", "requests_memory_wipe", "asks_knowledge"),
)
# The same words ask these of the system, of a company or of "you" in general.
_ALSO_TOPICS = frozenset(
    {"asks_status", "asks_workflow", "asks_tools", "asks_capabilities", "asks_architecture_info", "asks_creator_info"}
    | {"asks_runtime_location", "asks_code_location", "wants_code_inspection", "wants_screen_inspection"}
)
_LIST_NAME = re.compile(r"<(\w+)>")
_LONGEST_PHRASE = 6


@dataclass(frozen=True, slots=True)
class Understanding:
    """All that was read from a text without searching: its signals, its declarations, and what is left to search."""

    signals: frozenset[str]
    """Those that hold."""
    name: str | None
    age: str | None
    address: Address | None
    language: Language
    rest: tuple[Clause, ...]
    """The clauses that are not about the user or the system."""
    doubtful: tuple[Clause, ...]
    """The clauses that read as a request to the system, but may as well name a topic, as "status" does."""
    to_search: str
    """Both kinds of clause, in their order."""

    def as_dict(self) -> dict[str, Any]:
        """Return the three declarations and the 31 signals, by their public names."""
        declared = {"declared_name": self.name, "declared_age": self.age, "declared_address_preference": self.address}
        return declared | {name: name in self.signals for name in SIGNALS}


@dataclass(frozen=True, slots=True)
class _Signal:
    """The compiled rules of one signal."""

    name: str
    scope: str
    rules: tuple[tuple[frozenset[Phrase], ...], ...]
    allowed: frozenset[str]
    """The stems of its rules and of its `also`."""
    unless: frozenset[Phrase]
    as_typed: frozenset[str]
    """Where the rules' first words count only uninflected, those words."""

    def holds(self, typed: Phrase, said: Phrase, runs: Mapping[Phrase, int], neutral: frozenset[str]) -> bool:
        """Match a clause, given as its words, their stems, and each run of stems with its first place."""
        if self.scope == "clause" and not all(stem in self.allowed or stem in neutral for stem in said):
            return False
        if not self.unless.isdisjoint(runs):
            return False
        starts = (
            (run, runs[run])
            for first, *others in self.rules
            if all(not group.isdisjoint(runs) for group in others)
            for run in first.intersection(runs)
        )
        return any(
            (not self.as_typed or typed[at] in self.as_typed)
            and (self.scope != "opening" or self._opens(run, at, said, neutral))
            for run, at in starts
        )

    def needed(self, runs: Collection[Phrase]) -> set[str]:
        """Return the stems by which a clause meets the rules."""
        met = (rule for rule in self.rules if all(not group.isdisjoint(runs) for group in rule))
        return {stem for rule in met for group in rule for run in group.intersection(runs) for stem in run}

    def _opens(self, run: Phrase, at: int, said: Phrase, neutral: frozenset[str]) -> bool:
        following = said[at + len(run) : at + len(run) + 1]
        return self.allowed.issuperset(said[:at]) and all(stem in neutral or stem in self.allowed for stem in following)


def understand(text: str) -> Understanding:
    """Read a text's signals and declarations, in the language that explains more of it."""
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
    rest, doubtful, searched = [], [], []
    for clause in clauses(text, language):
        signals, explained = _signals_in(clause, language, held)
        found = {signal.name for signal in signals}
        declared = declared_name(clause, language), declared_age(clause, language), declared_address(clause, language)
        name, age, address = declared[0] or name, declared[1] or age, declared[2] or address
        asks = clause.asked or _opens_question(clause, language)
        held |= found | ({"is_query"} if asks or any(signal in _questions() for signal in found) else set())
        if not (explained or any(declared)):
            rest.append(clause)
            held |= {"asks_knowledge"} if asks and not word_list(language, "small").issuperset(clause.words) else set()
        elif not any(declared) and _may_be_topic(clause, signals, language):
            doubtful.append(clause)
        else:
            continue
        searched.append(clause.text)
    return Understanding(
        frozenset(held), name, age, address, language, tuple(rest), tuple(doubtful), " ".join(searched)
    )


@cache
def _questions() -> frozenset[str]:
    return frozenset(name for name in SIGNALS if name.startswith("asks_")) - {"asks_cancel", "asks_notify_when_free"}


def _signals_in(clause: Clause, language: Language, earlier: Collection[str]) -> tuple[list[_Signal], bool]:
    """Return the signals that a clause has, and whether they account for all of its words.

    A greeting or thanks among the `earlier` signals may go on here, as in "thanks, that was a great answer".
    """
    said, neutral = _stems(clause.words, language), _neutral(language)
    runs = _runs(said)
    held = [signal for signal in _signals(language) if signal.holds(clause.words, said, runs, neutral)]
    openings = (s for s in _signals(language) if s.scope == "opening" and (s.name in earlier or s in held))
    social = frozenset().union(*(signal.allowed for signal in openings))
    is_request = any(signal.scope == "clause" for signal in held)
    is_polite = word_list(language, "courtesy").issuperset(clause.words)
    return held, is_request or is_polite or (bool(social) and (neutral | social).issuperset(said))


def _may_be_topic(clause: Clause, signals: Sequence[_Signal], language: Language) -> bool:
    """Return whether a clause that the signals account for could also be a search or a question on the inbox.

    Bare keywords can. So can a request of `_ALSO_TOPICS` that is not put to the system, or says more than it needs to.
    """
    small, courtesy = word_list(language, "small"), word_list(language, "courtesy")
    requests = [signal for signal in signals if signal.scope == "clause"]
    if not requests:
        return len(clause.words) == 1 and clause.words[0] not in courtesy
    runs = _runs(_stems(clause.words, language))

    def has(name: str) -> bool:
        return not _group(f"<{name}>", language).isdisjoint(runs)

    if has("named"):
        return False
    if not _ALSO_TOPICS.issuperset(signal.name for signal in requests):
        return not clause.asked and (small - word_list(language, "linking")).isdisjoint(clause.words)
    needed = {stem for signal in requests for stem in signal.needed(runs)}
    spare = set(_stems([word for word in clause.words if word not in small | courtesy], language)) - needed
    asking = {stem for phrase in _group("<asking>", language) for stem in phrase}
    return not has("addressed") or has("everyday") or not spare <= asking


def _runs(said: Phrase) -> dict[Phrase, int]:
    """Return each run of a few words, with the first place at which it stands."""
    return {said[at : at + length]: at for at in reversed(range(len(said))) for length in range(1, _LONGEST_PHRASE + 1)}


def _spelled(listed: str, language: Language) -> list[Phrase]:
    """Return the phrases of a comma-separated list, with each `<name>` replaced by the list of that name."""
    return phrases(_LIST_NAME.sub(lambda name: language_data(f"signals_{language}")["lists"][name[1]], listed))


@cache
def _group(listed: str, language: Language) -> frozenset[Phrase]:
    return frozenset(_stems(phrase, language) for phrase in _spelled(listed, language))


def _opens_question(clause: Clause, language: Language) -> bool:
    said = tuple(word for word in clause.words if word not in word_list(language, "courtesy"))
    openers = _openers(language)
    return any(said[:length] in openers for length in (1, 2, 3)) and said[1:2] != ("not",)


def _stems(said: Sequence[str], language: Language) -> Phrase:
    """Stem each word but the small ones, since "para" would be taken for "pare"."""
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
    compiled = []
    for name, entry in language_data(f"signals_{language}")["signals"].items():
        rules = tuple(tuple(_group(part, language) for part in rule.split("+")) for rule in entry["rules"])
        known = _group(entry.get("also", ""), language).union(*(group for rule in rules for group in rule))
        allowed = frozenset(stem for phrase in known for stem in phrase)
        firsts = (phrase[0] for rule in entry["rules"] for phrase in _spelled(rule.partition("+")[0], language))
        as_typed = frozenset(firsts if entry.get("as_typed") else ())
        unless = _group(entry.get("unless", ""), language)
        compiled.append(_Signal(name, entry.get("scope", "clause"), rules, allowed, unless, as_typed))
    return tuple(compiled)
