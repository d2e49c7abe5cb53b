"""The integrity checks, as plain functions. Each gives what it found wrong, and nothing where all is well."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import duckdb

from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.sealed import is_whole
from mega_brain_dagster.core.text import count_of
from mega_brain_dagster.registry.database import NoRegistryError, Registry, open_registry, registry_tables
from mega_brain_dagster.registry.losses import find_losses
from mega_brain_dagster.registry.name_forms import format_name

NAMING = "`mega-brain check --private` and `sources --private` name them."
_SHOWN = 10

# Each is a table, its columns, the table that they point to, and the columns there.
_ENTITY = "entities", "entity_type, canonical"
_REFERENCES = (
    ("chunks", "source_id, 'indexed'", "sources", "source_id, status"),
    ("sources", "duplicate_of, 'indexed'", "sources", "source_id, status"),
    ("mentions", "chunk_id", "chunks", "chunk_id"),
    ("theme_assignments", "chunk_id", "chunks", "chunk_id"),
    ("quotes", "chunk_id", "chunks", "chunk_id"),
    ("insight_quotes", "chunk_id", "chunks", "chunk_id"),
    ("insights", "insight_id, 0", "insight_quotes", "insight_id, step"),
    ("insight_subjects", "entity_type, canonical", *_ENTITY),
    ("positions", "insight_id", "insights", "insight_id"),
    ("mentions", "entity_type, canonical", *_ENTITY),
    ("aliases", "entity_type, canonical", *_ENTITY),
    ("quotes", "entity_type, canonical", *_ENTITY),
    ("theme_assignments", "'theme', theme", *_ENTITY),
    ("voices", "'person', person", *_ENTITY),
    ("triggers", "entity_type, subject", *_ENTITY),
    ("review_queue", "entity_type, name", *_ENTITY),
    ("review_queue", "entity_type, candidate", *_ENTITY),
)
_KEYS = (
    ("sources", "source_id"),
    ("chunks", "chunk_id"),
    ("entities", "entity_type, canonical"),
    ("entities", "entity_type, slug"),
    ("triggers", "entity_type, subject"),
    ("review_queue", "review_id"),
    ("insights", "insight_id"),
)
_RULES = (
    ("sources", "status IN ('indexed', 'duplicate', 'skipped', 'failed') AND (status = 'indexed') = (reason IS NULL)"),
    ("mentions", "start_offset <= end_offset"),
    ("mentions", "if(entity_type = 'role', weight IN ({strong}, {direct}, {inferred}, {emergent}), weight = 1)"),
    ("entities", "status IN ('active', 'tracking', 'emergent_candidate')"),
    ("theme_assignments", "confidence BETWEEN 0 AND 1"),
    ("triggers", "tier IN ('established', 'emerging') AND reason <> '' AND policy_version <> ''"),
)


@dataclass(frozen=True, slots=True)
class Check:
    """A named test of a registry, which yields a sentence for each fault that it finds."""

    name: str
    find: Callable[[Registry], Iterator[str]]
    blocking: bool = True
    """A registry that fails a blocking check is not published."""

    @property
    def about(self) -> str:
        return self.find.__doc__ or ""


@dataclass(frozen=True, slots=True)
class CheckResult:
    """What one check found, and whether that must stop a run."""

    name: str
    findings: tuple[str, ...]
    blocking: bool
    skipped: str | None = None
    """Why the check does not apply."""
    waived: int = 0
    """How many more findings a person has accepted."""

    @property
    def passed(self) -> bool:
        return not self.findings


def _schemas(registry: Registry) -> Iterator[str]:
    """Each table has its documented columns and types, unique keys, and values in range."""
    present = """
        SELECT table_name, column_name, data_type FROM duckdb_columns()
        WHERE database_name = 'registry' AND schema_name = 'main'
    """
    types = {(row["table_name"], row["column_name"]): row["data_type"] for row in registry.rows(present)}
    for table in registry_tables().values():
        for column in table.columns:
            if (found := types.get((table.name, column.name))) != column.type:
                yield f"{table.name}.{column.name} is {found or 'missing'}, and should be {column.type}."
    for name, key in _KEYS:
        for row in registry.rows(f"SELECT {key} FROM {name} GROUP BY ALL HAVING count(*) > 1 LIMIT {_SHOWN}"):
            yield f"{name} holds {', '.join(map(str, row.values()))} more than once."
    for name, template in _RULES:
        rule = template.format_map(registry.facts.weights)
        if broken := registry.value(f"SELECT count(*) FROM {name} WHERE ({rule}) IS NOT TRUE"):
            yield f"In {name}, {broken} of the rows break the rule {rule}."


def _references(registry: Registry) -> Iterator[str]:
    """Each row that points to a source, chunk or entity finds it."""
    for table, columns, target, keys in _REFERENCES:
        filled = f"WHERE {columns.split(',')[0]} IS NOT NULL" if table == target else ""
        names = ", ".join(f"key_{number}" for number, _ in enumerate(keys.split(",")))
        dangling = f"""SELECT DISTINCT * FROM (SELECT {columns} FROM {table} {filled}) AS pointers({names})
            ANTI JOIN (SELECT {keys} FROM {target}) AS targets({names}) USING ({names}) LIMIT {_SHOWN}"""
        for row in registry.rows(dangling):
            yield f"{table} points to {', '.join(map(str, row.values()))}, which {target} lacks."


def _canonical_names(registry: Registry) -> Iterator[str]:
    """Each entity's name is in the canonical format of its type."""
    for row in registry.rows("SELECT entity_type, canonical FROM entities"):
        proper = format_name(row["canonical"], row["entity_type"])
        if not proper or proper != row["canonical"]:
            yield f"The {row['entity_type']} {row['canonical']!r} should be written {proper!r}."


