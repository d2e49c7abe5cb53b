"""The list of layer audits, how they are run and waived, and those that look at git: private paths and keys."""

import glob
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import PurePosixPath

from mega_brain_dagster.core.code import code_version
from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import count_of, digest
from mega_brain_dagster.detection.secrets import secret_lines
from mega_brain_dagster.privacy import leaks
from mega_brain_dagster.privacy.leaks import PrivateWords
from mega_brain_dagster.privacy.scope import DERIVED, MEMORY, AuditResult, DoesNotApply, Finding, Scope
from mega_brain_dagster.registry.database import NoRegistryError, open_registry
from mega_brain_dagster.sources.inbox import side_file_of

_ENV_FILE = re.compile(r"(?:^|/)\.env(?:\.(?!example$|sample$|template$|dist$)[^/]+)?$")
_PLACEHOLDERS = ("/.gitkeep", "/.gitignore", "/.keep")
_PRIVATE_INSIGHTS = "insights/private/"
_ALLOWED = "pragma: allowlist secret"


def private_paths_ignored(scope: Scope) -> Iterator[Finding]:
    """Git ignores each .env file and private path."""
    repository = scope.repository
    above = (glob.escape(f"{folder}/").removeprefix("./") for folder in PurePosixPath(repository.prefix).parents)
    paths = repository.not_ignored(*(f":(glob){folder}.env*" for folder in above))
    found = _private_places(scope, paths)
    # A first run creates these, and until something is private they hold nothing that the documents may not.
    holds_private = scope.private_files or any(place.startswith("inbox/") for place in found)
    for place, files in found.items():
        if holds_private or place not in DERIVED:
            remedy = "Add it to .gitignore. `mega-brain init` writes one for a home that has none."
            yield Finding(
                *scope.place(place), f"It is private{_counted(place, files)}, and git does not ignore it.", remedy
            )


def private_paths_untracked(scope: Scope) -> Iterator[Finding]:
    """Git tracks no .env file and no private path."""
    for place, files in _private_places(scope, scope.repository.tracked).items():
        remedy = "Untrack it with `git rm -r --cached`, and ignore it. Earlier commits still hold it."
        yield Finding(*scope.place(place), f"It is private{_counted(place, files)}, and git tracks it.", remedy)


def no_tracked_keys(scope: Scope) -> Iterator[Finding]:
    """No file that git tracks holds a key, token or password."""
    repository = scope.repository
    for path, hits in repository.scan("keys", code_version(), keys_in):
        for line, kind, hashed in hits:
            fault = f"A secret ({kind}) stands in a file that git tracks."
            remedy = "Revoke it, take it out, and stage the file."
            yield Finding(*scope.place(repository.shown(path), line), fault, remedy, (digest(path, hashed),))


def keys_in(text: str) -> list[tuple[int, str, str]]:
    """Return the line number, the kind of secret and a hash of the line, for each secret in a text.

    A line with detect-secrets' allowlist comment is passed over.
    """
    found = secret_lines(text)
    lines = text.split("\n") if found else []
    return [(line, kind, digest(lines[line - 1])) for line, kind in found if _ALLOWED not in lines[line - 1]]


def _private_places(scope: Scope, paths: Iterable[str]) -> dict[str, int]:
    """Count the private files among these paths of the repository, by file or by wholly private folder."""
    prefix = scope.repository.prefix
    inbox = scope.home.inbox
    sides = {side for path in scope.private_files if (side := side_file_of(inbox / path))}
    declared = {*scope.private_files, *(side.relative_to(inbox).as_posix() for side in sides)}
    places: defaultdict[str, int] = defaultdict(int)
    for path in paths:
        if ".env" in path and _ENV_FILE.search(path):
            places[scope.repository.shown(path)] += 1
        elif path.startswith(prefix) and (place := _private_place(scope, path.removeprefix(prefix), declared)):
            places[place] += 1
    return dict(sorted(places.items()))


