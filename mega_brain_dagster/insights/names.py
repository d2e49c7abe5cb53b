"""The names in a claim, and whether a text has them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mega_brain_dagster.core.text import bare_words, fold, words
from mega_brain_dagster.detection.person_words import Kind, cues_of, is_any_word, read_word
from mega_brain_dagster.language import LANGUAGES, dictionary, guess_language, language_data

_CAPITALIZED = r"(?<![\w'’])(?:[^\W\d_a-zß-ÿ][^\W_]+|[a-z]+[A-Z][^\W_]*)"
_WORD = re.compile(_CAPITALIZED)
_RUN_IN_SENTENCE = re.compile(rf"(?<=[\w,] ){_CAPITALIZED}(?: {_CAPITALIZED})*")
_OPENING = re.compile(r"""(?:^\W*|[.!?:;] \W*|(?<!\w)["'“‘])$""")
_NAME_KINDS = (Kind.THING, Kind.GIVEN, Kind.FOREIGN_GIVEN, Kind.SURNAME)
_LONGEST_ACRONYM = 5
_STEM = 5
_RECURRING = 3


def lacking_names(claim: str, text: str) -> Iterator[str]:
    """Yield the names in a claim that the text lacks. A sentence's first word is one only if it is no other word."""
    listed = language_data("figures")
    for found in _WORD.finditer(claim):
        written, before = found[0], claim[: found.start()]
        opens = written.istitle() and bool(_OPENING.search(before))
        if written.islower() or f" {written} " in text or (opens and is_word(written)):
            continue
        name, said = fold(written), set(words(text))
        said.update(listed["everyday_acronyms"].split())
        if said & {name, f"{name}s", name.removesuffix("s")} or _is_short_for(written, text):
            continue
        if opens and _kind(written) is Kind.UNKNOWN:
            # The dictionaries lack many forms, such as most Portuguese imperatives.
            endings = tuple(listed["word_endings"][guess_language(f"{claim} {text}", sample=1000)].split())
            if name.endswith(endings) or any(word.startswith(name[:_STEM]) for word in said):
                continue
        if not (name in listed["name_endings"].split() and _WORD.fullmatch(before.rstrip().rpartition(" ")[2])):
            yield written


def recurring_names(text: str) -> str:
    """Return the names that a text gives several times, in each of their longer forms. They are what it is about."""
    runs = _RUN_IN_SENTENCE.findall(text)
    uses = Counter(word for run in runs for word in run.split())
    return " ".join(run for run in dict.fromkeys(runs) if uses[run.split()[0]] >= _RECURRING)


def is_named(name: str, text: str) -> bool:
    """Tell whether the text has each word of a name, short ones apart."""
    wanted = {word.removesuffix("s") for word in words(name) if word[3:] or word.isdecimal()} or set(words(name))
    return bool(wanted) and wanted <= {form for word in words(text) for form in (word, word.removesuffix("s"))}


def is_personal_name(written: Sequence[str]) -> bool:
    """Tell whether capitalised words may be a person's name: a given name comes first, or none is a known word."""
    kinds = [read_word(written[0], cues_of(language)).kind for language in LANGUAGES]
    if written[0].isupper() or Kind.GIVEN in kinds or Kind.FOREIGN_GIVEN in kinds:
        return not written[0].isupper()
    if written[1:] and (Kind.AMBIGUOUS_GIVEN in kinds or Kind.WORD_GIVEN in kinds):
        return read_word(written[-1], cues_of("en")).kind in (Kind.SURNAME, Kind.WORD_SURNAME, Kind.UNKNOWN)
    return len(written) == 2 and not any(is_word(word) or _kind(word) is Kind.THING for word in written)


@lru_cache(maxsize=4096)
def is_word(written: str) -> bool:
    """Tell whether a word with a capital is an ordinary one of either language."""
    lower = written.lower()
    if _kind(written) is not Kind.UNKNOWN:
        return _kind(written) not in _NAME_KINDS
    return bool(dictionary("pt").count(lower)) or (len(lower) > _STEM and is_any_word(lower))


def _kind(written: str) -> Kind:
    """Classify a word. One that is a name in one language and an ordinary word in the other counts as a word."""
    kinds = [read_word(written, cues_of(language)).kind for language in LANGUAGES]
    return next((kind for kind in kinds if kind not in (*_NAME_KINDS, Kind.UNKNOWN)), kinds[0])


def _is_short_for(written: str, text: str) -> bool:
    """Tell whether a word is the initials of words in the text, as "PMs" is of "product managers"."""
    letters = written.removesuffix("s")
    if not (letters.isupper() and len(letters) <= _LONGEST_ACRONYM):
        return False
    pattern = r"\w{2,} (?:\w{1,3} )?".join(map(re.escape, fold(letters)))
    return bool(re.search(rf"\b{pattern}\w{{2}}", bare_words(text)))
