"""Job titles that a user imports from a CSV file: storing them in the config, and finding them in text."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ahocorasick_rs import AhoCorasick, Implementation

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import UsageError
from mega_brain_dagster.core.files import write_file
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.detection.role_context import RoleSpan, is_job_slot
from mega_brain_dagster.detection.role_matches import read
from mega_brain_dagster.detection.role_titles import Head, Lexicon, compile_lexicon, parse_whole
from mega_brain_dagster.detection.role_vocabulary import Views, canonical_of, phrase_key
from mega_brain_dagster.detection.vocabulary import IMPORTED_FILE, load_vocabulary
from mega_brain_dagster.language import guess_language

_PORTUGUESE_ENDINGS = ("dor", "ista", "eiro", "ico", "ario", "ente", "ante", "ogo")


class ImportedRoles:
    """Finds and looks up the titles of `config/imported-titles.yaml`. Its automaton is built at the first scan."""

    def __init__(self, lexicon: Lexicon, titles: str) -> None:
        self._lexicon, self._titles = lexicon, titles

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        """Return the title for each spelling. A phrase stands for its plural in -s too, which halves the automaton."""
        titles, keys = {}, list(filter(None, map(phrase_key, self._titles.splitlines())))
        for key in keys:
            if " " not in key or key.endswith(("s", "y", "h", "n")) or " of " in key or _is_portuguese(key):
                titles.update(dict.fromkeys(self._forms(key), key))
        return titles | dict(zip(keys, keys, strict=True))

    def _forms(self, key: str) -> dict[str, bool]:
        forms = self._lexicon.forms(key, portuguese=_is_portuguese(key))
        # The feminine of one word is often a thing: "carteiro" is a postman and "carteira" a portfolio.
        return dict(forms[:2] if key.endswith("o") and " " not in key else forms)

    @cached_property
    def _automaton(self) -> AhoCorasick:
        patterns = [f" {form}" if " " in form else f" {form} " for form in self._by_spelling]
        return AhoCorasick(patterns, implementation=Implementation.NoncontiguousNFA, store_patterns=False)

    def _title(self, form: str) -> str | None:
        return self._by_spelling.get(form) or self._by_spelling.get(form.removesuffix("s"))

    def lookup(self, key: str) -> str | None:
        """Return the canonical name of the imported title with this phrase key, or None."""
        title = self._title(key)
        return title and canonical_of(title)

    def find(self, views: Views, words: str) -> Iterator[RoleSpan]:
        """Yield the imported titles in a text, given with its `views.words()`.

        A title of one word needs context, and more of it where the word could name a thing.
        """
        grammar = self._lexicon.grammar
        for _, start, stop in self._automaton.find_matches_as_indexes(words, overlapping=True) if self._titles else ():
            end = words.index(" ", stop - 1) - 1
            form = words[start + 1 : end + 1]
            if not (key := self._title(form)) or "\n" in views.text[start:end]:
                continue
            single = " " not in key
            if not single or key.endswith(grammar.person_endings) or is_job_slot(grammar, views, start, end):
                head = Head(canonical_of(key), self._forms(key).get(form, True), _is_portuguese(key), single)
                yield from read(self._lexicon, views, head, start, end)


def _is_portuguese(title: str) -> bool:
    """Guess whether a title is Portuguese: by its small words, else by its noun's ending or a "do"."""
    by_form = title.partition(" ")[0].endswith(_PORTUGUESE_ENDINGS) or " do " in title
    return guess_language(title, otherwise="pt" if by_form else "en") == "pt"


_HEADER = """\
# Job titles added by `mega-brain vocabulary import`, one a line. Delete a line, or this file, to take titles back.
version: 1
titles: |
"""
_TITLE_COLUMNS = (
    *("job title", "title", "titulo", "cargo", "role", "position", "occupation", "ocupacao", "funcao", "profissao"),
    *("preferred label", "job", "name", "nome", "label"),
)
_BRACKETS = re.compile(r"\([^()]*\)")
_TITLE = re.compile(r"(?=.*[a-z]{2})[a-z0-9& ]{2,120}")
_LONGEST_TITLE = 16
_SHORTEST_WORD = 4
_NOT_JOBS = ("team member", "service provider")


