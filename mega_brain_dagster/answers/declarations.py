"""What users say of themselves: a name, an age, and how to address them."""

from collections.abc import Iterator, Sequence
from functools import cache

from mega_brain_dagster.answers.wording import Clause, Phrase, Token, phrases, places
from mega_brain_dagster.answers.wording import word_list as listed
from mega_brain_dagster.language import Language, language_data

Address = tuple[str, str | None]

_OLDEST = 129
_LONGEST_NAME = 6
_LONGEST_ADDRESS = 3


def declared_name(clause: Clause, language: Language) -> str | None:
    for _, rest in _after(clause, language, "name"):
        if name := _name(rest, language, _LONGEST_NAME):
            return name
    # "I am ..." is far more often followed by a job or a mood, so here it must look like a name.
    for _, rest in _after(clause, language, "maybe_name"):
        said = [token for token in rest if token.raw and token.word not in listed(language, "particles")]
        if said and not clause.asked and all(token.raw[0].isupper() and not token.raw.isupper() for token in said):
            return _name(rest, language, _LONGEST_NAME) if _is_given_name(said[0].word) else None
    return None


def declared_age(clause: Clause, language: Language) -> str | None:
    numbers: dict[str, int] = language_data(f"signals_{language}")["numbers"]
    for cue, rest in (*_after(clause, language, "age"), *_after(clause, language, "age_with_unit")):
        said = [token.word for token in rest if token.word not in listed(language, "joining")]
        figure = next((at for at, word in enumerate(said) if word not in numbers), len(said))
        if figure:
            age, tail = sum(numbers[word] for word in said[:figure]), said[figure:]
        elif said and said[0].isdecimal() and len(said[0]) <= 3 and not rest[0].raw.startswith("-"):
            age, tail = int(said[0]), said[1:]
        else:
            continue
        unit = listed(language, "age_units")
        needs_unit = cue in _cues(language, "age_with_unit") and not unit.intersection(tail)
        if age <= _OLDEST and not needs_unit and set(tail) <= unit | listed(language, "courtesy"):
            return str(age)
    return None


def declared_address(clause: Clause, language: Language) -> Address | None:
    for _, rest in _after(clause, language, "address"):
        cut = next((at for at, token in enumerate(rest) if token.word in listed(language, "alternative")), len(rest))
        if primary := _name(rest[:cut], language, _LONGEST_ADDRESS):
            return primary, _name(rest[cut + 1 :], language, _LONGEST_ADDRESS)
    return None


@cache
def _cues(language: Language, kind: str) -> list[Phrase]:
    return sorted(phrases(language_data(f"signals_{language}")["declarations"][kind]), key=len, reverse=True)


def _after(clause: Clause, language: Language, kind: str) -> Iterator[tuple[Phrase, Sequence[Token]]]:
    """What follows each cue that only polite words precede: "customers call me boss" declares nothing."""
    said, leading = clause.words, listed(language, "leading") | listed(language, "courtesy")
    for cue in _cues(language, kind):
        for at in places(cue, said):
            if leading.issuperset(said[:at]):
                yield cue, clause.tokens[at + len(cue) :]


def _name(tokens: Sequence[Token], language: Language, longest: int) -> str | None:
    """The words up to the first that cannot be part of a name. Capitals that the user typed are kept."""
    particles, courtesy = listed(language, "particles"), listed(language, "courtesy")
    ordinary = listed(language, "small") | listed(language, "not_names")
    parts: list[str] = []
    for token in (token for token in tokens if token.raw):
        is_whole_name = len(tokens) == 1 and token.word in listed(language, "small") and _is_given_name(token.word)
        capitalized = (token.raw.istitle() and token.word != "i") or (is_whole_name and len(token.word) > 3)
        if parts and token.word in particles:
            parts.append(token.raw if capitalized else token.raw.lower())
        elif token.word in courtesy and not parts and token.word in listed(language, "leading"):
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
