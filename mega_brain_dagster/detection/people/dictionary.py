"""How often a word is used, from the shipped word counts."""

import gzip
from bisect import bisect_right
from functools import cache

from mega_brain_dagster.language import WORD_LISTS, Language

_PAGE = 768


class Dictionary:
    """Searches the file's sorted lines of word and count in place, as parsing them would cost each worker a second."""

    def __init__(self, language: Language) -> None:
        self._data = data = b"\n" + gzip.decompress((WORD_LISTS / f"counts-{language}.tsv.gz").read_bytes())
        self._pages = [data.index(b"\n", offset) for offset in range(0, len(data) - _PAGE, _PAGE)]
        self._first_words = [data[start + 1 : data.index(b"\t", start)] for start in self._pages]
        self._pages.append(len(data))

    def count(self, word: str) -> int:
        """The count of a lower-case word with its accents; 0 for one that is not listed."""
        key = word.encode("utf-8", "replace")
        page = max(0, bisect_right(self._first_words, key) - 1)
        found = self._data.find(b"\n%b\t" % key, self._pages[page], self._pages[page + 1])
        if found < 0:
            return 0
        start = found + len(key) + 2
        return int(self._data[start : self._data.index(b"\n", start)])


@cache
def dictionary(language: Language) -> Dictionary:
    return Dictionary(language)