def _private_place(scope: Scope, path: str, declared: set[str]) -> str | None:
    """Return the private file or folder of the home that this path belongs to, or None if it is shared."""
    if path.endswith(_PLACEHOLDERS):
        return None
    top, slash, rest = path.partition("/")
    if top + slash in (*DERIVED, MEMORY):
        return top + slash
    if path.startswith(_PRIVATE_INSIGHTS):
        return _PRIVATE_INSIGHTS
    if top == "transcripts":
        return None if rest in scope.shared_transcripts else top + slash
    if top != "inbox" or not rest:
        return None
    # Under a private default, a file that the registry has in another layer says so in its front matter.
    is_private = rest in declared or scope.rules.layer_of(rest, scope.layers.get(rest)) == "L3"
    return path if is_private else None


def _counted(place: str, files: int) -> str:
    """Return the number of files in brackets for a folder, and nothing for a file."""
    return f" ({count_of(files, 'file')})" if place.endswith("/") else ""


@dataclass(frozen=True, slots=True)
class Audit:
    """One audit: the function that yields its findings, and whether a finding fails the run."""

    find: Callable[[Scope], Iterator[Finding]]
    blocking: bool = True
    needs_registry: bool = False

    @property
    def name(self) -> str:
        """The name under which it is reported, which is its function's."""
        return self.find.__name__

    @property
    def about(self) -> str:
        """What holds when it passes, which is its function's docstring."""
        return self.find.__doc__ or ""


AUDITS = (
    Audit(leaks.no_private_text, needs_registry=True),
    Audit(private_paths_ignored),
    Audit(private_paths_untracked),
    Audit(no_tracked_keys),
    # A private note may well quote a team transcript, and only a person can tell which came first.
    Audit(leaks.no_shared_text, blocking=False, needs_registry=True),
)


def run_audits(home: Home, *, private: bool = False) -> list[AuditResult]:
    """Run every audit. One that cannot look fails with the reason, since that is no proof that nothing leaks.

    Without `private`, no finding names a private file.
    """
    with ExitStack() as stack:
        try:
            registry = stack.enter_context(open_registry(home, private=True)) if home.registry.exists() else None
        except NoRegistryError as error:
            return [_result(audit, [_unable(error)]) for audit in AUDITS]
        scope = Scope(home, registry, names_private=private)
        return [_run(audit, scope) for audit in AUDITS]


def holds_private_text(home: Home, text: str) -> bool:
    """Tell whether `no_private_text` would find something in this text."""
    with open_registry(home, private=True) as registry:
        private = PrivateWords(scope := Scope(home, registry))
        return any(private.findings(scope, {"": private.hits(scope, text)}))


def _run(audit: Audit, scope: Scope) -> AuditResult:
    """Run one audit, and leave out the findings that were waived."""
    if audit.needs_registry and not scope.registry:
        return AuditResult(audit.name, (), audit.blocking, skipped="Nothing is published yet.")
    try:
        found = list(audit.find(scope))
        standing = [finding for finding in found if not (finding.keys and scope.waived.issuperset(finding.keys))]
    except DoesNotApply as reason:
        return AuditResult(audit.name, (), audit.blocking, skipped=str(reason))
    except (MegaBrainError, OSError) as error:
        return _result(audit, [_unable(error)])
    return _result(audit, standing, waived=len(found) - len(standing))


def _result(audit: Audit, findings: Sequence[Finding], waived: int = 0) -> AuditResult:
    """Make an audit's result. Findings outside the home alone do not fail the run."""
    blocking = audit.blocking and not (findings and all(finding.is_outside_home for finding in findings))
    return AuditResult(audit.name, tuple(map(str, findings)), blocking, waived=waived, details=findings)


def _unable(error: Exception) -> Finding:
    """Return the finding for an audit that could not look."""
    return Finding("", None, "The audit could not run.", describe_error(error))
