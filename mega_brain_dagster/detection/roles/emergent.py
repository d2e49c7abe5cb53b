"""Roles that no list holds, from the shape of a title or from what a sentence says that someone does."""

from mega_brain_dagster.detection.roles.context import is_verb
from mega_brain_dagster.detection.roles.lexicon import Lexicon
from mega_brain_dagster.detection.roles.titles import Title
from mega_brain_dagster.detection.roles.views import Views, canonical_of
from mega_brain_dagster.detection.roles.vocabulary import Grammar

_SHORTEST_WORD = 5
_LONGEST_FRAME = 3
_AGENT_ENDINGS = ("er", "or", "ist", "ian", "ista", "eiro", "eira", "ora")
_ABSTRACT_ENDINGS = ("ion", "ment", "ing", "ware", "ity", "ness", "ance", "ence", "ship", "cao", "mento", "dade", "ia")
_ADJECTIVE_ENDINGS = (
    "ed",
    "ly",
    "ful",
    "ous",
    "ive",
    "able",
    "ible",
    "ish",
    "less",
    "est",
    "ic",
    "ant",
    "ent",
    "al",
    "an",
)
_OURS = frozenset({"our", "my", "nosso", "nossa", "nossos", "nossas"})
_SHAPED = frozenset({"a", "an", "our"})

Found = tuple[str, int, int]


def _is_content(grammar: Grammar, word: str) -> bool:
    return (
        len(word) > 2
        and word.isalpha()
        and word not in grammar.function_words
        and word not in grammar.determiners
        and word not in grammar.determiners_pt
        and word not in grammar.adjectives
        and word not in grammar.verbs
        and word not in grammar.hiring
    )


def shaped(lexicon: Lexicon, views: Views, title: Title) -> Found | None:
    """A bare rank with a field that is not listed: "a Tokenomics Analyst", "our head of beekeeping"."""
    grammar, role = lexicon.grammar, title.head.role
    if title.after[0] == "of" and role in grammar.of_heads | {"DIRECTOR"} or title.after[0] == "de":
        return _with_complement(lexicon, views, title)
    word = title.before[0]
    if title.head.portuguese or title.seniority or title.qualified or role in grammar.of_heads:
        return None
    if title.before[1] not in grammar.determiners or not _is_content(grammar, word) or word in lexicon.heads:
        return None
    start = title.start - len(word) - 1
    written = views.text[start : title.end]
    if word.endswith(_ADJECTIVE_ENDINGS) or word in grammar.non_roles or written[len(word)] != " ":
        return None
    # A capital on the modifier alone marks a company or product: "a Google engineer".
    if written.istitle() or (written.islower() and title.before[1] in _SHAPED and role not in grammar.bound_heads):
        return lexicon.compose(role, (canonical_of(word),)), start, title.end
    return None


def _with_complement(lexicon: Lexicon, views: Views, title: Title) -> Found | None:
    grammar, word, following = lexicon.grammar, title.after[1], title.after[2]
    if not _is_content(grammar, word) or word in grammar.non_roles or word in lexicon.heads:
        return None
    if _is_content(grammar, following) and not is_verb(grammar, following) and title.after[0] == "of":
        return None
    end = title.end + len(title.after[0]) + len(word) + 2
    # With a capital on the complement alone, it is the employer: "the director of Acme".
    if views.text[end - len(word)].isupper() and not views.text[title.start].isupper():
        return None
    return lexicon.compose(title.head.role, (canonical_of(word),)), title.start, end


def framed(lexicon: Lexicon, views: Views, cue: str, cue_start: int) -> Found | None:
    """The subject of "our X handles" or "the X is responsible for", if it can be a person."""
    grammar, before = lexicon.grammar, views.before(cue_start)
    count = 0
    while count < _LONGEST_FRAME and (_is_content(grammar, before[count]) or (count and before[count] == "de")):
        count += 1
    opener = count
    while before[opener] in grammar.adjectives:
        opener += 1
    words = before[:count][::-1]
    if not words or words[0] == "de" or not (before[opener] in _OURS or before[opener] in ("the", "o", "a")):
        return None
    noun = words[0] if "de" in words else words[-1]
    noun = noun if noun.endswith("ss") or noun in grammar.non_roles else noun.removesuffix("s")
    phrase = " ".join(words)
    if noun in grammar.non_roles or len(phrase) < _SHORTEST_WORD or phrase in lexicon.field_names:
        return None
    if noun not in grammar.person_nouns:
        plain_frame = cue in grammar.duty_cues and (before[opener] in _OURS or "respons" in cue)
        if not plain_frame or (noun.endswith(_ABSTRACT_ENDINGS) and not noun.endswith(_AGENT_ENDINGS)):
            return None
    name = canonical_of(phrase if "de" in words else " ".join([*words[:-1], noun]))
    return name, cue_start - len(phrase) - 1, cue_start - 1