@dataclass(frozen=True, slots=True)
class TitleImport:
    """What an import did, or would do, with each distinct title of the file."""

    path: str
    """Where titles are stored, relative to the home."""
    added: int
    already_known: int
    skipped: tuple[str, ...]
    """Entries that are no title, or single words that would match ordinary prose."""
    total: int
    """All imported titles, earlier ones included."""


def import_titles(home: Home, data: bytes, *, dry_run: bool) -> TitleImport:
    """Add the titles of a CSV file to those imported before."""
    vocabulary = load_vocabulary(home).role_patterns
    lexicon = compile_lexicon(vocabulary)
    stored = set(filter(None, map(phrase_key, vocabulary.imported.splitlines())))
    given = {_key(title): title for title in _read_titles(data)}
    added, known, skipped = set(), 0, []
    for key, written in given.items():
        key = _singular(lexicon, key)
        if key in stored or key in added or (_TITLE.fullmatch(key) and parse_whole(lexicon, key)):
            known += 1
        elif _is_usable(lexicon, key):
            added.add(key)
        else:
            skipped.append(written)
    path = home.config / IMPORTED_FILE
    if added and not dry_run:
        write_file(path, _HEADER + "".join(f"  {key}\n" for key in sorted(stored | added)))
    return TitleImport(home.relative(path), len(added), known, tuple(skipped), len(stored | added))


def _singular(lexicon: Lexicon, key: str) -> str:
    """Return a title's key in the singular, since lists of occupations are often plural: "Dental Hygienists"."""
    last = key.rpartition(" ")[2]
    head = lexicon.heads.get(last)
    plural = (head and head.plural) or last.endswith(("ers", "ors", "ists", "ians"))
    return key.removesuffix("s") if plural and lexicon.grammar.connectors_pt.isdisjoint(key.split()) else key


def _is_usable(lexicon: Lexicon, key: str) -> bool:
    words, grammar = key.split(), lexicon.grammar
    if not _TITLE.fullmatch(key) or len(words) > _LONGEST_TITLE or key.endswith(_NOT_JOBS):
        return False
    if len(words) == 1:
        common = (
            not grammar.non_roles.isdisjoint((key, key.removesuffix("s")))
            or key in lexicon.stopwords
            or key in lexicon.field_names
        )
        return len(key) >= _SHORTEST_WORD and not common
    return words[-1] not in grammar.function_words and (len(words) > 2 or words[0] not in grammar.function_words)


def _key(title: str) -> str:
    """Return a title's key, without notes in brackets and with "Engineer, Marine" put in spoken order."""
    noun, comma, modifier = _BRACKETS.sub(" ", title).partition(", ")
    inverted = comma and " " not in noun.strip() and "," not in modifier
    return phrase_key(f"{modifier} {noun}" if inverted else f"{noun} {modifier}")


def _read_titles(data: bytes) -> Iterator[str]:
    rows = _read_rows(data)
    header = [phrase_key(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", cell)) for cell in rows[0]]
    column = _title_column(header)
    if column is None and max(map(len, rows)) > 1:
        raise UsageError(
            f"The file has no column of titles; its first line is: {', '.join(rows[0])[:200]}. "
            "Name that column `title`, or keep only that column."
        )
    for row in rows if column is None else rows[1:]:
        if len(row) > (column or 0) and (title := row[column or 0].strip()):
            yield title


def _title_column(header: list[str]) -> int | None:
    for name in _TITLE_COLUMNS:
        for place, cell in enumerate(header):
            if cell in (name, f"{name}s"):
                return place
    if len(header) > 1 or header[0].endswith(("title", "titles", "name")):
        for name in _TITLE_COLUMNS:
            for place, cell in enumerate(header):
                if name in cell and {"id", "code", "codigo", "cod"}.isdisjoint(cell.split()):
                    return place
    return None


def _read_rows(data: bytes) -> list[list[str]]:
    try:
        text = decode(data).strip("\n")
        if "\0" in text:
            raise UnicodeError
        separator = max(",;\t|", key=text.partition("\n")[0].count)
        if text.startswith("sep="):
            text = text.partition("\n")[2]
        rows = [row for row in csv.reader(io.StringIO(text), delimiter=separator) if any(map(str.strip, row))]
    except (UnicodeError, csv.Error):
        raise UsageError("The file is not CSV text. Export it as CSV, in UTF-8, with a `title` column.") from None
    if not rows:
        raise UsageError("The file is empty. Give a CSV with a `title` column, or one title a line.")
    return rows
