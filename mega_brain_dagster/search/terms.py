"""From text to index terms, in English and Portuguese. Each text is stemmed in its own language, a query in both."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

from mega_brain_dagster.foundation.text import fold, words
from mega_brain_dagster.search.stopwords import ENGLISH, PORTUGUESE

_LONGEST_WORD = 64
_MOST_QUERY_WORDS = 128
_SAMPLE = 300
_ONLY_ENGLISH, _ONLY_PORTUGUESE = ENGLISH - PORTUGUESE, PORTUGUESE - ENGLISH
_PORTUGUESE_LETTER = re.compile("[ãõç]")
# Both languages share one field, so that they share one average length. The English stemmer leaves this ending alone.
_STEMMED = "0pt"
# People type without accents, which the stemmer's suffixes need; and it keeps these plurals apart from their singular.
_ENDINGS = {
    **{"cao": "ção", "coes": "ção", "oes": "ao", "encia": "ência", "encias": "ência", "ancia": "ância"},
    **{"ancias": "ância", "avel": "ável", "aveis": "ável", "ivel": "ível", "iveis": "ível", "ens": "em", "eis": "el"},
}
_ENDING = re.compile(rf"(?<=\w\w)(?:{'|'.join(_ENDINGS)})\b")


@dataclass(frozen=True, slots=True)
class QueryWord:
    word: str
    """Folded, as `foundation.text.words` gives it."""
    stems: tuple[str, ...]


def _builder(stopwords: frozenset[str], language: str) -> TextAnalyzerBuilder:
    builder = TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.remove_long(_LONGEST_WORD))
    builder = builder.filter(Filter.lowercase()).filter(Filter.custom_stopword(sorted(stopwords)))
    if language == "english":
        return builder.filter(Filter.ascii_fold()).filter(Filter.stemmer(language))
    return builder.filter(Filter.stemmer(language)).filter(Filter.ascii_fold())


@cache
def analyzer() -> TextAnalyzer:
    """What the index applies to `prepared` text."""
    return _builder(ENGLISH, "english").build()


@cache
def _portuguese_analyzer() -> TextAnalyzer:
    return _builder(PORTUGUESE, "portuguese").build()


def _is_portuguese(text: str) -> bool:
    sample = text[:_SAMPLE].lower()
    # This settles most English text in a fraction of the time.
    if sample.isascii() and (" the " in sample or " and " in sample or " you " in sample):
        return False
    said = set(sample.split())
    lead = len(said & _ONLY_PORTUGUESE) - len(said & _ONLY_ENGLISH)
    return lead > 0 or (lead == 0 and bool(_PORTUGUESE_LETTER.search(sample)))


def _portuguese_stems(text: str) -> list[str]:
    spelled = _ENDING.sub(lambda ending: _ENDINGS[ending[0]], fold(text))
    return [stem + _STEMMED for stem in _portuguese_analyzer().analyze(spelled)]


@lru_cache(maxsize=1 << 16)
def _stemmed(word: str) -> str:
    return " ".join(_portuguese_stems(word))


def prepared(text: str) -> str:
    """A text as the index takes it in."""
    return " ".join(map(_stemmed, text.lower().split())) if _is_portuguese(text) else text


def terms_of(text: str) -> list[str]:
    return analyzer().analyze(prepared(text))


def query_words(query: str) -> list[QueryWord]:
    """The words that are searched for, once each. Nothing in a query is syntax."""
    said = words(query)
    stopwords = PORTUGUESE if _is_portuguese(" ".join(said)) else ENGLISH
    found: dict[str, QueryWord] = {}
    for word in dict.fromkeys(word for word in said if word not in stopwords):
        if stems := (*analyzer().analyze(word), *_portuguese_stems(word)):
            found.setdefault(stems[0], QueryWord(word, stems))
        if len(found) == _MOST_QUERY_WORDS:
            break
    return list(found.values())
