"""Typos in a question, corrected against the words and names of the sources that the asker may see.

The index holds stems. So a spelling is looked up by its stem, and then in the passages that have this stem.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from string import ascii_lowercase

from rapidfuzz.distance import OSA
from tantivy import Occur, Query

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import LANGUAGES, Language, dictionary, guess_language, stopwords, word_list
from mega_brain_dagster.language.terms import term_of
from mega_brain_dagster.search.corpus import Corpus
from mega_brain_dagster.search.index import passage_at, schema

_LETTERS = re.compile(r"[^\W\d_]+")
_TYPED = re.compile(r'"[^"]*"|“[^”]*”|(?<![\w\'’@/])[^\W\d_]{3,30}(?![\w@/]|[\'’]t\b)')
"""A word that may be mistyped, or an exact phrase, which is left as it is."""
_ACCENTED = {"a": "áàâã", "e": "éê", "i": "í", "o": "óôõ", "u": "ú", "c": "ç"}
_MOST_SUSPECTS = 8
_SAMPLE = 40
_STRAY = 2
"""A word that the sources have no more often than this may be their own typo."""
_SHORTEST_NAME, _SHORTEST_WITH_TWO_SLIPS = 5, 8
_RARE, _COMMON = 300, 1000
"""Counts in a dictionary. A rare word may be a slip for a common one."""
_LIKELIER = 3.0
"""The log of how much likelier a usual slip is than any one wrong or extra letter."""
_DOUBLED = re.compile(r"(.)\1+")


def corrected(corpus: Corpus, question: str) -> str:
    """Return a question with its typos corrected."""
    speller, language = _Speller(corpus), guess_language(question)
    typed = [match for match in _TYPED.finditer(question) if match[0].isalpha()]
    suspects = list(dict.fromkeys(match[0] for match in typed if speller.is_suspect(match[0], language)))
    if not suspects:
        return question
    others = {fold(match[0]) for match in typed if match[0] not in suspects} - stopwords(language)
    # A capital tells a name only inside a sentence.
    names = {m[0] for m in typed if not m[0].islower() and question[: m.start()].rstrip()[-1:] not in ".?!"}
    meant = {word: speller.meant(word, language, others, is_name=word in names) for word in suspects[:_MOST_SUSPECTS]}
    return _TYPED.sub(lambda match: meant.get(match[0]) or match[0], question)


class _Speller:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def is_suspect(self, typed: str, language: Language) -> bool:
        """Tell whether a word is neither the sources' nor, in lower case, an everyday one."""
        word = fold(typed)
        if any(word in stopwords(each) for each in LANGUAGES) or (typed.isupper() and len(typed) < _SHORTEST_NAME):
            return False
        listed = _listed(typed.lower(), language)
        if listed >= _RARE and (typed.islower() or self._count(_holding(word))):
            return False
        if (listed and not typed.islower() and self._count(_holding(word))) or word in self._corpus.named_words:
            return False
        return self._spellings(word).total() <= _STRAY * typed.islower()

    def meant(self, typed: str, language: Language, others: Collection[str], *, is_name: bool) -> str | None:
        """Return the word that a suspect most likely stands for, or None. `others` are the question's sound words."""
        word, listed = fold(typed), _listed(typed.lower(), language)
        if is_name and len(word) < _SHORTEST_NAME - 1:
            return None
        found = {near: self._known(near, language) for near in _one_slip_from(word)}
        if self._spellings(word) or (not listed and _listed(typed.lower(), "pt") >= _RARE):
            # The sources or the other language have it too. Only a word that the sources use often is likelier.
            found = {
                near: spelled for near, spelled in found.items() if spelled and self._count(_holding(near)) >= _SAMPLE
            }
            listed = listed or 1
        if not (listed or any(found.values())) and len(word) >= _SHORTEST_WITH_TWO_SLIPS:
            found = self._two_slips_from(word)
        if self._count(_holding(word)):
            # Its stem is known, so it may be a form that the dictionary lacks.
            found = {near: found[near] for near in found if _is_usual_slip(word, near) and near != f"{word}s"}
        choices = {
            spelled: self._likelihood(word, spelled, language, others)
            for spelled in found.values()
            if spelled and _may_mean(typed, listed, spelled, language, is_name=is_name)
        }
        if is_name:
            choices = {spelled: score for spelled, score in choices.items() if self._goes_with(word, spelled, others)}
        if not (best := max(sorted(choices), key=choices.__getitem__, default=None)):
            return None
        return best.lower() if typed.islower() else best if best[1:] != best[1:].lower() else best.capitalize()

    def _known(self, word: str, language: Language) -> str | None:
        """Return a folded word as the sources write it, or as the language does if it is an everyday word."""
        terms = [term_of(word, each) for each in LANGUAGES]
        is_indexed = any(part.searcher.doc_freq("terms", term) for part in self._corpus.parts for term in terms)
        if is_indexed and (spellings := self._spellings(word)):
            in_language = (spelled for spelled in sorted(spellings) if dictionary(language).count(spelled.lower()))
            return next(in_language, None) or min(spellings, key=lambda spelled: (-spellings[spelled], spelled))
        if word in self._corpus.named_words:
            return word.capitalize()
        least = 1 if is_indexed and self._count(_holding(word)) else _RARE
        return word if word in stopwords(language) or dictionary(language).count(word) >= least else None

    def _spellings(self, word: str) -> Counter[str]:
        """Count the ways in which a sample of the sources writes a folded word."""
        return Counter({spelled: n for spelled, n in self._words_in(_holding(word)).items() if fold(spelled) == word})

    def _two_slips_from(self, word: str) -> dict[str, str | None]:
        fuzzy = [Query.fuzzy_term_query(schema(), "terms", term_of(word, each), distance=2) for each in LANGUAGES]
        written = {fold(each): each for each in sorted(chain.from_iterable(map(self._words_in, fuzzy)))}
        long = (near for near in written if len(near) >= _SHORTEST_WITH_TWO_SLIPS and near[0] == word[0])
        return {near: written[near] for near in long if OSA.distance(word, near) <= 2}

    def _words_in(self, query: Query) -> Counter[str]:
        """Count the words of the passages that match best, leaving out what is excluded."""
        published, found = self._corpus.published, Counter[str]()
        for part in self._corpus.parts:
            for _, address in part.searcher.search(part.showing(query), _SAMPLE, count=False).hits:
                passage = passage_at(part.searcher, address)
                texts = (passage.speaker, passage.context, passage.lead_in, passage.text)
                if not (published and any(map(published.exclusions.cover, texts))):
                    found.update(_LETTERS.findall(" ".join(texts)))
        return found

    def _count(self, query: Query) -> int:
        return sum(part.count(query) for part in self._corpus.parts)

    def _goes_with(self, word: str, spelled: str, others: Collection[str]) -> bool:
        """Tell whether a name could be meant: by a usual slip, or since a passage has it with another typed word."""
        near = fold(spelled)
        if _is_usual_slip(word, near) or not others or near in self._corpus.named_words:
            return near[0] == word[0] or sorted(near) == sorted(word)
        return near[0] == word[0] and any(self._count(_all_of([near, other])) for other in others)

    def _likelihood(self, word: str, spelled: str, language: Language, others: Collection[str]) -> float:
        """Score a correction by its kind of slip, its use in the sources and the language, and its company."""
        near = fold(spelled)
        slip = _LIKELIER * (_is_usual_slip(word, near) - (near[0] != word[0]))
        everyday = math.log(_RARE + dictionary(language).count(spelled.lower())) / 2
        if near in stopwords(language):
            return slip + everyday + math.log(1 + sum(part.size for part in self._corpus.parts)) / 3
        together = [self._count(_all_of([near, other])) for other in sorted(others)[:_MOST_SUSPECTS]]
        company = sum(map(math.log1p, together)) / max(len(together), 1)
        in_sources = math.log1p(self._count(_holding(near))) + math.log1p(self._spellings(near).total())
        return slip + everyday + in_sources / 2 + company


