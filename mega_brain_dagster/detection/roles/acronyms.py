"""Acronyms that a source defines: "Area Sales Manager (ASM)" teaches ASM for that source alone."""

import re

from mega_brain_dagster.detection.roles.views import Views

_DEFINITION = re.compile(r" \(([A-Z]{2,5})s?\)")
_LINKS = frozenset({"of", "and", "de", "da", "do", "e", "for", "&"})


def definitions(views: Views) -> dict[int, str]:
    """Each acronym in brackets that spells the initials of the words before it, by the end of those words."""
    found = {}
    for match in _DEFINITION.finditer(views.text):
        acronym = match.group(1)
        initials = "".join(word[0] for word in views.before(match.start() + 1) if word and word not in _LINKS)
        if initials.startswith(acronym[::-1].lower()):
            found[match.start()] = acronym
    return found
