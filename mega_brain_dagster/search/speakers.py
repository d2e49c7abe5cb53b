"""Finding the speakers whom a question or a filter means."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz import fuzz, process

from mega_brain_dagster.core.text import bare_words, fold
from mega_brain_dagster.language import LANGUAGES, stopwords

_LONGEST_NAME = 5
_TYPING_SLIP = 92
_SUGGESTION = 70


class SpeakerNames:
    """`aliases` gives the other names of each person."""

    def __init__(self, speakers: Sequence[str], aliases: Mapping[str, Sequence[str]]) -> None:
        self._speakers = speakers
        self._full = {bare_words(name): one for one in speakers for name in (*aliases.get(one, ()), one)}
        self._short: defaultdict[str, list[str]] = defaultdict(list)
        for speaker in speakers:
            parts = bare_words(speaker).split()
            for part in dict.fromkeys(parts[:1] + parts[-1:] if speaker in aliases else ()):
                self._short[part].append(speaker)
        self._people = [name for name, speaker in self._full.items() if " " in name and speaker in aliases]

    def meant_by(self, name: str) -> list[str]:
        """The speaker of this name, else each one who has it as a first or last name."""
        bare = bare_words(name)
        exact = [speaker for speaker in self._speakers if fold(speaker) == fold(name)]
        return exact or ([self._full[bare]] if bare in self._full else self._short.get(bare, []))

    def nearest(self, name: str) -> str | None:
        found = process.extractOne(bare_words(name), list(self._full), scorer=fuzz.ratio, score_cutoff=_SUGGESTION)
        return found and self._full[found[0]]

    def named_in(self, typed: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """Each person whom these words name, with the half-open range of the name."""
        at = 0
        while at < len(typed):
            ends = range(min(at + _LONGEST_NAME, len(typed)), at, -1)
            found = next(((one, end) for end in ends if (one := self._person(typed, at, end))), None)
            if found:
                yield found[0], at, found[1]
            at = found[1] if found else at + 1

    def _person(self, typed: Sequence[str], start: int, end: int) -> str | None:
        name, capitalised = bare_words(" ".join(typed[start:end])), all(word.istitle() for word in typed[start:end])
        if end - start == 1:
            # "Ana Lima" is not the one speaker who is called Ana.
            beside = [*typed[max(start - 1, 1) : start], *typed[end : end + 1]]
            alone = capitalised and start and not any(word.istitle() and len(word) > 1 for word in beside)
            is_word = any(name in stopwords(language) for language in LANGUAGES)
            bearers = self._short.get(name, ())
            return bearers[0] if alone and len(bearers) == 1 and not is_word else None
        if name in self._people:
            return self._full[name]
        close = capitalised and process.extractOne(name, self._people, scorer=fuzz.ratio, score_cutoff=_TYPING_SLIP)
        # Gabriel is not Gabriela.
        return self._full[close[0]] if close and close[0].split()[0] == name.split()[0] else None