def _is_usual_slip(word: str, meant: str) -> bool:
    """Tell whether two letters changed places, or one was left out or doubled."""
    return (
        sorted(word) == sorted(meant)
        or len(meant) > len(word)
        or _DOUBLED.sub(r"\1", word) == _DOUBLED.sub(r"\1", meant)
    )


def _may_mean(typed: str, listed: int, spelled: str, language: Language, *, is_name: bool) -> bool:
    """Tell whether a correction is safe. A real word or name gives way only to a far likelier reading."""
    other = _listed(spelled.lower(), language)
    if not is_name:
        return not listed or (other >= max(_COMMON, 20 * listed) and _is_usual_slip(fold(typed), fold(spelled)))
    # Gabriel is not Gabriela, nor Iran Iraq. But the sources may have misspelled a name that the asker knows.
    given = word_list("given-names")
    is_real, other_is_real = listed or fold(typed) in given, other or fold(spelled) in given
    if other_is_real and len(typed) < _SHORTEST_WITH_TWO_SLIPS - 1 and not _is_usual_slip(fold(typed), fold(spelled)):
        return False
    return not (is_real and other_is_real) and (spelled[0].isupper() or (not is_real and len(typed) > _SHORTEST_NAME))


def _listed(word: str, language: Language) -> int:
    """Return a word's count in the dictionary. Portuguese borrows English words, and is often typed without accents."""
    count = dictionary("en").count(word)
    return count if language == "en" else max(count, *map(dictionary("pt").count, _with_accents(word)))


def _with_accents(word: str) -> Iterator[str]:
    for each in {word, re.sub("c(?=ao$|oes$)", "ç", word)}:
        yield each
        for at, letter in enumerate(each):
            yield from (each[:at] + accented + each[at + 1 :] for accented in _ACCENTED.get(letter, ""))


def _one_slip_from(word: str) -> set[str]:
    """Return every string that differs by one letter, or by two neighbours that changed places."""
    splits = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    found = {left + right[1:] for left, right in splits}
    found |= {left + right[1::-1] + right[2:] for left, right in splits}
    found |= {left + new + right[skip:] for left, right in splits for new in ascii_lowercase for skip in (0, 1)}
    return found - {word}


def _holding(word: str) -> Query:
    terms = (Query.term_query(schema(), "terms", term_of(word, each), "freq") for each in LANGUAGES)
    return Query.boolean_query([(Occur.Should, term) for term in terms])


def _all_of(words: Sequence[str]) -> Query:
    return Query.boolean_query([(Occur.Must, _holding(word)) for word in words])