def _segments_exist(registry: Registry) -> Iterator[str]:
    """The segments that hold the chunks' text are there, and undamaged."""
    for file in (*registry.text_files, *registry.passage_files):
        if not is_whole(file.parent):
            yield f"{registry.home.relative(file.parent)} is missing or damaged. Run `mega-brain run` to mend it."


def _sources_exist(registry: Registry) -> Iterator[str]:
    """Each indexed source's file is still in the inbox."""
    inbox = registry.home.inbox
    for path in registry.column("SELECT DISTINCT path FROM sources WHERE status = 'indexed' ORDER BY path"):
        if not (inbox / path).is_file():
            yield f"inbox/{path} is indexed, but gone. Run `mega-brain run` to drop its evidence."


CHECKS = (
    Check("schemas", _schemas),
    Check("references", _references),
    Check("canonical_names", _canonical_names),
    Check("segments_exist", _segments_exist),
    # A file may be deleted during a run. That calls for another run, not for withholding this one.
    Check("sources_exist", _sources_exist, blocking=False),
)


def check_integrity(registry: Registry) -> list[CheckResult]:
    """Run every integrity check on a registry. A table that cannot be read is a finding too."""
    results = []
    for check in CHECKS:
        findings = []
        try:
            for finding in check.find(registry):
                findings.append(finding)
        except duckdb.OutOfMemoryException:
            raise
        except duckdb.Error as error:
            findings.append(f"The tables cannot be read ({str(error).splitlines()[0]}). Run `mega-brain run`.")
        results.append(CheckResult(check.name, tuple(findings), check.blocking))
    return results


def as_shared(home: Home, results: list[CheckResult]) -> list[CheckResult]:
    """Return these results on the whole registry without the findings that name private sources, which are counted."""
    if all(result.passed for result in results):
        return results
    with open_registry(home) as registry:
        shared = {result.name: result.findings for result in check_integrity(registry)}
    return [replace(r, findings=with_private_count(shared[r.name], len(r.findings))) for r in results]


def with_private_count(findings: tuple[str, ...], total: int) -> tuple[str, ...]:
    """Return these findings, with a line that counts those of the `total` that are about private sources."""
    more = total - len(findings)
    return (*findings, f"About private sources: {count_of(more, 'finding')}. {NAMING}") if more > 0 else findings


def check_published(home: Home, *, private: bool = False) -> list[CheckResult]:
    """Check the published registry and its shared build: that all of both can be read, and then their integrity."""
    try:
        for whole in (True, False):
            with open_registry(home, private=whole) as registry:
                # DuckDB verifies a block only when a query needs it.
                for table in registry.column("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'"):
                    registry.value(f'SELECT max(hash(t)) FROM "{table}" t')
        with open_registry(home, private=True) as registry:
            results, has_shared_build = check_integrity(registry), registry.facts.team_registry
        if has_shared_build and all(result.passed for result in results):
            with open_registry(home) as shared:
                results = check_integrity(shared)
        elif not private:
            results = as_shared(home, results)
    except NoRegistryError as error:
        return [CheckResult("registry_opens", (str(error),), blocking=True)]
    if losses := find_losses(home):
        results.insert(0, CheckResult("nothing_vanished", tuple(losses), blocking=True))
    return results
