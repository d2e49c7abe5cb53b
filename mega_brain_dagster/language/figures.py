"""The figures and negations of a text, which change what it says however alike the rest of it is."""

import re

from mega_brain_dagster.core.text import fold
from mega_brain_dagster.language import language_data

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W_]+(?:'t\b)?")


def figures_and_negations(text: str) -> list[str]:
    """List a text's figures in digits, and "not" for each negation, in their order."""
    listed = language_data("figures")
    negations, found = listed["negations"].split(), []
    for token in _TOKEN.findall(fold(text)):
        if token in negations or token.endswith("n't"):
            found.append("not")
        elif token[0].isdigit() or token in listed["numbers"]:
            found.append(str(listed["numbers"].get(token, token)))
    return found
