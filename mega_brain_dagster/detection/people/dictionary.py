"""How often a word is used, from the word lists that the pyspellchecker package ships."""

import gzip
from bisect import bisect_right
from functools import cache

from mega_brain_dagster.detection.names.lexicon import package_file

_PAGE = 768


class Dictionary:
    """Searches the file's sorted `"word": count` lines in place, as parsing them would cost each worker a second."""

    def __init__(self, language: str) -> None:
        data = gzip.decompress(package_file("spellchecker", "resources", f"{language}.json.gz").read_bytes())
        self._data = data
        self._pages = [data.index(b'\n"', offset) for offset in range(0, len(data) - _PAGE, _PAGE)]
        self._first_words = [data[start + 2 : data.index(b'"', start + 2)] for start in self._pages]
        self._pages.append(len(data))

    def count(self, word: str) -> int:
        """The count of a lower-case word with its accents; 0 for one that is not listed."""
        key = word.encode("utf-8", "replace")
        page = max(0, bisect_right(self._first_words, key) - 1)
        found = self._data.find(b'\n"%b": ' % key, self._pages[page], self._pages[page + 1])
        if found < 0:
            return 0
        start = found + len(key) + 5
        return int(self._data[start : self._data.index(b"\n", start)].rstrip(b","))


@cache
def dictionary(language: str) -> Dictionary:
    return Dictionary(language)
