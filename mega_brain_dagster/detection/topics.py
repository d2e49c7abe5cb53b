"""The topics of one source: phrases outside the taxonomy that it dwells on. The build decides which become themes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from mega_brain_dagster.core.records import ThemeHit
from mega_brain_dagster.core.text import Span, fold
from mega_brain_dagster.detection.concept_names import concept_key, concept_language
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.detection.spellings import WordScanner, name_spellings, spaced, spellings, theme_language
from mega_brain_dagster.detection.taxonomy import format_theme
from mega_brain_dagster.detection.themes import theme_detector
from mega_brain_dagster.detection.vocabulary import Vocabulary
from mega_brain_dagster.language import LANGUAGE_DATA, LANGUAGES, Language, guess_language
from mega_brain_dagster.language.phrases import any_phrase

_LEAST_CHUNKS = 3
_MOST_IN_SOURCE = 8
_MOST_WORDS = 3
_LEAST_LOWER_CASE = 0.4
"""The share of a phrase's uses that must be in lower case. One that mostly has capitals is a name."""


class Topic(NamedTuple):
    """A phrase that one source dwells on."""

    name: str
    """The slug that it has as a theme."""
    key: str
    """The same for the singular and the plural, and for all the names on one line of `topics.txt`."""
    title: str
    listed: bool
    """Whether `topics.txt` has it."""
    titled: bool
    """Whether the source's title has it."""
    subject_share: float
    """Of its uses, those that follow a word such as "about" with no article: "about security", not "about the bug"."""
    hits: Sequence[ThemeHit]


class _Listed(NamedTuple):
    key: str
    name: str


def find_topics(source: SourceText, title: str | None, vocabulary: Vocabulary) -> list[Topic]:
    """Return the few topics that stand in most chunks of a source."""
    language = guess_language(source.text, sample=3000)
    subjects = Counter(phrase.replace("-", " ") for phrase in _subject_pattern(language).findall(source.folded))
    in_title = f" {' '.join(spaced(title or '').split())} "
    scanner, listed = _listed(language)
    unlisted = {
        spelling: phrase
        for phrase, uses in sorted(subjects.items(), reverse=True)
        if (f" {phrase} " in in_title or (uses > 1 and " " in phrase)) and _can_name(phrase, language)
        for spelling in name_spellings(phrase)
        if spelling not in listed
    }
    found: defaultdict[str, list[Span]] = defaultdict(list)
    for spelling, span in _matches(scanner, listed, source):
        found[listed[spelling].key].append(span)
    for spelling, span in _matches(WordScanner(unlisted), unlisted, source) if unlisted else ():
        found[concept_key(unlisted[spelling])].append(span)

    topics = []
    for key, spans in found.items():
        if len(spans) < _LEAST_CHUNKS:
            continue
        written = Counter(source.text[start:end] for start, end in spans)
        forms = Counter(spaced(source.text[start:end]) for start, end in spans)
        usual = listed.get(forms.most_common(1)[0][0])
        name = usual.name if usual else _in_lower_case(written)
        as_subject, titled = sum(subjects[form] for form in forms), any(f" {form} " in in_title for form in forms)
        # A word alone may have another sense, or be a part of a longer phrase.
        if name and (as_subject or titled or " " in name) and _is_new(name, vocabulary):
            title, share = name[0].upper() + name[1:], round(as_subject / len(spans), 2)
            topics.append(Topic(format_theme(name), key, title, bool(usual), titled, share, _hits(source, spans, name)))
    deep = (topic for topic in topics if len(topic.hits) >= _LEAST_CHUNKS)
    return sorted(deep, key=lambda topic: (-len(topic.hits), topic.key))[:_MOST_IN_SOURCE]


def _matches(scanner: WordScanner, patterns: Iterable[str], source: SourceText) -> Iterator[tuple[str, Span]]:
    by_number = list(patterns)
    return ((by_number[number], (start, end)) for number, start, end in scanner.scan(source.folded).tolist())


def _hits(source: SourceText, spans: Sequence[Span], name: str) -> list[ThemeHit]:
    """Return a hit for each chunk with one of these spans. Its confidence grows with their number."""
    by_chunk: defaultdict[int, list[str]] = defaultdict(list)
    for start, end in sorted(spans):
        by_chunk[source.locate(start, end)[0]].append(source.text[start:end].lower())
    code = format_theme(name).upper()
    return [
        ThemeHit(chunk, code, round(1 - 0.5 ** min(len(uses), 4), 2), tuple(dict.fromkeys(uses)))
        for chunk, uses in by_chunk.items()
    ]


def _in_lower_case(written: Counter[str]) -> str | None:
    """Return the commonest of these spellings that is in lower case, or None if they are those of a name."""
    lower = Counter({form: uses for form, uses in written.items() if form.islower()})
    return (
        " ".join(lower.most_common(1)[0][0].split()) if lower.total() >= _LEAST_LOWER_CASE * written.total() else None
    )


@lru_cache(maxsize=4096)
def _is_new(name: str, vocabulary: Vocabulary) -> bool:
    """Tell whether a phrase is no theme's term, no role and no listed concept."""
    taxonomy = vocabulary.taxonomy
    known = taxonomy.lookup(name, "theme") or taxonomy.lookup(name, "concept") or vocabulary.roles.lookup(name)
    return not (known or theme_detector(taxonomy).named_in(name))


def _can_name(phrase: str, language: Language) -> bool:
    """Tell whether a phrase can name a subject, and not a kind of person, place or thing."""
    words = [word for word in phrase.split() if word not in concept_language().inner_links]
    vague, grading, verb_endings = _word_lists(language)
    # In Portuguese the noun comes first.
    noun, *others = reversed(words) if language == "en" else words
    is_verb = any(word.endswith(verb_endings) for word in words)
    return len(words) <= _MOST_WORDS and not (noun in vague or is_verb) and grading.isdisjoint([noun, *others])


@cache
def _word_lists(language: Language) -> tuple[frozenset[str], frozenset[str], tuple[str, ...]]:
    lists = theme_language(language)
    vague, grading = (
        frozenset(form for word in fold(lists[key]).split() for form in spellings(word, (language,)))
        for key in ("vague_words", "grading_words")
    )
    return vague, grading, tuple(lists["verb_endings"])


@cache
def _subject_pattern(language: Language) -> re.Pattern[str]:
    """Compile the pattern of a whole noun phrase that follows a word such as "about"."""
    word = rf"(?!{any_phrase(concept_language().empty)})[a-z]{{3,}}+(?![\w'])"
    link = rf"(?: {any_phrase(concept_language().inner_links)})?" if language == "pt" else ""
    return re.compile(
        rf" {any_phrase(theme_language(language)['subject_words'].split())} ({word}(?:{link}[ -]{word})*+)"
    )


@cache
def _listed(language: Language) -> tuple[WordScanner, Mapping[str, _Listed]]:
    """Load the topics of `topics.txt`, by spelling. Portuguese borrows English names, so it gets both."""
    listed: dict[str, _Listed] = {}
    for line in (LANGUAGE_DATA / "topics.txt").read_text("utf-8").splitlines():
        halves = [] if line.startswith("#") else line.split("|")[: LANGUAGES.index(language) + 1]
        names = [name.strip() for half in halves for name in half.split(",") if name.strip()]
        for name in names:
            forms = [*spellings(name, (language,)), *(name_spellings(name) if " " in name else ())]
            listed |= dict.fromkeys(forms, _Listed(concept_key(names[0]), name))
    return WordScanner(listed), listed
