"""Regular inflections of folded words. They are listed once, at compile time, so that no text has to be stemmed."""

from collections.abc import Collection, Mapping

_PT_ADJECTIVES = ("al", "eiro", "ico", "ivo", "ario", "ado")
_PT_PLURALS = (("ao", "oes"), ("al", "ais"), ("el", "eis"), ("m", "ns"), ("r", "res"), ("z", "zes"), ("s", "s"))
_PT_VERB_ENDINGS = {
    "ar": "ar o a am amos ando ou aram ava avam ei e em ara",
    "er": "er o e em emos endo eu eram ia iam i a am era",
    "ir": "ir o e em imos indo iu iram ia iam i a am ira",
}
_ENGLISH_LINKS = (" of ", " in ", " at ")

Form = tuple[str, bool]
"""A spelling, and whether it is plural."""


def _add_s(word: str) -> str:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return f"{word}es"
    return f"{word[:-1]}ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else f"{word}s"


def english_forms(key: str, irregular: Mapping[str, str]) -> list[Form]:
    """Singular and plural: "chief of staff", "chiefs of staff"."""
    cut = min((key.index(link) for link in _ENGLISH_LINKS if link in key), default=len(key))
    modifiers, space, noun = key[:cut].rpartition(" ")
    ending = next((ending for ending in irregular if noun.endswith(ending)), None)
    plural = noun.removesuffix(ending) + irregular[ending] if ending else _add_s(noun)
    return [(key, False), (f"{modifiers}{space}{plural}{key[cut:]}", True)]


def _plural_pt(word: str) -> str:
    return next((word.removesuffix(end) + plural for end, plural in _PT_PLURALS if word.endswith(end)), f"{word}s")


def _feminine(word: str) -> str:
    if word.endswith("or"):
        return f"{word}a"
    return f"{word[:-1]}a" if word.endswith("o") and not word.endswith("ao") else word


def portuguese_forms(key: str, connectors: Collection[str]) -> list[Form]:
    """Both genders and numbers. The words before the first connector agree: "diretoras executivas de vendas"."""
    words = key.split()
    cut = next((place for place, word in enumerate(words) if place and word in connectors), len(words))
    forms = []
    for agreeing in (words[:cut], [_feminine(word) for word in words[:cut]]):
        last = _plural_pt(agreeing[-1])
        forms.append((" ".join(agreeing + words[cut:]), False))
        forms.append((" ".join([*map(_plural_pt, agreeing), *words[cut:]]), True))
        # A prefix does not agree: "vice-presidentes".
        forms.append((" ".join([*agreeing[:-1], last, *words[cut:]]), True))
    return list(dict.fromkeys(forms))


def is_portuguese_adjective(key: str) -> bool:
    return " " not in key and key.endswith(_PT_ADJECTIVES)


def english_verb_forms(verb: str) -> set[str]:
    """Spellings that are no word do no harm, so the last letter is tried both single and doubled."""
    stems = (verb.removesuffix("e"), verb + verb[-1:], verb.removesuffix("y") + "i")
    return {verb, _add_s(verb), *(stem + ending for stem in stems for ending in ("ing", "ed"))}


def portuguese_verb_forms(verb: str) -> set[str]:
    return {verb, *(verb[:-2] + ending for ending in _PT_VERB_ENDINGS.get(verb[-2:], "").split())}


def english_bases(verb: str) -> list[str]:
    """The verb, and what it may be a form of: "writing" of "write". Spellings that are no word do no harm."""
    stems = (verb[:-cut] + end for cut in (1, 2, 3, 4) for end in ("", "e", "y"))
    return [verb, *dict.fromkeys(s for s in stems if len(s) > 2 and s != verb and verb in english_verb_forms(s))]


def portuguese_bases(verb: str) -> list[str]:
    """The infinitive, of an infinitive or a gerund. Nothing for any other word."""
    base = verb.removesuffix("ndo") + "r" if verb.endswith("ndo") else verb
    return [base] if base[-2:] in _PT_VERB_ENDINGS else []
