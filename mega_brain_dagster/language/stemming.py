"""The stemmer: Snowball, for words that are folded and so have no accents."""

import re
import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import Stemmer

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import Language, language_data

# Snowball's Portuguese suffixes need their accents, and it keeps these plurals apart from their singular.
_ENDINGS = {
    **{"cao": "ção", "coes": "ção", "oes": "ao", "aes": "ao", "encia": "ência", "encias": "ência", "ancia": "ância"},
    **{"ancias": "ância", "avel": "ável", "aveis": "ável", "ivel": "ível", "iveis": "ível", "ns": "m", "eis": "el"},
    **{"ais": "al"},
}
_ENDING = re.compile(rf"(?<=\w\w)(?:{'|'.join(_ENDINGS)})$")
# A Snowball stemmer keeps its state in itself.
_lock = threading.Lock()


@lru_cache(maxsize=1 << 17)
def stem(word: str, language: Language) -> str:
    """The stem of one folded word."""
    if language == "pt":
        word = _ENDING.sub(lambda ending: _ENDINGS[ending[0]], word)
    elif word in _unstemmed():
        return _unstemmed()[word]
    with _lock:
        stemmed: str = _stemmer(language).stemWord(word)
    return stemmed if stemmed.isascii() else fold(stemmed)


def stems(words: Iterable[str], language: Language) -> tuple[str, ...]:
    """One stem for each folded word."""
    return tuple(stem(word, language) for word in words)


@cache
def _stemmer(language: Language) -> Any:
    return Stemmer.Stemmer(language, 0)


@cache
def _unstemmed() -> dict[str, str]:
    listed = language_data("stopwords")["unstemmed"].split()
    return {form: f"{word}=" for word in listed for form in (word, f"{word}s", f"{word[:-1]}ies")}
