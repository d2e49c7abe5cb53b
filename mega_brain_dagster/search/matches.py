"""Where a text has the words of a query, so that they can be marked."""

from mega_brain_dagster.core.text import Span, fold
from mega_brain_dagster.language import LANGUAGES, stopwords
from mega_brain_dagster.language.terms import WORD, term_of
from mega_brain_dagster.search.query import ParsedQuery

_SURE = 0.8
"""The least weight of a form: the word itself, an alias or a translation, but no loose synonym."""


def matching_spans(text: str, query: ParsedQuery) -> list[Span]:
    """Find where a text has the query's terms, in order and without overlap. A phrase includes its small words."""
    forms = {form.terms for term in query.terms if term.is_essential for form in term.forms if form.weight >= _SURE}
    found = [(match.span(), fold(match[0])) for match in WORD.finditer(text)]
    spans = []
    for language in LANGUAGES:
        small = stopwords(language)
        kept = [(span, term_of(word, language)) for span, word in found if word not in small]
        terms = tuple(term for _, term in kept)
        for length in {len(form) for form in forms if form}:
            starts = (at for at in range(len(terms) - length + 1) if terms[at : at + length] in forms)
            spans += [(kept[at][0][0], kept[at + length - 1][0][1]) for at in starts]
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
